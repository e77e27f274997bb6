"""Calling the Linux kernel where Python has no function for it. Both the grader and a worker import this."""

import os

# Landlock's three calls have the same numbers on every architecture.
CREATE_RULESET = 444
ADD_RULE = 445
RESTRICT_SELF = 446

# Options of prctl.
PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_SET_KEEPCAPS = 8
PR_SET_SECCOMP = 22
PR_SET_NO_NEW_PRIVS = 38


def libc(function: str, *arguments: int | bytes | None) -> int:
    """Call a function of the C library, and raise OSError if it fails."""
    import ctypes

    call = getattr(ctypes.CDLL(None, use_errno=True), function)
    values = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    outcome = call(*values)
    if outcome < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return outcome


def landlock_version() -> int:
    """0 where the kernel has no Landlock."""
    try:
        return libc("syscall", CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0
