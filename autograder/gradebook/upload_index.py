"""What each upload holds, found without running any of it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from autograder.course.bundle_files import folder_of
from autograder.course.starter import Starter
from autograder.gradebook.storage.directory import ResultsDirectory
from autograder.gradebook.storage.state import Upload
from autograder.grading.pipeline import Pipeline
from autograder.grading.tasks import was_not_handed_in
from autograder.intake.answers import Work
from autograder.intake.entries import Entry
from autograder.intake.helpers import find_imported_modules
from coursekit.decoding import decoded
from coursekit.files import digest, digest_of_texts

MAX_CODE_BYTES = 100_000  # of each file that the report shows, and of a part's helper modules together
FOR_STAFF = "staff"  # in place of a part, in the disposition of a file that markers read

# report:     a PDF, a Word file, or a text file that is named as written work
# sheet:      a notebook, or a file with questions' headings: its other text is seldom an answer
# attachment: a picture, or any other file that may hold writing
# comments:   code whose comments may hold an answer
DocumentKind = Literal["report", "sheet", "attachment", "comments"]


class FileDisposition(NamedTuple):
    """What became of one entry of an upload."""

    file: str  # as the download names it
    part: str  # that it belongs to; "" if it was left out
    detail: str  # its path in a worker, or why it was left out


class Document(NamedTuple):
    """A file for staff to read."""

    files: str  # the key of its upload's stored files
    path: str
    hash: str
    kind: DocumentKind
    part: str  # in whose directory it lies, if any


@dataclass(frozen=True, eq=False, kw_only=True)
class UploadIndex:
    """It holds only the code that is displayed, since a whole class's files may not fit in memory."""

    upload: Upload
    chosen: tuple[str, ...] = ()  # the paths that staff named as the answer
    has_files: bool = True  # False if the results directory has no copy of them
    # By part:
    versions: Mapping[str, str] = field(default_factory=dict)  # a hash of its files, where it has or may have any work
    code_hashes: Mapping[str, str] = field(default_factory=dict)  # the same, without written work beside the answer
    answer_files: Mapping[str, set[str]] = field(default_factory=dict)
    code: Mapping[str, dict[str, str]] = field(default_factory=dict)  # attempted answers and their modules, by path
    module_hashes: Mapping[str, dict[str, str]] = field(default_factory=dict)  # of each Python file, by path
    # Written work:
    written: Mapping[str, str] = field(default_factory=dict)  # the answers, by question id
    documents: tuple[Document, ...] = ()
    sheets_without_heading: Mapping[str, list[Document]] = field(default_factory=dict)  # by question id
    writing_hash: str = ""  # of every file of written work; "" if it has none
    has_unread_writing: bool = False  # such as a PDF that is past the limit of size
    # For staff:
    unread_code: tuple[str, ...] = ()  # paths; see `Work`
    unused_code: tuple[str, ...] = ()
    paths: frozenset[str] = frozenset()  # of all its entries
    dispositions: tuple[FileDisposition, ...] = ()
    notes: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()  # those of the notes that are about a choice among several files

    def hash_choice(self, part: str) -> str:
        """Return the key under which `GradebookState.graded_choices` records a result for `part`."""
        return digest_of_texts(self.upload.label, part, *self.chosen)


class UploadIndexer:
    """Indexes each upload once for each choice of files."""

    def __init__(self, pipeline: Pipeline, directory: ResultsDirectory) -> None:
        self.pipeline = pipeline
        self.directory = directory
        self._indexes: dict[tuple[Upload, tuple[str, ...]], UploadIndex] = {}

    def index_upload(self, upload: Upload, chosen: Collection[str] = ()) -> UploadIndex:
        paths = tuple(sorted(set(chosen)))
        if (upload, paths) not in self._indexes:
            entries = self.directory.load_entries(upload.files)
            if entries is None:
                index = _index_from_results(upload)
            else:
                index = _index_work(upload, paths, self.pipeline.find_work(entries, paths), self.pipeline)
            self._indexes[upload, paths] = index
        return self._indexes[upload, paths]

    def load_work(self, index: UploadIndex) -> Work:
        """Return its files as they are graded."""
        return self.pipeline.find_work(self.directory.load_entries(index.upload.files) or [], index.chosen)


