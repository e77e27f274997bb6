"""The worker's main loop: confine itself, then answer the grader's requests."""

import importlib
import io
import json
import os
import pickle
import signal
import sys
from types import FrameType
from typing import IO, Any, NoReturn

from msgspec import Struct, structs

from autograder.sandbox.inside import confine, guard, imports, packages, student
from autograder.sandbox.inside.handlers import HANDLERS
from autograder.sandbox.protocol import TAMPERING, WHERE_SIGNAL, Raised, Setup


class KeptOutput(io.TextIOBase):
    """Stands in for standard output and error, and keeps only the start."""

    encoding = "utf-8"

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.text = ""
        self.buffer = open(os.devnull, "wb")  # noqa: SIM115, PTH123

    def write(self, text: str) -> int:
        if len(self.text) < self.limit:
            self.text += text[: self.limit - len(self.text)]
        return len(text)

    def fileno(self) -> int:
        return self.buffer.fileno()

    def reconfigure(self, **options: object) -> None:
        pass

    def close(self) -> None:
        pass


def encode(reply: object) -> bytes:
    """As JSON. Unlike msgspec, `json` refuses NaN, which the student then sees as an error."""
    text = json.dumps(reply, ensure_ascii=False, allow_nan=False, default=_as_plain_data)
    return text.encode("utf-8", "replace")


def _as_plain_data(value: Any) -> object:
    return structs.asdict(value) if isinstance(value, Struct) else value.tolist()  # an array or a tensor


def send(replies: IO[bytes], body: bytes) -> None:
    replies.write(len(body).to_bytes(4, "big") + body)
    replies.flush()


def main() -> None:
    # The pipes move out of the way, so that reading and printing by student code cannot disturb them.
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)

    setup: Setup = pickle.load(requests)
    confine.enter(setup.confinement, setup.scratch)
    student.seed_random_numbers()
    importlib.import_module(setup.driver)
    # Only now, so that no file of theirs stands in for a library.
    student.prepare(setup.scratch, setup.answers, setup.provided)
    packages.allow_only(setup.packages, setup.scratch, student.is_students)
    output = KeptOutput(setup.output_characters)

    def last_words(error: Raised) -> NoReturn:
        """Reply from the middle of the student's code, which then has no exception to catch."""
        send(replies, encode({"error": error, "output": output.text}))
        os._exit(0)

    def say_where(signal_number: int, frame: FrameType | None) -> None:
        frames = student.running_frames(frame)
        if frames:  # a process that only waits for its forks leaves the reply to them
            last_words(Raised("Stopped", "", frames))

    if hasattr(signal, WHERE_SIGNAL):
        signal.signal(getattr(signal, WHERE_SIGNAL), say_where)
    check_guard = guard.arm(lambda evidence: last_words(Raised(TAMPERING, evidence, student.running_frames())))

    # Until here only our own code has run, so the grader reads standard error to explain a failed start.
    os.dup2(nowhere, 2)
    sys.stdout = sys.stderr = output
    send(replies, b"{}")

    while requests.peek(1):
        request = pickle.load(requests)
        try:
            value = HANDLERS[type(request)](request)
            body = encode({"value": value, "output": output.text, "unused_imports": imports.unused})
        except BaseException as error:
            body = encode({"error": student.describe(error), "output": output.text, "unused_imports": imports.unused})
        check_guard()
        send(replies, body)
