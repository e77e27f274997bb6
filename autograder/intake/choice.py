"""Choosing among several files that could be the answer. docs/platforms.md lists these rules for staff."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.course.skeletons import is_unfilled
from autograder.intake.candidates import Candidates, first_definition
from autograder.intake.entries import Entry
from autograder.intake.names import OLD_COPY, REPEAT_MARK, plain_name
from autograder.intake.notebooks.cells import is_notebook
from coursekit.files import same_text


@dataclass
class Choice:
    candidates: Candidates
    remaining: list[Entry]
    reason: str = ""  # of the last rule that ruled a file out
    is_guess: bool = False  # staff may want to check it

    @property
    def is_decided(self) -> bool:
        """Whether the remaining files all hold the same code."""
        contents = {self.candidates[entry].replace(b"\r\n", b"\n").strip() for entry in self.remaining}
        return len(contents) == 1

    def prefer(self, preferred: list[Entry], reason: str) -> None:
        """Apply one rule. It does nothing if the choice is made, or if it prefers every file or none."""
        if not self.is_decided and 0 < len(preferred) < len(self.remaining):
            self.remaining = preferred
            self.reason = reason


def choose(candidates: Candidates, wanted: PurePosixPath, skeleton: str) -> Choice:
    """Apply each rule in turn to one or more candidates for the answer file `wanted`."""
    choice = Choice(candidates, remaining=list(candidates))

    filled_in = [entry for entry in choice.remaining if not same_text(candidates[entry], skeleton)]
    choice.prefer(filled_in, "the other is the unfilled skeleton")
    begun = [entry for entry in choice.remaining if not is_unfilled(candidates[entry], skeleton)]
    choice.prefer(begun, "the other is the unfilled skeleton")

    definition = first_definition(skeleton)
    defining = [entry for entry in choice.remaining if definition.search(candidates[entry])]
    have_the_name = all(plain_name(entry.path.name) == plain_name(wanted.name) for entry in defining)
    if have_the_name or all(map(is_notebook, choice.remaining)):
        # A helper of another part may have this answer's name, and a scratch notebook may define one function.
        choice.prefer(defining, "the other does not define what the handout asks for")

    rightly_named = [entry for entry in choice.remaining if plain_name(entry.path.name) == plain_name(wanted.name)]
    is_one_notebook = len(choice.remaining) == 1 and is_notebook(choice.remaining[0])  # it may have any name
    some_misnamed = len(rightly_named) < len(choice.remaining) and not is_one_notebook
    choice.prefer(rightly_named, "it has the name that the handout asks for")

    latest = max(entry.attempt for entry in choice.remaining)
    choice.prefer([entry for entry in choice.remaining if entry.attempt == latest], "it was uploaded last")

    # The rules below are weaker, and so is any choice that involved a file of another name.
    choice.is_guess = not choice.is_decided or (some_misnamed and bool(choice.reason))

    current = [entry for entry in choice.remaining if not OLD_COPY.search(str(entry.path.parent))]
    choice.prefer(current, "the other is marked as old")
    choice.prefer(_at_the_top(choice.remaining, wanted), "it is at the top of the upload")
    choice.prefer(_highest_numbered(choice.remaining), "it has the highest number")
    return choice


def _at_the_top(entries: list[Entry], wanted: PurePosixPath) -> list[Entry]:
    """The shallowest entries, if all the others lie below them. The part's own folders add no depth."""
    part_folders = [name.lower() for name in wanted.parent.parts]

    def depth(entry: Entry) -> int:
        return sum(name.lower() not in part_folders for name in entry.path.parts)

    def upload_root(entry: Entry) -> PurePosixPath:
        folder = entry.path.parent
        for name in reversed(part_folders):
            if folder.name.lower() == name:
                folder = folder.parent
        return folder

    least_depth = min(map(depth, entries))
    found = []
    for entry in entries:
        root = upload_root(entry)
        if depth(entry) == least_depth and all(root in other.path.parents for other in entries):
            found.append(entry)
    return found


def _highest_numbered(entries: list[Entry]) -> list[Entry]:
    """The one with the highest number, if the paths differ in nothing else and no two have the same numbers."""

    def numbers(entry: Entry) -> tuple[int, ...]:
        return tuple(int(digits[:9]) for digits in re.findall(r"\d+", str(entry.path)))

    def without_numbers(entry: Entry) -> str:
        return re.sub(r"[\s_-]*\d+", "", REPEAT_MARK.sub("", str(entry.path).lower()))

    if len(set(map(without_numbers, entries))) > 1 or len(set(map(numbers, entries))) < len(entries):
        return []
    return [max(entries, key=numbers)]
