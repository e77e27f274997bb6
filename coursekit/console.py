"""The output of every command: results on standard output, progress and one-line errors on standard error."""

import errno
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

NOT_GRADED = "not graded"  # stands in a stub, in place of the id of a task that the course leaves out


class CourseError(Exception):
    """A problem that the user can fix. Its message is one line that names the cause.

    `remedy` is advice that holds only at a command line, and so is kept apart for Gradescope's sake.
    """

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".rstrip())
        self.cause = cause
        self.remedy = remedy


def info(message: str) -> None:
    """Print a result on standard output."""
    print(f"[INFO]\t{message}", flush=True)


def warn(message: str) -> None:
    """Print a warning, or news of progress, on standard error."""
    print(message, file=sys.stderr, flush=True)


def progress[T](items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield `items`, and show a bar on standard error once the loop has taken a second."""
    from tqdm import tqdm

    # A log file gets a line now and then, not ten a second.
    interval = 0.1 if sys.stderr.isatty() else 10
    return tqdm(items, desc=label, total=total, delay=1, leave=False, mininterval=interval)


def is_written(function: Callable[..., object], *arguments: object) -> bool:
    """Whether a student's function or class is no longer a stub. It is called once, with these arguments."""
    try:
        function(*arguments)
    except NotImplementedError:
        return False
    return True


@contextmanager
def plain_errors() -> Iterator[None]:
    """Wrap a command, so that a fixable problem or an unfilled stub ends it with one line and no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # the terminal's encoding may lack some characters
    try:
        yield
    except CourseError as error:
        sys.exit(f"error: {error}")
    except NotImplementedError as stub:
        sys.exit(f"Not written yet: {stub}")
    except BrokenPipeError:
        sys.exit(1)
    except OSError as error:
        if error.filename:
            sys.exit(f"error: {error.filename}: {error.strerror}")
        if error.errno in (errno.ENOSPC, errno.ENOENT):  # a full disk, or no temporary folder that can be written
            sys.exit(f"error: {error.strerror}")
        raise
    except KeyboardInterrupt:
        sys.exit(130)
