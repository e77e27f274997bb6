"""Choosing a command's course directory without adopting one that came with a submission.

A course directory holds code that the grader runs unconfined. An upload can imitate any file of a course, so no file
counts in a directory's favour. The evidence is where the grader is installed, what `autograder init` has recorded for
this user, and where the submission lies relative to the directory.
"""

import json
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_data_path

from autograder.course.layout import OWN_PARTS, PACKAGE, STAFF_TESTS, TEMPLATE
from coursekit.console import CourseError, warn
from coursekit.files import digest, write_whole

SOLUTIONS = "solutions"
CODE_DIRECTORIES = (OWN_PARTS, SOLUTIONS, STAFF_TESTS)
SOURCE_SUFFIXES = (".py", ".ipynb", ".txt")
BUNDLE_METADATA = "nlp_coursework_bundle-*.dist-info"


def find_course_root(checked_path: Path | None = None, graded_path: Path | None = None) -> Path:
    """Return the directory of the course.toml for a command that has no `--course`.

    `checked_path` is the submission of `check` or `pack`, and `graded_path` that of `grade`.
    Raises CourseError if the course.toml at or above the working directory may belong to a submission.
    """
    submission_path = checked_path or graded_path
    if submission_path and not submission_path.exists():
        raise CourseError(f"{submission_path} does not exist.")
    current_root = _find_enclosing_root(Path.cwd())
    if checked_path and (current_root is None or _has_bundle_keys(current_root)):
        submitted_root = _find_enclosing_root(checked_path)
        if submitted_root and submitted_root != current_root:
            if _is_trusted(submitted_root) or (_has_bundle_keys(submitted_root) and _accept_for_check(submitted_root)):
                return submitted_root
            warn(f"warning: {_describe_unverified(submitted_root)}, so it is ignored. {_get_hint(submitted_root)}")

    if current_root is None:
        return _find_installed_bundle() or TEMPLATE
    if _is_trusted(current_root) or not _may_be_submission(current_root, submission_path):
        return current_root
    if checked_path and _accept_for_check(current_root):
        return current_root
    raise CourseError(f"{_describe_unverified(current_root)}, so it was not loaded.", _get_hint(current_root))


def register_course(root: Path) -> None:
    """Record that `root` is this user's course directory. If the record cannot be written, `--course` still works."""
    with suppress(OSError):
        write_whole(_get_record_path(root), os.fsencode(root.resolve()))


def get_user_directory() -> Path:
    """Return the directory for this user's state that belongs in no course directory."""
    return user_data_path("nlp-coursework", appauthor=False)


def _get_record_path(root: Path) -> Path:
    return get_user_directory() / "courses" / digest(os.fsencode(root.resolve()))


def _is_registered(root: Path) -> bool:
    with suppress(OSError):
        return _get_record_path(root).is_file()
    return False


def _is_trusted(root: Path) -> bool:
    """Return True if the running grader came from `root`, or this user's `autograder init` wrote it."""
    return root in (PACKAGE.parent, TEMPLATE) or _is_registered(root) or root == _find_installed_bundle()


@cache
def _find_installed_bundle() -> Path | None:
    """Return the bundle whose install.py installed the running grader, or None if there is none."""
    for metadata_directory in PACKAGE.parent.glob(BUNDLE_METADATA):
        candidates = [Path(sys.prefix).parent] if Path(sys.prefix).name == ".venv" else []  # it moves with its bundle
        with suppress(OSError, ValueError, KeyError):
            candidates.insert(0, _read_source_directory(metadata_directory))
        for candidate in candidates:
            if (candidate / "course.toml").is_file():
                return candidate.resolve()
    return None


def _read_source_directory(metadata_directory: Path) -> Path:
    """Return the directory that pip installed from, as recorded under PEP 610."""
    from urllib.parse import unquote, urlsplit

    url = urlsplit(json.loads((metadata_directory / "direct_url.json").read_bytes())["url"])
    path = unquote(url.path, errors="surrogateescape")
    if url.netloc:  # a UNC path
        return Path(f"//{url.netloc}{path}")
    return Path(path.removeprefix("/") if os.name == "nt" else path)


def _accept_for_check(root: Path) -> bool:
    """Return True, with a warning, if `root` has no course code. `check` and `pack` record no grade."""
    if _has_code(root):
        return False
    warn(f"warning: using {root / 'course.toml'}. If it came with a submission, name your course with --course.")
    return True


def _may_be_submission(root: Path, submission_path: Path | None) -> bool:
    """Return True unless the command treats `root`, which contains the working directory, as distinct from its input.

    That holds for a command with no `submission_path`, for a path outside `root`, and for a download inside `root`
    that is named from `root` itself.
    """
    is_bundle = _has_bundle_keys(root) and not (root / SOLUTIONS).is_dir()
    if (is_bundle and _has_code(root)) or any(map(_is_registered, root.parents)):
        return True
    if submission_path is None:
        return False
    if _contains(submission_path, root) or _contains(submission_path, Path.cwd()):
        return True
    if not _contains(root, submission_path):
        return False
    return not root.samefile(Path.cwd()) or _may_be_answer(root, submission_path)


def _may_be_answer(root: Path, path: Path) -> bool:
    """Return True if `path`, which is inside `root`, is laid out as the answer of an upload at `root` would be."""
    absolute_path = _normalize_path(path)
    if absolute_path == root / SOLUTIONS:
        return False
    answer_names = _list_answer_names(root)
    if path.is_dir():
        has_answer = _has_code(root) and any(child.name.lower() in answer_names for child in path.iterdir())
        return has_answer or absolute_path.name.lower() in answer_names
    return path.suffix.lower() in SOURCE_SUFFIXES


def _list_answer_names(root: Path) -> set[str]:
    """Return the lower-case names of the reference solutions' files and directories."""
    names: set[str] = set()
    for solutions_directory in (root / SOLUTIONS, TEMPLATE / SOLUTIONS):
        for file in solutions_directory.rglob("*.py"):
            names.update(name.lower() for name in file.relative_to(solutions_directory).parts)
    return names


def _contains(directory: Path, path: Path) -> bool:
    """Return True if `path` is `directory` or is below it, before or after symbolic links are resolved."""
    spellings = (_normalize_path(path), path.resolve())
    ancestors = {ancestor for spelling in spellings for ancestor in (spelling, *spelling.parents)}
    return any(ancestor.exists() and ancestor.samefile(directory) for ancestor in ancestors)


def _normalize_path(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _has_code(root: Path) -> bool:
    return any((root / name).exists() for name in CODE_DIRECTORIES)


def _has_bundle_keys(root: Path) -> bool:
    return (root / "keys").is_dir()


def _find_enclosing_root(start: Path) -> Path | None:
    directories = (start.resolve(), *start.resolve().parents)
    return next((directory for directory in directories if (directory / "course.toml").is_file()), None)


def _describe_unverified(root: Path) -> str:
    return f"{root / 'course.toml'} may have come with a submission"


def _get_hint(root: Path) -> str:
    return f"Name your course with --course. Name {root} only if it is yours: its code runs unconfined."
