"""Seeded classes with awkward names, on every platform. Each answer earns its own number of points."""

import csv
import io
import random
import re
from dataclasses import dataclass
from datetime import timedelta

import pytest
from support.classroom import ON_TIME, Classroom, answer, blackboard_attempt, gradescope_export, moodle_worksheet
from support.commands import zipped
from support.export_check import import_export

FIRST = ["Ann", "Wei", "José", "Zoë", "Bo_2", "Jean-Luc", "李", "Late", "Team"]
LAST = ["Li", "García", "O'Neil", "van der Berg", "2027_02_14", "Doe 3rd", "Red", "1_2"]
PLATFORMS = ["canvas", "moodle", "blackboard", "brightspace", "gradescope", "folders"]
SEEDS = range(4)


@dataclass
class Person:
    name: str
    id: int  # the platform's own
    sid: int  # drawn from the same numbers, so that the two collide
    login: str
    group: str = ""
    points: int | None = None  # of their latest work


@dataclass
class HandIn:
    people: list[Person]
    points: int
    number: int  # a later one has a higher number
    group_id: int


def make_class(draw, platform):
    size = draw.randint(6, 14)
    ids, sids = (draw.sample(range(101, 101 + size), size) for _ in range(2))
    names = [f"{draw.choice(FIRST)} {draw.choice(LAST)}" for _ in range(size - 1)]
    names.append(names[0])
    people = [
        Person(name, ids[n], sids[n], draw.choice(["u_{}", "1_{}", "a.b{}"]).format(n)) for n, name in enumerate(names)
    ]
    draw.shuffle(people)
    teams = [[person] for person in people]
    if platform in ("canvas", "moodle", "gradescope"):
        teams = [people[:2], people[2:5], *teams[5:]]
    for number, team in enumerate(teams):
        for person in team:  # a tutorial group is no team
            person.group = f"Team {number}" if len(team) > 1 else "Tuesday"

    hand_ins = []
    points = draw.sample(range(1, 100), 3 * size)
    for team in teams:
        group_id = draw.choice(ids)
        for _ in range(draw.choice([0, 1, 1, 1, 2, 3]) if team not in teams[-2:] else 1):
            hand_ins.append(HandIn(team, points.pop(), 9000 + len(hand_ins), group_id))
            for person in team:
                person.points = hand_ins[-1].points
    return people, hand_ins


def files_of(hand_in):
    draw = random.Random(hand_in.number)
    work = {"NaiveBayes.py": answer(hand_in.points), "AFINN-111.txt": str(hand_in.number)}
    return draw.choice([work, {"2027_02_14_hw.zip": zipped(work)}, work | {"report 1_2.pdf": ""}])


def download_of(platform, hand_ins):
    if platform == "gradescope":
        records = {}
        for own in hand_ins:
            submitters = [(person.name, str(person.sid), f"{person.login}@example.edu") for person in own.people]
            records[own.number] = (files_of(own), submitters, {":created_at": ON_TIME + timedelta(minutes=own.number)})
        return gradescope_export(records)
    download = {}
    for own in hand_ins:
        person = own.people[0]
        is_team = len(own.people) > 1
        name = person.group if is_team else person.name
        moment = ON_TIME + timedelta(minutes=own.number)
        if platform == "blackboard":
            download |= blackboard_attempt(name, person.login, files_of(own), moment)
            continue
        for index, (file, content) in enumerate(files_of(own).items()):
            prefix = {
                "canvas": f"{re.sub(r'[^_0-9a-zé-ü李]', '', name.lower())}_{person.id}_{10 * own.number + index}_",
                "moodle": f"{name.replace('_', ' ')}_{own.group_id if is_team else person.id}_assignsubmission_file/",
                "brightspace": f"{person.id}-77 - {name} - {moment:%b %d, %Y %I%M %p}/",
                "folders": f"{person.login if person.id % 2 else f'{person.login}@example.edu'}/",
            }[platform]
            download[prefix + file] = content
    return download


def sheet_of(platform, people):
    if platform == "moodle":
        return {"worksheet": moodle_worksheet(*((own.id, own.name, own.group, "") for own in people))}
    columns = {
        "canvas": {"Student": "name", "ID": "id", "SIS User ID": "sid", "SIS Login ID": "login", "Group": "group"},
        "blackboard": {"Name": "name", "Username": "login", "Student ID": "sid", "HW_1 [Total Pts: 100] |7": ""},
        "brightspace": {"OrgDefinedId": "sid", "Name": "name", "Group": "group"},
    }.get(platform, {"Name": "name", "Student ID": "sid", "Email": "email", "Group": "group"})
    text = io.StringIO()
    rows = [vars(person) | {"email": f"{person.login}@example.edu", "": ""} for person in people]
    csv.writer(text).writerows([columns, *([row[field] for field in columns.values()] for row in rows)])
    return {"roster": text.getvalue()}


