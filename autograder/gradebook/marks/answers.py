"""What staff must read and mark in one row: each written answer, and each description."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from autograder.checks.verdict import is_placeholder, is_short, says_nothing
from autograder.course.grade_items import GradeItem
from autograder.gradebook.marks.log import Change, Mark, Marks, Register, RegisterKey
from autograder.gradebook.marks.rubric import FULL, NONE
from autograder.gradebook.upload_index import Document, UploadIndex
from autograder.gradebook.upload_selection import find_latest, is_known_to_follow
from autograder.intake.file_kinds import REPORT_SUFFIXES
from autograder.migrations import format_1_hashes
from coursekit.files import digest_of_texts


@dataclass(frozen=True)
class AnswerSource:
    """All that may hold one student's answer to one item, apart from a description in their code."""

    indexes: tuple[UploadIndex, ...]  # the latest uploads that most likely answer it; several if none is last
    text: str  # under the question's heading
    documents: tuple[Document, ...]
    unread_uploads: tuple[str, ...]  # the labels of those with writing that cannot be shown
    may_hold_next_answer: bool  # its sheet lacks the heading of the next question, which has no answer

    def hash_content(self, text: str) -> str:
        """Return the hash of what a marker reads, where `text` is the answer or the description."""
        if says_nothing(text):
            hashes = [*(document.hash for document in self.documents), *self.unread_uploads]
        else:
            # Whether a sheet has other text depends on course.toml, and an edit there must not unmark an answer.
            hashes = [document.hash for document in self.documents if document.kind in ("report", "attachment")]
        return digest_of_texts(" ".join(text.split()), *sorted(hashes))


@dataclass(frozen=True)
class Answer:
    text: str
    source: AnswerSource
    subject: str  # under which a mark is saved
    mark: Register
    comment: Register
    points: float | None  # by that mark; None until it has one that holds
    earlier_marks: list[Change]  # the last on each other content of this answer, oldest first
    earlier_comments: list[Change]
    is_overruled: bool  # by an override that sets its points

    @property
    def documents(self) -> tuple[Document, ...]:
        return self.source.documents

    @property
    def is_marked(self) -> bool:
        return self.points is not None or self.is_overruled

    @property
    def unread_mark(self) -> str | None:
        """The rubric item that accepting it unread gives, or None if only a marker can judge it.

        NONE needs evidence that nothing was handed in: no text, and no file that may hold any.
        """
        source = self.source
        if any(change.value != Mark((FULL,)) for change in self.earlier_marks):
            return None
        if not is_placeholder(self.text):
            return None if is_short(self.text) or source.may_hold_next_answer else FULL
        if any(map(_is_binary_report, source.documents)):
            return FULL
        return None if source.documents or source.unread_uploads else NONE


def find_answer_sources(items: list[GradeItem], indexes: list[UploadIndex]) -> dict[str, AnswerSource]:
    """Return the source in `indexes`, which are one person's uploads, of each of `items` that staff mark."""
    sources = {}
    unplaced_sheets: list[Document] = []  # of the next question, where it has no answer
    for item in reversed([item for item in items if item.written]):
        selected = _select_indexes(item, indexes)
        text = "\n\n".join(dict.fromkeys(filter(None, (index.written.get(item.id) for index in selected))))
        related = [index for index in indexes if _may_be_about(index, item.part)]
        documents = _get_documents(selected, "report", "sheet")
        # A photograph, or a sheet in which no answer is found, may follow the upload that has the text.
        with_attachments = find_latest([index for index in related if _get_documents([index], "attachment")])
        attachments = _get_documents([*selected, *with_attachments], "attachment")
        for index in find_latest(related):
            if not any(index is other or is_known_to_follow(other.upload, index.upload) for other in selected):
                attachments += _get_documents([index], "report", "sheet")
                attachments += index.sheets_without_heading.get(item.id, ())
        for document in attachments:
            if not item.part or document.part in ("", item.part):
                documents.append(document._replace(kind="attachment"))
        headless = []
        if item.kind == "question" and says_nothing(text):
            documents += _get_documents(find_latest(related), "comments")
            headless = [sheet for index in related for sheet in index.sheets_without_heading.get(item.id, ())]
        by_hash = {document.hash: document for document in reversed([*documents, *headless])}
        unread = sorted({index.upload.label for index in (*selected, *related) if index.has_unread_writing})
        is_before_unplaced = item.kind == "question" and bool(unplaced_sheets)
        sources[item.id] = AnswerSource(
            selected, text, tuple(by_hash.values())[::-1], tuple(unread), is_before_unplaced
        )
        unplaced_sheets = headless
    return dict(reversed(sources.items()))


def _select_indexes(item: GradeItem, indexes: list[UploadIndex]) -> tuple[UploadIndex, ...]:
    with_answer = [index for index in indexes if not says_nothing(index.written.get(item.id, ""))]
    with_documents = [index for index in indexes if _get_documents([index], "report", "sheet")]
    for_part = [index for index in with_documents if _may_be_about(index, item.part)]
    with_report = [index for index in for_part if any(map(_is_binary_report, index.documents))]
    with_files = [index for index in indexes if _get_documents([index], "attachment") or _has_unread_file(index)]
    with_placeholder = [index for index in indexes if item.id in index.written]
    likeliest = {*with_answer, *with_report} or for_part or with_documents or with_files or with_placeholder
    return tuple(sorted(find_latest(list(likeliest)), key=lambda index: index.upload.label))


def _get_documents(indexes: Iterable[UploadIndex], *kinds: str) -> list[Document]:
    return [document for index in indexes for document in index.documents if document.kind in kinds]


def _may_be_about(index: UploadIndex, part: str) -> bool:
    """A report that came with another part's code alone is most likely about that part."""
    return not part or not index.versions or part in index.versions


def _is_binary_report(document: Document) -> bool:
    return document.kind == "report" and document.path.lower().endswith(REPORT_SUFFIXES)


def _has_unread_file(index: UploadIndex) -> bool:
    return index.has_files and index.has_unread_writing


def get_answer_registers(
    item_id: str, text: str, source: AnswerSource, subjects: list[str], marks: Marks
) -> tuple[Register, Register]:
    """Return the registers of the mark and of the comment on this content. `subjects` are the row's."""
    content = source.hash_content(text)
    format_1_ids = []
    for change in marks.get_changes_about(subjects):
        if change.format == 1 and change.key == item_id:
            kinds = ("report", "sheet") if says_nothing(text) else ("report",)
            hashes = [document.hash for document in _get_documents(source.indexes, *kinds)]
            # That release may have given this 0 because it did not see the files that are now shown.
            is_zero_for_blank = change.value == Mark((NONE,)) and says_nothing(text) and not hashes
            if change.work == format_1_hashes.hash_answer(text, hashes) and not is_zero_for_blank:
                format_1_ids.append(change.id)
    return (
        marks.get_register(RegisterKey(subjects, "mark", item_id, content, format_1_ids)),
        marks.get_register(RegisterKey(subjects, "comment", item_id, content, format_1_ids)),
    )


def list_earlier_changes(register: Register, marks: Marks) -> list[Change]:
    """Return the changes under the key of `register` that stand on other content than its own."""
    on_any_content = marks.get_register(replace(register.key, content=None)).changes
    return [change for change in on_any_content if change.value and change not in register.changes]
