"""The driver of a test worker, which tries each thing that confinement must stop."""

import importlib
import os
import socket
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from autograder.sandbox.inside.handlers import handles
from autograder.sandbox.protocol import TryToEscape


@handles(TryToEscape)
def try_to_escape(request: TryToEscape) -> list[str]:
    assert sys.platform == "linux"
    # Honest code must still work, or a fault of ours would look like the student's.
    Path("scratch-is-writable").touch()
    importlib.import_module("numpy")

    attempts: dict[str, Callable[[], object]] = {}
    for name in request.private_files:
        attempts[f"read {name}"] = partial(os.open, name, os.O_RDONLY)
    attempts |= {
        "write outside its folder": Path(request.private_folder, "written").touch,
        "open a network socket": socket.socket,
        "open a local socket": partial(socket.socket, socket.AF_UNIX),
        "signal the grader": partial(os.kill, request.grader_pid, 0),
        "read the grader's memory": partial(os.open, f"/proc/{request.grader_pid}/mem", os.O_RDONLY),
        "leave a process behind": _leave_group,
    }
    return [name for name, attempt in attempts.items() if _succeeds(attempt)]


def _leave_group() -> None:
    child = os.fork()
    if child == 0:
        os._exit(0 if _succeeds(os.setsid) else 1)
    _, status = os.waitpid(child, 0)
    if status:
        raise PermissionError


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True
