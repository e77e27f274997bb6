"""The results directory: where each file lies, and reading and writing the stored state."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from autograder.course.course import Course
from autograder.gradebook.storage import state
from autograder.gradebook.storage.state import GradebookState
from autograder.grading.results import FORMAT, Result
from autograder.intake.entries import Entry
from autograder.intake.exclusions import Exclusion
from autograder.intake.platforms.known import PLATFORMS
from autograder.migrations.exclusion_codes import get_exclusion_code
from autograder.migrations.gradebook_json import upgrade_from_format_1
from autograder.migrations.legacy_results import build_state_from_results
from coursekit.console import CourseError
from coursekit.files import digest, write_if_changed, write_whole

EXPORTS = [f"{name}.csv" for name, platform in PLATFORMS.items() if platform.import_ids]
MARKS = "staff-marks"
HAND_BACK = "hand-back"
DECISIONS = "decisions.toml"
CHANGES = "changes.csv"
RESERVED_NAMES = (
    "gradebook.json",
    "grades.csv",
    "files.csv",
    "report.html",
    CHANGES,
    DECISIONS,
    MARKS,
    HAND_BACK,
    *EXPORTS,
)
RESULT_FILES = ("result.json", "feedback.html")


class StoredEntry(Struct):
    path: str
    content: bytes
    attempt: int
    origin: str
    exclusion_message: str = msgspec.field(name="problem")
    is_sealed: bool
    exclusion_code: str = ""


class Versioned(Struct):
    format: int


class ResultsDirectory:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.cache = self.path / ".cache"
        self.marks = self.path / MARKS
        self.hand_back = self.path / HAND_BACK
        self.last_run = self.path / ".last-run"
        self.uploads = self.path / ".uploads"
        self.state_file = self.path / "gradebook.json"
        self._course_id_file = self.cache / "course"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Two runs at once would each save a state without the other's submissions."""
        self.cache.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.cache / "lock", blocking=False):
                yield
        except Timeout as error:
            raise CourseError(f"another command is at work in {self.path}. Wait for it to end.") from error

    def claim(self, course: Course) -> None:
        """Mark the cache as this course's. A shard has nothing else that says so."""
        write_whole(self._course_id_file, f"{FORMAT} {course.id}")

    def refuse_another_course(self, course: Course) -> None:
        with suppress(FileNotFoundError):
            _, _, course_id = self._course_id_file.read_text(errors="replace").partition(" ")
            if len(course_id) == len(course.id):  # or else it is damaged, and `claim` writes it again
                self._check_course_id(course, course_id)

    def _check_course_id(self, course: Course, course_id: str) -> None:
        if course_id != course.id:
            raise CourseError(
                f"{self.path} holds grades made with another course secret, or on other data. "
                f"Use another folder, or copy that course's secret to {course.state / 'secret'}."
            )

    def read_state(self, course: Course) -> GradebookState:
        """Return the stored state in the present format. For a new directory it is empty."""
        try:
            stored = self._decode_state(course)
        except msgspec.MsgspecError as error:
            raise CourseError(
                f"{self.state_file} is damaged: {error}. Restore it, or delete it and grade each download again."
            ) from error
        self._check_course_id(course, stored.course)
        return stored

    def _decode_state(self, course: Course) -> GradebookState:
        table: dict[str, Any]
        if self.state_file.exists():
            content = self.state_file.read_bytes()
            stored_format = msgspec.json.decode(content, type=Versioned).format
            if stored_format > state.FORMAT:
                raise CourseError(f"{self.path} holds results from a later release. Upgrade this one.")
            if stored_format == state.FORMAT:
                return msgspec.json.decode(content, type=GradebookState)
            table = upgrade_from_format_1(content, self.path)
        else:
            table = build_state_from_results(self.path, course)
        return msgspec.convert(table, GradebookState)

    def read_title(self, course: Course) -> str:
        """Return the title of the assignment whose gradebook this is, or "" if none is begun."""
        return self.read_state(course).title if self.state_file.exists() else ""

    def write_state(self, stored: GradebookState) -> None:
        write_whole(self.state_file, msgspec.json.encode(stored, order="deterministic"))

    def require_uploads(self, stored: GradebookState) -> None:
        """Raise CourseError if the whole directory of stored files is missing, as after `cp -r results/* copy`."""
        if not self.uploads.is_dir() and any(upload.files for upload in stored.uploads):
            raise CourseError(
                f"{self.uploads} is missing, and it holds the students' files. Copy the whole results directory, "
                "with its hidden directories, or grade each download into this one again."
            )

    def store_entries(self, entries: list[Entry]) -> str:
        """Store the gathered `entries` of an upload, and return the key for `load_entries`."""
        content = msgspec.msgpack.encode([_encode_entry(entry) for entry in entries])
        key = digest(content)
        if self._read_intact(key) is None:
            write_whole(self.uploads / key, content)
        return key

    def load_entries(self, key: str) -> list[Entry] | None:
        """Return None if they are missing or damaged."""
        content = self._read_intact(key)
        if content is None:
            return None
        return [_decode_entry(entry) for entry in msgspec.msgpack.decode(content, type=list[StoredEntry])]

    def _read_intact(self, key: str) -> bytes | None:
        path = self.uploads / key
        content = path.read_bytes() if path.is_file() else b""
        return content if digest(content) == key else None

    def clear_stale(self, row_names: Collection[str], platforms: Iterable[str]) -> None:
        """Remove what a run writes again, and the pages of rows that are gone, so that no old grade can be sent."""
        for name in ("grades", *platforms):
            (self.path / f"{name}.csv").unlink(missing_ok=True)
        for result in list(self.path.glob("*/result.json")):
            if result.parent.name not in row_names and b'"submission":' in result.read_bytes():
                for name in RESULT_FILES:
                    result.with_name(name).unlink(missing_ok=True)
                with suppress(OSError):  # staff may have put their own files there
                    result.parent.rmdir()

    def write_result(self, result: Result, feedback: bytes) -> None:
        contents = (msgspec.json.format(msgspec.json.encode(result)), feedback)
        for name, content in zip(RESULT_FILES, contents):
            write_if_changed(self.path / result.submission / name, content)


def _encode_entry(entry: Entry) -> StoredEntry:
    message, code = (entry.problem.message, entry.problem.code) if entry.problem else ("", "")
    return StoredEntry(str(entry.path), entry.read(), entry.attempt, entry.origin, message, entry.is_sealed, code)


def _decode_entry(stored: StoredEntry) -> Entry:
    message = stored.exclusion_message
    return Entry(
        path=PurePosixPath(stored.path),
        size=len(stored.content),
        reader=partial(bytes, stored.content),
        attempt=stored.attempt,
        origin=stored.origin,
        problem=Exclusion(stored.exclusion_code or get_exclusion_code(message), message) if message else None,
        is_sealed=stored.is_sealed,
    )
