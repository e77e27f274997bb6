"""ANSWERS.md: the blank one that students get, and reading one that is filled in."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile

from autograder.course.questions import Question
from autograder.intake.names import letters

FILE = "ANSWERS.md"
PREAMBLE = (
    "# Written answers",
    "Write each answer below its question, and keep the headings. `autograder pack` hands this file in.",
    "If you prefer, put a PDF beside it, and that is handed in too.",
)
BLANK = "(Your answer goes here.)"
# Editors and people change the marks around a heading, but seldom the id in it.
HEADING_WITH_ID = re.compile(r"[\W\d_]*questions\.([A-Za-z0-9](?:\\?[\w-])*)", re.IGNORECASE)
MOST_WORDS_OF_A_TITLE = 20  # above the first question, such as the student's name
SENTENCE = re.compile(r"\w+ \w+ \w+[.!?]$")
POINTS = re.compile(r"\([\d.]+ points?\)")


@dataclass
class FilledSheet:
    answers: dict[str, str] = field(default_factory=dict)  # by question id; only those that are written
    has_headings: bool = False  # of any question
    missing_headings: list[str] = field(default_factory=list)  # the ids of the asked questions that have none
    other_texts: list[str] = field(default_factory=list)  # that are neither ours nor in an answer


def blank_sheet(questions: Sequence[Question]) -> str:
    blocks = list(PREAMBLE)
    for question in questions:
        unit = "point" if question.points == 1 else "points"
        quoted = "\n".join(f"> {line}".rstrip() for line in question.prompt.splitlines())
        blocks += [f"## {question.id}: {question.title} ({question.points:g} {unit})", quoted, BLANK]
    return "\n\n".join(blocks) + "\n"


def read_answers(text: str, questions: Sequence[Question], not_asked: Collection[str] = ()) -> FilledSheet:
    """`not_asked` names the course's other questions, whose sections are passed over."""
    top: list[str] = []
    sections: dict[str, list[str]] = {}
    other_texts = []
    section = top
    for line in text.splitlines():
        name = _heading(line, questions)
        if not name:
            section.append(line)
            continue
        section = sections.setdefault(name, [])
        rest = _after_heading(line, questions)
        may_be_a_title = line.startswith("#") and not POINTS.search(line)
        if not may_be_a_title:
            section.append(rest)
        elif name not in map(letters, not_asked):
            other_texts.append(rest)

    sheet = FilledSheet(has_headings=bool(sections))
    sheet.missing_headings = [question.id for question in questions if letters(question.name) not in sections]
    for question in questions:
        quotation, answer = _split(sections.pop(letters(question.name), []))
        if answer:
            sheet.answers[question.id] = answer
        if letters(quotation) not in letters(question.prompt):  # the student typed in it, or staff have reworded it
            other_texts.append(quotation)
    for name in not_asked:
        sections.pop(letters(name), None)
    # A heading may be mistyped, so what lies under an unknown one is still for staff to read.
    other_texts += [_split(lines)[1] for lines in sections.values()]

    top = [line.strip() for line in top if letters(line) and line.strip() not in PREAMBLE]
    if not sheet.has_headings or not _is_title(top):
        other_texts.append(" ".join(top))
    sheet.other_texts = [text for text in other_texts if text.strip()]
    return sheet


def _is_title(lines: list[str]) -> bool:
    return len(" ".join(lines).split()) <= MOST_WORDS_OF_A_TITLE and not any(map(SENTENCE.search, lines))


def _heading(line: str, questions: Sequence[Question]) -> str:
    """The letters of the name of the question that this line heads, or ""."""
    with_id = HEADING_WITH_ID.match(line)
    if with_id:
        return letters(with_id[1])
    if not line.lstrip().startswith(("#", "**")):
        return ""
    words = letters(POINTS.sub("", line))
    for question in questions:
        if words in (letters(question.name), letters(question.title), letters(question.name + question.title)):
            return letters(question.name)
    return ""


def _after_heading(line: str, questions: Sequence[Question]) -> str:
    """Some begin their answer on the heading's own line."""
    heading = POINTS.search(line) or HEADING_WITH_ID.match(line)
    rest = line[heading.end() :].lstrip(" :*") if heading else ""
    return "" if letters(rest) in (letters(question.title) for question in questions) else rest


def _split(section: list[str]) -> tuple[str, str]:
    """The quotation that opens it, and the answer. No prompt is needed, so rewording one changes no answer."""
    lines = list(dropwhile(lambda line: not line.strip(), section))
    quotation = list(takewhile(lambda line: line.startswith(">"), lines))
    answer = "\n".join(lines[len(quotation) :]).replace(BLANK, "").strip()
    return "\n".join(quotation), answer if letters(answer) else ""
