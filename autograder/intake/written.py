"""What a student wrote for staff to read: answers to the questions, and every other file that may hold one."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.checks.verdict import is_placeholder, says_nothing
from autograder.course.questions import Question
from autograder.course.starter import Starter, list_starter_lines
from autograder.findings import printable
from autograder.intake import answer_sheet
from autograder.intake.answer_sheet import FilledSheet, read_answers
from autograder.intake.code_comments import may_answer_in_comments
from autograder.intake.entries import Entry
from autograder.intake.file_kinds import (
    is_binary_report,
    is_only_for_markers,
    is_python_source,
    is_report,
    may_hold_writing,
)
from autograder.intake.names import OLD_COPY, REPEAT_MARK
from autograder.intake.notebooks.cells import is_notebook, own_prose
from coursekit.decoding import decoded

README_OPENING = "Start with `handout.pdf`."
# The rest of a bundle's README.md, in which some students go on to write.
README_TEXT = re.compile(r"```sh\n[^`]*```|^If staff send an update.*|^The data:\n\n(- .*\n?)+", re.MULTILINE)
QUOTED_FILE_NAME = re.compile(rb"""["'/\\]([\w.-]+)["'](?!["'])""")
MAX_FILES = 20  # that are searched for answers; any others are attachments
MAX_TEXT_BYTES = 400_000  # of a file that are searched for answers
MAX_ANSWER_CHARACTERS = 20_000  # a file with a longer one is shown whole, as a document


@dataclass
class Written:
    entries: list[Entry] = field(default_factory=list)  # all that were searched, and the attachments
    answers: dict[str, str] = field(default_factory=dict)  # by question id
    documents: list[Entry] = field(default_factory=list)  # searched files with text that is in no answer
    sheets: list[Entry] = field(default_factory=list)  # that have questions' headings, and notebooks
    attachments: list[Entry] = field(default_factory=list)  # pictures, and other files that may hold an answer
    commented_code: list[Entry] = field(default_factory=list)  # whose comments may hold an answer
    # By question id: the filled-in sheets that lack its heading, so that its answer may lie under another.
    sheets_without_heading: dict[str, list[Entry]] = field(default_factory=dict)

    @property
    def may_hold_any_answer(self) -> bool:
        return bool(self.documents or self.attachments)


def is_bundles_readme(entry: Entry) -> bool:
    """With nothing added."""
    return entry.path.name == "README.md" and bool(entry.size) and not own_text(entry).strip()


def find_written(
    entries: list[Entry], questions: Sequence[Question], not_asked: Collection[str], starters: list[Starter]
) -> Written:
    """Sort out the written work among `entries`. `not_asked` names the course's other questions.

    Where two files answer a question, the first by `_get_sheet_order` counts, and the other is a document.
    """
    candidates = [entry for entry in entries if is_report(entry) or (is_notebook(entry) and own_text(entry))]
    candidates.sort(key=_get_sheet_order)
    written = Written(entries=candidates[:MAX_FILES])
    for entry in written.entries:
        if is_binary_report(entry):
            written.documents.append(entry)
        else:
            _add_sheet(written, entry, read_answers(own_text(entry), questions, not_asked))

    code = [entry for entry in entries if is_python_source(entry)]
    unsearched = [*candidates[MAX_FILES:], *_find_attachments(entries, code, starters)]
    written.attachments += unsearched
    written.entries += unsearched
    if any(says_nothing(written.answers.get(question.id, "")) for question in questions):
        starter_lines = list_starter_lines(starters)
        provided = {content for starter in starters for content in starter.provided.values()}
        for entry in code:
            if entry.read() not in provided and may_answer_in_comments(entry, questions, starter_lines):
                written.commented_code.append(entry)
    return written


def own_text(entry: Entry) -> str:
    """Of a text file or a notebook: what the student wrote for people to read."""
    if is_notebook(entry):
        return own_prose(entry.read())[:MAX_TEXT_BYTES]
    text = "\n".join(decoded(entry.read()[:MAX_TEXT_BYTES]).splitlines())
    if text.startswith(README_OPENING):
        return README_TEXT.sub("", text.removeprefix(README_OPENING))
    return text


def find_quoted_file_names(code: Iterable[Entry]) -> set[str]:
    """Return each name that ends a string literal in `code`, and so may be that of a file which it opens."""
    return {name.decode() for entry in code for name in QUOTED_FILE_NAME.findall(entry.read())}


def _get_sheet_order(entry: Entry) -> tuple[bool, int, bool, int, bool]:
    """Rank files that are not marked as old first, then later uploads, the handout's file name and shallower paths."""
    is_old = bool(OLD_COPY.search(str(entry.path).replace("_", " ")))
    name = entry.path.name.casefold()
    expected_name = answer_sheet.FILE.casefold()
    has_other_name = REPEAT_MARK.sub("", name) != expected_name
    return is_old, -entry.attempt, has_other_name, len(entry.path.parts), name != expected_name


def _find_attachments(entries: list[Entry], code: list[Entry], starters: list[Starter]) -> list[Entry]:
    """Return the files that may hold writing, apart from reports, provided files and data that `code` opens."""
    candidates = [entry for entry in entries if entry.size and may_hold_writing(entry) and not is_report(entry)]
    if not candidates:
        return []
    data_names = {PurePosixPath(path).name for starter in starters for path in starter.provided}
    data_names |= find_quoted_file_names(code)
    return [entry for entry in candidates if is_only_for_markers(entry) or entry.path.name not in data_names]


def _add_sheet(written: Written, entry: Entry, sheet: FilledSheet) -> None:
    if sheet.has_headings or is_notebook(entry):
        written.sheets.append(entry)
    has_more = not all(map(says_nothing, sheet.other_texts)) or entry.size > MAX_TEXT_BYTES
    for question_id, answer in sheet.answers.items():
        counted = written.answers.setdefault(question_id, printable(answer, MAX_ANSWER_CHARACTERS))
        has_more |= counted != answer
    if has_more:
        written.documents.append(entry)
    elif not all(map(is_placeholder, sheet.other_texts)):
        written.attachments.append(entry)
    if not all(map(is_placeholder, sheet.answers.values())):
        for question_id in sheet.missing_headings:
            written.sheets_without_heading.setdefault(question_id, []).append(entry)
