"""The bonus waits for whatever could change it."""

import random

import pytest
from support.classroom import Classroom, answer, moodle_worksheet
from support.commands import NB
from support.marking import Server, folders

from autograder.course.course import Course
from autograder.gradebook.competition import Candidate, decide_bonuses


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path, "competition.top_share = 0.25")


def make_class(**points):
    return folders(**{name: {NB: answer(value)} for name, value in points.items()})


def get_winners(room):
    return {name for name, bonus in room.column("competition").items() if bonus == "5"}


@pytest.mark.parametrize(("decision", "winner"), [("true", "ann"), ("false", "bo")])
def test_an_implausible_entry_holds_itself_and_its_rival(room, decision, winner):
    room.grade(make_class(bo=80, cy=70, di=60) | {f"ann/{NB}": answer(90) + "# implausible"})
    assert room.get_open_questions() == {"ann": ["implausible"], "bo": ["bonus-pending"]}
    room.decide(f'ann = {{ reason = "Read it.", competition = {decision} }}')
    room.grade()
    assert get_winners(room) == {winner}
    assert not room.get_open_questions()

    room.grade(make_class(bo=80, cy=70, di=60) | {f"ann/{NB}": answer(95) + "# implausible"})
    assert room.get_open_questions() == {"ann": ["stale-override"], "bo": ["bonus-pending"]}


def test_an_implausible_entry_that_cannot_win_holds_nobody_else(room):
    room.grade(make_class(bo=80, cy=70, di=60) | {f"ann/{NB}": answer(75) + "# implausible"})
    assert room.get_open_questions() == {"ann": ["implausible"]}


@pytest.mark.parametrize("decision", ["competition = false", "total = 10", "excused = true"])
@pytest.mark.parametrize(
    "files", [{"hw.7z": "x"}, {"code.txt": answer(99)}, {"a/NaiveBayes.py": answer(1), "b/NaiveBayes.py": answer(2)}]
)
def test_an_entry_that_has_not_been_run_holds_the_last_winner(room, files, decision):
    room.grade(make_class(bo=80, cy=70, di=60, ed=50, flo=40) | folders(ann=files))
    assert room.get_open_questions().keys() == {"ann", "cy"}
    room.decide(f'[ann]\nreason = "x"\n{decision}')
    room.grade()
    assert "cy" not in room.get_open_questions()
    assert get_winners(room) == {"bo", "cy"}


@pytest.mark.parametrize("response", ["confirm", "decline"])
def test_a_tie_far_past_the_quota_is_held(room, response):
    room.configure("")
    tied = {f"student{index:02}": 80 for index in range(15)}
    room.grade(make_class(ann=90, bo=70, cy=60, **tied))
    assert room.get_open_questions() == {name: ["bonus-tie"] for name in tied}
    with Server(room.out) as server:
        server.respond("/", "bonus-tie", response)
    assert get_winners(room) == {"ann", *(tied if response == "confirm" else ())}
    assert not room.get_open_questions()


def test_15_of_18_who_share_the_best_model_are_held_without_the_bonus(room):
    room.configure("")
    tied = {f"student{index:02}": 80 for index in range(15)}
    room.grade(make_class(ann=70, bo=60, cy=50, **tied))
    assert room.get_open_questions() == {name: ["bonus-tie"] for name in tied}
    assert {room.column("total_is")[name] for name in tied} == {"provisional"}
    assert "bonus-tie" in room.get_review_codes()
    assert not get_winners(room)


def test_a_tie_can_be_declined_in_the_file_and_a_small_one_needs_nothing(room):
    room.grade(make_class(ann=80, bo=80, cy=70, di=60))
    assert get_winners(room) == {"ann", "bo"}
    room.grade(make_class(ann=80, bo=80, cy=80, di=60))
    room.confirm("bonus-tie", "decline")
    assert not get_winners(room)
    assert not room.get_open_questions()


@pytest.mark.parametrize("has_worksheet", [False, True])
def test_moodles_copies_of_a_teams_work_take_one_place(room, has_worksheet):
    room.configure("competition.top_share = 0.5")
    teams = {"Owl": (90, 3), "Bat": (80, 1), "Cod": (70, 1), "Doe": (60, 1)}
    members = [
        (team, f"{name} {team}", points)
        for team, (points, size) in teams.items()
        for name in ("Ann", "Bo", "Cy")[:size]
    ]
    download = {
        f"{team}-{name}_{index}_assignsubmission_file_/{NB}": answer(points)
        for index, (team, name, points) in enumerate(members, 1)
    }
    worksheet = moodle_worksheet(*((index, name, team, "") for index, (team, name, _) in enumerate(members, 1)))
    room.grade(download, worksheet=worksheet if has_worksheet else None)
    assert sorted(name[:3] for name in get_winners(room)) == ["Bat", "Owl", "Owl", "Owl"]
    assert not room.get_open_questions()


def test_no_resolution_of_the_doubts_changes_an_outcome_that_is_not_pending(room):
    course = Course(room.course)
    generator = random.Random(0)
    for _ in range(300):
        doubts = {}
        for team, figure in enumerate(generator.sample(range(100), generator.randint(3, 12))):
            kinds = generator.choice([[], [], [], ["eligibility"], ["figure"]])
            doubts[Candidate(team, "", True, figure, not kinds or generator.random() < 0.5)] = kinds
        outcomes = decide_bonuses(course, doubts, lambda item_id: None)
        resolved = {}
        for candidate, kinds in doubts.items():
            figure = 100 * generator.random() if "figure" in kinds else candidate.figure
            is_entry = not kinds or generator.random() < 0.5
            resolved[candidate] = Candidate(candidate.team, "", True, figure, is_entry)
        final = decide_bonuses(course, dict.fromkeys(resolved.values(), ()), lambda item_id: None)
        for candidate, kinds in doubts.items():
            outcome = outcomes.get(candidate)
            if not kinds and not (outcome and outcome.is_pending):
                assert bool(outcome and outcome.has_bonus) == (resolved[candidate] in final)
