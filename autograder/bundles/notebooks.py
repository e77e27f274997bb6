"""Each part's notebook, made from its skeletons."""

import ast
import re
import textwrap
from pathlib import PurePosixPath

from autograder.course.bundle_files import folder_of, notebook_file
from autograder.course.course import Course
from autograder.course.layout import PACKAGE
from autograder.course.starter import Starter
from autograder.intake import answer_sheet
from autograder.intake.notebooks.cells import END_OF_OUR_TEXT, Cell, notebook_of
from autograder.intake.notebooks.statements import DEFINITIONS

MAIN_GUARD = re.compile(r"""^if __name__ == ["']__main__["']:\n""", re.MULTILINE)
OPENING = """\
# {title}

`handout.pdf` explains each task. Fill in the cells that raise `NotImplementedError`, and run a cell again after each
change. Work either here or in the `.py` files, and not in both.

**In Colab:** unzip the course on your own computer, and open `{file}` with File > Upload notebook. The first cell
then asks for the zip. Colab keeps your notebook, but no other file.

Only your functions and classes are graded, with whatever they use. Cells that train or draw are left out."""
RUN = """\
## Run it

Put the options that the handout lists between the quotes. `-h` shows them all."""
CHECK = """\
## Check

This checks the cells that you have run, as they were when you ran them. `cell 7` in its feedback is the one with
`[7]` beside it. For one task, name it: `notebook.check("{task}", quick=True)`."""
PACK = """\
## Hand in

This writes `submission.zip`, and in Colab downloads it. Hand in that file."""
QUESTIONS = (
    f" Write your answers to the questions in `{answer_sheet.FILE}` first, in the folder that holds `handout.pdf`."
)


def build_notebook(course: Course, starter: Starter) -> bytes:
    part = starter.part
    first_cell = (PACKAGE / "bundles/scripts/first_cell.py").read_text(encoding="utf-8")
    cells = [
        _text(OPENING.format(title=part.title, file=notebook_file(part))),
        _code(re.sub(r"  # noqa.*", "", first_cell).replace("PART_FOLDER", str(folder_of(part)))),
    ]
    modules = {PurePosixPath(name).stem: skeleton for name, skeleton in starter.skeletons.items()}
    any_import = re.compile(rf"^from ({'|'.join(modules)}) import .*\n", re.MULTILINE)
    for module in sorted(modules, key=lambda module: bool(any_import.search(modules[module]))):  # the imported first
        definitions, *script = MAIN_GUARD.split(any_import.sub("", modules[module]), maxsplit=1)
        cells.append(_text(f"## `{module}.py`"))
        cells += map(_code, _split_at_definitions(definitions))
        for body in script:
            cells += [
                _text(RUN),
                _code(f'with notebook.options(""):\n{textwrap.indent(textwrap.dedent(body), "    ")}'),
            ]
    cells += [
        _text(CHECK.format(task=part.tasks[0].id)),
        _code(f'notebook.check("{part.name}")'),
        _text(PACK + (QUESTIONS if course.questions_for([part]) else "")),
        _code(f'notebook.pack("{part.name}")'),
    ]
    return notebook_of(cells)


def _split_at_definitions(source: str) -> list[str]:
    """A cell for each function or class, with the lines above it."""
    lines = source.splitlines()
    ends = [node.end_lineno or 0 for node in ast.parse(source).body if isinstance(node, DEFINITIONS)]
    ends[-1:] = [len(lines)]
    return ["\n".join(lines[start:end]) for start, end in zip([0, *ends], ends)]


def _text(markdown: str) -> Cell:
    return Cell("markdown", f"{markdown}\n\n{END_OF_OUR_TEXT}")


def _code(source: str) -> Cell:
    return Cell("code", source.strip("\n"))
