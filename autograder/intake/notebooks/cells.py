"""Reading an .ipynb file. Its outputs are dropped."""

import re

import msgspec
from msgspec import Struct

from autograder.intake.entries import NOTEBOOK, Entry, Refused
from coursekit.decoding import decoded

MAX_NOTEBOOK_MB = 64  # with its outputs
MAX_CELLS = 5000
MAX_CODE_CHARACTERS = 500_000
END_OF_OUR_TEXT = "<!-- course -->"  # it ends each text cell of a bundle's notebook, and is not displayed


class Cell(Struct):
    cell_type: str
    source: str | list[str] = ""

    @property
    def text(self) -> str:
        return re.sub(r"\r\n?", "\n", "".join(self.source))


class Notebook(Struct):
    cells: list[Cell]


def is_notebook(entry: Entry) -> bool:
    return entry.path.suffix.lower() == NOTEBOOK


def read_cells(content: bytes) -> list[Cell]:
    try:
        cells = msgspec.json.decode(decoded(content), type=Notebook).cells
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise Refused(f"is not a notebook of format 4: {error}") from error
    code = sum(len(cell.text) for cell in cells if cell.cell_type == "code")
    if len(cells) > MAX_CELLS or code > MAX_CODE_CHARACTERS:
        raise Refused(f"is past the limit of {MAX_CELLS} cells and {MAX_CODE_CHARACTERS:,} characters of code")
    return cells


def notebook_of(cells: list[Cell]) -> bytes:
    """A file that Jupyter opens."""
    written = []
    for cell in cells:
        not_run: dict[str, object] = {"execution_count": None, "outputs": []} if cell.cell_type == "code" else {}
        written.append({"cell_type": cell.cell_type, "metadata": {}, "source": cell.text} | not_run)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}, "cells": written}
    return msgspec.json.format(msgspec.json.encode(notebook), indent=1)


def read_cell_texts(content: bytes, cell_type: str) -> str:
    """Return the text of all cells of `cell_type` in the notebook `content`."""
    return "\n\n".join(cell.text for cell in read_cells(content) if cell.cell_type == cell_type)


def own_prose(content: bytes) -> str:
    """The text cells, without what the bundle's notebook came with."""
    texts = [cell.text for cell in read_cells(content) if cell.cell_type == "markdown"]
    return "\n\n".join(text.rpartition(END_OF_OUR_TEXT)[2] for text in texts).strip()
