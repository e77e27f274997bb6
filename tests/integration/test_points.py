"""What holds for the points of every part."""

import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.commands import (
    NB,
    PARTS,
    ROOT,
    TEXTBOOK,
    autograder,
    edit,
    grade,
    make_course,
    reference_files,
    write_files,
)
from support.variants import variant_files, variants

from autograder.checks import cases
from autograder.checks.verdict import Verdict
from autograder.course.course import Course
from autograder.grading.scoring import score_task
from autograder.parts.spans.protocol import TRANSFORMER

EVERY_PART = [pytest.param(name, marks=pytest.mark.xdist_group(f"{name}-variants")) for name in PARTS]
DEFAULT = Course(ROOT)
FAULTS = [PARTS["nb"].mistakes.finding(mistake.id) for mistake in PARTS["nb"].mistakes if mistake.kind == "mistake"]


def mistaken(part_name):
    return [variant for variant in variants(part_name).values() if variant.mistakes]


def points(judge, part_name, *ids, **options):
    task_id = variants(part_name)[ids[0]].task
    return judge(variant_files(part_name, *ids), task_id, **options)[task_id].points


def can_be_combined(part_name, first, second):
    if (first.task, first.file) != (second.task, second.file) or first.mistakes & second.mistakes:
        return False
    try:
        return variant_files(part_name, first.id, second.id) == variant_files(part_name, second.id, first.id)
    except AssertionError:  # they edit the same text
        return False


@given(st.lists(st.sampled_from(FAULTS), min_size=1, max_size=5), st.booleans())
def test_in_scoring_one_fault_fewer_never_earns_less_and_order_changes_nothing(faults, at_chance):
    def earned(findings):
        return score_task(DEFAULT, PARTS["nb"].tasks[0], Verdict(True, findings, at_chance=at_chance)).points

    assert 0 < earned(faults) <= earned(faults[1:]) <= (15 if at_chance else 30)
    assert earned(faults) == earned(faults[::-1])


@pytest.mark.parametrize("part_name", EVERY_PART)
def test_mending_one_of_two_faults_never_lowers_the_points(judge, part_name):
    pairs = [pair for pair in combinations(mistaken(part_name), 2) if can_be_combined(part_name, *pair)]
    first, second = random.Random(1).choice(pairs)
    with_both = points(judge, part_name, first.id, second.id)
    assert with_both <= min(points(judge, part_name, first.id), points(judge, part_name, second.id))


@pytest.mark.parametrize("part_name", EVERY_PART)
def test_check_and_grade_agree_and_the_order_of_cases_changes_nothing(judge, part_name, monkeypatch):
    variant = random.Random(2).choice(mistaken(part_name))
    graded = points(judge, part_name, variant.id)

    monkeypatch.setattr(cases, "_size", lambda case: hash(repr(case.call)))
    assert points(judge, part_name, variant.id, public_only=True) == graded


@pytest.mark.xdist_group("spans-variants")
def test_no_attempt_earns_less_than_a_stub(judge):
    def with_heads(body):
        heads = "".join(f"\nclass {head}(nn.Module):\n    def __init__(self, size):\n        {body}\n" for head in ("DenseHead", "ConvHead"))  # fmt: skip
        files = reference_files("spans")
        files[TRANSFORMER] += heads
        return judge(files, "spans.transformer")["spans.transformer"].points

    wrong = (
        "super().__init__(); self.layer = nn.Linear(size, 2); self.forward = lambda states: self.layer(states).relu()"
    )
    assert with_heads("raise NotImplementedError") == with_heads("1 / 0") == with_heads(wrong) == 1.75


def test_staff_reprice_a_mistake_with_no_new_run(course, tmp_path):
    own = make_course(tmp_path / "course", like=course)
    source = edit(TEXTBOOK, ("score = math.log(prior)", "score = 0"))
    work = write_files(tmp_path / "ann", {NB: source})
    assert grade(work, tmp_path / "out", own)["ann"]["nb.multinomial"] == "24"

    for settings, expected in (("nb.mistakes.prior-missing = 0.9", 27), ('nb.mistakes.prior-missing = "major"', 15)):
        make_course(own, settings, like=course)
        printed = autograder("grade", work, "--out", tmp_path / "out", "--only", "nb", "--unconfined", cwd=own).stdout
        assert f"{expected}/30" in printed and "Code was run for 0" in printed

    make_course(own, "nb.mistakes.prior-mising = 0.9", like=course)
    assert "Is it prior-missing" in autograder("grade", "--out", tmp_path / "out", cwd=own, ok=False).stderr
