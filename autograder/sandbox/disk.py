"""How much a worker holds on disk, and whether the disk had room for it."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from autograder.sandbox.limits import MAX_SCRATCH_FILES, MAX_SCRATCH_MB
from autograder.sandbox.linux import libc
from autograder.sandbox.protocol import Raised

ALLOWANCE = MAX_SCRATCH_MB << 20
NEARLY_NOTHING = 1 << 20  # bytes
CAP_SYS_PTRACE = 1 << 19
NO_ROOM = (f"[Errno {errno.ENOSPC}]", f"[Errno {errno.EDQUOT}]")


def is_over_limit(scratch: Path, pids: Iterable[int]) -> bool:
    """Files that have lost their names count too, for as long as one of the processes holds them."""
    sizes = list(_unnamed_files(scratch, pids).values())
    for size in _named_files(scratch):
        sizes.append(size)
        if len(sizes) > MAX_SCRATCH_FILES:
            return True
    return sum(sizes) > ALLOWANCE


def ran_out(scratch: Path, raised: Raised | None) -> bool:
    """Whether the disk is full, or refused a write that the worker's allowance should have covered."""
    free = shutil.disk_usage(scratch.parent).free
    if raised and raised.message.startswith(NO_ROOM):  # code can raise that itself, so it is not believed alone
        return free < ALLOWANCE or not _can_write(scratch.parent)
    return free < NEARLY_NOTHING


def _can_write(folder: Path) -> bool:
    """A user's quota does not show in the free space."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(NEARLY_NOTHING))
    except OSError:
        return False
    return True


def _named_files(scratch: Path) -> Iterator[int]:
    unvisited = [str(scratch)]
    while unvisited:
        with suppress(OSError), os.scandir(unvisited.pop()) as entries:
            for entry in entries:
                yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    unvisited.append(entry.path)


def _unnamed_files(scratch: Path, pids: Iterable[int]) -> dict[int, int]:
    """The size of each, by inode. Only Linux shows them."""
    sizes = {}
    for pid in pids:
        with suppress(OSError), _as_owner_of(pid):
            for descriptor in Path(f"/proc/{pid}/fd").iterdir():
                with suppress(OSError):
                    status = descriptor.stat()
                    if status.st_nlink == 0:
                        sizes[status.st_ino] = status.st_size
    return sizes


@contextmanager
def _as_owner_of(pid: int) -> Iterator[None]:
    """Docker's root may not see another user's open files, but one thread can take that user's place."""
    owner = Path(f"/proc/{pid}").stat().st_uid
    if os.geteuid() != 0 or _can_trace():
        yield
        return
    libc("setfsgid", owner)
    libc("setfsuid", owner)
    try:
        yield
    finally:
        libc("setfsuid", 0)
        libc("setfsgid", os.getegid())


@cache
def _can_trace() -> bool:
    _, _, from_capabilities = Path("/proc/self/status").read_text().partition("CapEff:")
    return bool(int(from_capabilities.split()[0], 16) & CAP_SYS_PTRACE)
