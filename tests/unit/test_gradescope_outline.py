"""The autograder's score and the manual questions on Gradescope add up to the gradebook's total."""

import json

import pytest
from support.classroom import Classroom, answer, gradescope_export
from support.commands import NB, make_course
from support.gradescope_platform import compute_published_score, read_results
from support.marking import DESCRIPTION, QUESTION, mark, work

from autograder.commands.staff.gradescope_settings import print_outline
from autograder.course.course import Course
from autograder.gradebook.session import ReviewSession
from autograder.gradebook.storage.directory import ResultsDirectory
from autograder.gradescope.manual_questions import describe_manual_questions, describe_outline_shortfall
from autograder.gradescope.results import report
from autograder.grading.outline import Outline, list_manual_questions
from autograder.staff_tests.job import Outcome

COMPETITION = ("competition", "competition", 0)
DESCRIBED_WORK = work() | {NB: DESCRIPTION + answer(100)}


def load_gradebook(classroom):
    return ReviewSession(ResultsDirectory(classroom.out), "").gradebook


def make_outline(gradebook):
    questions = list_manual_questions(gradebook.course, gradebook.policy.parts)
    return Outline(gradebook.results[0].max_total, questions)


@pytest.mark.parametrize(
    ("settings", "part_names", "expected"),
    [
        ("", ["nb", "rnn"], [("nb.best", "written", 5), COMPETITION]),
        ("", ["rnn"], []),
        ("late.percent_per_day = 10", ["rnn"], []),
        ("late.percent_per_day = 10", ["nb"], [("nb.best", "written", 5), COMPETITION, ("late", "late", 0)]),
        ('writeups = "full"', ["nb"], [("nb.best", "doubtful", 0), COMPETITION]),
        ('writeups = "full"\ndoubtful_writeups = "full"\ncompetition.points = 0', ["nb"], []),
        ('nb.skip = ["best"]', ["nb"], []),
        ("questions.macro_f1.enabled = true", ["rnn"], [("questions.macro_f1", "written", 3)]),
        (
            "questions.macro_f1.enabled = true",
            ["nb", "rnn"],
            [("nb.best", "written", 5), ("questions.macro_f1", "bonus", 0), COMPETITION],
        ),
    ],
)
def test_every_amount_that_the_autograder_cannot_compute_has_a_question(tmp_path, settings, part_names, expected):
    course = Course(make_course(tmp_path, settings))
    questions = list_manual_questions(course, course.select(part_names))
    assert [(question.id, question.kind, question.outline_points) for question in questions] == expected


def test_the_printed_outline_adds_up_to_the_total(tmp_path, capsys):
    course = Course(make_course(tmp_path, f"questions.macro_f1.enabled = true\n{QUESTION}"))
    print_outline(Outline(110, list_manual_questions(course, course.select())))
    first_line, *lines = capsys.readouterr().out.splitlines()
    assert first_line.endswith(" 95.")
    assert sorted(float(line.split()[0]) for line in lines if line.startswith("  ")) == [0, 0, 5, 10]


@pytest.mark.parametrize(("days_late", "percent"), [(0, 0), (1, 0), (3, 20), (20, 100)])
def test_manual_questions_give_the_gradebooks_total(tmp_path, days_late, percent):
    classroom = Classroom(tmp_path, f"late = {{ percent_per_day = 10, free_days = 1 }}\n{QUESTION}")
    record = {":results": {"extra_data": {"days_late": days_late}}}
    classroom.grade(gradescope_export({1: (DESCRIBED_WORK, [("Ann", "1", "")], record), 2: (work(), [], {})}))
    assert classroom.column("competition")["submission_1"] == "5"  # staff see the winners without marking anything
    gradebook = load_gradebook(classroom)
    outline, unmarked = make_outline(gradebook), gradebook.row_named["submission_1"].result

    path = tmp_path / "results.json"
    path.write_text(json.dumps(report(gradebook.course, outline, unmarked, Outcome(finished=True), days_late)))
    results = read_results(path)
    assert sum(test.get("max_score", 0) for test in results["tests"]) == outline.autograder_points == 95
    instructions = describe_manual_questions(gradebook.course, outline, unmarked, days_late)
    assert [line.rpartition(": ")[2] for line in instructions[:2]] == ["up to 5", "up to 10"]
    assert instructions[3].partition(": ")[2].startswith(f"minus {percent}%" if percent else "0")

    mark(classroom.out, "--accept-remaining")
    manual_scores = [5, 10, 5, -20 * percent / 100]
    assert compute_published_score(results, manual_scores) == float(classroom.column("total")["submission_1"])


def test_a_description_that_has_its_points_already_gets_none_from_staff(tmp_path):
    classroom = Classroom(tmp_path, 'writeups = "full"')
    classroom.grade({f"ann/{NB}": DESCRIBED_WORK[NB]})
    gradebook = load_gradebook(classroom)
    outline, [result] = make_outline(gradebook), gradebook.results
    assert outline.autograder_points == result.total == 100
    assert ": 0, " in describe_manual_questions(gradebook.course, outline, result, days_late=0)[0]


@pytest.mark.parametrize(("total_points", "has_warning"), [(95, True), (100, False), (120, False), (None, False)])
def test_an_outline_that_lacks_points_is_reported(total_points, has_warning):
    assert bool(describe_outline_shortfall(Outline(100), total_points)) == has_warning


@pytest.mark.parametrize(
    "content",
    [
        '{"score": NaN}',
        '{"score": null}',
        '{"tests": [{"score": 1}, {"name": "no score"}]}',
        '{"score": 1, "tests": [{"visibility": "never"}]}',
        '{"score": 1, "tests": [{"number": 1}]}',
    ],
)
def test_the_test_double_rejects_invalid_results(tmp_path, content):
    (tmp_path / "results.json").write_text(content)
    with pytest.raises(ValueError):
        read_results(tmp_path / "results.json")
