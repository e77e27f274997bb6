"""Staff read a winner's word list before the bonus is final, since it may hold fitted weights."""

import random

import pytest
from support.classroom import Classroom, answer
from support.commands import NB
from support.marking import Server, folders


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path, "competition.top_share = 0.25")


def make_class(with_word_list, **points):
    sources = {name: answer(value) + "# word list" * (name in with_word_list) for name, value in points.items()}
    return folders(**{name: {NB: source} for name, source in sources.items()})


def test_a_winners_list_holds_the_winner_and_the_runner_up(room):
    room.grade(make_class(["ann", "di"], ann=90, bo=80, cy=70, di=60))
    assert room.get_open_questions() == {"ann": ["bonus-word-list"], "bo": ["bonus-pending"]}
    with Server(room.out) as server:
        server.respond("/", "bonus-word-list")
    assert room.column("total") == {"ann": "95", "bo": "80", "cy": "70", "di": "60"}
    assert not room.get_open_questions()

    room.grade(make_class(["ann", "di"], ann=91, bo=80, cy=70, di=60))
    assert room.get_open_questions() == {"ann": ["bonus-word-list"], "bo": ["bonus-pending"]}


def test_the_next_winners_list_is_read_once_the_first_is_left_out(room):
    room.grade(make_class(["ann", "bo"], ann=90, bo=80, cy=70, di=60))
    room.decide('ann = { reason = "Fitted weights.", competition = false }')
    assert room.grade() == {"ann": "90", "bo": "85", "cy": "70", "di": "60"}
    assert room.get_open_questions() == {"bo": ["bonus-word-list"], "cy": ["bonus-pending"]}


@pytest.mark.parametrize(("settings", "with_word_list"), [("", ["bo"]), ("competition.points = 0", ["ann"])])
def test_a_list_that_wins_nothing_holds_nobody(room, settings, with_word_list):
    room.configure(settings)
    room.grade(make_class(with_word_list, ann=90, bo=80, cy=70))
    assert not room.get_open_questions()


@pytest.mark.parametrize("seed", range(6))
def test_answering_every_question_that_is_shown_leaves_nobody_waiting(room, seed):
    generator = random.Random(seed)
    points = {f"student{index}": generator.choice([50, 60, 70, 70, 70]) for index in range(8)}
    room.grade(make_class(generator.sample(sorted(points), 6), **points))
    for code, response in (("bonus-tie", "decline"), ("bonus-word-list", "confirm")):
        if room.get_review_ids(code):
            room.confirm(code, response)
    assert not room.get_open_questions()
