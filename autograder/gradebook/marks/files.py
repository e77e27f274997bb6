"""The markers' files: one for each marker, with a line for each change. Lines are added, and never rewritten."""

import codecs
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import structs

from autograder.gradebook.marks.log import FORMAT, Change, DamagedLine, Marks, convert_value
from autograder.gradebook.storage.state import unique_name
from coursekit.console import CourseError

SUFFIX = ".jsonl"
START_OF_CHANGE = re.compile(rb'(?=\{"format":)')


class MarkFiles:
    def __init__(self, directory: Path, gradebook_id: str) -> None:
        self.directory = directory
        self.gradebook_id = gradebook_id

    def get_path(self, marker: str) -> Path:
        return self.directory / (unique_name(re.sub(r"\W+", "-", marker.casefold())[:60], set()) + SUFFIX)

    def read_marks(self, paths: Iterable[Path] | None = None) -> Marks:
        """Read `paths`, or else the directory's own files."""
        changes: list[Change] = []
        damaged_lines = []
        for path in list_mark_files(self.directory) if paths is None else paths:
            lines = path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()
            # A line break between two changes may be lost.
            pieces = [(number, piece) for number, line in enumerate(lines, 1) for piece in START_OF_CHANGE.split(line)]
            for number, line in pieces:
                change = self._decode_change(line, path, number) if line.strip() else None
                if change:
                    changes.append(change)
                elif line.strip():
                    fields = (_find_field(line, name) for name in ("id", "by", "about", "kind"))
                    damaged_lines.append(DamagedLine(path.name, number, line, *fields))
        return Marks(changes, damaged_lines)

    def append(self, changes: Iterable[Change], damaged_lines: Iterable[DamagedLine] = ()) -> None:
        """Write each to its marker's file. They are on the disk when this returns."""
        lines: dict[Path, list[bytes]] = defaultdict(list)
        for change in changes:
            stored = structs.replace(change, gradebook=self.gradebook_id)
            lines[self.get_path(change.by)].append(msgspec.json.encode(stored))
        for line in damaged_lines:
            lines[self.get_path(line.by or Path(line.file).stem)].append(line.content)
        for path, file_lines in lines.items():
            _append_lines(path, file_lines)

    def _decode_change(self, line: bytes, path: Path, number: int) -> Change | None:
        """Return None if `line` is damaged."""
        stored_format = re.match(rb'\{"format": ?(\d+),', line)
        if stored_format and int(stored_format[1]) > FORMAT:
            raise CourseError(f"{path}, line {number} is from a later release. Upgrade this one.")
        try:
            change = msgspec.json.decode(line, type=Change)
            change = structs.replace(change, value=convert_value(change.kind, change.key, change.value))
        except (msgspec.DecodeError, UnicodeError):
            return None
        if change.gradebook != self.gradebook_id:
            raise CourseError(f"{path} has the marks of another assignment or course.")
        return change


def list_mark_files(directory: Path) -> list[Path]:
    """Hidden files, such as those that macOS adds, are no marker's."""
    return sorted(path for path in directory.glob(f"*{SUFFIX}") if not path.name.startswith(".") and path.is_file())


def _find_field(line: bytes, name: str) -> str:
    """Return the value of the string field `name` in a damaged `line`, or "" if it is lost."""
    found = re.search(rf'"{name}": ?"([^"\\]*)"', line.decode(errors="replace"))
    return found[1] if found else ""


def _append_lines(path: Path, lines: list[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        if file.read(1) not in (b"", b"\n"):  # as an editor or a crash may leave it
            file.write(b"\n")
        file.write(b"".join(line + b"\n" for line in lines))
        file.flush()
        os.fsync(file.fileno())
