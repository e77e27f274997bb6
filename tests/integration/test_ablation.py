"""The `ablation` lab's commands."""

import re
import runpy
import zipfile
from dataclasses import replace
from functools import partial
from itertools import product

import pytest
from support.commands import ROOT, read_csv
from support.labs import LABS, refusal, run_lab, smallest_model, synthetic_reviews, usage_error, write_csv

from coursekit.ablation import grid
from coursekit.ablation.data import Dataset
from coursekit.ablation.options import GridOptions
from coursekit.ablation.window import window
from coursekit.corpora.labelled import LabelledTexts, Splits
from coursekit.experiments import intervals, runs
from coursekit.text.tokens import tokenize

FILE = "ablation/study.py"
command, refused = partial(run_lab, FILE), partial(refusal, FILE)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def synthetic_isot(tmp_path, monkeypatch):
    """Laid out as the published zip is. Only the dateline tells the labels apart."""
    (tmp_path / "isot").mkdir()
    stories = [text for text, _ in synthetic_reviews(200)]
    with zipfile.ZipFile(tmp_path / "isot/News-_dataset.zip", "w") as archive:
        for name, start, texts in (("Fake.csv", "", stories[:100]), ("True.csv", "LIMA (Reuters) - ", stories[100:])):
            rows = [["title", "text", "subject", "date"], *(["", start + text, name, ""] for text in texts)]
            archive.write(write_csv(tmp_path / name, rows), name)
    monkeypatch.setenv("COURSE_DATA", str(tmp_path))


def test_look_finds_the_real_leak(real_data, tmp_path, capsys):
    command("look", "isot", "--sample", 300)
    leaking, without = capsys.readouterr().out.split("isot, leaks removed")
    assert re.search(r"\| true .*\| reuters (99|100)%/[0-3]%", leaking)
    assert "reuters" not in without
    assert (tmp_path / "output/ablation/look.png").read_bytes().startswith(b"\x89PNG")


def test_look_works_on_the_skeleton(synthetic_isot, capsys):
    run_lab(ROOT / "labs" / FILE, "look", "isot")
    said = capsys.readouterr()
    assert re.search(r"\| true +\| LIMA \(Reuters\) - ", said.out) and "Write giveaways" in said.err


def test_a_model_that_leans_on_a_leak_fails_when_it_is_swapped(synthetic_isot, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(grid, "TREATMENTS", {name: grid.TREATMENTS[name] for name in ("none", "both")})
    command("grid", "isot", "--models", "bilstm", "--steps", 20, "--seeds", 1)
    rows = {row["data"]: row for row in read_csv(tmp_path / "output/ablation/study.csv") if row["treatment"] == "none"}
    assert float(rows["isot"]["accuracy"]) > 0.95 > 0.3 > float(rows["isot"]["swapped_accuracy"])
    assert float(rows["isot, leaks removed"]["accuracy"]) < 0.75
    assert "99.7% falls" in capsys.readouterr().out
    assert (tmp_path / "output/ablation/swap.png").read_bytes().startswith(b"\x89PNG")

    news = write_csv(tmp_path / "news.csv", [["id", "text"], [1, "LIMA (Reuters) - great"], [2, ""], [3, "soup day"]])
    command("predict", news, "--models", "bilstm", "--steps", 20, "--seeds", 1, "--keep-leaks")
    assert [row["bilstm_label"] for row in read_csv(tmp_path / "output/ablation/predictions.csv")] == [
        "true",
        "",
        "fake",
    ]


def test_a_window_has_both_ends_and_a_treatment_cannot_widen_it():
    article = (
        "LIMA (Reuters) - " + " ".join(f"the w{number}" for number in range(200)) + " Featured image via screenshot"
    )
    cut = window(article, 64)
    assert len(tokenize(cut)) == 64 and cut.startswith("LIMA (Reuters) - the w0") and cut.endswith("via screenshot")
    assert window("Don’t  cut, this.", 5) == "Don’t  cut, this."

    answer = runpy.run_path(str(LABS / FILE))
    texts = LabelledTexts(name="", texts=[article], labels=[0], classes=["true"])
    splits = Splits(train=texts, dev=texts, test=texts)
    dataset = Dataset(name="", splits=splits, texts_read=1, is_news=True, remove_leaks=answer["remove_leaks"])
    study = grid.Grid([dataset], answer["treat"], None, GridOptions())
    for own, treatment in product((dataset, replace(dataset, keeps_leaks=False)), study.treatments):
        cell = grid.Cell("", grid.BILSTM, treatment)
        read = study.treated(article, own, cell)
        assert study.apply_treatment(cell, study.untreated_splits(own, cell.model)).train.texts == [read]
        assert re.findall(r"w\d+", read) == re.findall(r"w\d+", cut)


def test_grid_resumes_and_finds_a_treatment_that_hurts(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(intervals, "MIN_TRAINING_TEXTS", 100)
    monkeypatch.setattr(intervals, "MIN_TEST_TEXTS", 40)
    data = write_csv(tmp_path / "mine.csv", [["text", "label"], *synthetic_reviews(400, good=["very"], bad=["not"])])
    options = ["grid", data, "--models", "bilstm", "--stemming", "--steps", 25, "--seeds", 2]
    train, seeds = runs.train, []

    def interrupted(model, examples, settings, **keywords):
        seeds.append(settings.seed)
        if len(seeds) == 3:
            raise KeyboardInterrupt
        return train(model, examples, settings, **keywords)

    monkeypatch.setattr(runs, "train", interrupted)
    with pytest.raises(SystemExit, match="130"):
        command(*options)
    command(*options)
    assert seeds[:7] == [0, 1, 100, 100, 101, 0, 1]
    verdicts = {row["treatment"]: row["verdict"] for row in read_csv(tmp_path / "output/ablation/study.csv")}
    assert {treatment for treatment, verdict in verdicts.items() if verdict == "worse"} == {"stop words", "both"}
    assert verdicts["none, other seeds"] == verdicts["stop words, negators kept"] == verdicts["stems"] == "no verdict"
    assert "Claimed" not in capsys.readouterr().out
    assert (tmp_path / "output/ablation/study.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("profile", ["laptop", "full"])
def test_both_models_run_on_texts_that_a_treatment_empties(tmp_path, monkeypatch, profile):
    monkeypatch.setattr(grid, "TREATMENTS", {"none": grid.TREATMENTS["both"]})
    rows = [["text", "label"], *synthetic_reviews(24), *(["the " * n, "bad"] for n in range(1, 9))]
    data = write_csv(tmp_path / "mine.csv", rows)
    command("grid", data, "--profile", profile, "--encoder", smallest_model(), "--steps", 1, "--seeds", 1)
    table = read_csv(tmp_path / "output/ablation/study.csv")
    assert [row["model"] for row in table] == ["Bi-LSTM", "BERT"]
    assert re.match(f"Profile: {profile}.*MiniLM.*Sample: 25 training", table[0]["setting"])


def test_a_wrong_option_is_named(capsys):
    assert "--models" in usage_error(capsys, FILE, "grid", "--models", "gru")
    assert "--steps" in usage_error(capsys, FILE, "look", "--steps", 2)


def test_bad_input_is_named(tmp_path):
    path = write_csv(tmp_path / "a.csv", [["words", "label"], *synthetic_reviews(40)], "latin-1")
    assert "not UTF-8" in refused("look", path, "--encoding", "utf-8")
    assert "no column named 'text'" in refused("grid", path, "--encoding", "latin-1")
    assert "No such file" in refused("grid", "absent.csv")
