"""gradebook.json: all that a results directory remembers between runs, apart from decisions and marks."""

import sys
from datetime import datetime

from msgspec import Struct, field

from autograder.findings import printable
from autograder.grading.results import PartResult
from autograder.intake.exclusions import Exclusion
from autograder.intake.sheets import Sheet, WorksheetStatus
from autograder.intake.submission import Receipt, Student
from autograder.staff_tests.job import Outcome
from coursekit.files import digest_of_texts

FORMAT = 2
MAX_NAME_BYTES = 160


class Sighting(Struct):
    """The last time that one download path held an upload."""

    modified_at: float  # of the upload's newest file there, as a POSIX timestamp; 0 if it is unknown
    run_index: int


class LegacyResult(Struct):
    """What is known of an upload whose files were not stored."""

    days_late: int  # after any extension
    notes: list[str]


class Upload(Struct, kw_only=True, eq=False):
    """One version of a submission. A resubmission is another upload, perhaps of the same name."""

    name: str  # safe as a directory's name, and never changed, so that a decision can rely on it
    listed_as: str  # as its download named it
    content: str  # a hash that its files had when it was imported. It is never computed again.
    files: str  # the key of its stored files
    students: list[Student]
    receipt: Receipt
    other_name: str = ""  # that could as well be the student's
    parts: list[str] = []  # that it was handed in for
    results: dict[str, PartResult] = {}  # by part
    legacy_result: LegacyResult | None = None
    # The evidence on its order among the versions of its name. See importing/versions.py.
    run_index: int = 0  # of the run that imported it, or in which it came back after a later version
    modified_at: float = 0
    sightings: dict[str, Sighting] = {}  # by a hash of the download's path
    follows: list[str] = []  # the `content` of each version that it is known to be later than
    # Those of `follows` for which the evidence is too weak for a final total, such as file times that a copy can renew.
    follows_unconfirmed: list[str] = field(default_factory=list, name="follows_by_directory_times")
    return_count: int = 0  # how often it came back after a later version
    submitter_index: int = 0  # equal for versions that are known to be one person's
    copy_of: str = ""  # the `content` of the platform's upload that staff unpacked or repaired to make it

    @property
    def id(self) -> str:
        """For links. It gives away no name."""
        return digest_of_texts(self.label)[:10]

    @property
    def subject(self) -> str:
        """Of a marker's change that is about it, and about any later upload of its name."""
        return f"submission={self.name}"

    @property
    def version_subject(self) -> str:
        """Of a change that is about it alone."""
        return f"version={self.label}"

    @property
    def label(self) -> str:
        """Tells apart uploads of one name."""
        return f"{self.name}@{self.content[:6]}" if self.content else self.name


class ExportedGrade(Struct):
    """What a platform's import last said of one person."""

    name: str
    grade: str
    changed_at: datetime | None = None


class Participant(Struct):
    """One person's rows in all the worksheets so far."""

    name: str
    group: str
    statuses: list[tuple[int, WorksheetStatus]]  # each with the index of the run that first read it


class RowSnapshot(Struct, kw_only=True):
    """A row as the last run wrote it."""

    name: str
    subjects: list[str]  # by which the row is found again
    total: float | None
    exported_totals: list[float] = []  # each final total that was written, until staff dismiss the change
    share_index: int | None = None  # decides which marker's share has it
    factors: dict[str, str] = {}  # a hash of each thing that the total depends on. See exports/changes.py.


class ChangeReceipt(Struct, array_like=True):
    """Enough of a marker's change to name it if it is lost."""

    by: str
    about: str
    kind: str


class GradebookState(Struct, kw_only=True):
    format: int = FORMAT
    course: str  # a hash of the course's secret
    title: str
    id: str = ""  # a hash of the course and of the title that it was first graded under
    course_format: int = 1  # in which the class was first graded
    run_count: int = 0
    was_rebuilt: bool = False  # from the result.json files, after gradebook.json was lost

    uploads: list[Upload] = []
    unassigned_files: dict[str, dict[str, Exclusion]] = {}  # by download: what was nobody's submission, and why
    roster: Sheet | None = None
    worksheet: Sheet | None = None
    participants: dict[str, Participant] = {}  # by Moodle's participant number
    archives: dict[str, str] = {}  # by a hash of the path: the key of the stored files
    base_code: dict[str, str] = {}  # the same
    graded_choices: set[str] = set()  # each upload's part that has a result, with the choice of files that it is for
    test_outcomes: dict[str, Outcome] = {}  # of the instructor's tests, by a hash of the choices that they ran on

    override_contents: dict[str, str] = {}  # for each override that records none itself: the content it was set on
    override_count: int = 0  # of tables in the decisions file
    change_receipts: dict[str, ChangeReceipt] = {}  # by id: every marker's change that a run has read
    cluster_members: dict[str, list[str]] = {}  # by id: the names in every cluster of similar code so far
    snapshots: list[RowSnapshot] = []
    exported_grades: dict[str, dict[str, ExportedGrade]] = {}  # by platform, then by the person's id there
    written_inputs: str = ""  # a hash of the decisions and marks that the files beside it reflect

    migrated_from: int = 0  # the format that it was just read from; 0 once it has been written
    format_1_work_hashes: list[str] = []  # see migrations/format_1_hashes.py

    def list_platforms(self) -> set[str]:
        """Return the names of the platforms that an upload or a sheet came from."""
        sheets = filter(None, [self.roster, self.worksheet])
        return {sheet.platform for sheet in sheets} | {upload.receipt.platform for upload in self.uploads}

    def drop_part_if_never_run(self, part: str) -> None:
        """Drop `part` from every upload if its packages were missing, so that leaving it out holds up no total."""
        results = [upload.results[part] for upload in self.uploads if part in upload.results]
        if any(result.remedy for result in results) and not any(result.key for result in results):
            for upload in self.uploads:
                upload.parts = [name for name in upload.parts if name != part]
                upload.results.pop(part, None)


def unique_name(name: str, taken: set[str]) -> str:
    """Safe for a folder, and unlike those `taken` even where case is ignored. It is added to them."""
    name = printable(name).translate(str.maketrans("\n/\\", " __"))
    encoding = sys.getfilesystemencoding()  # which may lack some of a roster's letters
    name = name.encode(encoding, "replace").decode(encoding)
    name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    name = name.lstrip(".") or "submission"
    unique = name
    count = 1
    while unique.casefold() in taken:
        count += 1
        unique = f"{name}~{count}"
    taken.add(unique.casefold())
    return unique