def _index_work(upload: Upload, chosen: tuple[str, ...], work: Work, pipeline: Pipeline) -> UploadIndex:
    versions, code_hashes, answer_files, code, module_hashes = {}, {}, {}, {}, {}
    written = work.written
    for_markers = set(written.entries)
    for starter in pipeline.starters:
        part = starter.part.name
        files = work.files(part)
        if files:
            answer_files[part] = starter.skeletons.keys() & files.keys()
        if starter.is_attempted(files):
            versions[part] = digest(*sorted(files.items()))
            hashes = {
                path: digest(content)
                for path, content in sorted(files.items())
                if path.endswith(".py") or work.used[part][path] not in for_markers
            }
            code_hashes[part] = digest_of_texts(*(text for item in hashes.items() for text in item))
            module_hashes[part] = {path: value for path, value in hashes.items() if path.endswith(".py")}
            code[part] = _select_displayed_code(starter, files)
        elif part in work.doubts or work.unopened or work.fault:
            versions[part] = code_hashes[part] = upload.content

    parts = pipeline.course.parts.values()
    part_directories = {folder_of(part).name.lower(): part.name for part in parts}

    def make_document(entry: Entry, kind: DocumentKind) -> Document:
        directories = {name.lower() for name in entry.path.parts[:-1]}
        part = next((part for directory, part in part_directories.items() if directory in directories), "")
        return Document(upload.files, str(entry.path), digest(entry.read()), kind, part)

    documents = [make_document(entry, "sheet" if entry in written.sheets else "report") for entry in written.documents]
    documents += [make_document(entry, "attachment") for entry in written.attachments]
    documents += [make_document(entry, "comments") for entry in written.commented_code]
    used = [(entry, part, path) for part, files in work.used.items() for path, entry in files.items()]
    for_code = {entry for entry, _, _ in used}
    used += [(entry, FOR_STAFF, "written work") for entry in written.entries if entry not in for_code]
    used += [(entry, "", reason.message) for entry, reason in work.left_out.items()]
    return UploadIndex(
        upload=upload,
        chosen=chosen,
        versions=versions,
        code_hashes=code_hashes,
        answer_files=answer_files,
        code=code,
        module_hashes=module_hashes,
        written=written.answers,
        documents=tuple(documents),
        sheets_without_heading={
            question_id: [make_document(entry, "sheet") for entry in entries]
            for question_id, entries in written.sheets_without_heading.items()
        },
        writing_hash=digest(*sorted(entry.read() for entry in written.entries)) if written.entries else "",
        has_unread_writing=work.has_unread_writing,
        unread_code=tuple(str(entry.path) for entry in work.unread_code),
        unused_code=tuple(str(entry.path) for entry in work.unused_code),
        paths=frozenset(str(entry.path) for entry, _, _ in used),
        dispositions=tuple(FileDisposition(entry.origin or str(entry.path), part, how) for entry, part, how in used),
        notes=tuple(work.notes),
        guesses=tuple(work.guesses),
    )


def _select_displayed_code(starter: Starter, files: Mapping[str, bytes]) -> dict[str, str]:
    """Return the source of each answer file, and then of the modules that those import."""
    modules = {path: decode_source(content) for path, content in files.items() if path.endswith(".py")}
    displayed = {path: modules.pop(path) for path in starter.skeletons if path in modules}
    characters_left = MAX_CODE_BYTES
    for path, source in find_imported_modules(list(displayed.values()), modules).items():
        displayed[path] = source[:characters_left]
        characters_left -= len(displayed[path])
    return displayed


def _index_from_results(upload: Upload) -> UploadIndex:
    """With no copy of its files, an upload keeps the verdicts that it has, and may have held any writing."""
    versions = {}
    answer_files: dict[str, set[str]] = {}
    for part in upload.parts:
        result = upload.results.get(part)
        if not result or result.key or result.fault:
            versions[part] = upload.label
        if not result or not was_not_handed_in(result):
            answer_files[part] = set()
    return UploadIndex(
        upload=upload,
        has_files=False,
        versions=versions,
        code_hashes=versions,
        answer_files=answer_files,
        has_unread_writing=True,
        notes=tuple(upload.legacy_result.notes) if upload.legacy_result else (),
    )


def decode_source(content: bytes) -> str:
    """Return the start of a source file as it is displayed."""
    return decoded(content[:MAX_CODE_BYTES]).replace("\r\n", "\n")
