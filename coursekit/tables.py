"""Reading CSV files in the forms that people save them, and writing ones that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO

from coursekit.console import CourseError, warn
from coursekit.decoding import encoding_of
from coursekit.files import replacing

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # the header must be among this many first lines
MAX_CELL = 1_000_000  # characters
FORMULA_START = re.compile(r"\s*[=+@-].", re.DOTALL)
TOTALS_LABEL = re.compile(r"(grand )?(totals?|sum|count|average|mean)\b\W*[\d ]*", re.IGNORECASE)
NUMBER = re.compile(r"[-+\d.,% ]+")

# Our name for each column, and the other headers that it may have.
Columns = Mapping[str, Sequence[str]]
Rows = Iterator[tuple[int, list[str]]]  # the line number and cells of each row that is not empty


@dataclass
class Table:
    header: list[str]  # as the file spells it
    position: dict[str, int]  # of each named column that is present
    rows: Rows
    separator: str

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Yield each row's line number, and its cells by our names for the columns."""
        for line, cells in self.rows:
            yield line, {name: cells[index] for name, index in self.position.items()}


@dataclass(frozen=True, kw_only=True)
class _Header:
    """One line read with one separator, which may be the table's header."""

    line: int  # from 1
    separator: str
    cells: list[str]
    position: dict[str, int]  # of each wanted column among the cells


@contextmanager
def open_table(path: Path, required: Columns, optional: Columns | None = None) -> Iterator[Table]:
    """Open a CSV file to stream its rows. The separator is detected, and any title above the header is skipped."""
    with path.open("rb") as raw, as_lines(raw, path) as file:
        yield parse_table(file, path, required, optional or {})


@contextmanager
def as_lines(raw: IO[bytes], path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """An open file as text. A decoding or CSV error in the block becomes a CourseError that names `path`."""
    if not raw.seekable():  # a pipe can be read only once
        raw = io.BytesIO(raw.read())
    if not encoding:
        encoding = encoding_of(raw)
        if not encoding.lower().startswith("utf"):  # no byte can prove which of the older encodings it is
            warn(f"{path} is read as {encoding}. If its accents come out wrong, save it as 'CSV UTF-8'.")
    raw.seek(0)
    csv.field_size_limit(MAX_CELL)
    try:
        yield io.TextIOWrapper(raw, encoding, newline="")
    except UnicodeError as error:
        name = encoding.upper().removesuffix("-SIG")
        raise CourseError(f"{path} is not {name} text. Save it as 'CSV UTF-8'.") from error
    except csv.Error as error:
        raise CourseError(f"{path} is not a valid CSV file: {error}") from error


def parse_table(file: IO[str], path: Path, required: Columns, optional: Columns) -> Table:
    """The table in an open file. Raises CourseError if it lacks a `required` column. `path` is for messages."""
    first_lines = list(islice(file, HEADER_WITHIN))
    candidates = _possible_headers(first_lines, wanted={**optional, **required})
    if not candidates:
        raise CourseError(f"{path} is empty.")

    def columns_found(candidate: _Header) -> tuple[int, int]:
        required_found = sum(name in candidate.position for name in required)
        return required_found, len(candidate.position)

    header = max(candidates, key=columns_found)
    for name in required:
        if name not in header.position:
            listed = ", ".join(header.cells)[:200]
            raise CourseError(f"{path} has no column named {name!r}. Line {header.line} has: {listed}")

    # A file that was typed by hand may have a space after each separator.
    spaced = f"{header.separator} " in first_lines[header.line - 1]
    body = chain(first_lines[header.line :], file)
    rows = _without_totals(_read_rows(body, header, spaced, path), path)
    return Table(header=header.cells, position=header.position, rows=rows, separator=header.separator)


def _possible_headers(lines: list[str], wanted: Columns) -> list[_Header]:
    candidates = []
    for number, line in enumerate(lines, start=1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), None)
            if cells:
                position = find_columns(cells, wanted)
                candidates.append(_Header(line=number, separator=separator, cells=cells, position=position))
    return candidates


def find_columns(cells: list[str], wanted: Columns) -> dict[str, int]:
    """The position among `cells` of each wanted column that is there, under its name or else its first alias."""
    headers = [simplified(cell) for cell in cells]
    position = {}
    for name, aliases in wanted.items():
        for spelling in map(simplified, (name, *aliases)):
            if spelling in headers:
                position[name] = headers.index(spelling)
                break
    return position


def simplified(header: str) -> str:
    """Only the letters and digits, in lower case, so that "Tweet ID" matches "tweet_id"."""
    return re.sub(r"[\W_]", "", header.casefold())


def _read_rows(body: Iterable[str], header: _Header, spaced: bool, path: Path) -> Rows:
    """Yield each row's line number and cells. Short rows are filled; blank rows and repeated headers are skipped."""
    separator = header.separator
    width = len(header.cells)
    row_lines: list[str] = []  # that the reader took for the row in hand

    def remembered() -> Iterator[str]:
        for text in body:
            row_lines.append(text)
            yield text

    def parse(lines: Iterable[str], strict: bool) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=strict)

    line = header.line + 1
    has_warned = False
    try:
        for cells in parse(remembered(), strict=not spaced):
            if len(row_lines) > 1:  # a quote that is never closed would swallow the rows after it
                next(parse(row_lines, strict=True))
                if not has_warned and all(text.count(separator) == width - 1 > 0 for text in row_lines):
                    warn(f"warning: {path}, line {line}: {len(row_lines)} lines are read as one row. Check its quotes.")
                    has_warned = True
            if len(cells) > width and any(cells[width:]):
                raise CourseError(f"{path}, line {line}: more cells than headers. Quote text that holds {separator!r}.")
            if "".join(cells).strip() and cells != header.cells:
                yield line, cells + [""] * (width - len(cells))
            line += len(row_lines)
            row_lines.clear()
    except csv.Error as error:
        raise CourseError(f"{path}, line {line}: {error}. Check that each quote is closed.") from error


def _without_totals(rows: Rows, path: Path) -> Rows:
    """All but the rows of totals at the end."""
    held_back = []
    for line, cells in rows:
        if _is_totals(cells):
            held_back.append((line, cells))
            continue
        yield from held_back
        held_back.clear()
        yield line, cells
    for line, _ in held_back:
        warn(f"warning: {path}, line {line} is a row of totals, and is left out.")


def _is_totals(cells: list[str]) -> bool:
    words = [cell.strip() for cell in cells if cell.strip() and not NUMBER.fullmatch(cell)]
    return len(words) == 1 and bool(TOTALS_LABEL.fullmatch(words[0]))


def as_text(cell: object) -> object:
    """The cell, with an apostrophe in front if a spreadsheet would otherwise run it as a formula."""
    if isinstance(cell, str) and FORMULA_START.match(cell):
        return f"'{cell}"
    return cell


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], guard: bool = True) -> None:
    """Write a CSV file completely or not at all. Cells go through `as_text`, unless `guard` is False."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for row in chain([header], rows):
            writer.writerow(map(as_text, row) if guard else row)
