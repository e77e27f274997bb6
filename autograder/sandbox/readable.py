"""What a confined worker may read: Python, its packages and the system's libraries."""

import os
import sys
import sysconfig
from collections.abc import Collection, Iterator
from pathlib import Path

import msgspec

from autograder.sandbox.process import CODE_ROOT

SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo /usr/share/fonts /etc/ld.so.cache /etc/localtime
    /dev/urandom /dev/zero /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
"""


def package_folders() -> list[Path]:
    """Where Python's installed packages are."""
    folders = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    folders.append(Path(msgspec.__file__).parents[1])
    return sorted({folder.resolve() for folder in folders})


def readable_paths(hidden: Collection[Path]) -> list[str]:
    """The files and folders to allow, without anything in `hidden` that lies among them."""
    roots = _library_roots()
    closed = {path.resolve() for path in hidden}
    for root in roots:  # another installation of this package holds the solutions too
        closed.update(copy.resolve() for copy in root.glob("python3*/*-packages/autograder/template"))
    partly_closed = {parent for path in closed for parent in path.parents}

    def allowed(path: Path) -> Iterator[str]:
        if path in closed:
            return
        if path not in partly_closed:
            if os.access(path, os.F_OK):
                yield str(path)
        elif path.is_dir():
            # Landlock can only allow, so a folder with something hidden inside is allowed piece by piece.
            for child in path.iterdir():
                if not child.is_symlink():
                    yield from allowed(child)

    return sorted({path for root in roots for path in allowed(root)})


def _library_roots() -> list[Path]:
    roots = [Path(name) for name in SYSTEM_FILES.split()]
    roots += [Path(sys.prefix, "lib"), Path(sys.base_prefix, "lib")]
    roots += [Path(sysconfig.get_path("stdlib")), Path(sysconfig.get_path("platstdlib"))]
    roots += package_folders()
    roots += [CODE_ROOT / "autograder", CODE_ROOT / "coursekit"]
    for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":"):
        if folder.startswith("/"):
            roots.append(Path(folder))
    return sorted({root.resolve() for root in roots})
