"""Matching the submissions of a download to stored uploads, and storing those that are new."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from autograder.course.course import Course
from autograder.gradebook.storage.directory import RESERVED_NAMES, ResultsDirectory
from autograder.gradebook.storage.state import GradebookState, Upload, unique_name
from autograder.intake.entries import Entry
from autograder.intake.gathering import gather
from autograder.intake.submission import Download, Submission
from coursekit.console import progress
from coursekit.files import digest

FileKey = tuple[str, int, str]  # an entry's path, attempt and origin


@dataclass(frozen=True)
class ImportedUpload:
    upload: Upload
    modified_at: float  # of its newest file in this download
    is_new: bool  # the gradebook had neither its files nor its result


@dataclass(frozen=True)
class ImportedDownload:
    path: Path
    source: str  # a hash of the path
    uploads: list[ImportedUpload]
    is_class: bool


class SubmissionImporter:
    """Adds one download to `state`. versions.py then orders the versions."""

    def __init__(
        self, course: Course, directory: ResultsDirectory, state: GradebookState, path: Path, parts: list[str]
    ) -> None:
        self.course = course
        self.directory = directory
        self.state = state
        self.path = path
        self.source = digest(str(path.resolve()))
        self.parts = parts
        self._taken_names = {name.casefold() for name in RESERVED_NAMES}
        self._versions: dict[str, list[Upload]] = defaultdict(list)
        for upload in state.uploads:
            self._taken_names.add(upload.name.casefold())
            self._versions[upload.listed_as].append(upload)

    def import_download(self, download: Download) -> ImportedDownload:
        imported = [self._import_submission(submission) for submission in progress(download.submissions, "Reading")]
        self.state.uploads = [upload for upload in self.state.uploads if upload.parts or not upload.legacy_result]
        self.state.unassigned_files[self.source] = download.strays
        return ImportedDownload(self.path, self.source, imported, download.is_class)

    def _import_submission(self, submission: Submission) -> ImportedUpload:
        # Two students can each send a submission.zip. Only its path says that one of them has sent it again.
        listed_as = submission.name if submission.students else f"{submission.name}/{self.source}"
        versions = self._versions[listed_as]
        if not versions:  # a legacy result does not say where it came from
            versions += [old for old in self._versions[submission.name] if old.legacy_result and not old.students]

        entries = gather(submission.entries, self.course.answer_files)
        upload = self._find_stored_version(versions, entries)
        is_new = upload is None and not any(version.legacy_result for version in versions)
        if upload is None:
            upload = self._create_upload(submission, listed_as, entries, versions)
            versions.append(upload)
            self.state.uploads.append(upload)
        if submission.receipt.platform:  # a later export may have a new score, or a new member of the group
            upload.students = submission.students
            upload.receipt = submission.receipt
        upload.parts = sorted({*upload.parts, *self.parts})
        for version in versions:
            if version.legacy_result:  # the files now take its place
                version.parts = [part for part in version.parts if part not in self.parts]
        return ImportedUpload(upload, max((entry.modified_at for entry in submission.entries), default=0), is_new)

    def _find_stored_version(self, versions: list[Upload], entries: list[Entry]) -> Upload | None:
        """Return the version that has the files `entries`, with its stored copy made complete.

        Releases differ in which kinds of file they store, so a file that only one side has read matches by its path.
        """
        if not versions:
            return None
        contents = _get_contents(entries)
        content_hash = _hash_contents(contents)
        for version in sorted(versions, key=lambda version: version.content != content_hash):
            stored_entries = self.directory.load_entries(version.files)
            if stored_entries is None:
                key = self.directory.store_entries(entries)
                if version.content == content_hash or version.files == key:
                    version.files = key
                    return version
                continue
            stored = _get_contents(stored_entries)
            if stored.keys() == contents.keys() and all(_are_compatible(stored[key], contents[key]) for key in stored):
                if any(stored[key] is None and contents[key] is not None for key in stored):
                    version.files = self.directory.store_entries(entries)
                return version
        return None

    def _create_upload(
        self, submission: Submission, listed_as: str, entries: list[Entry], versions: list[Upload]
    ) -> Upload:
        upload = Upload(
            name=versions[0].name if versions else unique_name(submission.name, self._taken_names),
            listed_as=listed_as,
            content=_hash_contents(_get_contents(entries)),
            files=self.directory.store_entries(entries),
            students=submission.students,
            receipt=submission.receipt,
            other_name=submission.other_name,
            run_index=self.state.run_count,
        )
        from_platform = [version for version in versions if version.receipt.platform]
        if from_platform and not submission.receipt.platform:
            # A plain directory under a platform's name is staff's own copy of that upload, unpacked or repaired.
            original = max(from_platform, key=_get_platform_order)
            upload.students = original.students
            upload.receipt = original.receipt
            upload.copy_of = original.copy_of or original.content
        return upload


def _get_platform_order(upload: Upload) -> tuple[str, int, float, int]:
    return str(upload.receipt.handed_in), upload.receipt.sequence, upload.modified_at, upload.run_index


def _get_contents(entries: list[Entry]) -> dict[FileKey, bytes | None]:
    """Return each entry's bytes, or None if it is excluded. Why it is excluded is no part of an upload's identity."""
    return {
        (str(entry.path), entry.attempt, entry.origin): None if entry.problem else entry.read() for entry in entries
    }


def _hash_contents(contents: dict[FileKey, bytes | None]) -> str:
    pieces = []
    for (path, attempt, origin), content in sorted(contents.items(), key=lambda item: item[0]):
        pieces += [f"{path}\n{attempt}\n{origin}\n{content is None:d}".encode(errors="replace"), content or b""]
    return digest(*pieces)


def _are_compatible(first: bytes | None, second: bytes | None) -> bool:
    return first is None or second is None or first == second
