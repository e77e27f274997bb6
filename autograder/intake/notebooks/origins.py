"""Which cell each line of a file came from. The file's last line records it, so that this survives `pack`."""

import re
from bisect import bisect_right
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Struct

PREFIX = "#! from a notebook: "
LAST_LINE = re.compile(rb"^%b(.*)\s*\Z" % PREFIX.encode(), re.MULTILINE)


class Piece(NamedTuple):
    cell: int  # counted from 1, with the text cells
    first_line: int
    lines: list[str]


class Origins(Struct):
    notebook: str
    starts: list[tuple[int, int, int]]  # of each piece: its line in the file, its cell, and its line there

    def place(self, line: int) -> tuple[int, int] | None:
        """The cell, and the line in it."""
        index = bisect_right(self.starts, line, key=lambda start: start[0]) - 1
        if index < 0:
            return None
        in_file, cell, in_cell = self.starts[index]
        return cell, in_cell + line - in_file


def joined(notebook: str, pieces: list[Piece], heading: str = "") -> bytes:
    lines = heading.splitlines()
    origins = Origins(notebook, starts=[])
    for piece in pieces:
        if origins.starts and origins.starts[-1][1] != piece.cell:
            lines.append("")
        if origins.place(len(lines) + 1) != (piece.cell, piece.first_line):
            origins.starts.append((len(lines) + 1, piece.cell, piece.first_line))
        lines += piece.lines
    lines += ["", PREFIX + msgspec.json.encode(origins).decode(), ""]
    return "\n".join(lines).encode(errors="replace")


def origins_of(file: bytes) -> Origins | None:
    found = LAST_LINE.search(file) if PREFIX.encode() in file else None
    with suppress(msgspec.MsgspecError, RecursionError, UnicodeError):
        return msgspec.json.decode(found[1], type=Origins) if found else None
    return None
