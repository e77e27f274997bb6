"""Feedback for whoever has a final grade: a folder of pages, and each platform's upload."""

from collections.abc import Callable
from pathlib import Path

from autograder.gradebook.gradebook import Gradebook, Row
from autograder.gradebook.review_items import ReviewItem
from autograder.gradebook.roster.index import plain_id
from autograder.gradebook.storage.state import Upload, unique_name
from autograder.gradebook.upload_selection import find_latest
from autograder.intake.helpers import FORBIDDEN_ON_WINDOWS
from autograder.intake.platforms.known import PLATFORMS
from autograder.intake.platforms.platform import Feedback, Platform
from autograder.zips import write_zip
from coursekit.files import write_if_changed


def write_pages(folder: Path, gradebook: Gradebook, pages: dict[Row, bytes]) -> None:
    """A page that is not final any more is removed, so that it cannot be sent."""
    taken: set[str] = set()
    by_file_name = {}
    for row in gradebook.rows:
        for person in row.people if row.is_final else []:
            name = FORBIDDEN_ON_WINDOWS.sub("_", person.label if person.name else row.name)
            by_file_name[f"{unique_name(name, taken)}.html"] = pages[row]
    for path in list(folder.glob("*.html")):
        if path.name not in by_file_name:
            path.unlink()
    for name, page in by_file_name.items():
        write_if_changed(folder / name, page)


def write_uploads(folder: Path, gradebook: Gradebook, feedback_of: Callable[[Row], Feedback]) -> list[ReviewItem]:
    """Return a notice for each row that a platform's zip leaves out."""
    problems = []
    for platform in PLATFORMS.values():
        if platform.takes_feedback:
            path = folder / f"{platform.name}-feedback.zip"
            left_out = _write_upload(path, gradebook, platform, feedback_of)
            problems += [row.make_notice("feedback-not-exported", path.name) for row in left_out]
    return problems


def _write_upload(
    path: Path, gradebook: Gradebook, platform: Platform, feedback_of: Callable[[Row], Feedback]
) -> list[Row]:
    is_in_use = any(upload.receipt.platform == platform.name for upload in gradebook.state.uploads)
    files: dict[str, bytes] = {}
    left_out = []
    for row in gradebook.rows:
        if is_in_use and row.selections and row.is_final:
            own = _files_for(gradebook, row, platform, feedback_of(row))
            files |= own
            if not own:
                left_out.append(row)
    if files:
        write_zip(path, files)
    else:
        path.unlink(missing_ok=True)
    return left_out


def _files_for(gradebook: Gradebook, row: Row, platform: Platform, feedback: Feedback) -> dict[str, bytes]:
    uploads = [upload for upload in row.members[0].uploads if upload.receipt.platform == platform.name]
    if not uploads:
        return {}
    newest = find_latest([gradebook.indexes[upload] for upload in uploads])[0].upload
    if not reaches_only(gradebook, row, newest):
        return {}
    # Staff's own copy of an upload has its receipt, and none of the platform's file names.
    same = [upload for upload in uploads if upload.receipt == newest.receipt]
    downloaded = [disposition.file for upload in same for disposition in gradebook.indexes[upload].dispositions]
    return platform.feedback_files(newest.listed_as, downloaded, feedback)


def reaches_only(gradebook: Gradebook, row: Row, upload: Upload) -> bool:
    """Whether all who can see this upload on its platform are in the row."""
    if gradebook.rows_about[upload.subject] != [row]:
        return False
    override, _ = gradebook.membership.about_uploads[upload].resolve(gradebook.marks, gradebook.overrides.confirmed_ids)
    if not override.students:
        return True
    id_kind = PLATFORMS[upload.receipt.platform].id_kind
    known = {(kind, plain_id(value)) for person in row.people for kind, value in person.ids.items()}
    for student in upload.students:
        if known.isdisjoint([(id_kind, plain_id(student.id)), ("email", plain_id(student.email))]):
            return False
    return True
