"""Code that is not the class's: earlier and public solutions to compare with, and further starter code to ignore."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.course.starter import Starter
from autograder.gradebook.storage.directory import ResultsDirectory
from autograder.gradebook.storage.state import GradebookState
from autograder.gradebook.upload_index import decode_source
from autograder.intake.archives import Unpacker, list_zip
from autograder.intake.candidates import first_definition
from autograder.intake.entries import Entry, Refused, refusing_damage
from autograder.intake.file_kinds import is_python_source
from autograder.intake.gathering import gather
from autograder.intake.helpers import find_imported_modules
from autograder.intake.notebooks.cells import is_notebook, read_cell_texts
from autograder.intake.submission import read_submission
from coursekit.console import CourseError, warn
from coursekit.files import digest

PREFIX = "archive/"  # of an archived file's name. No row's name has a slash.


def add_archive(directory: ResultsDirectory, state: GradebookState, path: Path, starters: Iterable[Starter]) -> None:
    """Store the answer files at `path`, with the modules that they import. Naming `path` again replaces them."""
    skeletons = [skeleton for starter in starters for skeleton in starter.skeletons.values()]
    modules = _group_by_directory(entry for entry in _read_code(path, directory, "--archive") if not is_notebook(entry))
    found = []
    for siblings in modules.values():
        answers = [entry for entry in siblings if any(_is_version_of(skeleton, entry) for skeleton in skeletons)]
        imported = _find_helpers(answers, siblings)
        found += [entry for entry in siblings if entry in answers or str(entry.path) in imported]
    if not found:
        raise CourseError(f"--archive: {path} holds no answer to this course's parts.")
    state.archives[digest(str(path.resolve()))] = directory.store_entries(found)


def add_base_code(directory: ResultsDirectory, state: GradebookState, path: Path) -> None:
    """Store every Python file and notebook at `path`. Naming `path` again replaces them."""
    found = list(_read_code(path, directory, "--base-code"))
    if not found:
        raise CourseError(f"--base-code: {path} holds no .py file or notebook.")
    state.base_code[digest(str(path.resolve()))] = directory.store_entries(found)


def load_base_code(directory: ResultsDirectory, state: GradebookState) -> list[str]:
    return [
        read_cell_texts(entry.read(), "code") if is_notebook(entry) else decode_source(entry.read())
        for key in state.base_code.values()
        for entry in _load(directory, key, "--base-code")
    ]


def load_archived_versions(directory: ResultsDirectory, state: GradebookState, skeleton: str) -> dict[str, str]:
    """Return, by name, each archived version of the answer file that has `skeleton`, joined with its modules."""
    versions: dict[str, str] = {}
    for key in state.archives.values():
        for siblings in _group_by_directory(_load(directory, key, "--archive")).values():
            others = [entry for entry in siblings if not _is_version_of(skeleton, entry)]
            for entry in siblings:
                if entry not in others:
                    name = f"{PREFIX}{entry.path}"
                    source = join_modules(decode_source(entry.read()), _find_helpers([entry], others))
                    versions[f"{name} ({key[:6]})" if name in versions else name] = source
    return versions


def join_modules(answer: str, modules: dict[str, str]) -> str:
    """Return the text that is compared: the source `answer`, and below it each of `modules`, which is by path."""
    return "".join([answer, *(f"\n# ===== {path.rpartition('/')[2]} =====\n{text}" for path, text in modules.items())])


def _find_helpers(answers: list[Entry], siblings: list[Entry]) -> dict[str, str]:
    modules = {str(entry.path): decode_source(entry.read()) for entry in siblings if answers and entry not in answers}
    return find_imported_modules((decode_source(answer.read()) for answer in answers), modules)


def _group_by_directory(entries: Iterable[Entry]) -> dict[object, list[Entry]]:
    groups: dict[object, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.path.parent, []).append(entry)
    return groups


def _load(directory: ResultsDirectory, key: str, option: str) -> list[Entry]:
    entries = directory.load_entries(key)
    if entries is None:
        warn(f"warning: the stored copy of the code from {option} is missing. Name it again with {option}.")
    return entries or []


def _read_code(path: Path, directory: ResultsDirectory, option: str) -> Iterator[Entry]:
    for listed in _list_entries(path, directory.path, option):
        for entry in Unpacker().expand([listed]):
            if entry.is_sealed:
                warn(f"warning: {option}: {entry.path} {entry.problem}.")
            if is_python_source(entry):
                yield from (in_memory for in_memory in gather([entry]) if not in_memory.problem)


def _list_entries(path: Path, skip: Path, option: str) -> list[Entry]:
    """With paths that begin with the name of `path`. A zip may be a whole class's, so it can be of any size."""
    entries = read_submission(path, skip).entries
    if path.suffix.lower() == ".zip" and path.is_file():
        try:
            with refusing_damage():
                entries = list_zip(path)
        except Refused as refusal:
            raise CourseError(f"{option}: {path} {refusal}") from refusal
    elif path.is_file():
        return entries
    return [entry.moved(path.resolve().name, *entry.path.parts) for entry in entries]


def _is_version_of(skeleton: str, entry: Entry) -> bool:
    return bool(first_definition(skeleton).search(entry.read()))
