"""Which files of an upload could be one answer file."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from autograder.course.skeletons import is_unfilled
from autograder.course.starter import Starter
from autograder.intake.entries import NOTEBOOK, Entry
from autograder.intake.names import plain_name
from autograder.intake.notebooks.cells import is_notebook

MAX_CANDIDATES = 50
CODE = (".py", NOTEBOOK)

Candidates = dict[Entry, bytes]  # each with its content


class CandidateSearch:
    """The search of one upload for the answer file `name`. A notebook's entry reads as that file."""

    def __init__(self, starter: Starter, name: str, entries: list[Entry]) -> None:
        self.wanted = PurePosixPath(name)
        self.skeleton = starter.skeletons[name]
        self.entries = entries
        self._definition = first_definition(self.skeleton)
        self._companions = {plain_name(PurePosixPath(other).name) for other in starter.part.files if other != name}
        self._companion_folders = {entry.path.parent for entry in entries if self._is_companion(entry)}

    def find(self, chosen: Collection[str]) -> Candidates:
        """`chosen` has the paths that staff named. If any of them could be the answer, no other file is considered."""
        picked = self._plausible([entry for entry in self.entries if str(entry.path) in chosen])
        if picked:
            return picked

        named = self._plausible([entry for entry in self.entries if self._has_the_name(entry)])
        others = [entry for entry in self.entries if entry.path.suffix.lower() in CODE and entry not in named]
        # Where a file of the right name is filled in, only the files beside it are its rivals.
        filled_in = {entry.path.parent for entry, content in named.items() if not is_unfilled(content, self.skeleton)}
        if filled_in:
            others = [entry for entry in others if entry.path.parent in filled_in and not self._is_companion(entry)]
        return named | self._plausible(others, trust_names=False)

    def _plausible(self, entries: list[Entry], trust_names: bool = True) -> Candidates:
        """Those of the entries whose name or content says that they are the answer."""
        candidates = {}
        likeliest_first = sorted(entries, key=lambda entry: (-entry.attempt, len(entry.path.parts)))
        for entry in likeliest_first[:MAX_CANDIDATES]:
            content = entry.read()
            if is_notebook(entry) or (trust_names and self._name_is_enough(entry)) or self._definition.search(content):
                candidates[entry] = content
        return candidates

    def _has_the_name(self, entry: Entry) -> bool:
        return plain_name(entry.path.name) == plain_name(self.wanted.name)

    def _is_companion(self, entry: Entry) -> bool:
        """Whether it is named as another answer file of the same part."""
        return plain_name(entry.path.name) in self._companions

    def _name_is_enough(self, entry: Entry) -> bool:
        """In a part with several files, a name such as main.py counts only in the part's folder or with the others."""
        if not self._has_the_name(entry):
            return False
        folder = entry.path.parent
        in_parts_folder = folder.name.lower() == self.wanted.parent.name.lower()
        return not self._companions or in_parts_folder or folder in self._companion_folders


def first_definition(skeleton: str) -> re.Pattern[bytes]:
    """Finds the skeleton's first class or function, by which a renamed answer is known. A BOM may come before it."""
    names = re.findall(r"^(?:class|def) (\w+)", skeleton, re.MULTILINE)
    first = next((name for name in names if name != "main"), "main")
    return re.compile(rb"^(\xef\xbb\xbf)?(class|def) +%b\b" % first.encode(), re.MULTILINE)
