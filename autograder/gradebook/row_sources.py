"""What each row is graded from. There is a row for each person, or for each group whose members have one grade."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import msgspec

from autograder.gradebook.inputs import MAX_EXTRA_CREDIT, Memo, Policy, StoredWork
from autograder.gradebook.lateness import LatenessFinder, LatenessResult
from autograder.gradebook.marks.answers import AnswerSource, find_answer_sources
from autograder.gradebook.marks.log import OVERRIDE_KINDS, Marks, Register
from autograder.gradebook.marks.merged_overrides import ABOUT_UPLOADS
from autograder.gradebook.overrides import GradeOverride, Overrides
from autograder.gradebook.review_items import ReviewItem, make_item_id
from autograder.gradebook.roster.class_lists import class_of
from autograder.gradebook.roster.members import Member, Membership, build_membership
from autograder.gradebook.storage.directory import RESERVED_NAMES
from autograder.gradebook.storage.state import Upload, unique_name
from autograder.gradebook.upload_index import UploadIndex
from autograder.gradebook.upload_selection import SelectedUpload, select_upload
from autograder.intake.platforms.known import PLATFORMS
from autograder.intake.sheets import Person
from autograder.intake.submission import Student
from coursekit.files import digest_of_texts


@dataclass(frozen=True)
class SelectedWork:
    """What counts, of one person's uploads."""

    selections: Mapping[str, SelectedUpload]  # by part; empty for someone who handed in nothing
    answer_sources: Mapping[str, AnswerSource]  # by item id

    @cached_property
    def indexes(self) -> list[UploadIndex]:
        """The uploads whose code counts, beginning with those that hold work."""
        selections = self.selections
        with_work = [selection.index for part, selection in selections.items() if part in selection.index.versions]
        return list(dict.fromkeys(with_work or [selection.index for selection in selections.values()]))

    @cached_property
    def indexes_with_writing(self) -> list[UploadIndex]:
        """Those, and the uploads whose written work counts."""
        with_writing = [index for source in self.answer_sources.values() for index in source.indexes]
        return list(dict.fromkeys([*self.indexes, *with_writing]))

    def hash_choices(self) -> str:
        """Return the key of its outcome in `GradebookState.test_outcomes`."""
        return digest_of_texts(*(selection.index.hash_choice(part) for part, selection in self.selections.items()))


def select_work(policy: Policy, indexes: list[UploadIndex]) -> SelectedWork:
    selections = {part.name: select_upload(indexes, part.name) for part in policy.parts} if indexes else {}
    return SelectedWork(selections, find_answer_sources(policy.items, indexes))


@dataclass(frozen=True, eq=False)
class MemberSources:
    member: Member
    all_indexes: list[UploadIndex]  # of each upload that staff have not removed
    work: SelectedWork
    override: GradeOverride
    conflicts: list[Register]  # between overrides
    lateness: Mapping[str, LatenessResult]  # by part, and by question id

    @cached_property
    def grouping_key(self) -> object:
        """Equal for the members of a group who have one grade."""
        if not self.work.selections:
            return self.member
        change_ids = tuple(change_id for conflict in self.conflicts for change_id in conflict.change_ids)
        work = (*self.work.selections.values(), *self.work.answer_sources.values())
        doubts = (self.member.doubt, tuple(self.member.possible_uploads))
        return work, msgspec.json.encode(self.override), change_ids, doubts, tuple(self.lateness.items())


