"""What a student is told about a mistake in Part 1, and about two at once."""

import random
from itertools import combinations

import pytest
from support.commands import finding_ids
from support.variants import variant_files, variants

VARIANTS = variants("nb")
EXACT_TASKS = ("nb.multinomial", "nb.stopwords", "nb.binary", "nb.signal_words")
# Two of one group would edit the same line.
GROUPS = [
    ["prior-from-tokens", "prior-not-logged", "prior-missing"],
    ["vocabulary-per-class", "vocabulary-summed", "vocabulary-is-tokens", "vocabulary-missing"],
    ["total-is-types"],
    ["none-on-tie", "underflow"],
    ["clipped-in-training-only", "clipped-in-testing-only", "drops-stop-words"],
    ["signal-by-frequency", "signal-count:nine"],
    ["shared-counts", "hidden-method"],
]
_draw = random.Random(4)
PAIRS = [tuple(map(_draw.choice, groups)) for groups in _draw.sample(list(combinations(GROUPS, 2)), 8)]


def first_finding(judge, name):
    task_id = VARIANTS[name].task
    return judge(variant_files("nb", name), task_id)[task_id].verdict.findings[0]


@pytest.mark.parametrize(
    "name", ["prior-from-tokens", "vocabulary-summed", "clipped-in-training-only", "slip:square-root"]
)
def test_example_can_be_worked_by_hand(judge, name):
    example, _, table = first_finding(judge, name).example.partition("\n\n")
    assert "<- the first difference" in table
    assert len(example.split()) < 40
    assert all(part in example for part in ("Train on:", "Classify:", "Expected:", "Given:"))


def test_error_shows_the_students_own_frames_only(judge):
    assert first_finding(judge, "missing-package").example.splitlines() == [
        "NaiveBayes.py, line 6, in <module>",
        "    LEXICON = sentimentlib.load()",
        "NaiveBayes.py, line 5, in <module>",
        "    import sentimentlib",
        "ModuleNotFoundError: No module named 'sentimentlib'",
    ]


@pytest.mark.parametrize("pair", PAIRS, ids="+".join)
def test_pairs_of_mistakes_are_both_named(judge, pair):
    tasks = judge(variant_files("nb", *pair), *EXACT_TASKS)
    named = {(task.id, mistake) for task in tasks.values() for mistake in finding_ids(task)}
    assert named == {(VARIANTS[name].task, mistake) for name in pair for mistake in VARIANTS[name].mistakes}