def rounds_of(platform, hand_ins):
    """Some platforms' downloads hold only each student's current work, so a resubmission needs a later download."""
    if platform in ("blackboard", "brightspace"):
        return [hand_ins]
    rounds = [[], [], []]
    for own in hand_ins:
        rounds[sum(other.people is own.people and other.number < own.number for other in hand_ins)].append(own)
    return list(filter(None, rounds))


def exported(room, platform, person):
    column, value = {"canvas": ("ID", person.id), "moodle": ("Identifier", f"Participant {person.id}"), "blackboard": ("Username", person.login), "brightspace": ("OrgDefinedId", person.sid)}[platform]  # fmt: skip
    rows = [row for row in room.table(f"{platform}.csv") if row[column] == str(value)]
    return "".join(cell for row in rows for header, cell in row.items() if re.match("Grade$|HW_1|Sentiment", header))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("platform", PLATFORMS)
def test_each_person_gets_their_own_grade_or_a_flagged_blank(room, platform, seed):
    people, hand_ins = make_class(random.Random(f"{platform} {seed}"), platform)
    entries = set()
    for own in rounds_of(platform, hand_ins):
        download = download_of(platform, own)
        room.grade(download, **sheet_of(platform, people))
        entries |= {name.removeprefix("assignment_5_export/") for name in download}

    rows = {own_id: row for row in room.table() for own_id in row["ids"].split("; ")}
    for person in people:
        row = rows[str(person.id if platform == "moodle" else person.sid)]
        is_in_doubt = platform == "brightspace" and [other.name for other in people].count(person.name) > 1
        assert row["total"] == str(person.points or "") or (is_in_doubt and not row["total"])
        if not row["total"]:
            assert row["students"] in room.attention("Handed in nothing")
        if person.points and not row["total"]:
            assert f"({person.sid})" in room.attention("Ungraded: whose")
        if platform not in ("gradescope", "folders"):
            assert exported(room, platform, person) == row["total"]
            platform_id = {"blackboard": person.login, "brightspace": person.sid}.get(platform, person.id)
            stored = import_export(room.out, platform).stored
            assert stored.get(str(platform_id)) == (float(row["total"]) if row["total"] else None)

    listed = [name for row in room.table("files.csv") for name in (row["file"], f"{row['submission']}/{row['file']}")]
    for entry in entries:
        assert any(f"{name}/".startswith(f"{entry}/") for name in listed), entry


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("platform", PLATFORMS)
def test_pieces_in_any_order_give_the_gradebook_of_one_run(tmp_path, platform, seed):
    draw = random.Random(f"pieces {platform} {seed}")
    people, hand_ins = make_class(draw, platform)
    current = list({id(own.people): own for own in hand_ins}.values())
    if platform in ("moodle", "folders"):  # nothing in these says which of two versions came last
        hand_ins = current
    sheet = sheet_of(platform, people) if seed else {}
    whole, in_pieces = (Classroom(tmp_path / name, "competition.top_share = 0.3") for name in ("whole", "pieces"))
    whole.grade(download_of(platform, hand_ins if platform in ("blackboard", "brightspace") else current), **sheet)

    pieces = [[] for _ in range(draw.randint(2, 5))]
    for own in hand_ins:
        draw.choice(pieces).append(own)
    downloads = [download_of(platform, own) for piece in pieces for own in rounds_of(platform, piece) if own]
    draw.shuffle(downloads)
    with_sheet = draw.randrange(len(downloads))
    for number, download in enumerate(downloads):
        # A piece that holds only new code for half of the class cannot be told from another assignment.
        in_pieces.grade(download, "--same-assignment", **(sheet if number == with_sheet else {}))

    assert in_pieces.table() == whole.table()
    assert any(row["competition"] == "5" for row in whole.table())
    for row in whole.table():
        assert in_pieces.result(row["submission"])["tasks"] == whole.result(row["submission"])["tasks"]
    if (whole.out / f"{platform}.csv").exists():
        for person in people:
            assert exported(in_pieces, platform, person) == exported(whole, platform, person)
