"""Reports in Markdown that also read well in a terminal."""

import re
from pathlib import Path

from coursekit.files import write_whole


def markdown_table(header: list[str], rows: list[list[str]]) -> str:
    """A table with aligned columns."""
    table = []
    for row in [header, *rows]:
        table.append([_escape(cell) for cell in row])
    widths = [max(map(len, column)) for column in zip(*table)]
    table.insert(1, ["-" * width for width in widths])

    lines = []
    for row in table:
        padded = [cell.ljust(width) for cell, width in zip(row, widths)]
        lines.append(f"| {' | '.join(padded)} |")
    return "\n".join(lines)


def print_and_save(paragraphs: list[str], path: Path) -> None:
    page = "\n\n".join(paragraphs)
    print(page)
    write_whole(path, page + "\n")


def _escape(cell: str) -> str:
    """A cell may hold a user's text. It must not become markup, or drive a terminal."""
    printable = "".join(character if character.isprintable() else " " for character in cell)
    return re.sub(r"[\\|<*`]|(?<=\])\(", r"\\\g<0>", printable)
