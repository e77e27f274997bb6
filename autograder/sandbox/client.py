"""The grader's end of a worker: start it, call it within limits, and trust nothing that it sends."""

import errno
import pickle
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import msgspec
from msgspec import Raw, structs

from autograder.findings import Catalogue, Failure, Finding, printable
from autograder.sandbox import disk, process
from autograder.sandbox.errors import ERRORS, explain, with_frames
from autograder.sandbox.limits import MAX_REPLY_BYTES, Limits
from autograder.sandbox.meter import Meter
from autograder.sandbox.protocol import (
    TAMPERING,
    WHERE_SIGNAL,
    Frame,
    Raised,
    Reply,
    Request,
    Setup,
    UnusedImport,
    reply_type,
)
from autograder.sandbox.sandbox import Sandbox

POLL_SECONDS = 0.2
BRIEF_SECONDS = 0.05  # too short a call to write much
START_SECONDS = 120
WHERE_SECONDS = 1  # for a worker that is out of time to say where it is
MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.EAGAIN, errno.EMFILE, errno.ENFILE)


class CutShort(Exception):
    """The platform or the machine ended the run, while the code was within the course's limits."""


class WorkerFault(Exception):
    """A worker did not start. No student code had run."""


class Tampering(Exception):
    """The code reached into the grader's own. This is no Failure, so that no check can pass over it."""

    def __init__(self, evidence: str, frames: list[Frame]) -> None:
        super().__init__(evidence)
        self.frames = frames


@dataclass(frozen=True)
class Workspace:
    """What a worker is started with."""

    driver: str  # the module that handles its requests
    files: Mapping[str, bytes] = field(default_factory=dict)  # all that its scratch folder holds, by path
    answers: tuple[str, ...] = ()  # those of the files that the tasks are about
    provided: tuple[str, ...] = ()  # those of the files that are not the student's
    packages: tuple[str, ...] = ()  # that the student's code may import, beyond Python's own
    start_in: str = "."  # a folder within the scratch folder
    folders: tuple[str, ...] = ()  # empty ones, which a student's own run has too
    prelude: tuple[Request[Any], ...] = ()  # requests that every worker is sent first
    mistakes: Catalogue = field(default_factory=Catalogue)  # among them, the errors that the driver can name
    import_seconds: float = 0  # the least time allowed for importing the student's file


