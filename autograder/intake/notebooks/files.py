"""The files that an upload's notebooks stand for."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property, partial
from pathlib import PurePosixPath

from autograder.course.skeletons import is_unfilled
from autograder.course.starter import Starter
from autograder.intake.entries import Entry
from autograder.intake.notebooks.cells import read_cells
from autograder.intake.notebooks.magics import as_python, written_file
from autograder.intake.notebooks.needed import Selection
from autograder.intake.notebooks.origins import Piece, joined
from autograder.intake.notebooks.statements import LAZY_ANNOTATIONS, Statement, statements_of

MAX_NOTEBOOKS = 20  # of one upload


class OpenNotebook:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        numbered = enumerate(read_cells(entry.read()), start=1)
        self.code_cells = {number: cell.text for number, cell in numbered if cell.cell_type == "code"}

    @cached_property
    def statements(self) -> list[Statement]:
        return [own for number, text in self.code_cells.items() for own in statements_of(number, as_python(text))]

    def answers(self, starter: Starter) -> dict[str, bytes]:
        """Each of the part's answer files of which it defines anything, by path. An unfilled one is the skeleton."""
        functions = {name: _functions(skeleton) for name, skeleton in starter.skeletons.items()}
        of_the_part = {function for own in functions.values() for function in own}
        statements = [own for own in self.statements if not _sets_a_flag(own, starter.part.flags)]
        answers = {}
        for name, skeleton in starter.skeletons.items():
            answer = self._answer(statements, PurePosixPath(name).stem, set(functions[name]), of_the_part)
            if answer:
                answers[name] = skeleton.encode() if is_unfilled(answer, skeleton) else answer
        return answers

    def _answer(self, statements: list[Statement], module: str, functions: set[str], of_the_part: set[str]) -> bytes:
        statements = [own for own in statements if own.module not in (module, "__future__")]
        if not any(own.binds & functions for own in statements if not own.module):
            return b""
        needed = Selection(statements, of_the_part).needed_for(functions)
        pieces = [Piece(own.cell, own.first_line, own.lines) for own in needed]
        # With lazy annotations, `nb: NaiveBayes` does not keep an earlier version of that class alive.
        return joined(self.entry.path.name, pieces, heading=LAZY_ANNOTATIONS)

    def as_file(self, content: bytes) -> Entry:
        """It equals the notebook's entry, so that using it accounts for the notebook."""
        return replace(self.entry, reader=partial(bytes, content))

    def written_files(self, starters: list[Starter]) -> list[Entry]:
        """Those of its `%%writefile` cells, as if they lay beside it."""
        pieces: dict[PurePosixPath, list[Piece]] = defaultdict(list)
        for number, text in self.code_cells.items():
            written = written_file(text)
            path = self._path_of(written.name) if written else None
            if written and path:
                earlier = pieces[path] if written.appends else []
                pieces[path] = [*earlier, Piece(number, written.first_line, written.text.split("\n")[:-1])]

        files = []
        for path, own in pieces.items():
            if self._is_redefined(path.name, starters, after=own[-1].cell):
                continue
            plain = "".join(f"{line}\n" for piece in own for line in piece.lines).encode(errors="replace")
            content = joined(self.entry.path.name, own) if path.suffix == ".py" else plain
            origin = self.entry.origin or str(self.entry.path)
            files.append(Entry(path, len(content), partial(bytes, content), self.entry.attempt, origin))
        return files

    def _is_redefined(self, file_name: str, starters: list[Starter], after: int) -> bool:
        """Whether it is an answer file, whose first function or class a later cell defines again."""
        skeletons = {PurePosixPath(name).name: text for own in starters for name, text in own.skeletons.items()}
        first = set(_functions(skeletons.get(file_name, ""))[:1])
        return bool(first) and any(
            own.is_definition and own.cell > after and own.binds & first for own in self.statements
        )

    def _path_of(self, name: str) -> PurePosixPath | None:
        path = PurePosixPath(name.replace("\\", "/"))
        if path.name in ("", ".."):
            return None
        leads_elsewhere = path.is_absolute() or ".." in path.parts or ":" in name
        return self.entry.path.parent / (path.name if leads_elsewhere else path)


def _functions(skeleton: str) -> list[str]:
    """And its classes. Grading never runs `main`."""
    definitions = [own for own in statements_of(0, skeleton) if own.is_definition]
    return [name for own in definitions for name in own.binds if name != "main"]


def _sets_a_flag(statement: Statement, flags: tuple[str, ...]) -> bool:
    """As an experiment does, on the class itself."""
    assigned = re.match(r"\w+\.(\w+) *=", statement.lines[-1])
    return bool(assigned and assigned[1] in flags)


def open_notebooks(entries: list[Entry]) -> list[OpenNotebook]:
    likeliest_first = sorted(entries, key=lambda entry: (-entry.attempt, len(entry.path.parts)))
    return [OpenNotebook(entry) for entry in likeliest_first[:MAX_NOTEBOOKS]]
