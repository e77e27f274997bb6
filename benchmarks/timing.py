"""What every benchmark shares: one way to time, and one row of the table."""

import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    peer: str
    peer_seconds: float
    our_seconds: float
    target: float  # the least ratio of the peer's time to ours


def seconds(work: Callable[[], object] | Sequence[str | Path], repeats: int = 3) -> float:
    """The best wall time of a call, or of a whole process."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        if callable(work):
            work()
        else:
            subprocess.run(work, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)
