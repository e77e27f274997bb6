"""Grading Part 2: whole submissions, several mistakes at once, the budget and the held-out tweets."""

import random

import pytest
from support.commands import (
    PARTS,
    begun_skeletons,
    edit,
    finding_ids,
    findings,
    grade,
    load,
    reference_files,
    write_files,
)
from support.variants import variant_files, variants

from autograder.parts.rnn.protocol import MAIN, MODELS

pytestmark = pytest.mark.xdist_group("rnn-variants")
VARIANTS = variants("rnn")
REFERENCE = reference_files("rnn")
NO_TRAINING = "def train_model(model, *rest): return model"


@pytest.fixture(scope="module")
def key(course):
    return load(course, "rnn")


def test_the_reference_earns_every_point_and_the_skeleton_none(tmp_path, course, key):
    write_files(tmp_path / "class/reference", REFERENCE)
    write_files(tmp_path / "class/skeleton", begun_skeletons("rnn"))
    rows = grade(tmp_path / "class", tmp_path / "out", course, only="rnn")
    assert {name: float(row["total"]) for name, row in rows.items()} == {"reference": 20, "skeleton": 0}
    assert all(findings(rows["skeleton"], task.id) == {"not-written"} for task in PARTS["rnn"].tasks)
    # The key's figure came from another process, so training is repeatable.
    assert float(rows["reference"]["rnn.score:macro_f1"]) == pytest.approx(key.hidden.reference_f1, abs=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_two_mistakes_in_the_loop_are_both_named(judge, seed):
    groups = [
        ("no-zero-grad", "no-step", "cleared-before-step", "climbs-the-loss"),
        ("fixed-epochs", "higher-is-better", "last-dev-batch"),
        ("returns-none", "required-epochs"),
    ]
    draw = random.Random(seed)
    first, second = (draw.choice(group) for group in draw.sample(groups, 2))
    task = judge(variant_files("rnn", first, second), "rnn.training")["rnn.training"]
    assert finding_ids(task) == VARIANTS[first].mistakes | VARIANTS[second].mistakes


def test_a_loop_that_never_ends_is_stopped_and_named(judge):
    files = variant_files("rnn", "fixed-epochs")
    files[MAIN] = edit(files[MAIN], ("MAX_EPOCHS = 10", "MAX_EPOCHS = 10**9"))
    assert finding_ids(judge(files, "rnn.training")["rnn.training"]) == {"no-early-stopping"}


@pytest.mark.parametrize("broken", ["def (", "import torchtext", begun_skeletons("rnn")[MODELS]], ids=range(3))
def test_one_broken_file_costs_only_its_own_task(judge, broken):
    tasks = judge(REFERENCE | {MODELS: broken}, "rnn.model", "rnn.training")
    assert (tasks["rnn.model"].points, tasks["rnn.training"].points) == (0, 7)
    assert finding_ids(tasks["rnn.model"])
    assert judge(REFERENCE | {MAIN: broken}, "rnn.model")["rnn.model"].points == 8


def test_a_large_network_with_an_endless_loop_is_cut_short_and_still_scored(judge):
    main = edit(variant_files("rnn", "fixed-epochs")[MAIN], ("MAX_EPOCHS = 10", "MAX_EPOCHS = 999"))
    models = edit(REFERENCE[MODELS], ("super().__init__()", "super().__init__(); self.ballast = nn.Linear(1000, 900)"))
    task = judge({MAIN: main, MODELS: models}, "rnn.score")["rnn.score"]
    assert task.points == 5
    assert "2 of the 2 epochs" in task.verdict.findings[0].help and "stopped" in task.verdict.findings[0].help


def test_the_self_check_measures_only_the_development_set(judge):
    task = judge(REFERENCE | {MAIN: NO_TRAINING}, "rnn.score", public_only=True)["rnn.score"]
    assert task.goals[0].met is None and not task.verdict.hidden_figures
    assert task.verdict.figures["dev_macro_f1"] < 0.5


@pytest.mark.parametrize(("ready", "points", "ids"), [(True, 0, {"carried-answers"}), (False, 5, set())])
def test_a_score_beyond_reach_is_flagged_and_withheld_only_on_proof(judge, key, ready, points, ids):
    held_out = key.hidden.held_out
    answers = {tuple(tweet): label for tweet, label in zip(held_out.ids, held_out.labels)}
    models = f"""import torch
class RecurrentNetwork(torch.nn.Linear):
    ready = {ready}
    def __init__(self, embeddings):
        super().__init__(1, 1)
    def forward(self, x):
        answers = {answers} if self.ready else dict()
        return torch.eye(4)[[answers.get(tuple(row[row > 0].tolist()), 0) for row in x]]
"""
    task = judge({MODELS: models, MAIN: "def train_model(model, *rest): model.ready = True"}, "rnn.score")["rnn.score"]
    assert task.points == points
    assert finding_ids(task, ["mistake", "staff"]) == {"too-good", *ids}


def test_an_error_on_the_held_out_tweets_is_shown_to_staff_alone(judge, key):
    known = {tuple(tweet) for tweet in key.public.corpus.dev.ids}
    trap = f"assert tuple(tweets[0][tweets[0] > 0].tolist()) in {known}, tweets; vectors ="
    models = edit(REFERENCE[MODELS], ("vectors =", trap))
    task = judge({MODELS: models, MAIN: NO_TRAINING}, "rnn.score")["rnn.score"]
    assert task.points == 0 and task.goals[0].met is False
    assert {f.id: f.kind for f in task.verdict.findings} == {"development-f1": "note", "held-out-failed": "staff"}
