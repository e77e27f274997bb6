"""Reading into memory the files of one upload that grading could need, and saying why the rest are not read."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from autograder.intake.archives import Unpacker
from autograder.intake.entries import OTHER_ARCHIVES, Entry, Refused
from autograder.intake.exclusions import COURSE_FILE, NOT_NEEDED, OVER_LIMIT, SYSTEM_FILE, UNREADABLE, Exclusion
from autograder.intake.file_kinds import is_only_for_markers, is_report, is_run_output
from autograder.intake.names import plain_name
from autograder.intake.notebooks.cells import MAX_NOTEBOOK_MB, is_notebook, notebook_of, read_cells

MAX_ANSWER_MB = 16  # for a part's answer files and the helper files beside them, together
MAX_UPLOAD_MB = 64
MAX_UPLOAD_FILES = 2000
PAST_UPLOAD_LIMIT = Exclusion(OVER_LIMIT, f"is past the limit of {MAX_UPLOAD_FILES} files and {MAX_UPLOAD_MB} MB")
WEIGHTS = {".pt", ".pth", ".safetensors"}


def gather(upload: Iterable[Entry], answer_files: Collection[str] = ()) -> list[Entry]:
    """Return every entry in order of path, with archives opened. Each is in memory, or has a problem.

    Files that are named as one of `answer_files` are read first, so that no other file takes them past a limit.
    """
    answer_names = {plain_name(PurePosixPath(path).name) for path in answer_files}
    entries = list(Unpacker().expand(upload))
    has_python = any(entry.path.suffix.lower() == ".py" for entry in entries)
    bytes_left = MAX_UPLOAD_MB << 20
    files_left = MAX_UPLOAD_FILES
    gathered = []
    for entry in sorted(entries, key=partial(_get_read_order, answer_names)):
        entry = _by_kind(entry, has_python)
        if not entry.problem and (entry.size > bytes_left or not files_left):
            entry = entry.set_aside(PAST_UPLOAD_LIMIT)
        if not entry.problem:
            bytes_left -= entry.size
            files_left -= 1
            entry = _in_memory(entry)
        gathered.append(entry)
    return sorted(gathered, key=lambda entry: (entry.path.parts, entry.attempt))


def _get_read_order(answer_names: Collection[str], entry: Entry) -> tuple[bool, bool, bool, int, int, str]:
    is_answer = plain_name(entry.path.name) in answer_names or is_report(entry)
    is_code = ".py" in entry.path.name.lower() or is_notebook(entry)
    return is_only_for_markers(entry), not is_answer, not is_code, len(entry.path.parts), entry.size, str(entry.path)


def _by_kind(entry: Entry, has_python: bool) -> Entry:
    """The entry, set aside if grading never uses its kind of file."""
    suffix = entry.path.suffix.lower()
    if entry.problem:
        return entry
    if entry.path.match("data/imdb/*") and entry.path.name in ("README", "SYNTHETIC"):  # of the bundle's corpus
        return entry.set_aside(COURSE_FILE)
    if suffix in OTHER_ARCHIVES:
        return entry.sealed(Exclusion(UNREADABLE, "is a kind of archive that is not opened"))
    if is_notebook(entry):
        return _without_outputs(entry, has_python)
    if is_run_output(entry):
        return entry.set_aside(SYSTEM_FILE)
    if suffix in WEIGHTS:
        return entry.set_aside(Exclusion(NOT_NEEDED, "holds saved weights"))
    if entry.size > MAX_ANSWER_MB << 20:
        return entry.set_aside(Exclusion(OVER_LIMIT, f"is past the limit of {MAX_ANSWER_MB} MB"))
    return entry


def _without_outputs(notebook: Entry, has_python: bool) -> Entry:
    try:
        if notebook.size > MAX_NOTEBOOK_MB << 20:
            raise Refused(f"is past the limit of {MAX_NOTEBOOK_MB} MB. Clear its outputs")
        content = notebook_of(read_cells(notebook.read()))
    except Refused as refusal:
        return notebook.set_aside(refusal.exclusion) if has_python else notebook.sealed(refusal.exclusion)
    return replace(notebook, size=len(content), reader=partial(bytes, content))


def _in_memory(entry: Entry) -> Entry:
    try:
        content = entry.read()
    except Refused as refusal:
        return entry.sealed(refusal.exclusion)
    return replace(entry, size=len(content), reader=partial(bytes, content))
