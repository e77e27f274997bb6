"""What the cells of a bundle's notebook call. Students' notebooks hold these names, so they must stay."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import metadata
from pathlib import Path, PurePosixPath

from autograder.commands import check as checking
from autograder.commands import pack as packing
from autograder.commands.context import own_work
from autograder.commands.options import part_names
from autograder.course.bundle_files import notebook_file
from autograder.course.course import Course
from autograder.intake.entries import Entry
from autograder.intake.notebooks.cells import Cell, is_notebook, notebook_of
from autograder.intake.submission import Submission
from coursekit.console import plain_errors, warn


def _unload_if_upgraded(package: str) -> None:
    """Remove `package` from `sys.modules` if the loaded version is not the installed one."""
    if package in sys.modules and sys.modules[package].__version__ != metadata.version(package):
        for name in [name for name in sys.modules if name.partition(".")[0] == package]:
            del sys.modules[name]


# The first cell upgrades Colab's chardet, which `requests` may already have imported into the kernel.
_unload_if_upgraded("chardet")


@contextmanager
def options(line: str) -> Iterator[None]:
    """Run a script's code with this command line, and not with the kernel's own."""
    of_the_kernel = sys.argv
    sys.argv = ["notebook", *shlex.split(line.replace("\\", "/"))]
    try:
        with _without_exit():
            yield
    finally:
        sys.argv = of_the_kernel


def check(only: str, quick: bool = False) -> None:
    """As `autograder check --only`, on the cells that have been run."""
    with _without_exit():
        course, work, chosen = _work_in_kernel(only)
        checking.check(course, work, part_names(only), quick, chosen)


def pack(part: str) -> None:
    """As `autograder pack --only`, on the cells that have been run."""
    out = Path("submission.zip")
    with _without_exit():
        course, work, chosen = _work_in_kernel(part)
        packing.pack(course, work, part_names(part), out, chosen)
        if "google.colab" in sys.modules:
            from google.colab import files

            files.download(str(out))


@contextmanager
def _without_exit() -> Iterator[None]:
    try:
        with plain_errors():
            yield
    except SystemExit as stop:
        if isinstance(stop.code, str):
            warn(stop.code)


def _work_in_kernel(only: str) -> tuple[Course, Submission, list[str]]:
    """The saved notebook may be out of date, and Colab saves none here. So the kernel's history stands in for it."""
    from IPython import get_ipython

    course = Course.find(None, near=Path.cwd())
    [part, *_] = course.select(name.partition(".")[0] for name in part_names(only))
    history = get_ipython().history_manager.input_hist_raw[1:]  # it counts from 1, as the prompts do
    content = notebook_of([Cell("code", source) for source in history])
    path = notebook_file(part)

    work = own_work(course, None)
    work.entries = [entry for entry in work.entries if not is_notebook(entry)]
    work.entries.append(Entry(PurePosixPath(path), len(content), partial(bytes, content)))
    return course, work, [path]
