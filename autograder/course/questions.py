"""Written questions, which staff mark."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, field

from autograder.course.toml_files import Amount, Table, convert, merged
from coursekit.console import CourseError

PREFIX = "questions."  # of a question's id, as in grades.csv
NAME = re.compile(r"[A-Za-z0-9][\w-]*", re.ASCII)
Words = Annotated[str, Meta(pattern=r"\S")]


class RubricItem(Table, frozen=True):
    text: Words
    points: Annotated[float, Meta(ge=-1e6, le=1e6)]


class QuestionTable(Table, frozen=True):
    prompt: Words
    points: Amount
    title: str = ""
    part: str = ""
    enabled: bool = True
    answer: str = ""
    rubric: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    id: str
    title: str
    prompt: str
    points: float
    part: str  # that it is set with; "" if it is set with any
    model_answer: str
    rubric: dict[str, RubricItem]

    @property
    def name(self) -> str:
        return self.id.removeprefix(PREFIX)


def question_tables(defaults: dict[str, Any], written: object, path: Path) -> dict[str, Any]:
    """A table with its own prompt is the course's own question, even if the package has one of that name."""
    own: dict[str, Any] = convert(written, dict[str, Any], path, "questions")
    with_own_prompt = {name for name, table in own.items() if isinstance(table, dict) and "prompt" in table}
    return merged({name: table for name, table in defaults.items() if name not in with_own_prompt}, own)


def read_questions(
    tables: dict[str, Any], part_names: Collection[str], needs_part: bool, path: Path
) -> dict[str, Question]:
    """Those that are switched on, by id."""
    questions = {}
    for name, written in tables.items():
        where = PREFIX + name
        table: QuestionTable = convert(written, QuestionTable, path, where)
        if not NAME.fullmatch(name):
            raise CourseError(f"{path}: {where}: a question's name has only letters, digits, - and _.")
        if not table.enabled:
            continue
        if table.part and table.part not in part_names:
            raise CourseError(f"{path}: {where}.part: no part {table.part!r}. The parts are {', '.join(part_names)}.")
        if needs_part and not table.part:
            raise CourseError(f"{path}: {where}: set `part`, which says in which assignment it is asked.")
        rubric: dict[str, RubricItem] = {}
        for key, item in table.rubric.items():
            rubric[key] = convert(item, RubricItem, path, f"{where}.rubric.{key}")
        questions[where] = Question(
            id=where,
            title=" ".join(table.title.split()) or name.replace("_", " ").capitalize(),
            prompt=table.prompt.strip(),
            points=table.points,
            part=table.part,
            model_answer=table.answer.strip(),
            rubric=rubric,
        )
    return questions


def tables_for_students(questions: Iterable[Question]) -> dict[str, Any]:
    """For a bundle's course.toml: with no rubric and no model answer."""
    tables = {}
    for question in questions:
        tables[question.name] = {
            "title": question.title,
            "prompt": question.prompt,
            "points": question.points,
            "part": question.part,
        }
    return tables
