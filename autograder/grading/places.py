"""Giving each finding the line of code that it points at, and in a notebook its cell."""

import re
from pathlib import PurePosixPath

from msgspec import structs

from autograder.findings import Finding, place_in, printable
from autograder.intake.notebooks.origins import Origins, origins_of
from autograder.sandbox.client import Workspace
from coursekit.decoding import decoded

MAX_CODE = 200  # characters
MENTION = re.compile(r"(?:\b(?P<file>\w{1,100}\.py), |(?<=\()|(?<= at ))line (?P<line>\d{1,9})")


def with_code(findings: list[Finding], workspace: Workspace) -> list[Finding]:
    """A worker names the place, so one that is not a line of the student's files is dropped."""
    completed = []
    for finding in findings:
        lines = _lines(finding.file, workspace)
        if 1 <= finding.line <= len(lines):
            code = printable(lines[finding.line - 1].strip(), MAX_CODE)
            completed.append(structs.replace(finding, code=code))
        else:
            completed.append(finding.at("", 0))
    origins = {name: origins_of(content) for name, content in workspace.files.items() if name.endswith(".py")}
    from_cells = {PurePosixPath(name).name: own for name, own in origins.items() if own}
    if not from_cells:
        return completed
    return [_in_cells(finding, from_cells, PurePosixPath(workspace.answers[0]).name) for finding in completed]


def _in_cells(finding: Finding, origins: dict[str, Origins], answer_file: str) -> Finding:
    """With each line of a file that was made from a notebook, as a line of its cell."""
    own_file = PurePosixPath(finding.file).name

    def renamed(text: str, unless_named: str) -> str:
        def in_cell(mention: re.Match[str]) -> str:
            file = origins.get(mention["file"] or unless_named)
            place = file.place(int(mention["line"])) if file else None
            if not file or not place:
                return mention[0]
            cell, line = place
            return place_in(printable(file.notebook), line, cell) if mention["file"] else f"cell {cell}, line {line}"

        return MENTION.sub(in_cell, text)

    finding = structs.replace(
        finding, help=renamed(finding.help, own_file), example=renamed(finding.example, answer_file)
    )
    place = origins[own_file].place(finding.line) if own_file in origins else None
    if not place:
        return finding
    cell, line = place
    return structs.replace(finding, file=printable(origins[own_file].notebook), cell=cell, line=line)


def _lines(file: str, workspace: Workspace) -> list[str]:
    """As Python numbers them: a form feed, say, ends no line."""
    if file not in workspace.files or file in workspace.provided:
        return []
    return re.split(r"\r\n?|\n", decoded(workspace.files[file]))
