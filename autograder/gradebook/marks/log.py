"""Markers' changes, and the value that they give each thing that can be set.

A change lists the changes that its marker saw and meant to replace. Two that stand side by side, with different values,
are a conflict. So merging is only a matter of gathering the changes, in any order, and no clock decides anything.
"""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec
from msgspec import Struct

from autograder.course.questions import RubricItem
from autograder.course.toml_files import Amount, Table
from autograder.gradebook.overrides import GradeOverride
from autograder.gradebook.review_items import Response
from coursekit.files import digest

FORMAT = 2
COURSE = "course"  # the subject of a change that is about no student
Kind = Literal["mark", "comment", "line", "rubric", "similar", "review", "points", "decision"]
OVERRIDE_KINDS = ("points", "decision")


class Mark(Table, frozen=True, omit_defaults=True):
    items: tuple[str, ...] = ()  # of the rubric, sorted
    points: Amount | None = None  # in place of what the items come to


class LineNote(Table, frozen=True):
    code: str
    text: str


# What each kind of change holds. A decision has the type of its key in decisions.toml. None clears any of them.
VALUE_TYPES: dict[Kind, Any] = {
    "mark": Mark,  # its key is a question's id, and so is a comment's
    "comment": str,
    "line": LineNote,  # its key is LINE:PATH
    "rubric": RubricItem,  # QUESTION:ITEM
    "similar": Literal["innocent", "referred"],  # a hash of the cluster
    "review": Response,  # the id of an open question or a notice
    "points": Amount,  # a grade item's id
}


class Change(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    id: str
    gradebook: str = ""  # its id, so that another assignment's marks are never taken for this one's
    by: str
    at: datetime | None  # None for what staff wrote in a TOML file
    about: str  # the subject: an upload, a person or the course
    kind: Kind
    key: str
    value: Any
    work: str = ""  # a hash of the content that it was made on
    replaces: tuple[str, ...] = ()


@dataclass(frozen=True)
class DamagedLine:
    """A line of a marker's file that cannot be read, with whatever fields of its change are left."""

    file: str
    number: int
    content: bytes
    change_id: str
    by: str
    about: str
    kind: str


@dataclass(frozen=True)
class RegisterKey:
    """One thing that can be set. Changes to it may have been saved under any of `subjects`."""

    subjects: Collection[str]
    kind: Kind
    name: str
    content: str | None = None  # the `work` that a change must have, unless any will do
    format_1_ids: Collection[str] = ()  # of changes that were made on this content, and have its earlier hash


@dataclass(frozen=True)
class Register:
    """The changes under one key that nothing has replaced."""

    key: RegisterKey
    changes: list[Change]

    @property
    def is_conflict(self) -> bool:
        return any(change.value != self.changes[0].value for change in self.changes[1:])

    @property
    def value(self) -> Any:
        """None if it is not set, or is in conflict."""
        return self.changes[0].value if self.changes and not self.is_conflict else None

    @property
    def values(self) -> list[Any]:
        """For comments, which cannot conflict: each marker's is kept."""
        return list(dict.fromkeys(change.value for change in self.changes if change.value))

    @property
    def change_ids(self) -> list[str]:
        return [change.id for change in self.changes]


class Marks:
    """Every marker's changes. Adding returns a new object, so a gradebook's own never changes under it."""

    def __init__(self, changes: Iterable[Change] = (), damaged_lines: Iterable[DamagedLine] = ()) -> None:
        self.changes: dict[str, Change] = {}
        for change in changes:
            self.changes.setdefault(change.id, change)  # a file may be there twice, under two names
        self.damaged_lines = [line for line in damaged_lines if line.change_id not in self.changes]
        self._by_subject: dict[str, list[Change]] = defaultdict(list)
        self._about_course: dict[tuple[str, str], list[Change]] = defaultdict(list)
        for change in self.changes.values():
            self._by_subject[change.about].append(change)
            if change.about == COURSE:
                self._about_course[change.kind, change.key].append(change)

    @property
    def subjects(self) -> Set[str]:
        return self._by_subject.keys()

    def add(self, changes: Iterable[Change], damaged_lines: Iterable[DamagedLine] = ()) -> "Marks":
        return Marks([*self.changes.values(), *changes], [*self.damaged_lines, *damaged_lines])

    def get_changes_about(self, subjects: Iterable[str]) -> list[Change]:
        return [change for subject in subjects for change in self._by_subject.get(subject, ())]

    def get_course_registers(self, kind: Kind) -> list[Register]:
        names = [name for change_kind, name in self._about_course if change_kind == kind]
        return [self.get_register(RegisterKey([COURSE], kind, name)) for name in names]

    def get_register(self, key: RegisterKey, toml_value: object = None, toml_file: str = "") -> Register:
        """`toml_value` is its value in `toml_file`, which counts as one more marker."""
        changes = []
        if toml_value is not None:
            change_id = digest(toml_file, key.name, msgspec.json.encode(toml_value))
            changes.append(
                Change(id=change_id, by=toml_file, at=None, about="", kind=key.kind, key=key.name, value=toml_value)
            )
        if COURSE in key.subjects:
            changes += self._about_course.get((key.kind, key.name), ())
        else:
            for change in self.get_changes_about(key.subjects):
                is_on_content = key.content in (None, change.work) or change.id in key.format_1_ids
                if change.key == key.name and change.kind == key.kind and is_on_content:
                    changes.append(change)
        if len(changes) > 1:
            replaced = {change_id for change in changes for change_id in change.replaces}
            changes = sorted((change for change in changes if change.id not in replaced), key=get_time_order)
        return Register(key, changes)


def make_change(
    marker: str, about: str, register: Register, value: object, seen: Collection[str], content: str = ""
) -> Change:
    """Return a change that sets `register` to `value`, on `content` if the register's key has none.

    It replaces the changes whose ids the marker has `seen`, and their own. Another's, made meanwhile, stays beside it.
    """
    return Change(
        id=secrets.token_hex(8),
        by=marker,
        at=datetime.now(UTC),
        about=about,
        kind=register.key.kind,
        key=register.key.name,
        value=value,
        work=register.key.content or content,
        replaces=tuple(change.id for change in register.changes if change.id in seen or change.by == marker),
    )


def get_time_order(change: Change) -> tuple[float, str]:
    return change.at.timestamp() if change.at else 0, change.id


def convert_value(kind: Kind, key: str, value: object) -> Any:
    """Return the checked value of a change. Raises msgspec.ValidationError."""
    if value is None:
        return None
    if kind == "decision":
        return getattr(msgspec.convert({key: value}, GradeOverride), key)
    return msgspec.convert(value, VALUE_TYPES[kind])
