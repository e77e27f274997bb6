"""Recording what a download shows about uploads of one name: which is later, and whether they are one person's.

Moodle and plain directories give no submission times. A version is known to follow another only if it was both
imported later and has later file times. Without that evidence the gradebook asks staff.
"""

from collections import defaultdict
from collections.abc import Callable, Collection

from autograder.gradebook.importing.importer import ImportedDownload, ImportedUpload
from autograder.gradebook.storage.state import GradebookState, Sighting, Upload
from autograder.gradebook.upload_index import UploadIndex
from autograder.gradebook.upload_selection import compare_receipts

MIN_SHARED_LINE_FRACTION = 0.5  # of the shorter version's own lines, for two versions to be one person's


class VersionRecorder:
    def __init__(
        self,
        state: GradebookState,
        download: ImportedDownload,
        index_upload: Callable[[Upload], UploadIndex],
        starter_lines: Collection[str],
    ) -> None:
        self.run_index = state.run_count
        self.download = download
        self.index_upload = index_upload
        self.starter_lines = starter_lines
        in_download = {imported.upload for imported in download.uploads}
        listings = {upload.listed_as for upload in in_download}
        self._absent_versions: dict[str, list[Upload]] = defaultdict(list)
        for upload in state.uploads:
            if upload not in in_download and not upload.legacy_result:
                self._absent_versions[upload.listed_as].append(upload)
        # Earlier downloads that share an upload with this one, and those that have a student whom it lacks.
        self._overlapping_sources = {source for upload in in_download for source in upload.sightings}
        self._larger_sources = {
            source for upload in state.uploads if upload.listed_as not in listings for source in upload.sightings
        }
        # Copying a directory renews every file time. An unchanged upload with its earlier time shows that it did not.
        self._has_original_times = not download.path.is_dir() or any(
            imported.modified_at == sighting.modified_at
            for imported in download.uploads
            for sighting in imported.upload.sightings.values()
        )
        self._has_only_known_names = all(
            imported.upload.sightings or self._absent_versions[imported.upload.listed_as]
            for imported in download.uploads
        )

    def record_versions(self) -> frozenset[Upload]:
        """Update each upload of the download. Return those that are new, or that came back after a later version."""
        arrivals = set()
        for imported in self.download.uploads:
            upload = imported.upload
            versions = self._absent_versions[upload.listed_as]
            if not upload.sightings:
                self._record_new_version(imported, versions)
            if imported.is_new or (upload.sightings and self._record_return(imported, versions)):
                arrivals.add(upload)
            upload.sightings[self.download.source] = Sighting(imported.modified_at, self.run_index)
        return frozenset(arrivals)

    def _record_new_version(self, imported: ImportedUpload, versions: list[Upload]) -> None:
        upload = imported.upload
        upload.modified_at = imported.modified_at
        if upload.copy_of:
            upload.modified_at = max([upload.modified_at, *(version.modified_at for version in versions)])
        upload.follows = [
            version.content for version in versions if upload.copy_of or self._is_later(imported, version)
        ]
        if not self._has_original_times and not upload.copy_of:
            upload.follows_unconfirmed = [
                version.content for version in versions if self.download.source not in version.sightings
            ]
        linked = [version for version in versions if self._is_same_submitter(upload, version)]
        unused_index = max((version.submitter_index + 1 for version in versions), default=0)
        upload.submitter_index = linked[-1].submitter_index if linked else unused_index

    def _record_return(self, imported: ImportedUpload, versions: list[Upload]) -> bool:
        """Return whether a stored version may have been handed in again, after the one that replaced it."""
        upload = imported.upload
        source = self.download.source
        rivals = [
            version
            for version in versions
            if version.content not in upload.follows
            and version.copy_of != upload.content
            and not compare_receipts(version.receipt, upload.receipt)
        ]
        previous = upload.sightings.get(source)
        last_run_here = previous.run_index if previous else 0
        replaced_here = [
            rival
            for rival in rivals
            if source in rival.sightings and rival.sightings[source].run_index >= last_run_here
        ]
        is_repeated_download = previous is not None and previous.modified_at in (0, imported.modified_at)
        if not rivals or (is_repeated_download and not replaced_here):
            return False

        upload.run_index = self.run_index
        upload.return_count += 1
        for rival in rivals:
            rival.follows = [content for content in rival.follows if content != upload.content]
        # A fresh copy of an old download has late file times too, so only an edit that is undone in place is certain.
        undone = [rival for rival in replaced_here if self._is_later(imported, rival)]
        if undone:
            upload.modified_at = imported.modified_at
            upload.follows = sorted(
                {*upload.follows, *(rival.content for rival in rivals if self._is_later(imported, rival))}
            )
        return True

    def _is_later(self, imported: ImportedUpload, version: Upload) -> bool:
        last_seen_at = max([version.modified_at, *(sighting.modified_at for sighting in version.sightings.values())])
        may_be_earlier_download = any(
            source in self._overlapping_sources and source in self._larger_sources for source in version.sightings
        )
        return imported.modified_at > last_seen_at and not may_be_earlier_download

    def _is_same_submitter(self, upload: Upload, version: Upload) -> bool:
        """Two sections can each have a directory `wang`, so a name alone is no evidence."""
        if upload.receipt.platform or set(upload.parts).isdisjoint(version.parts):
            return True
        source = self.download.source
        is_same_directory = source in version.sightings and source not in self._larger_sources
        if is_same_directory or not self._overlapping_sources.isdisjoint(version.sightings):
            return True
        indexes = self.index_upload(upload), self.index_upload(version)
        return self._has_only_known_names and has_related_code(*indexes, self.starter_lines)


def has_related_code(index: UploadIndex, other: UploadIndex, starter_lines: Collection[str]) -> bool:
    """Return whether one may be an edit of the other, by the lines that are not `starter_lines`."""
    lines, other_lines = (
        {
            line.strip() for files in side.code.values() for source in files.values() for line in source.splitlines()
        }.difference(starter_lines, [""])
        for side in (index, other)
    )
    return len(lines & other_lines) >= MIN_SHARED_LINE_FRACTION * min(len(lines), len(other_lines))
