"""The whole class's grades, as `compute_grades` returns them. Every export and page is made from these."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from autograder.course.course import Course
from autograder.course.grade_items import GradeItem
from autograder.gradebook.inputs import Policy
from autograder.gradebook.marks.answers import Answer
from autograder.gradebook.marks.log import COURSE, Marks, Register, RegisterKey
from autograder.gradebook.marks.rubric import Rubric
from autograder.gradebook.overrides import Overrides
from autograder.gradebook.review_items import Response, ReviewItem
from autograder.gradebook.roster.members import Membership
from autograder.gradebook.row_sources import ClassSources, RowSources
from autograder.gradebook.similarity.clusters import SimilarCode
from autograder.gradebook.storage.state import GradebookState, RowSnapshot, Upload
from autograder.gradebook.upload_index import UploadIndex
from autograder.grading.results import Result
from coursekit.files import digest, digest_of_texts


@dataclass(frozen=True, eq=False, kw_only=True)
class Row(RowSources):
    result: Result
    answers: Mapping[str, Answer]  # by item id
    days_late: Mapping[str, int | None]  # by part, and by question id; None if nothing says how late
    conflicts: tuple[Register, ...]
    open_questions: tuple[ReviewItem, ...]
    notices: tuple[ReviewItem, ...]
    answered_items: tuple[ReviewItem, ...]  # that staff have confirmed, declined or dismissed
    override_contents: Mapping[str, str]  # for `GradebookState.override_contents`
    previous: tuple[RowSnapshot, ...]
    share_index: int | None

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @property
    def is_final(self) -> bool:
        return self.result.is_final

    @property
    def is_excused(self) -> bool:
        return self.override.excused and not self.open_questions

    def make_notice(self, code: str, file: str) -> ReviewItem:
        """Return a notice that the export `file` has a problem with this row's total."""
        return self.make_item(code, [file, self.result.total], file=file)


@dataclass(frozen=True, eq=False, kw_only=True)
class Gradebook:
    state: GradebookState
    arrivals: frozenset[Upload]  # imported since the state was written
    overrides: Overrides
    marks: Marks
    policy: Policy
    sources: ClassSources
    rubrics: Mapping[str, Rubric]  # by item id
    responses: Mapping[str, Response]  # by the id of an open question or a notice
    rows: list[Row]
    class_items: list[ReviewItem]  # that hold up no row
    similar: list[SimilarCode] = field(default_factory=list)

    @property
    def course(self) -> Course:
        return self.policy.course

    @property
    def items(self) -> list[GradeItem]:
        return self.policy.items

    @property
    def membership(self) -> Membership:
        return self.sources.membership

    @property
    def indexes(self) -> dict[Upload, UploadIndex]:
        return self.sources.indexes

    @property
    def results(self) -> list[Result]:
        return [row.result for row in self.rows]

    @cached_property
    def row_named(self) -> dict[str, Row]:
        return {row.name: row for row in self.rows}

    @cached_property
    def rows_about(self) -> dict[str, list[Row]]:
        """The rows that a marker's change concerns, by its subject."""
        return {
            subject: [self.row_named[row.name] for row in rows] for subject, rows in self.sources.rows_about.items()
        }

    def hash_staff_inputs(self) -> str:
        """Return a hash of the decisions file and of the markers' changes."""
        damaged = sorted(digest(line.content) for line in self.marks.damaged_lines)
        return digest_of_texts(self.overrides.content_hash, " ".join([*sorted(self.marks.changes), *damaged]))

    def list_conflicts(self) -> list[tuple[Row | None, Register]]:
        """Return each with its row, unless it is about a rubric or a cluster."""
        general = [register for rubric in self.rubrics.values() for register in rubric.registers.values()]
        general += [self.marks.get_register(similar.register_key) for similar in self.similar]
        found: list[tuple[Row | None, Register]] = [(None, register) for register in general if register.is_conflict]
        return found + [(row, register) for row in self.rows for register in row.conflicts]


def get_response_register(marks: Marks, item_id: str) -> Register:
    return marks.get_register(RegisterKey([COURSE], "review", item_id))


def collect_responses(overrides: Overrides, marks: Marks) -> dict[str, Response]:
    """Return staff's response to each open question or notice, by its id. Responses that disagree cancel out."""
    responses: dict[str, set[Response]] = defaultdict(set)
    for register in marks.get_course_registers("review"):
        responses[register.key.name].update(register.values)
    for item_id, response in overrides.responses.items():
        responses[item_id].add(response)
    return {item_id: values.pop() for item_id, values in responses.items() if len(values) == 1}


def is_answered(item: ReviewItem, responses: Mapping[str, Response]) -> bool:
    return responses.get(item.id) in item.rule.responses
