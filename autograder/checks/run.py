"""One run of a part's checks on one submission: its workers, and the steps that its checks share."""

import inspect
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, Concatenate

from autograder.findings import Failure
from autograder.sandbox.client import Worker, Workspace
from autograder.sandbox.limits import Limits
from autograder.sandbox.protocol import Load, Request, UnusedImport
from autograder.sandbox.replays import Replays
from autograder.sandbox.sandbox import Sandbox

IMPORT_CALLS = 3  # importing the student's file may take this many times `call_seconds`


@dataclass
class Run[Public, Hidden]:
    workspace: Workspace
    limits: Limits
    sandbox: Sandbox
    public: Public  # the half of the key that students have
    hidden: Hidden | None = None  # the other half; None in a student's own check
    skeletons: Mapping[str, str] = field(default_factory=dict)
    show_lines: bool = True  # whether students are told the line of a mistake
    skipped: tuple[str, ...] = ()  # the ids of the tasks that the course leaves out
    unused_imports: dict[UnusedImport, None] = field(default_factory=dict)  # a set that keeps its order
    output: str = ""  # the start of what the student's code printed on public data
    cores: int = 1  # that this run has to itself
    replays: Replays = field(default_factory=Replays)
    step_locks: dict[Hashable, threading.Lock] = field(default_factory=dict)
    step_outcomes: dict[Hashable, Any] = field(default_factory=dict)
    _idle_workers: dict[tuple[bool, int], Worker] = field(default_factory=dict)
    _branches: list["Run[Public, Hidden]"] = field(default_factory=list)

    def key(self, hidden: bool) -> Public | Hidden:
        """One half of the key."""
        if not hidden:
            return self.public
        assert self.hidden is not None
        return self.hidden

    def branch(self, request: Request[None]) -> "Run[Public, Hidden]":
        """A run of its own, in which every worker is sent this request first. It is closed with this one."""
        workspace = replace(self.workspace, prelude=(*self.workspace.prelude, request))
        branch = replace(
            self,
            workspace=workspace,
            unused_imports={},
            step_locks={},
            step_outcomes={},
            _idle_workers={},
            _branches=[],
        )
        self._branches.append(branch)
        return branch

    @contextmanager
    def worker(self, *, hidden: bool = False, hash_seed: int = 0, reuse: bool = False) -> Iterator[Worker]:
        """A fresh process in a fresh folder. Nothing that a hidden one prints or raises is shown to the student.

        With `reuse`, the worker is kept for the next check that asks for the same kind, which saves starting another.
        """
        worker = self._take_idle_worker(hidden, hash_seed) if reuse else None
        if not self.sandbox.spare_memory:
            self.close()  # two workers that have imported PyTorch do not fit in Gradescope's default container
        if worker is None:
            worker = Worker(self.workspace, self.limits, self.sandbox, hash_seed)
        if hidden:
            worker.hide()
        try:
            yield worker
        finally:
            self.output = self.output or worker.output
            self.unused_imports = self.unused_imports | dict.fromkeys(worker.unused_imports)
            self._take_replays(worker)
            if reuse and worker.is_running and worker.is_hidden == hidden:
                self._idle_workers[hidden, hash_seed] = worker
            else:
                worker.stop()

    @contextmanager
    def loaded_worker(self, *, hidden: bool = False, hash_seed: int = 0, reuse: bool = False) -> Iterator[Worker]:
        """A worker that has imported the student's file."""
        seconds = max(IMPORT_CALLS * self.limits.call_seconds, self.workspace.import_seconds)
        with self.worker(hidden=hidden, hash_seed=hash_seed, reuse=reuse) as worker:
            worker.call(Load(), seconds)
            yield worker

    def _take_replays(self, worker: Worker) -> None:
        for example, requests in worker.errors.items():
            self.replays.add(example, *requests)
        self.replays.latest = worker.asked or self.replays.latest
        worker.asked, worker.errors = [], {}

    def _take_idle_worker(self, hidden: bool, hash_seed: int) -> Worker | None:
        worker = self._idle_workers.pop((hidden, hash_seed), None)
        if worker is None and hidden and not self.sandbox.spare_memory:
            # The public one would be stopped anyway. It may become hidden, though a hidden one never becomes public.
            return self._idle_workers.pop((False, hash_seed), None)
        return worker

    def close(self) -> None:
        """Stop the workers that were kept for reuse."""
        while self._idle_workers:
            _, worker = self._idle_workers.popitem()
            worker.stop()
        for branch in self._branches:
            branch.close()


AnyRun = Run[Any, Any]


def step[R: AnyRun, **P, T](work: Callable[Concatenate[R, P], T]) -> Callable[Concatenate[R, P], T]:
    """Mark work that several checks need. It is done once in a run, and later calls get the same result or Failure."""
    signature = inspect.signature(work)

    @wraps(work)
    def once(run: R, /, *args: P.args, **kwargs: P.kwargs) -> T:
        bound = signature.bind(run, *args, **kwargs)
        bound.apply_defaults()
        _, *arguments = bound.arguments.values()
        call = (work, *arguments)
        with run.step_locks.setdefault(call, threading.Lock()):  # another thread may have a head start on it
            if call not in run.step_outcomes:
                try:
                    run.step_outcomes[call] = work(run, *args, **kwargs)
                except Failure as failure:
                    run.step_outcomes[call] = failure
        outcome = run.step_outcomes[call]
        if isinstance(outcome, Failure):
            raise outcome
        return outcome

    return once


@step
def answer_loads(run: AnyRun) -> None:
    """The student's file can be imported. As a step, one that hangs costs one wait, and not one for each task."""
    with run.loaded_worker(reuse=True):
        pass
