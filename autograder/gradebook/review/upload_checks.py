"""The open questions and notices about a row's uploads: whose they are, which is last, and what was not read."""

from collections.abc import Iterator

from autograder.gradebook.review.checker import Checker
from autograder.gradebook.review_items import ReviewItem
from autograder.gradebook.upload_index import UploadIndex
from autograder.gradebook.upload_selection import find_latest, is_certain_to_follow, is_known_to_follow, join_labels


class UploadChecker(Checker):
    def check_uploads(self, has_roster: bool) -> Iterator[ReviewItem]:
        yield from self._check_owner(has_roster)
        if len(self.sources.all_indexes) > 1:
            yield from self._check_versions()
            yield from self._check_latest_upload()
        yield from self._check_files()
        yield from self._check_missing_answers()

    def _check_owner(self, has_roster: bool) -> Iterator[ReviewItem]:
        sources = self.sources
        member = sources.members[0]
        if member.doubt:
            detail = f"Handed in by {member.person.label}, as `{sources.indexes[0].upload.name}`. {member.doubt}"
            yield self.make_item("whose", detail=detail, competition_doubt="identity")
        if member.possible_uploads and (sources.selections or self.override.given):
            labels = [upload.label for upload in member.possible_uploads]
            yield self.make_item("may-own-upload", labels, ", ".join(labels), competition_doubt="eligibility")
        submitters = {(upload.name, upload.submitter_index) for upload in member.uploads}
        if not member.is_listed and len(submitters) > len(dict(submitters)):
            detail = join_labels(sources.all_indexes)
            yield self.make_item("namesakes", [len(submitters)], detail, competition_doubt="identity")
        unlisted = [member.person.label for member in sources.members if not member.is_listed and not member.doubt]
        if has_roster and unlisted:
            yield self.make_item(
                "not-on-roster", unlisted, ", ".join(name for name in unlisted if name != sources.name)
            )

    def _check_versions(self) -> Iterator[ReviewItem]:
        sources = self.sources
        counted = sources.work.indexes_with_writing
        unordered = {index: rivals for index in counted if (rivals := self._find_rivals(index))}
        if unordered and not any(selection.ambiguity_reason for selection in sources.selections.values()):
            rivals = list(dict.fromkeys(rival for rivals in unordered.values() for rival in rivals))
            facts = [f"{index.upload.label} {index.upload.return_count}" for index in (*unordered, *rivals)]
            part = self.policy.competition_part
            has_other_code = len({index.code_hashes.get(part) for index in (*unordered, *rivals)} - {None}) > 1
            detail = f"{join_labels(unordered)} counts for now, and not {join_labels(rivals)}"
            doubt = self.get_figure_doubt([part] if has_other_code else [])
            yield self.make_item("upload-order", facts, detail, competition_doubt=doubt)
        elif any(selection.replaces_work for selection in sources.selections.values()):
            others = [index for index in sources.all_indexes if index not in sources.indexes]
            detail = f"{join_labels(sources.indexes)}, not {join_labels(others) or 'the earlier'}"
            yield self.make_item("resubmitted", self.list_counted_labels(), detail)

    def _find_rivals(self, index: UploadIndex) -> list[UploadIndex]:
        """Return the row's uploads that may be later than `index`, and that would then change the grade."""
        parts = self._list_selected_parts(index)
        has_counted_writing = any(index in source.indexes for source in self.sources.work.answer_sources.values())
        rivals = []
        for other in self.sources.all_indexes:
            if is_certain_to_follow(index.upload, other.upload) or is_known_to_follow(other.upload, index.upload):
                continue
            shared_parts = [part for part in parts if part in other.upload.parts and part in other.answer_files]
            has_other_code = any(other.code_hashes.get(part) != index.code_hashes.get(part) for part in shared_parts)
            has_other_writing = has_counted_writing and other.writing_hash not in ("", index.writing_hash)
            shares_part = not set(other.upload.parts).isdisjoint(index.upload.parts)
            if has_other_code or (has_other_writing and shares_part):
                rivals.append(other)
        return rivals

    def _list_selected_parts(self, index: UploadIndex) -> list[str]:
        return [part for part, selection in self.sources.selections.items() if selection.index is index]

    def _check_latest_upload(self) -> Iterator[ReviewItem]:
        """A later upload with no answer in it may be a failed attempt to replace the earlier one."""
        selections = self.sources.selections
        for part, selection in selections.items():
            if self.has_all_points_set(part) or selection.ambiguity_reason:
                continue
            offered = [index for index in self.sources.all_indexes if part in index.upload.parts]
            for index in find_latest(offered):
                is_skeleton = index is selection.index and selection.replaces_work
                is_passed_over = index is not selection.index and part in selection.index.versions
                has_other_code = bool(index.unused_code or index.unread_code)
                if not index.versions and (is_skeleton or (is_passed_over and has_other_code)):
                    counted = "It counts for now" if is_skeleton else f"{selection.index.upload.label} counts for now"
                    detail = f"{index.upload.label} has none for {part}. {counted}."
                    doubt = self.get_figure_doubt([part])
                    yield self.make_item("latest-has-no-answer", [index.upload.label], detail, competition_doubt=doubt)

    def _check_files(self) -> Iterator[ReviewItem]:
        for index in self.sources.all_indexes:
            label = index.upload.label
            if index.upload.legacy_result:
                yield self.make_item("legacy-result", [label])
            elif not index.has_files:
                yield self.make_item("files-missing", [label], label)
        for index in self.sources.indexes:
            parts = self._list_selected_parts(index)
            graded_parts = [part for part in parts if part in index.code and not self.has_all_points_set(part)]
            if index.unread_code and graded_parts:
                doubt = self.get_figure_doubt(graded_parts)
                detail = ", ".join(index.unread_code)
                yield self.make_item("files-not-read", [index.upload.label], detail, competition_doubt=doubt)
            if index.guesses:
                yield self.make_item("guessed-file", [index.upload.label], " ".join(index.guesses))

    def _check_missing_answers(self) -> Iterator[ReviewItem]:
        sources = self.sources
        parts = [part for part, selection in sources.selections.items() if part not in selection.index.versions]
        with_unused_code = [index for index in sources.all_indexes if index.unused_code]
        if self.scores.result.status == "no_files":
            may_hold_code = with_unused_code or any(index.documents for index in sources.all_indexes)
            doubt = self.get_figure_doubt(parts if may_hold_code else [])
            if sources.has_files and not self.override.points:
                detail = " ".join(self.scores.result.notes)
                yield self.make_item("no-answer-file", self.list_counted_labels(), detail, competition_doubt=doubt)
        elif with_unused_code and not all(map(self.has_all_points_set, parts)):
            labels = [index.upload.label for index in with_unused_code]
            paths = sorted({path for index in with_unused_code for path in index.unused_code})
            detail = f"{', '.join(parts)}: {', '.join(paths)}"
            yield self.make_item("unrecognized-code", labels, detail, competition_doubt=self.get_figure_doubt(parts))
