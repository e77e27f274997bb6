"""A cell as plain Python. Each line keeps its number."""

import ast
import re
import textwrap
import warnings
from typing import NamedTuple

CELL_MAGIC = re.compile(r"\s*%%(?P<name>\w+)(?P<arguments>.*)\n?")
RUN_THEIR_CELL = ("time", "timeit", "capture", "prun")
WRITE_THEIR_CELL = ("writefile", "file")
TIMED = re.compile(r"^([ \t]*(?:\w+ *= *)?)%time +(?=\w)", re.MULTILINE)
# A magic, a shell command or a request for help. IPython also takes a few commands without their sign.
NOT_PYTHON = re.compile(r"([\w, ]+= *)?[%!].*|\?.*|[\w.*]+\?\??|(pip|conda|cd|ls|mkdir|cat) .*")
MAX_MENDED = 20  # lines of a cell that are mended one by one
PARSER_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


class WrittenFile(NamedTuple):
    name: str
    appends: bool
    first_line: int  # in its cell
    text: str


def written_file(cell: str) -> WrittenFile | None:
    """What a `%%writefile` cell writes."""
    magic = CELL_MAGIC.match(cell)
    if not magic or magic["name"] not in WRITE_THEIR_CELL:
        return None
    words = magic["arguments"].split()
    name = " ".join(word for word in words if not word.startswith("-")).strip("\"'")
    text = cell[magic.end() :]
    return WrittenFile(name, "-a" in words or "--append" in words, magic[0].count("\n") + 1, text.rstrip("\n") + "\n")


def as_python(cell: str) -> str:
    """It may still have a syntax error of the student's own."""
    magic = CELL_MAGIC.match(cell)
    if magic and magic["name"] not in RUN_THEIR_CELL:
        return ""
    if magic:
        cell = "\n" * magic[0].count("\n") + cell[magic.end() :]
    lines = textwrap.dedent(TIMED.sub(r"\1", cell)).split("\n")

    # The parser says which lines to mend, since a line of a string or of a long sum may begin with % too.
    for _ in range(MAX_MENDED):
        try:
            parse("\n".join(lines))
        except PARSER_ERRORS as error:
            if _leave_out(lines, (getattr(error, "lineno", None) or 0) - 1):
                continue
            break
        return "\n".join(lines)
    for index in range(len(lines)):
        _leave_out(lines, index)
    return "\n".join(lines)


def parse(code: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # such as those on escapes, which are not for staff to see
        return ast.parse(code)


def _leave_out(lines: list[str], index: int) -> bool:
    """Replace the line, and those that continue it, if it is not Python. Returns whether it was."""
    if not 0 <= index < len(lines) or not NOT_PYTHON.fullmatch(lines[index].strip()):
        return False
    indent = lines[index].removesuffix(lines[index].lstrip())
    last = index
    while lines[last].endswith("\\") and last + 1 < len(lines):
        last += 1
    lines[index : last + 1] = [f"{indent}pass"] + [""] * (last - index)
    return True
