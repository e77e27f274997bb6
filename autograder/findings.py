"""What the grader tells people about code: findings, and the catalogues of mistakes that they are made from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from string import Template
from typing import Literal

from msgspec import Struct, structs

# mistake:   wrong behaviour; each one multiplies the task's points by `near_miss`, or by `minor_miss` if it is minor
# error:     the code could not be run to the end; costs as a mistake does
# inherited: a fault that an earlier task has paid for
# note:      worth knowing, and free
# staff:     for staff only, and free
Kind = Literal["mistake", "error", "inherited", "note", "staff"]


class Finding(Struct, frozen=True, omit_defaults=True):
    id: str  # the same for every student who does this, such as "prior-from-tokens"
    title: str  # what the code does
    help: str = ""  # what to look at; never solution code
    example: str = ""  # preformatted: the smallest input that shows it, or the student's own frames
    kind: Kind = "mistake"
    minor: bool = False
    file: str = ""  # where to look, when that is known: a path such as "NB/NaiveBayes.py"
    line: int = 0
    cell: int = 0  # where the file is a notebook; the line is then counted within this cell
    code: str = ""  # that line, from the grader's own copy of the file

    @property
    def is_fault(self) -> bool:
        """Whether it costs points."""
        return self.kind in ("mistake", "error")

    @property
    def place(self) -> str:
        return place_in(self.file, self.line, self.cell)

    def at(self, file: str, line: int) -> "Finding":
        return structs.replace(self, file=file, line=line)

    def as_inherited(self) -> "Finding":
        """For a later task, which has the same fault and does not pay for it again."""
        return Finding(self.id, self.title, kind="inherited", file=self.file, line=self.line)


class Failure(Exception):
    """The student's code gave no usable answer. A check that lets this through earns nothing."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(findings[0].title)
        self.findings = list(findings)
        self.finding = findings[0]  # what the student is told
        self.cause = findings[-1]  # what really happened; on hidden data, only staff see it


@dataclass(frozen=True)
class Mistake:
    """Something that the grader can recognise, and its words for it. `$name` in the title or help is a blank."""

    id: str
    title: str
    help: str = ""
    kind: Kind = "mistake"
    minor: bool = False
    caused_by: str = ""  # a more basic mistake; where both show, only that one is named
    error_pattern: str = ""  # a regular expression for an exception that shows it: "Type: message\nfailing line"


class Catalogue:
    """Mistakes by id. Each part has one, in its mistakes.py."""

    def __init__(self, *mistakes: Mistake) -> None:
        self._by_id = {mistake.id: mistake for mistake in mistakes}

    def __iter__(self) -> Iterator[Mistake]:
        return iter(self._by_id.values())

    def __contains__(self, mistake_id: str) -> bool:
        return mistake_id in self._by_id

    def __getitem__(self, mistake_id: str) -> Mistake:
        return self._by_id[mistake_id]

    def finding(self, mistake_id: str, example: str = "", /, **blanks: object) -> Finding:
        mistake = self[mistake_id]
        title = Template(mistake.title).safe_substitute(blanks)
        advice = Template(mistake.help).safe_substitute(blanks)
        return Finding(mistake.id, title, advice, example, mistake.kind, mistake.minor)

    def failure(self, mistake_id: str, example: str = "", /, **blanks: object) -> Failure:
        """For a mistake after which the check cannot go on."""
        return Failure(self.finding(mistake_id, example, **blanks))


def place_in(file: str, line: int, cell: int = 0) -> str:
    in_cell = f"cell {cell}, " if cell else ""
    return f"{PurePosixPath(file).name}, {in_cell}line {line}"


def printable(text: str, length: int = 500) -> str:
    """The start of a student's text, with no control characters, which could drive a terminal."""
    text = re.sub("\r\n?", "\n", text[:length])
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)
