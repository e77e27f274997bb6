"""A task that was stopped while the container was out of memory is ungraded, and not a zero."""

import pytest
from support.commands import make_course, write_files

from autograder.checks.verdict import Verdict
from autograder.commands.staff.gradescope_settings import print_container
from autograder.course.course import Course
from autograder.course.grade_items import list_grade_items
from autograder.gradescope.memory import mark_stopped_tasks_ungraded, read_memory_counters, was_memory_exhausted
from autograder.gradescope.results import report
from autograder.grading.outline import Outline
from autograder.grading.results import PartResult
from autograder.grading.scoring import score
from autograder.grading.tasks import NOT_BEGUN
from autograder.parts.rnn.mistakes import MISTAKES
from autograder.sandbox.errors import OVER_LIMIT
from autograder.staff_tests.job import Outcome


@pytest.mark.parametrize(
    ("stat_path", "events_path"),
    [("memory.stat", "memory.events"), ("memory/memory.stat", "memory/memory.oom_control")],
)
@pytest.mark.parametrize(
    ("kill_count", "refault_count", "expected"),
    [(1, 900_000, False), (1, 950_000, False), (2, 900_000, True), (1, 2_000_000, True)],
)
def test_kills_and_thrashing_count_from_the_start_of_grading(
    tmp_path, stat_path, events_path, kill_count, refault_count, expected
):
    def read_counters(kill_count, refault_count):
        files = {
            stat_path: f"shmem 0\nworkingset_refault_file {refault_count}\n",
            events_path: f"oom_kill {kill_count}\n",
        }
        return read_memory_counters(write_files(tmp_path, files))

    assert was_memory_exhausted(read_counters(1, 900_000), read_counters(kill_count, refault_count)) == expected


@pytest.mark.parametrize(("part_names", "needs_larger"), [(["nb"], False), (["nb", "rnn"], True)])
def test_a_larger_container_is_named_for_pytorch(tmp_path, capsys, part_names, needs_larger):
    print_container(Course(make_course(tmp_path)).select(part_names))
    assert ("1.0 CPU and 1.5GB" in capsys.readouterr().out) == needs_larger


def test_counters_are_zero_without_a_cgroup(tmp_path):
    assert read_memory_counters(tmp_path) == (0, 0)


@pytest.mark.parametrize(
    ("finding", "expected_scores", "needs_regrade"),
    [
        (OVER_LIMIT.finding("timeout", limit=30), [8, None, 5], True),
        (MISTAKES.finding("held-out-failed", cause="timeout"), [8, None, 5], True),
        (NOT_BEGUN.finding("not-written", files="main.py"), [8, 0, 5], False),
    ],
)
def test_only_a_stopped_task_becomes_ungraded(tmp_path, finding, expected_scores, needs_regrade):
    course = Course(make_course(tmp_path))
    parts = course.select(["rnn"])
    verdicts = {task.id: Verdict(works=True) for task in parts[0].tasks} | {"rnn.training": Verdict(findings=[finding])}
    result = score(course, parts, list_grade_items(course, parts), "ann", {"rnn": PartResult("incomplete", verdicts)})
    mark_stopped_tasks_ungraded(result)
    results = report(course, Outline(20), result, Outcome(finished=True), days_late=0)
    assert [test.get("score") for test in results["tests"]] == expected_scores
    assert results["extra_data"]["regrade"] == needs_regrade
