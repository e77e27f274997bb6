"""Streaming the rows of a CSV file of texts. The file may be inside a zip, or have Sentiment140's layout."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from coursekit.console import CourseError
from coursekit.tables import Columns, Table, as_lines, parse_table

MISSING_COLUMN_HINTS = {
    "text": "Name it with --text-column.",
    "label": "Name it with --label-column.",
    "date": "Name it with --date-column, or keep every tweet with --all.",
}

# Sentiment140's published files are in Latin-1 and have no header.
SENTIMENT140_TRAINING_FILE = "training.1600000.processed.noemoticon.csv"
SENTIMENT140_FILES = (SENTIMENT140_TRAINING_FILE, "testdata.manual.2009.06.14.csv")
SENTIMENT140_HEADER = ["label", "id", "date", "query", "user", "text"]
SENTIMENT140_ROW = re.compile(r'"?[024]"?,"?\d+"?,"?\w{3} \w{3} \d\d \d\d:')
SENTIMENT140_LABELS = {"0": "negative", "2": "neutral", "4": "positive"}


def read_columns(
    path: Path, columns: Columns, encoding: str | None = None, member: str = ""
) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line number, and its cells in the order of `columns`. The arguments are as for `open_texts`."""
    with open_texts(path, columns, encoding, member) as table:
        positions = [table.position[name] for name in columns]
        for line, cells in table.rows:
            yield line, [cells[position] for position in positions]


@contextmanager
def open_texts(path: Path, columns: Columns, encoding: str | None, member: str = "") -> Iterator[Table]:
    """Open a CSV file that must have `columns`. If `path` is a zip, `member` names the file in it."""
    if not member:
        member = SENTIMENT140_TRAINING_FILE if path.suffix == ".zip" else path.name
    if not encoding and member in SENTIMENT140_FILES:
        encoding = "latin-1"
    try:
        with _open_file(path, member) as raw, as_lines(raw, path, encoding) as file:
            first_line = file.readline()
            file.seek(0)
            if SENTIMENT140_ROW.match(first_line):
                yield _parse_sentiment140(file, path, columns)
            else:
                yield parse_table(file, path, required=columns, optional={})
    except CourseError as error:
        # Tell the user which option solves the problem, if one does.
        if isinstance(error.__cause__, UnicodeError):
            raise CourseError(f"{error} Or name its encoding, as in --encoding latin-1.") from error
        for name, hint in MISSING_COLUMN_HINTS.items():
            if f"no column named {name!r}" in str(error):
                raise CourseError(f"{error}. {hint}") from error
        raise


@contextmanager
def _open_file(path: Path, member: str) -> Iterator[IO[bytes]]:
    if path.suffix != ".zip":
        with path.open("rb") as file:
            if not file.seekable():  # these files are read more than once
                raise CourseError(f"{path} is a pipe. Save it as a file first.")
            yield file
        return
    try:
        with zipfile.ZipFile(path) as archive:
            matches = [name for name in archive.namelist() if Path(name).name == member]
            if not matches:
                raise CourseError(f"{path} holds no {member}. Unpack it, and name the CSV file.")
            yield archive.open(matches[0])
    except zipfile.BadZipFile as error:
        raise CourseError(f"{path} is not a whole zip file: {error}") from error


def _parse_sentiment140(file: IO[str], path: Path, columns: Columns) -> Table:
    """The table that `file` would be if it had a header."""
    header_line = io.StringIO(",".join(SENTIMENT140_HEADER))
    empty_table = parse_table(header_line, path, required=columns, optional={})
    return replace(empty_table, rows=_sentiment140_rows(file, path))


def _sentiment140_rows(file: IO[str], path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(file, strict=True)
    for cells in reader:
        if not any(cells):
            continue
        if len(cells) != len(SENTIMENT140_HEADER):
            raise CourseError(f"{path}, line {reader.line_num}: {len(cells)} cells, where Sentiment140 has 6.")
        cells[0] = SENTIMENT140_LABELS.get(cells[0], cells[0])
        yield reader.line_num, cells