@dataclass(frozen=True, kw_only=True)
class RowSources:
    member_sources: tuple[MemberSources, ...] = field(repr=False)
    name: str  # in grades.csv, and of its directory
    label: str  # for people to read: its students' names, where those are known

    @cached_property
    def members(self) -> list[Member]:
        return [sources.member for sources in self.member_sources]

    @property
    def people(self) -> list[Person]:
        return [member.person for member in self.members]

    @property
    def work(self) -> SelectedWork:
        return self.member_sources[0].work

    @property
    def selections(self) -> Mapping[str, SelectedUpload]:
        return self.work.selections

    @property
    def indexes(self) -> list[UploadIndex]:
        return self.work.indexes

    @property
    def all_indexes(self) -> list[UploadIndex]:
        return self.member_sources[0].all_indexes

    @property
    def override(self) -> GradeOverride:
        return self.member_sources[0].override

    @cached_property
    def id(self) -> str:
        """For links. It gives away no name."""
        return digest_of_texts(self.name)[:10]

    @cached_property
    def subjects(self) -> list[str]:
        return list(dict.fromkeys(subject for member in self.members for subject in member.subjects))

    def make_item(self, code: str, facts: Iterable[object], **fields: Any) -> ReviewItem:
        """Return an open question or a notice about this row. A response to it holds for as long as `facts` do."""
        # The first subject outlasts resubmissions and changes of roster, which the name does not.
        item_id = make_item_id(code, [(self.subjects or [self.name])[0], *facts])
        return ReviewItem(code=code, id=item_id, name=self.name, **fields)

    @property
    def has_files(self) -> bool:
        return all(index.has_files for index in self.indexes)

    @property
    def code(self) -> dict[str, str]:
        """The answer files that were attempted, and the modules that they import, by path."""
        selections = self.selections.items()
        return {
            path: text for part, selection in selections for path, text in selection.index.code.get(part, {}).items()
        }

    @property
    def module_hashes(self) -> dict[str, str]:
        """Of each Python file that counts, by path."""
        hashes: dict[str, str] = {}
        for part, selection in self.selections.items():
            hashes |= selection.index.module_hashes.get(part, {})
        return hashes

    @property
    def students(self) -> list[Student]:
        platform = PLATFORMS.get(self.indexes[0].upload.receipt.platform) if self.selections else None
        students = []
        for person in self.people:
            platform_id = person.ids.get(platform.id_kind, "") if platform else ""
            student = Student(person.name, platform_id or person.student_id, person.ids.get("email", ""))
            if student != Student(""):
                students.append(student)
        return students


@dataclass(frozen=True, eq=False)
class ClassSources:
    membership: Membership
    indexes: dict[Upload, UploadIndex]  # of every upload, even one that does not count
    rows: list[RowSources]  # in order of name

    @cached_property
    def rows_about(self) -> dict[str, list[RowSources]]:
        """The rows that a marker's change concerns, by its subject."""
        rows = defaultdict(list)
        for row in self.rows:
            for subject in row.subjects:
                rows[subject].append(row)
        return dict(rows)

    @cached_property
    def subjects(self) -> set[str]:
        """Of every row and every upload."""
        return {
            *self.rows_about,
            *(subject for upload in self.indexes for subject in (upload.subject, upload.version_subject)),
        }

    @cached_property
    def uploads_in_use(self) -> set[Upload]:
        """All but those that staff have removed."""
        return {upload for row in self.rows for member in row.members for upload in member.uploads}

    def get_counted_parts(self) -> dict[UploadIndex, set[str]]:
        """Return the parts that each upload counts for, if it counts for any."""
        counted = defaultdict(set)
        for row in self.rows:
            for part, selection in row.selections.items():
                if not selection.ambiguity_reason:
                    counted[selection.index].add(part)
        return dict(counted)


def build_class_sources(
    stored: StoredWork, overrides: Overrides, marks: Marks, policy: Policy, memo: Memo
) -> ClassSources:
    """Work out whose each upload is, and which uploads count. Raises CourseError if `overrides` has a mistake."""
    state = stored.state
    changes = [change for change in marks.changes.values() if change.kind in OVERRIDE_KINDS]

    def build_members() -> tuple[Membership, LatenessFinder, Memo]:
        _check_amounts(policy, overrides)
        membership = build_membership(class_of(state), state.uploads, overrides, marks)
        return membership, LatenessFinder(policy.course, state), Memo()

    ownership_ids = [change.id for change in changes if change.key in ABOUT_UPLOADS]
    membership, lateness_finder, member_memo = memo.get("membership", ownership_ids, build_members)

    def build_rows() -> ClassSources:
        resolved = {member: member.overrides.resolve(marks, overrides.confirmed_ids) for member in membership.members}
        chosen: dict[Upload, list[str]] = defaultdict(list)
        for member, (override, _) in resolved.items():
            for upload in member.uploads:
                chosen[upload] += override.files
        indexes = {upload: stored.index_upload(upload, chosen[upload]) for upload in state.uploads}
        groups: dict[object, list[MemberSources]] = defaultdict(list)
        for member, (override, conflicts) in resolved.items():
            inputs = (member, [indexes[upload] for upload in member.uploads], override, conflicts)
            sources = member_memo.get(member, inputs, partial(_build_member_sources, policy, lateness_finder, *inputs))
            _check_chosen_files(sources, overrides)
            groups[sources.grouping_key].append(sources)
        layout = [([sources.member for sources in group], group[0].work.indexes) for group in groups.values()]
        names = member_memo.get("names", layout, partial(_name_rows, layout))
        rows = []
        for group, (name, label) in zip(map(tuple, groups.values()), names):
            make_row = partial(RowSources, member_sources=group, name=name, label=label)
            rows.append(member_memo.get(("row", name), (group, label), make_row))
        return ClassSources(membership, indexes, sorted(rows, key=lambda row: (row.name.casefold(), row.name)))

    return memo.get("rows", [change.id for change in changes], build_rows)


