"""A results directory, open for marking. It runs no student code."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from autograder.gradebook.gradebook import Gradebook, Row, get_response_register
from autograder.gradebook.inputs import Memo, Policy, StoredWork
from autograder.gradebook.loading import load_overrides, select_graded_parts
from autograder.gradebook.marks.files import SUFFIX, MarkFiles, list_mark_files
from autograder.gradebook.marks.log import COURSE, Change, DamagedLine, Mark, Marks, Register, make_change
from autograder.gradebook.review_items import Response
from autograder.gradebook.roster.members import Member
from autograder.gradebook.similarity.clusters import find_similar_code
from autograder.gradebook.storage.directory import MARKS, ResultsDirectory
from autograder.gradebook.storage.last_run import RUN, get_decisions_path, read_last_run
from autograder.gradebook.totals import compute_grades
from autograder.gradebook.upload_index import UploadIndexer
from autograder.grading.pipeline import Pipeline
from autograder.sandbox.sandbox import Sandbox
from coursekit.console import CourseError

FileStamps = dict[Path, tuple[int, int]]  # each file's time and size


class ReviewSession:
    gradebook: Gradebook
    _stored: StoredWork
    _state_stamps: FileStamps
    _mark_stamps: FileStamps

    def __init__(self, directory: ResultsDirectory, marker: str) -> None:
        self.directory = directory
        self.marker = marker
        self._memo = Memo()
        self._load()

    @property
    def has_unwritten_changes(self) -> bool:
        """Whether the exports and the feedback lack any decision or mark."""
        return self.gradebook.hash_staff_inputs() != self.gradebook.state.written_inputs

    def reload_if_changed(self) -> None:
        """Take in what `grade`, an editor or another marker on a shared drive has done to the directory."""
        if self._stamp_state_files() != self._state_stamps:
            self._load()
        elif self._stamp_mark_files() != self._mark_stamps:
            self._load_marks()

    def accept_written_state(self) -> None:
        """Continue from the stored state as this process has just updated and written it."""
        self._stored = replace(self._stored)
        self._state_stamps |= _stamp_files([self.directory.state_file])
        self._recompute(self.gradebook.marks)

    def set(self, about: str, register: Register, value: object, seen: Collection[str], content: str = "") -> None:
        self.save([make_change(self.marker, about, register, value, seen, content)])

    def save(self, changes: Iterable[Change], damaged_lines: Iterable[DamagedLine] = ()) -> int:
        """Write those that are new to their markers' files, and return the number of new `changes`."""
        marks = self.gradebook.marks
        new_changes = [change for change in changes if change.id not in marks.changes]
        known_lines = {line.content for line in marks.damaged_lines}
        new_lines = [
            line for line in damaged_lines if line.content not in known_lines and line.change_id not in marks.changes
        ]
        was_current = self._stamp_mark_files() == self._mark_stamps
        self.mark_files.append(new_changes, new_lines)
        if was_current:  # or else somebody has just written there, which `reload_if_changed` must still notice
            self._mark_stamps |= _stamp_files({self.mark_files.get_path(change.by) for change in new_changes})
        self._recompute(marks.add(new_changes, new_lines))
        return len(new_changes)

    def respond(self, item_ids: Iterable[str], response: Response | None) -> None:
        """Answer open questions, or dismiss notices. With `response` None, they are open again."""
        registers = [get_response_register(self.gradebook.marks, item_id) for item_id in dict.fromkeys(item_ids)]
        self.save(make_change(self.marker, COURSE, register, response, register.change_ids) for register in registers)

    def merge(self, path: Path) -> int:
        """Add the changes in a marker's file, or in another copy of the results. Returns the number that were new."""
        if not path.exists():
            raise CourseError(f"{path} does not exist.")
        paths = [*list_mark_files(path), *list_mark_files(path / MARKS)] if path.is_dir() else [path]
        marks = self.mark_files.read_marks(paths)
        if not paths or not (marks.changes or all(line.content.startswith(b"{") for line in marks.damaged_lines)):
            raise CourseError(f"{path} holds no marks. Name a marker's {SUFFIX} file, or a folder that has some.")
        return self.save(marks.changes.values(), marks.damaged_lines)

    def accept_remaining(self, item_ids: Iterable[str]) -> int:
        """Mark, unread, each answer to these items that can be. Returns their number."""
        changes = {}
        for item_id in item_ids:
            for row in self.list_acceptable_rows(item_id):
                answer = row.answers[item_id]
                mark = Mark((answer.unread_mark or "",))
                change = make_change(self.marker, answer.subject, answer.mark, mark, answer.mark.change_ids)
                changes[answer.subject, item_id, change.work] = change
        return self.save(changes.values())

    def list_acceptable_rows(self, item_id: str) -> list[Row]:
        """An answer that is doubtful, in conflict, or whose mark no longer adds up, needs a marker."""
        rows = []
        for row in self.gradebook.rows:
            answer = row.answers.get(item_id)
            if answer and answer.unread_mark and not (answer.is_marked or answer.mark.is_conflict or answer.mark.value):
                rows.append(row)
        return rows

    def find_subjects(self, row: Row, members: list[Member]) -> list[str]:
        """Return the subjects under which an override concerns `members` of `row` alone: one for all, or one each."""
        # An id comes first, so that the override stays with the person if their upload turns out to be another's.
        uploads = [index.upload.subject for index in row.indexes]
        for subject in members[0].id_subjects + uploads + members[0].subjects:
            rows = self.gradebook.rows_about[subject]
            if {member for other in rows for member in other.members if subject in member.subjects} == set(members):
                return [subject]
        if len(members) == 1:
            raise CourseError("nothing tells this student from another. Give each an id or an address on the roster.")
        return [subject for member in members for subject in self.find_subjects(row, [member])]

    def _load(self) -> None:
        directory = self.directory
        stamps = self._stamp_state_files()
        course, instructor_tests, all_test_items = read_last_run(directory)
        state = directory.read_state(course)
        directory.require_uploads(state)
        self._overrides = load_overrides(get_decisions_path(directory), course, all_test_items, state)
        parts = select_graded_parts(course, directory, state, self._overrides)
        part_names = [part.name for part in parts]
        self._policy = Policy(course, parts, [test for test in instructor_tests if test.part in part_names])
        self.indexer = UploadIndexer(Pipeline(course, parts, Sandbox()), directory)
        self._stored = StoredWork(state, self.indexer.index_upload)
        self.mark_files = MarkFiles(directory.marks, state.id)
        self._load_marks()
        self._state_stamps = stamps

    def _load_marks(self) -> None:
        stamps = self._stamp_mark_files()
        self._recompute(self.mark_files.read_marks())
        self._mark_stamps = stamps

    def _recompute(self, marks: Marks) -> None:
        gradebook = compute_grades(self._stored, self._overrides, marks, self._policy, self._memo)
        rows = gradebook.sources.rows
        find = partial(find_similar_code, self.directory, gradebook.state, self.indexer.pipeline.starters, rows)
        similar = self._memo.get("similar", [(row.name, row.selections) for row in rows], find)
        self.gradebook = replace(gradebook, similar=similar)

    def _stamp_state_files(self) -> FileStamps:
        directory = self.directory
        return _stamp_files([directory.state_file, directory.last_run / RUN, get_decisions_path(directory)])

    def _stamp_mark_files(self) -> FileStamps:
        return _stamp_files(list_mark_files(self.directory.marks))


def _stamp_files(paths: Iterable[Path]) -> FileStamps:
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in paths if path.exists()}