class Worker:
    """One process in a fresh folder. Whoever makes one must `stop` it."""

    def __init__(self, workspace: Workspace, limits: Limits, sandbox: Sandbox, hash_seed: int = 0) -> None:
        self.workspace = workspace
        self.limits = limits
        self.sandbox = sandbox
        self.output = ""  # the start of what the code printed, until it was given hidden data
        self.unused_imports: list[UnusedImport] = []
        self.asked: list[Request[Any]] = []  # until it was given hidden data
        self.errors: dict[str, list[Request[Any]]] = {}  # by each exception's example: the requests that raise it
        self.is_hidden = False
        self.is_running = False
        self._process: subprocess.Popen[bytes] | None = None
        with _blaming_the_machine():
            self._scratch = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
            try:
                self._start(hash_seed)
                for request in workspace.prelude:
                    self.call(request)
            except BaseException:
                self.stop()
                raise

    def hide(self) -> None:
        """Call this before sending hidden data. From then on, students see nothing that it prints or raises."""
        self.is_hidden = True

    def call[T](self, request: Request[T], seconds: float | None = None) -> T:
        """The driver's reply to a request. `seconds` defaults to the course's `call_seconds`."""
        try:
            reply = decode(self._exchange(request, seconds or self.limits.call_seconds), Reply)
            if not self.is_hidden:
                self.output = printable(reply.output, self.limits.output_characters)
                self.unused_imports = reply.unused_imports
                self.asked.append(request)
            if reply.error and reply.error.type == TAMPERING:
                self._kill()
                raise Tampering(printable(reply.error.message), [] if self.is_hidden else reply.error.frames)
            if self.workspace.files:  # even with no error, since the student's code may have caught it
                self._blame_a_full_disk(reply.error)
            if reply.error:
                finding = explain(reply.error, self.workspace.mistakes, self.workspace.packages)
                if not self.is_hidden:
                    training = [earlier for earlier in self.asked[:-1] if earlier.keeps_a_model]
                    self.errors[finding.example] = [*training[-1:], request]
                raise Failure(finding)
            return decode(reply.value, reply_type(request))
        except Failure as failure:
            if not self.is_hidden:
                raise
            for_staff = structs.replace(failure.finding, kind="staff")
            raise Failure(ERRORS.finding("hidden-failure"), for_staff) from None

    def stop(self) -> None:
        """Kill the process, and remove its folder."""
        if self._process:
            self._kill()
            for pipe in filter(None, (self._process.stdin, self._process.stdout, self._process.stderr)):
                with suppress(OSError):
                    pipe.close()
        self.sandbox.clean(self._scratch, self._process.pid if self._process else 0)

    def _start(self, hash_seed: int) -> None:
        folder = self._scratch / self.workspace.start_in
        for name in (self.workspace.start_in, *self.workspace.folders):
            (self._scratch / name).mkdir(parents=True, exist_ok=True)
        for name, content in self.workspace.files.items():
            path = self._scratch / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

        self._process = process.launch(folder, self._scratch, hash_seed)
        self.is_running = True
        self.sandbox.hand_over(self._scratch, self._process.pid)
        setup = Setup(
            confinement=self.sandbox.confinement(self._process.pid, self.limits),
            scratch=str(self._scratch),
            answers=self.workspace.answers,
            provided=self.workspace.provided,
            packages=self.workspace.packages,
            driver=self.workspace.driver,
            output_characters=self.limits.output_characters,
        )
        try:
            self._exchange(setup, START_SECONDS)
        except Failure as failure:
            assert self._process.stderr
            complaint = self._process.stderr.read().decode(errors="replace")
            raise WorkerFault(printable(complaint[-2000:], 2000) or str(failure)) from None

    def _blame_a_full_disk(self, raised: Raised | None = None) -> None:
        if disk.ran_out(self._scratch, raised):
            raise CutShort(f"The disk of {self._scratch.parent} is full.")

    def _exchange(self, message: object, seconds: float) -> bytes:
        """Send a message and wait for the reply. If none comes within the limits, kill the worker and raise."""
        child = self._process
        assert child
        replies: list[bytes | None] = []

        def talk() -> None:  # in a thread, since a worker may neither read nor write
            assert child.stdin and child.stdout
            with suppress(OSError, ValueError):
                child.stdin.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
                child.stdin.flush()
                replies.append(read_frame(child.stdout))

        process.signal_group(child.pid, "SIGCONT")
        thread = threading.Thread(target=talk, daemon=True)
        thread.start()
        try:
            excess = self._wait(thread, Meter(child.pid, self._scratch, self.limits.memory_mb, seconds))
            if excess and excess.id == "timeout" and process.signal_group(child.pid, WHERE_SIGNAL):
                thread.join(WHERE_SECONDS)
                excess = with_frames(excess, _frames_in(replies))
            if excess:
                raise Failure(excess)
            if replies and replies[0] is not None:
                process.signal_group(child.pid, "SIGSTOP")  # between calls nothing measures it, so it must not run
                return replies[0]
            if self.is_running and process.was_killed(child):
                raise CutShort("The system killed the worker, most likely for lack of memory on the machine.")
            self._blame_a_full_disk()
            raise ERRORS.failure("crash")
        except (Failure, CutShort):
            self._kill()
            raise

    def _wait(self, thread: threading.Thread, meter: Meter) -> Finding | None:
        """Until the reply has come, or a limit is passed. Returns the finding for that limit."""
        start = time.monotonic()
        is_done = False
        while not is_done:
            if time.monotonic() > self.sandbox.deadline:
                raise CutShort("The platform's time ran out while the code was within the course's limits.")
            thread.join(POLL_SECONDS)
            is_done = not thread.is_alive()
            excess = None
            if not is_done:
                excess = meter.sample(POLL_SECONDS)
            elif time.monotonic() - start > BRIEF_SECONDS:
                excess = meter.sample_disk(process.process_group(meter.pid))
            if excess:
                return excess
        return None

    def _kill(self) -> None:
        if self._process and self.is_running:
            self.is_running = False
            process.kill_group(self._process.pid)
            self._process.wait()


def _frames_in(replies: list[bytes | None]) -> list[Frame]:
    """Those of a worker's last words, if it had any."""
    with suppress(Failure):
        error = decode(b"".join(filter(None, replies)), Reply).error
        return error.frames if error else []
    return []


@contextmanager
def _blaming_the_machine() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in MACHINE_ERRORS:
            raise
        raise CutShort(f"A worker could not start in {tempfile.gettempdir()}: {error.strerror}.") from error


def read_frame(stream: IO[bytes]) -> bytes | None:
    """The bytes of one reply. None at the end of the stream, and empty if the reply claims to be too long."""
    header = stream.read(4)
    if len(header) < 4:
        return None
    size = int.from_bytes(header, "big")
    return stream.read(size) if size <= MAX_REPLY_BYTES else b""


def decode[T](body: bytes | Raw, expected: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=expected)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        returned = bytes(body)[:200].decode(errors="replace")
        raise ERRORS.failure("bad-reply", printable(f"returned  {returned}\n{error}")) from None
