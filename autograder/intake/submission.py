"""A submission, and a download of many."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from msgspec import Struct

from autograder.intake.entries import Entry, file_entry, list_folder
from autograder.intake.exclusions import Exclusion
from autograder.intake.names import without_suffix
from coursekit.console import CourseError


class Student(Struct, omit_defaults=True):
    name: str
    id: str = ""  # the platform's own id
    email: str = ""


class Receipt(Struct, omit_defaults=True):
    """What a platform says about a submission."""

    platform: str = ""
    assignment: str = ""  # its id or title there
    handed_in: datetime | None = None  # with no zone, where the platform gives none
    sequence: int = 0  # where it gives no time: a later upload has a higher number
    marked_late: bool = False  # without saying how late
    days_late: int | None = None  # by the student's own due date
    needs_time_zone: bool = False  # `days_late` was counted with no time zone, and depends on it
    score: float | None = None  # that it gave
    test_scores: dict[str, float] = {}  # by the test's name
    earlier_names: list[str] = []  # of the submissions that this one replaced
    manual_question_ids: list[str] = []  # of the questions whose scores the platform adds to `score`


@dataclass
class Submission:
    name: str
    entries: list[Entry] = field(default_factory=list)
    students: list[Student] = field(default_factory=list)  # none, where nothing says whose it is
    receipt: Receipt = field(default_factory=Receipt)
    other_name: str = ""  # of the folder around it, where that could as well be the student's


@dataclass
class Download:
    submissions: list[Submission]
    is_class: bool = True
    strays: dict[str, Exclusion] = field(default_factory=dict)  # what is nobody's submission, and why


def read_submission(path: Path, skip: Path | None = None) -> Submission:
    """One student's folder, archive or file. `skip` is a folder inside it to leave out."""
    if not path.exists():
        raise CourseError(f"{path} does not exist.")
    path = path.resolve()
    if path.is_dir():
        return Submission(path.name, list_folder(path, skip))
    return Submission(without_suffix(path.name), [file_entry(path, PurePosixPath(path.name))])
