"""The files that students start a part with."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import msgspec

from autograder.checks.part import Part
from autograder.course.course import Course
from autograder.course.skeletons import read_solution
from coursekit.decoding import decoded
from coursekit.files import same_text


@dataclass(frozen=True)
class Starter:
    part: Part
    skeletons: dict[str, str]  # of the answer files, by path
    provided: dict[str, bytes]  # as a worker gets them, by path

    def is_attempted(self, files: Mapping[str, bytes]) -> bool:
        """Whether any answer file differs from its skeleton."""
        return any(name in files and not same_text(files[name], text) for name, text in self.skeletons.items())


def skeletons_file(part: Part) -> str:
    """Where a bundle keeps the skeletons, since students fill in their own copies."""
    return f"keys/{part.name}.skeletons.json"


def load_starter(course: Course, part: Part) -> Starter:
    if course.is_bundle:
        skeletons = msgspec.json.decode((course.root / skeletons_file(part)).read_bytes(), type=dict[str, str])
    else:
        skeletons = {name: read_solution(course, part, name).skeleton for name in part.files}
    # Students' own code opens these too, so they are UTF-8 however staff saved them.
    provided = {name: decoded(course.file(name).read_bytes()).encode() for name in part.provided}
    for copy, original in part.copies.items():
        provided[copy] = provided[original]
    return Starter(part, skeletons, provided)


def list_starter_lines(starters: Iterable[Starter]) -> set[str]:
    """Return every line of the skeletons, stripped."""
    return {line.strip() for starter in starters for text in starter.skeletons.values() for line in text.splitlines()}
