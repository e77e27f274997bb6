"""Giving up, for good, everything that student code must not have."""

import os
import struct
import sys
from contextlib import suppress
from pathlib import Path

from autograder.sandbox import linux
from autograder.sandbox.linux import libc
from autograder.sandbox.protocol import Confinement

# Landlock's rights, and how many of them each of its versions knows.
EXECUTE = 1 << 0
WRITE_FILE = 1 << 1
READ_FILE = 1 << 2
READ_DIR = 1 << 3
MAKE_DEVICES_AND_SOCKETS = 1 << 6 | 1 << 9 | 1 << 11
TRUNCATE = 1 << 14
RIGHTS_BY_VERSION = {1: 13, 2: 14}
RIGHTS_SINCE = 15
RULE_PATH_BENEATH = 1

CAPABILITY_VERSION_3 = 0x20080522
CAP_DAC_READ_SEARCH = 1 << 2
SECCOMP_MODE_FILTER = 2
SIGKILL = 9


def enter(plan: Confinement, scratch: str) -> None:
    """Apply each layer that the plan has. Any failure ends the worker before student code is loaded."""
    _set_limits(plan.resource_limits)
    if not plan.seccomp:
        return
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # when memory runs out, the grader is the last to go
    if plan.user:
        libc("prctl", linux.PR_SET_KEEPCAPS, 1, 0, 0, 0)
        os.setgroups([])
        os.setgid(plan.user)
        os.setuid(plan.user)
    # Landlock decides what is read, so the new user may keep the means to reach a Python under root's home.
    try:
        _keep_capabilities(CAP_DAC_READ_SEARCH if plan.user and plan.readable else 0)
    except PermissionError:  # Docker does not grant that one
        _keep_capabilities(0)
    libc("prctl", linux.PR_SET_DUMPABLE, 1, 0, 0, 0)  # a change of user clears this, and the meter needs it
    libc("prctl", linux.PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0)
    libc("prctl", linux.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if plan.readable:
        _apply_landlock(scratch, plan.readable, plan.listable)
    _apply_seccomp(plan.seccomp)


def _keep_capabilities(kept: int) -> None:
    libc("capset", struct.pack("Ii", CAPABILITY_VERSION_3, 0), struct.pack("6I", kept, kept, 0, 0, 0, 0))


def _set_limits(limits: dict[str, int]) -> None:
    try:
        import resource
    except ImportError:  # Windows
        return
    for name, value in limits.items():
        with suppress(ValueError, OSError):  # the limit is lower already, or this system lacks it
            resource.setrlimit(getattr(resource, name), (value, value))


def _apply_landlock(scratch: str, readable: list[str], listable: list[str]) -> None:
    assert sys.platform == "linux"
    all_rights = (1 << RIGHTS_BY_VERSION.get(linux.landlock_version(), RIGHTS_SINCE)) - 1
    rules = [
        (scratch, all_rights & ~(EXECUTE | MAKE_DEVICES_AND_SOCKETS)),
        (os.devnull, all_rights & (READ_FILE | WRITE_FILE | TRUNCATE)),
    ]
    for path in listable:
        rules.append((path, READ_DIR))
    for path in [*readable, "/proc/self"]:
        with suppress(PermissionError):  # the new user cannot reach it anyway
            rules.append((path, READ_FILE | READ_DIR if Path(path).is_dir() else READ_FILE))

    ruleset = libc("syscall", linux.CREATE_RULESET, struct.pack("Q", all_rights), 8, 0)
    for path, rights in rules:
        with suppress(FileNotFoundError, PermissionError):
            handle = os.open(path, os.O_PATH)
            libc("syscall", linux.ADD_RULE, ruleset, RULE_PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
            os.close(handle)
    libc("syscall", linux.RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _apply_seccomp(program: bytes) -> None:
    import ctypes

    code = ctypes.create_string_buffer(program)
    instructions = len(program) // 8
    description = struct.pack("HP", instructions, ctypes.addressof(code))
    libc("prctl", linux.PR_SET_SECCOMP, SECCOMP_MODE_FILTER, description, 0, 0)
