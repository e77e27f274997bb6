"""The grader's plan for confining workers: which layers are in force, and what they are given."""

import math
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from autograder.sandbox.limits import MAX_SCRATCH_MB, Limits
from autograder.sandbox.protocol import Confinement

WORLD_WRITABLE = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")
SPARE_USERS = range(61184, 65519)  # set aside for short-lived services, so no account has one


@dataclass
class Sandbox:
    layers: tuple[str, ...] = ()  # of "user", "landlock" and "seccomp"; with none, only the limits apply
    readable: list[str] = field(default_factory=list)
    listable: list[str] = field(default_factory=list)
    seccomp: bytes = b""
    spare_memory: bool = True  # whether the machine has room for several workers, or copies of a model, at once
    deadline: float = math.inf  # on the monotonic clock

    def user(self, pid: int) -> int:
        """The user that the worker with this process id becomes, or 0 if it stays as it is."""
        return SPARE_USERS[pid % len(SPARE_USERS)] if "user" in self.layers else 0

    def hand_over(self, scratch: Path, pid: int) -> None:
        """Make the worker's user the owner of its scratch folder."""
        user = self.user(pid)
        if user:
            for path in (scratch, *scratch.rglob("*")):
                shutil.chown(path, user, user)

    def confinement(self, pid: int, limits: Limits) -> Confinement:
        user = self.user(pid)
        return Confinement(
            resource_limits=_resource_limits(limits, has_own_user=bool(user)),
            user=user,
            readable=self.readable if "landlock" in self.layers else [],
            listable=self.listable,
            seccomp=self.seccomp,
        )

    def clean(self, scratch: Path, pid: int) -> None:
        """Remove all that a worker can have written."""
        _remove(scratch)
        user = self.user(pid)
        if not user or "landlock" in self.layers:
            return
        for folder in WORLD_WRITABLE:
            for path in Path(folder).glob("*"):
                with suppress(OSError):
                    if path.lstat().st_uid == user:
                        _remove(path)


def _resource_limits(limits: Limits, has_own_user: bool) -> dict[str, int]:
    """The kernel's limits, for what happens between the grader's own measurements."""
    backstops = {
        "RLIMIT_CORE": 0,
        "RLIMIT_FSIZE": MAX_SCRATCH_MB << 20,
        "RLIMIT_CPU": 20 * math.ceil(limits.run_seconds + limits.call_seconds),  # in case the grader is killed
    }
    if sys.platform == "linux":
        # Libraries reserve far more than they touch, so this is looser than the measured limit.
        backstops["RLIMIT_DATA"] = (2 * limits.memory_mb + 1024) << 20
        # The kernel counts all of a user's threads, and not only this worker's.
        backstops["RLIMIT_NPROC"] = 64 if has_own_user else _threads_on_machine() + 256
    return backstops


def _threads_on_machine() -> int:
    running_and_all = Path("/proc/loadavg").read_text().split()[3]
    return int(running_and_all.partition("/")[2])


def _remove(path: Path) -> None:
    try:
        shutil.rmtree(path)
    except (OSError, RecursionError):  # a plain file, or folders that are locked or nested without end
        if sys.platform != "win32":
            script = 'rm -rf "$0" || { chmod -R u+rwx "$0"; rm -rf "$0"; }'
            subprocess.run(["sh", "-c", script, path], capture_output=True)
