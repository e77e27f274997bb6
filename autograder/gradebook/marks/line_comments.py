"""Comments on lines of code. Each names the content of its file, and stays for as long as that is unchanged."""

from autograder.gradebook.marks.log import Change, Marks, Register, RegisterKey
from autograder.gradebook.upload_index import UploadIndex
from autograder.grading.results import LineComment


def get_line_register(
    marks: Marks, subjects: list[str], indexes: list[UploadIndex], path: str, file_hash: str, line: int
) -> Register:
    """`subjects` are the row's, and `indexes` has all of its uploads."""
    # In format 1, a comment named the whole upload.
    uploads = [
        index.upload.content
        for index in indexes
        if any(hashes.get(path) == file_hash for hashes in index.module_hashes.values())
    ]
    changes = marks.get_changes_about(subjects)
    format_1_ids = [change.id for change in changes if change.format == 1 and change.work in uploads]
    return marks.get_register(RegisterKey(subjects, "line", f"{line}:{path}", file_hash, format_1_ids))


def find_line_comments(
    marks: Marks, subjects: list[str], indexes: list[UploadIndex], file_hashes: dict[str, str]
) -> tuple[list[LineComment], list[Change]]:
    """Return the comments on the files that count, and those on earlier code. `file_hashes` is by path."""
    comments = []
    on_earlier_code = []
    for name in sorted({change.key for change in marks.get_changes_about(subjects) if change.kind == "line"}):
        line, _, path = name.partition(":")
        current_ids = []
        if path in file_hashes and line.isdecimal():
            register = get_line_register(marks, subjects, indexes, path, file_hashes[path], int(line))
            comments += [LineComment(path, int(line), note.code, note.text) for note in register.values]
            current_ids = register.change_ids
        on_any_code = marks.get_register(RegisterKey(subjects, "line", name)).changes
        on_earlier_code += [change for change in on_any_code if change.value and change.id not in current_ids]
    return sorted(comments, key=lambda comment: (comment.file, comment.line, comment.text)), on_earlier_code
