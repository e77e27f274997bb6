"""A student's code, and comments on its lines."""

from dataclasses import dataclass

from flask import Blueprint, abort, request
from werkzeug import Response

from autograder.gradebook.gradebook import Row
from autograder.gradebook.marks.line_comments import get_line_register
from autograder.gradebook.marks.log import LineNote, Register
from autograder.gradebook.upload_index import UploadIndex, decode_source
from autograder.pages.marking.forms import seen, typed_text
from autograder.pages.marking.site import go_back, site
from coursekit.console import CourseError

pages = Blueprint("code", __name__)
MAX_LINES = 2000  # of a row's code on one page
MAX_LINE = 300  # characters that a comment quotes


@dataclass
class CodeFile:
    row: Row
    index: UploadIndex
    path: str
    hash: str
    lines: list[str]  # as far as they are shown
    is_cut: bool

    def comments(self) -> dict[int, list[str]]:
        by_line: dict[int, list[str]] = {}
        for comment in self.row.result.line_comments:
            if comment.file == self.path:
                by_line.setdefault(comment.line, []).append(comment.text)
        return by_line

    def get_register(self, line: int) -> Register:
        row = self.row
        return get_line_register(site().gradebook.marks, row.subjects, row.all_indexes, self.path, self.hash, line)


def code_files(row: Row, only_part: str = "") -> list[CodeFile]:
    """Each answer file, then the modules that those import, and then the other modules beside them."""
    files = []
    lines_left = MAX_LINES
    for part, selection in row.selections.items():
        index = selection.index
        if only_part in ("", part) and part in index.code:
            contents = site().session.indexer.load_work(index).files(part)
            for path in dict.fromkeys([*index.code[part], *index.module_hashes[part]]):
                lines = decode_source(contents.get(path, b"")).rstrip("\n").split("\n")
                file_hash = index.module_hashes[part][path]
                files.append(CodeFile(row, index, path, file_hash, lines[:lines_left], len(lines) > lines_left))
                lines_left = max(lines_left - len(lines), 0)
    return files


@pages.post("/students/<row_id>/lines")
def comment_on_line(row_id: str) -> Response:
    """An empty comment deletes it."""
    number = request.form.get("line", 0, type=int)
    files = code_files(site().row(row_id), request.form.get("part", ""))
    for file_number, file in enumerate(files, start=1):
        if file_number == request.form.get("file", type=int) and 1 <= number <= len(file.lines):
            if request.form.get("work") != file.hash:
                raise CourseError("the student's code has changed since this page was opened.")
            text = typed_text("text")
            note = LineNote(file.lines[number - 1][:MAX_LINE], text) if text else None
            site().session.set(file.index.upload.subject, file.get_register(number), note, seen())
            return go_back()
    abort(404, "There is no such line.")
