"""Each person with their uploads, and with all the decisions that concern them, under whatever name."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches

from autograder.gradebook.marks.log import Marks, Register
from autograder.gradebook.marks.merged_overrides import ABOUT_PEOPLE, ABOUT_UPLOADS, TEXT_KEYS, MergedOverride
from autograder.gradebook.overrides import GradeOverride, Overrides
from autograder.gradebook.roster.index import RosterIndex, labels, plain_id
from autograder.gradebook.roster.owners import Owners, find_owners
from autograder.gradebook.storage.state import Upload
from autograder.intake.sheets import Person
from coursekit.console import CourseError

NOT_IDS = ("submission", "upload", "name")  # kinds of subject that a new roster or download may change


@dataclass(eq=False)
class Member:
    """One person in the gradebook."""

    person: Person
    is_listed: bool  # on the roster or the worksheet
    doubt: str = ""  # where they may be somebody on it
    uploads: list[Upload] = field(default_factory=list)
    removed: list[Upload] = field(default_factory=list)  # by staff
    possible_uploads: list[Upload] = field(default_factory=list)  # whose owner is in doubt, and may be them
    from_toml: GradeOverride = field(default_factory=GradeOverride)
    toml_tables: dict[str, GradeOverride] = field(default_factory=dict)  # that it was merged from, by key
    subjects: list[str] = field(default_factory=list)  # under which a marker's change concerns them

    @property
    def overrides(self) -> MergedOverride:
        return MergedOverride(self.subjects, self.from_toml, ABOUT_PEOPLE)

    @property
    def id_subjects(self) -> list[str]:
        """Those of their subjects that a platform or a roster gave them."""
        return [subject for subject in self.subjects if subject.partition("=")[0] not in NOT_IDS]


@dataclass(eq=False)
class Membership:
    members: list[Member]  # everyone on the roster, and every other submitter whose work staff have not removed
    about_uploads: dict[Upload, MergedOverride]
    conflicts: dict[Upload, list[Register]]  # on whose it is, or whether it counts
    names: "Names"


def build_membership(roster: list[Person], uploads: list[Upload], decisions: Overrides, marks: Marks) -> Membership:
    by_name = _uploads_by_name(uploads)
    about_uploads = _about_uploads(uploads, by_name, decisions)
    in_force = {}
    conflicts = {}
    for upload, merged in about_uploads.items():
        in_force[upload], conflicts[upload] = merged.resolve(marks, decisions.confirmed_ids)
    settled = {upload for upload, decision in in_force.items() if decision.remove or decision.students}
    owners = find_owners(roster, uploads, settled)
    names = Names(owners, decisions, by_name)
    for upload, decision in in_force.items():
        if decision.students:
            _give(
                upload,
                decision.students,
                names,
                is_written=decision.students == about_uploads[upload].from_toml.students,
            )

    members = {person: Member(person, is_listed=True) for person in owners.roster}
    for person in owners.strangers:
        members[person] = Member(person, is_listed=False, doubt=owners.doubts.get(person, ""))
    for upload in uploads:
        for person in owners.of[upload]:
            member = members[person]
            (member.removed if in_force[upload].remove else member.uploads).append(upload)

    for key, decision in decisions.by_key.items():
        if key in by_name:
            people = list(dict.fromkeys(person for upload in by_name[key] for person in owners.of[upload]))
        elif decision.students:
            raise decisions.error(f"{key}: `students` goes under a submission's name, and there is none of this name.")
        else:
            people = [names.person(key)]
            if decision.remove:
                members[people[0]].removed += members[people[0]].uploads
                members[people[0]].uploads = []
        for person in people:
            _add_decision(members[person], key, decisions)

    in_gradebook = [member for member in members.values() if member.is_listed or member.uploads]
    name_counts = Counter(member.person.name for member in in_gradebook)
    for member in in_gradebook:
        member.subjects = _list_subjects(member, has_unique_name=name_counts[member.person.name] == 1)
        for upload in member.uploads if member.doubt else ():
            for person in owners.candidates.get(upload, ()):
                members[person].possible_uploads.append(upload)
    return Membership(in_gradebook, about_uploads, conflicts, names)


def _about_uploads(
    uploads: list[Upload], by_name: dict[str, list[Upload]], decisions: Overrides
) -> dict[Upload, MergedOverride]:
    written = dict.fromkeys(uploads, GradeOverride())
    for key, decision in decisions.by_key.items():
        for upload in by_name.get(key, ()):
            earlier = written[upload]
            students = decision.students or earlier.students
            written[upload] = GradeOverride(students=students, remove=decision.remove or earlier.remove)
    about = {}
    for upload in uploads:
        about[upload] = MergedOverride([upload.subject, upload.version_subject], written[upload], ABOUT_UPLOADS)
    return about


def _give(upload: Upload, students: list[str], names: "Names", is_written: bool) -> None:
    try:
        names.owners.of[upload] = list(dict.fromkeys(map(names.owner, students)))
    except CourseError:
        if is_written:
            raise
        # The roster has changed since. An error would keep staff from the one page where they can mend this.
        stranger = Person(upload.name)
        names.owners.strangers.append(stranger)
        names.owners.doubts[stranger] = f"Staff gave it to {', '.join(students)}, which no longer names one student."
        names.owners.of[upload] = [stranger]


def _list_subjects(member: Member, has_unique_name: bool) -> list[str]:
    """Their uploads, and then they themselves. Someone in doubt may have another's id, so theirs do not count."""
    subjects = [upload.subject for upload in (*member.uploads, *member.removed)]
    if not member.doubt:
        ids = member.person.ids.items()
        kinds_and_ids = (("id" if kind == "other" else kind.partition(":")[0], plain_id(value)) for kind, value in ids)
        subjects += [f"{kind}={value}" for kind, value in sorted(kinds_and_ids)]
        if not ids or (member.is_listed and has_unique_name):  # they may have had no id until they handed in
            subjects.append(f"name={member.person.name}")
    return list(dict.fromkeys(subjects))


