"""Whose each upload is. Where that is in doubt, it belongs to a stranger who has no grade until staff decide."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from autograder.gradebook.roster.index import Match, RosterIndex, plain_id
from autograder.gradebook.storage.state import Upload
from autograder.intake.names import letters
from autograder.intake.platforms.known import FOLDERS, PLATFORMS
from autograder.intake.platforms.platform import Platform
from autograder.intake.sheets import Person
from autograder.intake.submission import Student

ID_KINDS = ("canvas", "sid", "login")  # that a column "ID" may hold
ENOUGH_IDS = 5  # to show that a column holds ids of another kind


@dataclass
class Owners:
    roster: list[Person]
    strangers: list[Person] = field(default_factory=list)  # submitters who are not on it
    of: dict[Upload, list[Person]] = field(default_factory=dict)
    doubts: dict[Person, str] = field(default_factory=dict)  # of strangers who may be on it
    candidates: dict[Upload, set[Person]] = field(default_factory=dict)  # whose an upload in doubt may be

    @property
    def everyone(self) -> list[Person]:
        return self.roster + self.strangers


@dataclass(eq=False)
class Claim:
    """One submitter of one upload."""

    upload: Upload
    person: Person  # as the download describes them
    match: Match = field(default_factory=Match)

    @property
    def platform(self) -> Platform:
        return PLATFORMS.get(self.upload.receipt.platform, FOLDERS)


def find_owners(roster: list[Person], uploads: list[Upload], settled: Collection[Upload]) -> Owners:
    """The outcome does not depend on the order of the uploads. Those `settled` by staff cast no doubt on others."""
    claims = []
    for upload in sorted(uploads, key=lambda upload: (upload.name, upload.content)):
        claims += [_claim(upload, student) for student in upload.students or [Student("")]]
    _rename_foreign_ids(roster, claims)
    _separate_moodle_assignments(roster, claims)

    owners = Owners(roster, of={upload: [] for upload in uploads})
    directory = RosterIndex(roster)
    individuals = []
    for claim in claims:
        claim.match = directory.find(claim.person, claim.platform.ids_are_certain)
        team = _team(directory, claim)
        owners.of[claim.upload] += team
        if not team:
            individuals.append(claim)
    _doubt_rivals([claim for claim in individuals if claim.upload not in settled])
    _link_moodle_assignments(individuals)

    strangers = RosterIndex()
    for claim in individuals:
        if claim.match.candidates and claim.upload not in settled:
            owners.candidates.setdefault(claim.upload, set()).update(claim.match.candidates)
        person = claim.match.person or _stranger(owners, strangers, claim)
        if claim.upload not in settled:
            person.ids = claim.person.ids | person.ids  # an export needs the platform's id, which a roster may lack
        if person not in owners.of[claim.upload]:
            owners.of[claim.upload].append(person)
    return owners


def _claim(upload: Upload, student: Student) -> Claim:
    claim = Claim(upload, Person(student.name))
    ids = {claim.platform.id_kind or "id": student.id, "email": student.email}
    claim.person.ids = {kind: value for kind, value in ids.items() if value}
    if not claim.person.ids:  # all that ties it to a resubmission
        claim.person.ids["upload"] = f"{upload.name}/{student.name}"
    return claim


def _rename_foreign_ids(roster: list[Person], claims: list[Claim]) -> None:
    """A column "ID" that has none of a whole download's ids holds another kind, and contradicts none of them."""
    claimed = {plain_id(value) for claim in claims for kind, value in claim.person.ids.items() if kind in ID_KINDS}
    listed = {plain_id(person.ids["id"]) for person in roster if "id" in person.ids}
    if len(claimed) >= ENOUGH_IDS and claimed.isdisjoint(listed):
        for person in roster:
            if "id" in person.ids:
                person.ids["other"] = person.ids.pop("id")


def _separate_moodle_assignments(roster: list[Person], claims: list[Claim]) -> None:
    """Give the participant numbers of parts that are other Moodle assignments a kind of their own.

    They then contradict no number on the worksheet, and the name decides. With no worksheet, the numbers of the
    latest import are the current ones.
    """
    from_moodle = [claim for claim in claims if "moodle" in claim.person.ids]
    current = {(person.ids["moodle"], letters(person.name)) for person in roster if "moodle" in person.ids}
    identities = {claim: (claim.person.ids["moodle"], letters(claim.person.name)) for claim in from_moodle}
    if from_moodle and not current:
        current = {identities[max(from_moodle, key=lambda claim: claim.upload.run_index)]}
    current_parts = {part for claim in from_moodle if identities[claim] in current for part in claim.upload.parts}
    for claim in from_moodle:
        if current_parts and current_parts.isdisjoint(claim.upload.parts):
            claim.person.ids[f"moodle:{','.join(claim.upload.parts)}"] = claim.person.ids.pop("moodle")


def _link_moodle_assignments(claims: list[Claim]) -> None:
    """Give unlisted submitters of one name each other's numbers, if no Moodle assignment has two of that name."""
    by_name: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.person.participant_numbers and letters(claim.person.name) and claim.match == Match():
            by_name[letters(claim.person.name)].append(claim)
    for namesakes in by_name.values():
        ids = {item for claim in namesakes for item in claim.person.ids.items()}
        if len(dict(ids)) == len(ids):
            for claim in namesakes:
                claim.person.ids = dict(sorted(ids))


def _team(directory: RosterIndex, claim: Claim) -> list[Person]:
    """The members, if the upload was handed in under a group's name. A group on the roster shares nothing by itself."""
    if claim.platform.lists_members:  # there, a student could take a group's name as their own
        return []
    members = directory.group(claim.person.name)
    person = claim.match.person
    is_own_name = person in directory.namesakes(claim.person)
    is_outsider = claim.platform.ids_are_certain and person and person not in members
    return [] if is_own_name or is_outsider else members


def _doubt_rivals(claims: list[Claim]) -> None:
    """Weak evidence is not enough where two submitters, with two ids or addresses, would both be the listed one."""
    identities = defaultdict(set)
    for claim in claims:
        for kind, value in claim.person.ids.items():
            for part in claim.upload.parts:
                identities[claim.match.person, kind, part].add(plain_id(value))
    for claim in claims:
        person = claim.match.person
        kinds = claim.person.ids.keys() - {"upload"}
        has_rival = any(len(identities[person, kind, part]) > 1 for kind in kinds for part in claim.upload.parts)
        if person and claim.match.is_weak and has_rival:
            claim.match = Match(doubt=f"Another submitter also passes for {person.label}.", candidates={person})


def _stranger(owners: Owners, strangers: RosterIndex, claim: Claim) -> Person:
    """The same one for each of their uploads."""
    earlier = strangers.find(claim.person, claim.platform.ids_are_certain)
    person = earlier.person
    if not person or earlier.by_name:
        person = claim.person
        strangers.add(person)
        owners.strangers.append(person)
    if claim.match.doubt:
        owners.doubts[person] = claim.match.doubt
    return person
