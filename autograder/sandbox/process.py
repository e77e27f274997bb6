"""Starting, signalling and killing a worker's process, on any system."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.sandbox.limits import Limits

CODE_ROOT = Path(__file__).resolve().parents[2]  # holds autograder/ and coursekit/
# coursekit is imported at once, so that a folder of that name among the student's files cannot replace it.
BOOT = "import sys; sys.path[:] = sys.argv[1:]; import coursekit, autograder.sandbox.inside.serve as s; s.main()"


def launch(folder: Path, scratch: Path, hash_seed: int) -> subprocess.Popen[bytes]:
    """Start a worker in `folder`, as the leader of a new process group."""
    return subprocess.Popen(
        [sys.executable, "-B", "-c", BOOT, *import_path()],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=folder,
        env=environment(scratch, hash_seed),
        start_new_session=True,
    )


def import_path() -> list[str]:
    """For a process that must import the same code as this one."""
    return [*(entry for entry in sys.path if Path(entry).is_absolute()), str(CODE_ROOT)]


def environment(scratch: Path, hash_seed: int) -> dict[str, str]:
    """A clean environment, since ours may hold the platform's settings and the place of the data."""
    return {
        **{name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "COURSE_CACHE"), str(scratch)),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        **dict.fromkeys(("PYTHONUTF8", "COURSE_OFFLINE", "HF_HUB_OFFLINE"), "1"),
        "PYTHONHASHSEED": str(hash_seed),  # fixed, so that the order of a set cannot change a grade
        "PATH": os.defpath,
        "USER": "student",
        "JOBLIB_MULTIPROCESSING": "0",
        "TQDM_DISABLE": "1",  # the provided code's progress bars are not the student's printing
        "MPLBACKEND": "Agg",
        "TOKENIZERS_PARALLELISM": "false",
        "CUDA_VISIBLE_DEVICES": "",
    }


def process_group(leader: int) -> list[psutil.Process]:
    """The worker and all that it started. A confined process cannot leave its group."""
    found = []
    if sys.platform == "win32":  # it has no groups, and a virtual environment's python.exe only starts the real one
        with suppress(OSError, psutil.Error):
            found.append(psutil.Process(leader))
            found += found[0].children(recursive=True)
        return found
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getpgid(pid) == leader:
                found.append(psutil.Process(pid))
    return found


def signal_group(leader: int, name: str) -> bool:
    """Send a signal such as "SIGSTOP", and return whether it was sent. Windows has none."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, getattr(signal, name))
            return True
    return False


def kill_group(leader: int) -> None:
    if sys.platform == "win32":
        for process in process_group(leader):
            with suppress(psutil.Error):
                process.kill()
    signal_group(leader, "SIGKILL")


def was_killed(process: subprocess.Popen[bytes]) -> bool:
    """Whether a process that has stopped replying got SIGKILL, which confined code cannot send itself."""
    with suppress(subprocess.TimeoutExpired):
        return sys.platform != "win32" and process.wait(1) == -signal.SIGKILL
    return False


def usable_cores(limits: Limits) -> int:
    """All that this process may use, as far as there is memory for a worker on each."""
    cores = os.process_cpu_count() or 1
    free_mb = psutil.virtual_memory().available >> 20
    return max(1, min(cores, free_mb // limits.memory_mb))
