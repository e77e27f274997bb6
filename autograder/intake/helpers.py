"""The modules and word lists that lie beside an answer, and go with it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.course.starter import Starter
from autograder.intake.entries import Entry
from autograder.intake.exclusions import COURSE_FILE, OVER_LIMIT, UNSAFE_PATH, Exclusion
from autograder.intake.gathering import MAX_ANSWER_MB
from autograder.intake.names import REPEAT_MARK, plain_name
from coursekit.files import same_text

MAX_HELPERS = 200
MAX_PATH_BYTES = 200
FORBIDDEN_ON_WINDOWS = re.compile(r'[\x00-\x1f<>:"|?*\\]')
PAST_PART_LIMIT = Exclusion(OVER_LIMIT, f"is past the limit of {MAX_HELPERS} files and {MAX_ANSWER_MB} MB for a part")
UNUSABLE_NAME = Exclusion(UNSAFE_PATH, "has a name that some systems refuse, or that another file has")


@dataclass
class Helpers:
    used: dict[str, Entry] = field(default_factory=dict)  # by path in a worker
    left_out: dict[Entry, Exclusion] = field(default_factory=dict)  # and why
    notes: list[str] = field(default_factory=list)


def find_helpers(starter: Starter, answers: Mapping[str, Entry], entries: list[Entry]) -> Helpers:
    """Sort out all that lies beside the first answer, or below it. `answers` is by path in a worker."""
    first_name, first_answer = next(iter(answers.items()))
    folder = first_answer.path.parent
    provided = {PurePosixPath(name).name.lower(): content for name, content in starter.provided.items()}
    taken = {name.lower() for name in (*answers, *starter.provided)}
    bytes_left = (MAX_ANSWER_MB << 20) - sum(answer.size for answer in answers.values())
    helpers = Helpers()
    for entry in _beside(starter, folder, entries, answers):
        path = PurePosixPath(first_name).parent / entry.path.relative_to(folder)
        if path.name.lower() in provided:
            helpers.left_out[entry] = COURSE_FILE
            if not same_text(entry.read(), provided[path.name.lower()]):
                helpers.notes.append(f"Changes to {entry.path} are ignored: grading uses the course's own copy.")
        elif entry.size > bytes_left or len(helpers.used) >= MAX_HELPERS:
            helpers.left_out[entry] = PAST_PART_LIMIT
        elif not _can_be_written(path, taken):
            helpers.left_out[entry] = UNUSABLE_NAME
        else:
            helpers.used[str(path)] = entry
            bytes_left -= entry.size
            taken.add(str(path).lower())
    _add_first_names(helpers, taken)
    return helpers


def _beside(starter: Starter, folder: PurePosixPath, entries: list[Entry], answers: Mapping[str, Entry]) -> list[Entry]:
    """With those that matter most first. Other versions of the answer are not helpers."""

    def priority(entry: Entry) -> tuple[int, bool, int, int]:
        return -entry.attempt, entry.path.suffix != ".py", len(entry.path.parts), entry.size

    answer_names = {plain_name(PurePosixPath(name).name) for name in starter.skeletons}
    found = []
    for entry in entries:
        is_answer = entry in answers.values() or plain_name(entry.path.name) in answer_names
        if folder in entry.path.parents and not is_answer:
            found.append(entry)
    return sorted(found, key=priority)


def _add_first_names(helpers: Helpers, taken: set[str]) -> None:
    """A platform renames words.txt to words-1.txt when it comes again. That may be its own name, so it gets both."""
    for name, entry in list(helpers.used.items()):
        is_loose_upload = entry.attempt and len(entry.path.parts) == 1
        path = PurePosixPath(name).with_name(REPEAT_MARK.sub("", entry.path.name) or entry.path.name)
        if is_loose_upload and _can_be_written(path, taken):
            helpers.used[str(path)] = entry
            helpers.notes.append(f"{entry.path} can also be opened as {path.name}.")
            taken.add(str(path).lower())


def _can_be_written(path: PurePosixPath, taken: set[str]) -> bool:
    """On any system: it has no odd character, and is not a file where a folder is, or a folder where a file is."""
    name = str(path).lower()
    if FORBIDDEN_ON_WINDOWS.search(name) or len(name.encode()) > MAX_PATH_BYTES:
        return False
    if any(str(folder).lower() in taken for folder in path.parents):
        return False
    return not any(f"{other}/".startswith(f"{name}/") for other in taken)


def find_imported_modules(answer_sources: Iterable[str], modules: Mapping[str, str]) -> dict[str, str]:
    """Return those of `modules`, a mapping from path to source, that the answers name, directly or indirectly."""
    imported: dict[str, str] = {}
    pending = list(answer_sources)
    while pending:
        names = set(re.findall(r"\w+", pending.pop()))
        for path, source in modules.items():
            module = PurePosixPath(path)
            if path not in imported and (module.parent.name if module.stem == "__init__" else module.stem) in names:
                imported[path] = source
                pending.append(source)
    return dict(sorted(imported.items()))
