"""Telling when the container's memory limit, and not the student's code, may have stopped a task.

A worker that the kernel kills is already left ungraded. This covers the indirect cases: a killed child process, which
its parent reports as an error, and thrashing, which uses up a call's time.
"""

from pathlib import Path
from typing import NamedTuple

from autograder.grading.results import Result
from autograder.grading.tasks import was_stopped

CGROUP_MOUNT = Path("/sys/fs/cgroup")
COUNTER_FILES = ("memory.stat", "memory.events", "memory.oom_control")  # cgroup v2 has the second, and v1 the third
MAX_REFAULT_COUNT = 250_000  # pages, or 1 GB, that were evicted and then read again
HELD_OUT_FAILED = "held-out-failed"  # the staff-only finding for code that was stopped on held-out data
OUT_OF_MEMORY = "The container ran out of memory, which may be why the code was stopped."


class MemoryCounters(NamedTuple):
    oom_kill_count: int
    refault_count: int


def read_memory_counters(mount: Path = CGROUP_MOUNT) -> MemoryCounters:
    """A container has its own cgroup at `mount` in v2, and at `mount`/memory in v1. A missing counter is 0."""
    counters: dict[str, int] = {}
    for path in (directory / name for directory in (mount, mount / "memory") for name in COUNTER_FILES):
        if path.exists():
            for name, value in map(str.split, path.read_text().splitlines()):
                counters[name] = int(value)
    return MemoryCounters(counters.get("oom_kill", 0), counters.get("workingset_refault_file", 0))


def was_memory_exhausted(before: MemoryCounters, after: MemoryCounters) -> bool:
    is_thrashing = after.refault_count - before.refault_count > MAX_REFAULT_COUNT
    return is_thrashing or after.oom_kill_count > before.oom_kill_count


def mark_stopped_tasks_ungraded(result: Result) -> None:
    """Remove the points of each task that an error or a limit stopped, and mark `result` for regrading."""
    for task in result.tasks:
        if was_stopped(task.verdict) or any(finding.id == HELD_OUT_FAILED for finding in task.verdict.findings):
            task.points = None
            for outcome in (result, result.parts[task.part]):
                if outcome.status != "error":
                    outcome.status = "regrade"
            result.parts[task.part].fault = result.parts[task.part].fault or OUT_OF_MEMORY
