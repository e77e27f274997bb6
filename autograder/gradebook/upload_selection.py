"""Which of a person's uploads counts for each part."""

from collections.abc import Iterable
from dataclasses import dataclass

from autograder.gradebook.storage.state import Upload
from autograder.gradebook.upload_index import UploadIndex
from autograder.intake.submission import Receipt


@dataclass(frozen=True)
class SelectedUpload:
    index: UploadIndex
    ambiguity_reason: str = ""  # where nothing supports even a provisional choice; for display
    replaces_work: bool = False  # an earlier upload had other work for the part


def select_upload(indexes: list[UploadIndex], part: str) -> SelectedUpload:
    """Return the latest of `indexes` that holds `part`, so that handing in one part leaves the other alone."""
    indexes = sorted(indexes, key=lambda index: index.upload.label)
    offered = [index for index in indexes if part in index.upload.parts]
    with_work = [index for index in offered if part in index.versions]
    # The unfilled skeleton is an answer too, unless it only came along with the work for another part.
    contenders = with_work + [index for index in offered if part in index.answer_files and not index.versions]
    if not contenders:
        not_offered = [index for index in indexes if part in index.code]
        if not_offered:
            reason = f"{join_labels(not_offered)} holds work for {part}, but was graded without that part."
            return SelectedUpload(not_offered[0], f"{reason} Grade its download with --only {part}, or set `points`.")
        return SelectedUpload(find_latest(offered or indexes)[0])

    newest = find_latest(contenders)
    selected = newest[0]
    if len({index.versions.get(part) for index in newest}) > 1:
        return SelectedUpload(selected, f"Nothing says which came last: {join_labels(newest)}.")
    for other in with_work:
        lacking = other.answer_files.get(part, set()) - selected.answer_files.get(part, set())
        if lacking and part in selected.code:
            reason = f"{selected.upload.label} lacks {min(lacking)}, which {other.upload.label} has."
            return SelectedUpload(selected, f"{reason} To use both, grade a folder of the same name that has both.")
    replaces_work = any(index.versions[part] != selected.versions.get(part) for index in with_work)
    return SelectedUpload(selected, replaces_work=replaces_work)


def find_latest(indexes: list[UploadIndex]) -> list[UploadIndex]:
    """Return those of `indexes` that no other is likely to follow."""
    last = [index for index in indexes if not any(_likely_follows(other.upload, index.upload) for other in indexes)]
    return last or indexes


def compare_receipts(first: Receipt, second: Receipt) -> int:
    """Return 1 if the platform says that `first` is later, -1 if it says that `second` is, and otherwise 0."""
    if first.platform != second.platform:
        return 0
    if first.handed_in and second.handed_in and first.handed_in != second.handed_in:
        return 1 if first.handed_in > second.handed_in else -1
    if first.sequence and second.sequence and first.sequence != second.sequence:
        return 1 if first.sequence > second.sequence else -1
    return 0


def is_known_to_follow(upload: Upload, other: Upload) -> bool:
    if upload.legacy_result or other.legacy_result:
        return not upload.legacy_result
    platform_order = compare_receipts(upload.receipt, other.receipt)
    if platform_order:
        # On Gradescope, a student can make an earlier submission the active one again. Its history then has the later.
        return platform_order > 0 and upload.listed_as not in other.receipt.earlier_names
    return upload.name == other.name and other.content in upload.follows


def is_certain_to_follow(upload: Upload, other: Upload) -> bool:
    """Return whether the evidence that `upload` is later than `other` is enough for a final total."""
    is_unconfirmed = other.content in upload.follows_unconfirmed and not compare_receipts(upload.receipt, other.receipt)
    return is_known_to_follow(upload, other) and not is_unconfirmed


def _likely_follows(upload: Upload, other: Upload) -> bool:
    """Where it is not known, the later file time is the provisional choice, and then the later run."""
    if upload.other_name and other.other_name and upload.other_name != other.other_name:
        return False  # ann/sentiment/ and bo/sentiment/ may be two people
    if is_known_to_follow(upload, other) or is_known_to_follow(other, upload):
        return is_known_to_follow(upload, other)
    are_comparable = upload.name == other.name and upload.run_index != other.run_index
    return are_comparable and (upload.modified_at, upload.run_index) > (other.modified_at, other.run_index)


def join_labels(indexes: Iterable[UploadIndex]) -> str:
    uploads = (index.upload for index in indexes)
    return ", ".join(
        f"{upload.label} (from {upload.other_name})" if upload.other_name else upload.label for upload in uploads
    )
