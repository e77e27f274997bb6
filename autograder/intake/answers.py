"""Finding each part's answer files in a submission as students make them, and saying what became of every file."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.course.bundle_files import TESTS_MODULE
from autograder.course.course import Course
from autograder.course.skeletons import is_unfilled
from autograder.course.starter import Starter
from autograder.findings import printable
from autograder.intake.candidates import CandidateSearch
from autograder.intake.choice import Choice, choose
from autograder.intake.entries import Entry, Refused
from autograder.intake.exclusions import (
    COURSE_FILE,
    NOT_NEEDED,
    OVER_LIMIT,
    ROUTINE,
    SYSTEM_FILE,
    UNREADABLE,
    Exclusion,
)
from autograder.intake.file_kinds import (
    is_in_output_directory,
    is_only_for_markers,
    is_python_source,
    is_run_output,
    may_hold_writing,
)
from autograder.intake.gathering import gather
from autograder.intake.helpers import find_helpers
from autograder.intake.names import plain_name
from autograder.intake.notebooks.cells import is_notebook
from autograder.intake.notebooks.files import OpenNotebook, open_notebooks
from autograder.intake.written import Written, find_quoted_file_names, find_written, is_bundles_readme

NAMES_SHOWN = 5
INSTALLER = "install.py"  # of a bundle
# The choice of the answer has a note of its own, and nobody looks for another part's files here.
PASSED_OVER = Exclusion("passed-over", "is another version of the answer")
OTHER_PART = Exclusion("other-part", "belongs to a part that is not begun, or not graded here")
UNUSED = Exclusion("unused", "is not an answer, and not in an answer's folder")
NO_ANSWER = Exclusion("no-answer", "is a notebook that defines none of the answer's functions")
IN_OUTPUT = Exclusion(NOT_NEEDED, "is in output/, which is for what a run writes")
NO_NOTE = (*ROUTINE, PASSED_OVER, OTHER_PART)


@dataclass
class Work:
    """What there is to grade in one submission."""

    used: dict[str, dict[str, Entry]] = field(default_factory=dict)  # by part, then by path in a worker
    written: Written = field(default_factory=Written)
    left_out: dict[Entry, Exclusion] = field(default_factory=dict)  # every other entry, and why
    doubts: dict[str, str] = field(default_factory=dict)  # by part, where staff must choose the answer file
    unused_code: list[Entry] = field(default_factory=list)  # the student's own, in which no answer was recognised
    notes: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)  # the notes on choices that staff may want to check
    fault: str = ""  # of ours, that kept the upload from being searched

    def files(self, part: str) -> dict[str, bytes]:
        return {name: entry.read() for name, entry in self.used.get(part, {}).items()}

    @property
    def all_files(self) -> dict[str, bytes]:
        return {name: content for part in self.used for name, content in self.files(part).items()}

    @property
    def unopened(self) -> str:
        """What could not be looked into, if anything. An answer that seems to be missing may be there."""
        for entry, reason in self.left_out.items():
            if entry.is_sealed:
                return printable(f"{entry.path} {reason}.")
        return ""

    @property
    def unread_code(self) -> list[Entry]:
        """The files that were unreadable or past a limit, and that may be an answer or be needed by one."""
        modules = (entry for files in self.used.values() for path, entry in files.items() if path.endswith(".py"))
        opened_names = find_quoted_file_names(modules)
        unread = []
        for entry, reason in self.left_out.items():
            is_code = entry.is_sealed or is_python_source(entry)
            if reason.code in (UNREADABLE, OVER_LIMIT) and (is_code or entry.path.name in opened_names):
                unread.append(entry)
        return unread

    @property
    def has_unread_writing(self) -> bool:
        """Whether a file that no marker is shown may hold written work."""
        for entry, reason in self.left_out.items():
            is_unread = entry.problem or reason == IN_OUTPUT
            if (
                is_unread
                and reason not in ROUTINE
                and (may_hold_writing(entry) or entry.is_sealed or is_notebook(entry))
            ):
                return True
        return False


def find_work(course: Course, starters: list[Starter], upload: Iterable[Entry], chosen: Collection[str] = ()) -> Work:
    """`chosen` has the paths in the upload that staff named as the answer."""
    entries = gather(upload, course.answer_files)
    usable = []
    work = Work()
    for entry in entries:
        if is_in_output_directory(entry) and entry.path.suffix.lower() != ".py":
            work.left_out[entry] = SYSTEM_FILE if is_run_output(entry) else IN_OUTPUT
        elif entry.problem:
            work.left_out[entry] = entry.problem
        elif is_bundles_readme(entry) or _is_bundles_tests(entry):
            work.left_out[entry] = COURSE_FILE
        else:
            usable.append(entry)
    questions = course.questions_for(starter.part for starter in starters)
    not_asked = course.question_tables.keys() - {question.name for question in questions}
    work.written = find_written(usable, questions, not_asked, starters)
    notebooks = open_notebooks(list(filter(is_notebook, usable)))
    work.left_out |= {notebook.entry: NO_ANSWER for notebook in notebooks}
    plain_files = [entry for entry in usable if not is_only_for_markers(entry) and not is_notebook(entry)]
    written_by_cells = _written_by_cells(notebooks, plain_files, starters)
    for starter in starters:
        _add_part(work, starter, [*plain_files, *written_by_cells], notebooks, chosen)

    used = {entry for files in work.used.values() for entry in files.values()}
    used |= {notebook for entry, notebook in written_by_cells.items() if entry in used}
    reasons = work.left_out
    for_markers = set(work.written.entries)
    begun = [starter.part for starter in starters if starter.is_attempted(work.files(starter.part.name))]
    other_files = [PurePosixPath(name) for part in course.parts.values() if part not in begun for name in part.files]
    work.left_out = {}
    for entry in entries:
        if entry not in used and not entry.problem and reasons.get(entry, UNUSED).code == UNREADABLE:  # a notebook
            work.left_out[entry.sealed(reasons[entry])] = reasons[entry]
        elif entry not in used and entry not in for_markers:
            reason = reasons.get(entry, UNUSED)
            is_others = reason in (UNUSED, NO_ANSWER) and _belongs_to(entry, other_files)
            work.left_out[entry] = OTHER_PART if is_others else reason
    course_files = [name for part in course.parts.values() for name in (*part.files, *part.provided)]
    course_names = {INSTALLER, *(PurePosixPath(name).name for name in course_files)}
    for entry, reason in work.left_out.items():
        is_code = is_python_source(entry)
        if is_code and entry.size and reason in (UNUSED, NO_ANSWER, OTHER_PART) and entry.path.name not in course_names:
            work.unused_code.append(entry)
    if not used and not work.doubts:
        work.notes.append("No answer file was found.")
    work.notes += _notes_on_left_out(work.left_out)
    work.notes = [printable(note) for note in dict.fromkeys(work.notes)]
    return work


def _is_bundles_tests(entry: Entry) -> bool:
    return entry.path.match("test_*.py") and f"from {TESTS_MODULE} import".encode() in entry.read()


def _written_by_cells(notebooks: list[OpenNotebook], files: list[Entry], starters: list[Starter]) -> dict[Entry, Entry]:
    """Each with its notebook. Where the upload has the file itself, that counts, unless it is a skeleton."""
    skeletons = [skeleton for starter in starters for skeleton in starter.skeletons.values()]
    on_disk = {entry.path: entry for entry in files}
    written = {}
    for notebook in notebooks:
        for entry in notebook.written_files(starters):
            real = on_disk.get(entry.path)
            if real is None or any(is_unfilled(real.read(), skeleton) for skeleton in skeletons):
                written[entry] = notebook.entry
    return written


def _in_notebooks(work: Work, starter: Starter, notebooks: list[OpenNotebook]) -> dict[str, list[Entry]]:
    """The versions of each answer file. A notebook with nothing filled in is the bundle's own."""
    versions = defaultdict(list)
    for notebook in notebooks:
        try:
            answers = notebook.answers(starter)
        except Refused as refusal:
            work.left_out[notebook.entry] = refusal.exclusion
            continue
        if starter.is_attempted(answers):
            for name, content in answers.items():
                versions[name].append(notebook.as_file(content))
        elif answers:
            work.left_out[notebook.entry] = COURSE_FILE
    return versions


