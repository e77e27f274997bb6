"""The files of an upload, wherever they lie. Nothing is unpacked to disk, so no name or link can lead out of it."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from autograder.intake.exclusions import (
    COURSE_FILE,
    EMPTY,
    HIDDEN,
    IS_LINK,
    NOT_NEEDED,
    OVER_LIMIT,
    SYSTEM_FILE,
    UNREADABLE,
    Exclusion,
)

MAX_DEPTH = 24  # folders within folders
ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
OTHER_ARCHIVES = (".rar", ".7z")
NOTEBOOK = ".ipynb"

TOO_DEEP = Exclusion(OVER_LIMIT, f"is more than {MAX_DEPTH} folders deep")

# Students often hand in the whole starter bundle, or their whole environment.
SYSTEM_NAMES = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__", "site-packages", "venv", "node_modules"}
SYSTEM_PREFIXES = (
    "._",
    ".course",
    ".ds_store",
    ".git",
    ".venv",
    ".idea",
    ".vscode",
    ".ipynb_",
    ".mypy_",
    ".pytest_",
    ".ruff_",
)
OUR_PACKAGES = ("coursekit", "autograder")
CORPUS_FILES = 100  # a folder named pos or neg with more than this many is no word list
CORPUS_FOLDER = re.compile(r"(?:.*?/)??(?P<bundled>data/imdb/)?(?:pos|neg|unsup)", re.IGNORECASE)


class Refused(Exception):
    """A file is damaged, or past a limit. The message follows its name in a sentence."""

    @property
    def exclusion(self) -> Exclusion:
        return Exclusion(UNREADABLE, str(self))


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath  # FOLDER/* stands for a whole folder
    size: int
    reader: Callable[[], bytes] = field(compare=False)
    attempt: int = 0  # where the platform numbers uploads
    origin: str = ""  # its path in the download, where the platform changed the name
    problem: Exclusion | None = None  # why it is not used
    is_sealed: bool = False  # it could not be looked into, and may hold an answer
    modified_at: float = field(default=0, compare=False)  # a POSIX timestamp; 0 if it is unknown

    @property
    def is_archive(self) -> bool:
        return self.path.name.lower().endswith(ARCHIVES) and not self.problem

    def read(self) -> bytes:
        with refusing_damage():
            return self.reader()

    def moved(self, *parts: str) -> "Entry":
        return replace(self, path=PurePosixPath(*parts))

    def set_aside(self, problem: Exclusion) -> "Entry":
        return replace(self, size=0, reader=bytes, problem=problem)

    def sealed(self, problem: Exclusion) -> "Entry":
        return replace(self.set_aside(problem), is_sealed=True)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except Refused:
        raise
    except Exception as error:  # each decompressor has errors of its own
        raise Refused(f"cannot be read: {str(error)[:200] or type(error).__name__}") from error


def clutter_problem(name: str) -> Exclusion | None:
    """Why a file or folder of this name is never part of an answer; None if it may be."""
    if name.lower() in SYSTEM_NAMES or name.lower().startswith(SYSTEM_PREFIXES):
        return SYSTEM_FILE
    return HIDDEN if name.startswith(".") else None


def corpus_problem(folder: str, files: int) -> Exclusion | None:
    """Why a folder with so many files is left out whole; None if it is not one class of a corpus of reviews."""
    match = CORPUS_FOLDER.fullmatch(folder) if files > CORPUS_FILES else None
    if not match:
        return None
    return COURSE_FILE if match["bundled"] else Exclusion(NOT_NEEDED, "is a corpus, and grading has its own")


def unusable(path: PurePosixPath, problem: Exclusion | None) -> Entry:
    return Entry(path, size=0, reader=bytes, problem=problem)


def tidy(entries: list[Entry]) -> list[Entry]:
    """A listing in which one entry stands for each folder of clutter, and only empty folders are marked as empty."""
    our_folders = set()
    filled_folders: set[tuple[str, ...]] = set()
    for entry in entries:
        parts = entry.path.parts
        if parts[-1] == "__init__.py" and entry.path.parent.name in OUR_PACKAGES:
            our_folders.add(parts[:-1])
        own_folder = len(parts) - (entry.problem == EMPTY)
        filled_folders.update(parts[:depth] for depth in range(1, own_folder))

    tidied = []
    for entry in entries:
        parts = entry.path.parts
        if entry.problem == EMPTY and parts[:-1] in filled_folders:
            continue
        for depth, name in enumerate(parts, start=1):
            problem = COURSE_FILE if parts[:depth] in our_folders else clutter_problem(name)
            if problem:
                rest = "*" if depth < len(parts) else ""
                entry = unusable(PurePosixPath(*parts[:depth], rest), problem)
                break
        tidied.append(entry)
    return list(dict.fromkeys(tidied))


def file_entry(path: Path, name: PurePosixPath) -> Entry:
    status = path.stat()
    return Entry(name, status.st_size, path.read_bytes, modified_at=status.st_mtime)


def list_folder(folder: Path, skip: Path | None = None) -> list[Entry]:
    """Every file below a folder, but those in the folder `skip`."""
    return tidy(list(_walk(folder, PurePosixPath(), skip)))


def _walk(folder: Path, inside: PurePosixPath, skip: Path | None) -> Iterator[Entry]:
    try:
        with os.scandir(folder) as listing:
            children = sorted(listing, key=lambda child: child.name)
    except OSError as error:
        yield unusable(inside / "*", None).sealed(Exclusion(UNREADABLE, f"cannot be read: {error.strerror}"))
        return
    problem = corpus_problem(str(inside), len(children))
    if problem:
        yield unusable(inside / "*", problem)
        return
    for child in children:
        name = inside / child.name.encode(errors="replace").decode()
        if Path(child) == skip:
            continue
        if child.is_symlink():
            yield unusable(name, IS_LINK)
        elif child.is_file():
            yield file_entry(Path(child), name)
        elif not child.is_dir():
            yield unusable(name, Exclusion(UNREADABLE, "is not an ordinary file"))
        elif len(name.parts) >= MAX_DEPTH:
            yield unusable(name, TOO_DEEP)
        else:
            yield unusable(name / "*", EMPTY)  # `tidy` drops this if the folder holds anything
            if not clutter_problem(child.name):
                yield from _walk(Path(child), name, skip)
