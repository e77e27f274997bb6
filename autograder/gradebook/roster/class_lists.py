"""The class: everyone on the roster and on the worksheet, each once."""

from pathlib import Path

from autograder.gradebook.roster.index import RosterIndex
from autograder.gradebook.storage.state import GradebookState
from autograder.intake.platforms.known import FOLDERS, PLATFORMS
from autograder.intake.sheets import Person, Sheet, read_sheet


def read_class_list(path: Path, otherwise: str = "") -> Sheet:
    """`otherwise` is the platform that it is taken for, if none knows it as its own."""
    sheet = read_sheet(path)
    sheet.platform = next((name for name, platform in PLATFORMS.items() if platform.owns(sheet)), otherwise)
    return sheet


def class_of(state: GradebookState) -> list[Person]:
    people = _people(state.roster)
    directory = RosterIndex(people)
    from_worksheet = _people(state.worksheet)
    matches: dict[Person, list[Person]] = {}
    for person in from_worksheet:
        matches.setdefault(directory.find(person).person or person, []).append(person)
    on_roster = set(people)
    for listed, same in matches.items():
        if listed in on_roster and len(same) == 1:
            _merge(listed, same[0])
        else:
            people += same
    return people


def index_known_names(state: GradebookState) -> RosterIndex:
    """Return everyone on the class lists, and the name of every upload that is surely somebody's."""
    uploaders = [Person(upload.name) for upload in state.uploads if upload.students and not upload.other_name]
    return RosterIndex(class_of(state) + uploaders)


def _people(sheet: Sheet | None) -> list[Person]:
    if not sheet:
        return []
    people: dict[object, Person] = {}
    for person in PLATFORMS.get(sheet.platform, FOLDERS).people(sheet):
        # One who is in two sections may have two rows. With no id, two rows of one name may be two people.
        identity = (person.name, *sorted(person.ids.items())) if person.ids else person
        people.setdefault(identity, person)
    return list(people.values())


def _merge(listed: Person, from_worksheet: Person) -> None:
    """The worksheet comes first, since it is from the same platform as the download."""
    listed.name = from_worksheet.name or listed.name
    listed.ids |= from_worksheet.ids
    listed.group = from_worksheet.group or listed.group