class Names:
    """Whom the names in the decisions mean."""

    def __init__(self, owners: Owners, decisions: Overrides, submissions: Iterable[str]) -> None:
        self.owners = owners
        self.decisions = decisions
        self.submissions = submissions
        self.directory = RosterIndex(owners.everyone)
        self.in_doubt = set(owners.doubts)

    def person(self, key: str) -> Person:
        try:
            return self._find(key)
        except CourseError as error:
            raise self.decisions.error(str(error)) from error

    def check_owner(self, key: str) -> None:
        """Raise if `owner` would."""
        if self.owners.roster or self.directory.called(key):
            self._find(key)

    def _find(self, key: str) -> Person:
        people = self.directory.called(key)
        people = (people - self.in_doubt) or people  # a submitter is in doubt for having a listed person's name or id
        if len(people) > 1:
            raise CourseError(f"{key!r} may be {labels(people)}. Use an address, or a submission's name.")
        if not people:
            near = get_close_matches(key, [*self.submissions, *(own.name for own in self.owners.everyone)], 1)
            hint = f'Did you mean ["{near[0]}"]?' if near else "Someone who handed in nothing must be on the roster."
            raise CourseError(f"there is no submission or student named {key!r}. {hint}")
        return next(iter(people))

    def owner(self, key: str) -> Person:
        """Someone to whom staff give a submission, which ends any doubt about them."""
        if not self.owners.roster and not self.directory.called(key):  # there is only staff's word for this partner
            partner = Person(key, {"email": key} if "@" in key else {})
            self.owners.strangers.append(partner)
            self.directory.add(partner)
        person = self.person(key)
        self.owners.doubts.pop(person, None)
        return person


def _uploads_by_name(uploads: list[Upload]) -> dict[str, list[Upload]]:
    by_name = defaultdict(list)
    for upload in uploads:
        for name in {upload.name, upload.label}:
            by_name[name].append(upload)
    for upload in uploads:  # a decision may be older than this folder
        for name in upload.receipt.earlier_names:
            by_name.setdefault(name, [upload])
    return dict(by_name)


def _add_decision(member: Member, key: str, decisions: Overrides) -> None:
    merged = member.from_toml.given
    for name, value in decisions.by_key[key].given.items():
        earlier = merged.get(name, value)
        if name in ABOUT_UPLOADS:
            continue
        if name in TEXT_KEYS:
            value = " ".join(dict.fromkeys([earlier, value]))
        elif name == "points" and earlier | value == value | earlier:
            value = earlier | value
        elif earlier != value:
            both = " and ".join(f'["{own}"]' for own in [*member.toml_tables, key])
            raise decisions.error(f"{both} are the same student, and disagree on `{name}`.")
        merged[name] = value
    member.from_toml = GradeOverride(**merged)
    member.toml_tables[key] = decisions.by_key[key]