def _build_member_sources(
    policy: Policy,
    lateness_finder: LatenessFinder,
    member: Member,
    indexes: list[UploadIndex],
    override: GradeOverride,
    conflicts: list[Register],
) -> MemberSources:
    """An answer that was handed in apart from the code is late by its own days."""
    work = select_work(policy, indexes)
    counted = {part: selection.index for part, selection in work.selections.items() if selection.index in work.indexes}
    for item in policy.items:
        if item.kind == "question" and work.indexes:
            source = work.answer_sources[item.id]
            # A later part's upload may only repeat the answer that came with this part's code.
            repeated = [index for index in work.indexes if source.text and index.written.get(item.id) == source.text]
            counted[item.id] = (repeated or source.indexes or work.indexes)[0]
    lateness = {name: lateness_finder.find(index.upload, member.person, override) for name, index in counted.items()}
    return MemberSources(member, indexes, work, override, conflicts, lateness)


def _check_chosen_files(sources: MemberSources, overrides: Overrides) -> None:
    member = sources.member
    if member.from_toml.files and sources.all_indexes and all(index.has_files for index in sources.all_indexes):
        for path in member.from_toml.files:
            if not any(path in index.paths for index in sources.all_indexes):
                raise overrides.error(
                    f"the decision for {next(iter(member.toml_tables))} names {path}, which is not in the upload."
                )


def _check_amounts(policy: Policy, overrides: Overrides) -> None:
    max_points = policy.max_course_points
    for key, override in overrides.by_key.items():
        for name, amount in (("total", override.total or 0), ("adjust", override.adjust)):
            if abs(amount) > MAX_EXTRA_CREDIT * max_points:
                raise overrides.error(
                    f"{key}.{name}: {amount:g} is far beyond the {max_points:g} points that can be earned."
                )


def _name_rows(layout: list[tuple[list[Member], list[UploadIndex]]]) -> list[tuple[str, str]]:
    """Return the name and the label of each row, given its members and the uploads that count.

    It is named after its submission, or else its person. Where that is not enough, an id follows in brackets.
    """
    people = [members[0].person for members, _ in layout]
    is_missing = [not indexes for _, indexes in layout]
    names = [
        indexes[0].upload.name if indexes else person.name or person.label
        for person, (_, indexes) in zip(people, layout)
    ]
    labels = [" & ".join(member.person.name for member in members if member.person.name) for members, _ in layout]
    name_counts = Counter(name.casefold() for name in names)
    submission_counts = Counter(name.casefold() for name, missing in zip(names, is_missing) if not missing)
    label_counts = Counter(labels)

    taken = {name.casefold() for name in RESERVED_NAMES}
    for index in sorted(range(len(layout)), key=lambda index: (is_missing[index], names[index], people[index].label)):
        person, name, label = people[index], names[index], labels[index]
        detail = person.ids.get("email") or person.student_id or person.name
        if (name_counts if is_missing[index] else submission_counts)[name.casefold()] > 1 and detail != name:
            name = f"{name} ({detail})"
        name = names[index] = unique_name(name, taken)
        if label and label_counts[label] > 1 and label != name:
            label += f" ({person.student_id or person.ids.get('email') or name})"
        labels[index] = label or name
    return list(zip(names, labels))
