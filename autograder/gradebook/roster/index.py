"""Finding a submitter among a list of people: by id or address, and by name only where nothing says otherwise."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.intake.names import letters
from autograder.intake.sheets import Person

# Under which kinds a list may hold an id of each kind. Ids of unrelated kinds can be equal by chance.
LISTED_UNDER = {
    "canvas": ("canvas", "id"),
    "sid": ("sid", "login", "id"),
    "login": ("login", "sid", "id", "email"),
    "email": ("email", "login"),
}


@dataclass
class Match:
    person: Person | None = None
    by_name: bool = False  # and by nothing else
    is_weak: bool = False  # by the name alone, or under a name that is not quite theirs
    doubt: str = ""  # where there is no person, but it may be somebody on the list
    candidates: set[Person] = field(default_factory=set)  # those whom it may be


class RosterIndex:
    def __init__(self, people: Iterable[Person] = ()) -> None:
        self._by_id: dict[tuple[str, str], set[Person]] = defaultdict(set)
        self._by_any_id: dict[str, set[Person]] = defaultdict(set)
        self._by_name: dict[str, set[Person]] = defaultdict(set)
        self._by_folder_name: dict[str, set[Person]] = defaultdict(set)  # an id or address, as a folder is named
        self._groups: dict[str, list[Person]] = defaultdict(list)
        for person in people:
            self.add(person)

    def add(self, person: Person) -> None:
        for kind, value in person.ids.items():
            self._by_id[kind, plain_id(value)].add(person)
            self._by_any_id[plain_id(value)].add(person)
            if not kind.startswith("moodle"):  # nobody knows their own
                for spelling in (value, value.partition("@")[0]):
                    self._by_folder_name[_as_folder_name(spelling)].add(person)
        words = person.name.replace(",", " ").split()
        for first in range(len(words)):  # "Doe, Ann" and "Ann Doe"
            name = letters("".join(words[first:] + words[:first]))
            self._by_name[name].add(person)
            self._by_name[letters(person.group) + name].add(person)  # as Moodle names a member's copy of a team's work
        if person.group:
            self._groups[letters(person.group)].append(person)

    def __contains__(self, key: object) -> bool:
        """Whether it is somebody's name or id."""
        return bool(self.namesakes(Person(str(key))))

    def called(self, key: str) -> set[Person]:
        """Whom staff may mean by an id, an address, a name, or `Name (id)`."""
        with_id = re.fullmatch(r".+ \((.+)\)", key)
        found = self._by_any_id.get(plain_id(key)) or self._named(key)
        return found or (self.called(with_id[1]) if with_id else set())

    def group(self, name: str) -> list[Person]:
        return self._groups.get(letters(name), []) if any(map(str.isalpha, name)) else []

    def namesakes(self, claim: Person) -> set[Person]:
        found = self._named(claim.name)
        if letters(claim.name) and claim.ids.keys() <= {"upload"}:
            found = found | self._by_folder_name.get(_as_folder_name(claim.name), set())
        return found

    def find(self, claim: Person, ids_are_certain: bool = False) -> Match:
        """`claim` is the submitter as a download describes them."""
        by_address: set[Person] = set()
        by_id: set[Person] = set()
        for kind, value in claim.ids.items():
            for listed_kind in LISTED_UNDER.get(kind, (kind,)):
                (by_address if kind == "email" else by_id).update(self._by_id.get((listed_kind, plain_id(value)), ()))
        namesakes = self.namesakes(claim)

        candidates = (by_id & by_address) or (by_id | by_address)
        if len(candidates) > 1 and not (by_id and by_address):  # a shared id is told apart by the name
            candidates = (candidates & namesakes) or candidates
        if len(candidates) > 1 or (not candidates and len(namesakes) > 1):
            return Match(doubt=f"It may be {labels(candidates or namesakes)}.", candidates=candidates or namesakes)
        if not candidates and not namesakes:
            return Match()

        [person] = candidates or namesakes
        differences = _differences(claim, person)
        if not candidates:
            if differences:
                return Match(
                    doubt=f"{person.label} has this name, but not this {' or '.join(differences)}.", candidates={person}
                )
            return Match(person, by_name=True, is_weak=True)
        is_certain = ids_are_certain and not person.ids.keys().isdisjoint(claim.ids)
        if is_certain or person in namesakes or person in by_id & by_address:
            return Match(person)
        # The name is not quite the listed one, so the id or the address stands alone.
        if person in by_address and (not differences or _names_agree(claim, person)):
            return Match(person)
        if not differences and not namesakes and _names_agree(claim, person):
            return Match(person, is_weak=True)
        doubt = f"{person.label} has this {'address' if by_address else 'id'}, but not this name."
        return Match(doubt=doubt, candidates={person, *namesakes})

    def _named(self, name: str) -> set[Person]:
        return self._by_name.get(letters(name), set()) if letters(name) else set()


def plain_id(text: str) -> str:
    """The same whether or not a spreadsheet took it for a number, or Brightspace put # before it."""
    return re.sub(r"^0+(?=\d+$)", "", text.strip().removeprefix("#").casefold())


def _as_folder_name(text: str) -> str:
    """The same for ann.doe and Ann_Doe, but not for 1_10 and 110."""
    return re.sub(r"[\W_]+", "_", plain_id(text))


def labels(people: Iterable[Person]) -> str:
    return " or ".join(sorted(person.label for person in people)[:5])


def _differences(claim: Person, person: Person) -> list[str]:
    """Which of the id and the address are known for both, and are not the same."""
    differences = []
    for kind, value in claim.ids.items():
        kinds = LISTED_UNDER.get(kind, (kind,))
        is_known = kind in person.ids or ("id" in kinds and "id" in person.ids)
        agrees = any(plain_id(person.ids.get(listed, "")) == plain_id(value) for listed in kinds)
        if is_known and not agrees:
            differences.append("address" if kind == "email" else "id")
    return differences


def _names_agree(claim: Person, person: Person) -> bool:
    """Loosely: Bob Smith may be Robert Smith."""
    claimed = _words(claim.name)
    listed = _words(person.name)
    if not claimed or not listed:
        return True
    joined = letters(claim.name)
    if "moodle" in claim.ids:  # a team's number can be a participant's too, and Moodle writes each name in one way
        return all(word in joined for word in listed)
    is_run_together = len(claimed) == 1 and any(joined.startswith(word) or joined.endswith(word) for word in listed)
    return is_run_together or not claimed.isdisjoint(listed)


def _words(name: str) -> set[str]:
    return {word for word in map(letters, re.split(r"[\s,_-]+", name)) if len(word) > 1}