def _add_part(
    work: Work, starter: Starter, entries: list[Entry], notebooks: list[OpenNotebook], chosen: Collection[str]
) -> None:
    part = starter.part.name
    in_notebooks = _in_notebooks(work, starter, notebooks)
    answers: dict[str, Entry] = {}
    for name, skeleton in starter.skeletons.items():
        wanted = PurePosixPath(name)
        search = CandidateSearch(starter, name, entries + in_notebooks[name])
        candidates = search.find(chosen)
        if not candidates:
            continue
        work.left_out |= dict.fromkeys(candidates, PASSED_OVER)
        if chosen:  # the others are versions of the answer too
            work.left_out |= dict.fromkeys(search.find(chosen=()), PASSED_OVER)
        choice = choose(candidates, wanted, skeleton)
        if not choice.is_decided:
            paths = ", ".join(str(entry.path) for entry in choice.remaining)
            work.doubts[part] = printable(f"Any of these could be {wanted.name}: {paths}.")
            continue
        answers[name] = choice.remaining[0]
        notes = _notes_on_choice(choice, wanted)
        work.notes += notes
        if choice.is_guess:
            work.guesses += map(printable, notes)

    work.used[part] = answers
    if starter.is_attempted(work.files(part)):
        helpers = find_helpers(starter, answers, entries)
        work.used[part] = answers | helpers.used
        work.left_out |= helpers.left_out
        work.notes += helpers.notes


def _belongs_to(entry: Entry, answer_files: list[PurePosixPath]) -> bool:
    """By its folder or its name."""
    for name in answer_files:
        in_its_folder = name.parent.name in entry.path.parts[:-1]
        if in_its_folder or plain_name(name.name) == plain_name(entry.path.name):
            return True
    return False


def _notes_on_choice(choice: Choice, wanted: PurePosixPath) -> list[str]:
    path = choice.remaining[0].path
    if choice.reason:
        passed_over = [entry for entry in choice.candidates if entry not in choice.remaining]
        return [f"Graded {path} and not {_listed(passed_over)}: {choice.reason}."]
    if path.name != wanted.name and not is_notebook(choice.remaining[0]):
        return [f"Graded {path} as {wanted.name}."]
    return []


def _notes_on_left_out(left_out: dict[Entry, Exclusion]) -> list[str]:
    """One note for each reason."""
    by_reason = defaultdict(list)
    for entry, reason in left_out.items():
        if reason not in NO_NOTE:
            by_reason[reason.message].append(entry)
    notes = []
    for message, entries in by_reason.items():
        if len(entries) == 1:
            notes.append(f"Left out: {_listed(entries)} {message}.")
        else:
            notes.append(f"Left out: {_listed(entries)}. Each {message}.")
    return notes[: 2 * NAMES_SHOWN]


def _listed(entries: list[Entry]) -> str:
    names = ", ".join(str(entry.path).removesuffix("/*") for entry in entries[:NAMES_SHOWN])
    more = len(entries) - NAMES_SHOWN
    return f"{names} and {more} more" if more > 0 else names
