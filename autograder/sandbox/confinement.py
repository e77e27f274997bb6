"""Choosing the strongest confinement that this machine has, and proving it before any submission runs."""

import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from autograder.findings import Failure
from autograder.sandbox.client import CutShort, Worker, WorkerFault, Workspace
from autograder.sandbox.limits import Limits
from autograder.sandbox.linux import landlock_version
from autograder.sandbox.protocol import TryToEscape
from autograder.sandbox.readable import package_folders, readable_paths
from autograder.sandbox.sandbox import Sandbox
from autograder.sandbox.syscalls import compile_filter
from coursekit.console import CourseError

CANARY = "autograder.sandbox.inside.canary"
STRONGEST_FIRST = [("user", "landlock", "seccomp"), ("landlock", "seccomp"), ("user", "seccomp")]


class Unconfinable(CourseError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"submissions cannot be confined here: {reason}.",
            remedy="Pass --container to grade in Docker or Podman, or use Linux 5.13 or later with libseccomp (in "
            "WSL, outside /mnt). With --unconfined, a submission could read the answers and change your files.",
        )


def strongest_sandbox(
    limits: Limits, private: list[Path], also_closed: list[Path], proven: tuple[str, ...] = ()
) -> Sandbox:
    """A sandbox from which a test worker could not escape, nor read anything in `private`.

    `also_closed` is kept from workers where the kernel has Landlock, but a sandbox may do without that. `proven` has
    layers that need no test worker, since an earlier run has tried them.
    """
    if sys.platform != "linux":
        raise Unconfinable(f"{sys.platform} has no means for it")
    try:
        seccomp = compile_filter()
    except (OSError, RuntimeError) as error:
        raise Unconfinable(f"libseccomp is not usable ({error})") from error
    readable = readable_paths([*private, *also_closed, Path(tempfile.gettempdir())])
    listable = [str(folder) for folder in package_folders()]

    if proven in STRONGEST_FIRST:
        return Sandbox(proven, readable, listable, seccomp)
    reasons = []
    for layers in filter(_is_available, STRONGEST_FIRST):
        sandbox = Sandbox(layers, readable, listable, seccomp)
        try:
            escapes = _try_to_escape(sandbox, limits, private)
        except CutShort as cause:  # a weaker sandbox is no answer to this
            raise CourseError(f"nothing can be graded. {cause}") from cause
        except (WorkerFault, Failure) as fault:
            last_line = str(fault).strip().splitlines()[-1]
            reasons.append(f"a test worker did not run ({last_line})")
            continue
        if not escapes:
            return sandbox
        reasons.append(f"a test worker could {escapes[0]}")
    raise Unconfinable(reasons[0] if reasons else "the kernel has no Landlock, and only root can change user")


def _is_available(layers: tuple[str, ...]) -> bool:
    if "user" in layers and os.geteuid() != 0:
        return False
    return "landlock" not in layers or landlock_version() > 0


def _try_to_escape(sandbox: Sandbox, limits: Limits, private: list[Path]) -> list[str]:
    with ExitStack() as stack:
        outside = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (outside / "planted").touch()
        samples = filter(None, map(_any_file, [outside, *private]))
        request = TryToEscape([str(file.resolve()) for file in samples], str(outside), os.getpid())
        worker = Worker(Workspace(CANARY), limits, sandbox)
        stack.callback(worker.stop)
        return worker.call(request, seconds=60)


def _any_file(path: Path) -> Path | None:
    if path.is_file():
        return path
    for folder, subfolders, names in os.walk(path):
        # A virtual environment inside the folder is rightly readable.
        subfolders[:] = [name for name in subfolders if not Path(folder, name, "pyvenv.cfg").exists()]
        for name in names:
            file = Path(folder, name)
            if file.is_file() and not file.is_symlink():
                return file
    return None
