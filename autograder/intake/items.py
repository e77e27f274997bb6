"""The items at the top of a download: each is a file, or a folder with the entries below it."""

from collections import defaultdict
from dataclasses import dataclass, replace

from autograder.intake.entries import ARCHIVES, NOTEBOOK, OTHER_ARCHIVES, Entry, clutter_problem
from autograder.intake.exclusions import COURSE_FILE, NOT_NEEDED, Exclusion
from autograder.intake.names import without_suffix

WORK_SUFFIXES = (".py", ".py.txt", NOTEBOOK, *ARCHIVES, *OTHER_ARCHIVES)
# Folders that one student may have beside their code.
SIDE_FOLDERS = ("data", "output", "results", "report", "writeup", "docs", "figures", "images")


@dataclass(eq=False)
class Item:
    name: str
    entries: list[Entry]  # their paths begin with the name

    @property
    def is_file(self) -> bool:
        return len(self.entries[0].path.parts) == 1

    @property
    def stem(self) -> str:
        """The name of the student, where a student's upload is named after them."""
        return without_suffix(self.name.removesuffix(".txt")) if self.is_file else self.name

    @property
    def why_not_upload(self) -> Exclusion | None:
        """Why it cannot be somebody's work; None if it can."""
        first = self.entries[0]
        is_our_package = first.problem == COURSE_FILE and first.path.parts[1:] == ("*",)
        if is_our_package or self.name == "*":
            return first.problem
        could_hold_work = any(entry.path.name.lower().endswith(WORK_SUFFIXES) for entry in self.entries)
        is_plain_file = self.is_file and not first.problem
        if not could_hold_work and (is_plain_file or self.name.lower() in SIDE_FOLDERS):
            return clutter_problem(self.name) or Exclusion(NOT_NEEDED, "holds no code")
        return clutter_problem(self.name)

    def contents(self) -> list[Entry]:
        """A folder's entries, with paths from inside it. A file is its own content."""
        return [entry.moved(*(entry.path.parts[1:] or entry.path.parts)) for entry in self.entries]

    def renamed(self, name: str) -> list[Entry]:
        """Its entries, under the name that the student gave it. With "", a folder's contents."""
        entries = []
        for entry in self.entries:
            parts = [part for part in (name, *entry.path.parts[1:]) if part.strip(".")] or [self.name]
            entries.append(replace(entry.moved(*parts), origin=str(entry.path)))
        return entries


def top_items(entries: list[Entry]) -> list[Item]:
    by_name = defaultdict(list)
    for entry in entries:
        by_name[entry.path.parts[0]].append(entry)
    return [Item(name, below) for name, below in by_name.items()]
