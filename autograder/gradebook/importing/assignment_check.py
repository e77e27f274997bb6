"""Refusing a download from another assignment. Another part may be another assignment; the same part may not."""

from collections.abc import Callable, Collection

from autograder.gradebook.importing.importer import ImportedDownload
from autograder.gradebook.importing.versions import has_related_code
from autograder.gradebook.storage.state import Upload
from autograder.gradebook.upload_index import UploadIndex
from autograder.intake.names import letters
from autograder.intake.platforms.known import PLATFORMS
from coursekit.console import CourseError

HINT = "Use another folder, name another part with --only, or pass --same-assignment."
MIN_REPLACED_COUNT = 3  # fewer students may well all hand in again


def check_same_assignment(
    download: ImportedDownload,
    earlier_uploads: list[Upload],
    index_upload: Callable[[Upload], UploadIndex],
    starter_lines: Collection[str],
) -> None:
    """Raise CourseError if `download` is not of the assignment of `earlier_uploads`, which share a part with it."""
    for name, platform in PLATFORMS.items():
        earlier = [upload for upload in earlier_uploads if upload.receipt.platform == name]
        imported = [item for item in download.uploads if item.upload.receipt.platform == name]
        known_ids = {upload.receipt.assignment for upload in earlier} - {""}
        arriving_ids = {item.upload.receipt.assignment for item in imported} - {""}
        if known_ids and arriving_ids - known_ids:
            raise CourseError(
                f"{download.path} is from {min(arriving_ids - known_ids)!r} on {platform.title}, and these results "
                f"are from {min(known_ids)!r}. {HINT}"
            )
        # A later download of one assignment has some of the earlier uploads again.
        if earlier and len(imported) > 1 and not arriving_ids and all(item.is_new for item in imported):
            arriving = [index_upload(item.upload) for item in imported]
            evidence = _find_evidence(
                list(map(index_upload, earlier)), arriving, platform.ids_span_assignments, starter_lines
            )
            if evidence:
                raise CourseError(
                    f"{download.path} seems to be from another assignment on {platform.title}: it has none of the "
                    f"earlier uploads, and {evidence}. {HINT}"
                )


def _find_evidence(
    earlier: list[UploadIndex], arriving: list[UploadIndex], ids_span_assignments: bool, starter_lines: Collection[str]
) -> str:
    """Return why `arriving` is another assignment's, or "". With `ids_span_assignments`, equal ids prove nothing."""
    known_listings = {index.upload.listed_as for index in earlier}
    if not ids_span_assignments and any(index.upload.listed_as in known_listings for index in arriving):
        return ""
    earlier_by_name = {name: index for index in earlier if (name := _get_submitter_name(index.upload))}
    pairs = [
        (earlier_by_name[name], index)
        for index in arriving
        if (name := _get_submitter_name(index.upload)) in earlier_by_name
    ]

    without_answer = sum(not index.versions for index in arriving)
    if 2 * without_answer > len(arriving) or (pairs and 3 * without_answer >= len(arriving)):
        return f"{without_answer} of its {len(arriving)} submissions have no answer"
    replaced = [
        (old, new)
        for old, new in pairs
        if any(old.code_hashes.get(part, code) != code for part, code in new.code_hashes.items())
    ]
    unrelated_count = sum(not has_related_code(old, new, starter_lines) for old, new in replaced)
    is_most_of_class = 3 * len(replaced) >= 2 * len(known_listings) or 2 * unrelated_count >= len(known_listings)
    if is_most_of_class and len(replaced) >= (MIN_REPLACED_COUNT if ids_span_assignments else 2):
        return f"it has other code for {len(replaced)} of {len(known_listings)} students"
    return ""


def _get_submitter_name(upload: Upload) -> str:
    return letters("".join(student.name for student in upload.students))
