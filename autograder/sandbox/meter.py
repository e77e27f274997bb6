"""Measuring what a worker uses, in a way that a busy machine does not change."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.findings import Finding
from autograder.sandbox import disk
from autograder.sandbox.errors import OVER_LIMIT
from autograder.sandbox.limits import MAX_MODEL_COPIES, MAX_PROCESSES, MAX_SCRATCH_FILES, MAX_SCRATCH_MB
from autograder.sandbox.process import process_group

# The share of wall time that is charged in each state; in any other, all of it. A running thread is charged its
# processor time instead. A slow disk is not the student's fault, but that state can be faked, so it is not free.
WALL_TIME_CHARGED = {b"R": 0.0, b"D": 0.1}  # running, and waiting for a disk


class Meter:
    """Charges one call its processor time, and its time spent asleep. Time spent waiting for a processor is free."""

    def __init__(self, pid: int, scratch: Path, memory_mb: int, seconds: float) -> None:
        self.pid = pid
        self.scratch = scratch
        self.memory_mb = memory_mb
        self.seconds_allowed = seconds
        self.seconds_used = 0.0
        self._last_processor_time: float | None = None

    def sample(self, interval: float) -> Finding | None:
        """Charge the last `interval` seconds. Returns a finding if a limit has been passed."""
        processor_time = 0.0
        asleep = 1.0
        sizes_mb = []
        processes = process_group(self.pid)
        for process in processes:
            with suppress(psutil.Error), process.oneshot():
                processor_time += sum(process.cpu_times()[:4])
                sizes_mb.append(process.memory_info().rss >> 20)
            for state in _thread_states(process.pid):
                asleep = min(asleep, WALL_TIME_CHARGED.get(state, 1))
        if self._last_processor_time is not None:
            self.seconds_used += max(processor_time - self._last_processor_time, asleep * interval)
        self._last_processor_time = processor_time

        if max(sizes_mb, default=0) > self.memory_mb or sum(sizes_mb) > MAX_MODEL_COPIES * self.memory_mb:
            return OVER_LIMIT.finding("memory", limit=self.memory_mb)
        if len(sizes_mb) > MAX_PROCESSES:
            return OVER_LIMIT.finding("processes", limit=MAX_PROCESSES)
        if self.seconds_used > self.seconds_allowed:
            return OVER_LIMIT.finding("timeout", limit=f"{self.seconds_allowed:g}")
        return self.sample_disk(processes)

    def sample_disk(self, processes: list[psutil.Process]) -> Finding | None:
        if disk.is_over_limit(self.scratch, [process.pid for process in processes]):
            return OVER_LIMIT.finding("disk", size=MAX_SCRATCH_MB, files=MAX_SCRATCH_FILES)
        return None


def _thread_states(pid: int) -> Iterator[bytes]:
    """A process's own state is only its main thread's, which sleeps while it joins another. Only Linux shows these."""
    with suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):
                after_name = (thread / "stat").read_bytes().rpartition(b") ")[2]
                yield after_name[:1]
