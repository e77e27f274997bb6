"""The span lab as a student runs it: the two answer files' commands, on synthetic tweets and on the real ones."""

import csv
import io
import json
import random
import re
import sys
from pathlib import Path

import pytest
from support.labs import modules_imported_by, run_lab, smallest_model, usage_error

from coursekit import datasets
from coursekit.spans.synthetic import synthetic_tweets
from coursekit.tables import write_table
from coursekit.training import progress, trainer

pytestmark = pytest.mark.xdist_group("spans-commands")

AWKWARD = [
    ("empty", "", "positive"),
    ("blank", "   ", "negative"),
    ("emoji", "😍😍", "positive"),
    ("unseen", "\u200b", "negative"),
    ("long", "awful " + "the train " * 2000, "negative"),
    ("lines", 'so "great",\n  really', "positive"),
    ("special", "[SEP] <s> sad [PAD]", "negative"),
    ("neutral", " just  a day ", "neutral"),
    ("unlabelled", "the awful train", ""),
    ("empty", "", ""),
]


def command(name, *arguments):
    run_lab(f"spans/span_{name}.py", *arguments)


def figure(output, name="Jaccard"):
    return float(re.search(rf"\t{name}: ([\d.]+)", output)[1])


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    path = tmp_path_factory.mktemp("spans") / "marked.csv"
    tweets = synthetic_tweets(300, random.Random(1))
    write_table(path, ("text", "sentiment", "selected_text", "textID"), tweets)
    return path


@pytest.fixture(scope="module")
def trained(data):
    options = ["--data", data, "--folder", data.parent]
    command("transformer", "train", *options, "--encoder", smallest_model(), "--epochs", 4, "--rate", 4e-4)
    return options


@pytest.fixture(params=["counts", "transformer"])
def model(request, data):
    """Runs one of the commands that both models have."""
    options = ["--data", data] if request.param == "counts" else request.getfixturevalue("trained")
    return lambda *arguments: command(request.param, *arguments, *options)


def test_both_models_beat_the_whole_tweet(model, capsys):
    model("score")
    output = capsys.readouterr().out
    assert "60 held-out tweets" in output and "95% interval" in output
    assert figure(output) > 0.8 > 0.5 > figure(output, "The whole tweet")


def test_a_typed_tweet_is_classified_and_highlighted(model, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("the  train awful today\n\n"))
    model("extract")
    assert capsys.readouterr().out == "negative (predicted): the  train [awful] today\n(an empty text has no span)\n"
    model("extract", " a [b]day", "--sentiment", "neutral")
    assert capsys.readouterr().out == "neutral:  [a [b]day]\n"


def test_no_row_is_dropped(model):
    write_table(Path("in.csv"), ("textID", "text", "sentiment"), AWKWARD)
    model("predict", "in.csv", "--out", "out.csv")
    header, *written = rows(Path("out.csv"))
    assert header == ["textID", "selected_text"] and [name for name, _ in written] == [row[0] for row in AWKWARD]
    for (_, span), (_, text, _) in zip(written, AWKWARD):
        assert span in text and bool(span) == bool(text.strip())
    assert dict(written)["neutral"] == "just  a day" and dict(written)["unlabelled"] == "awful"


def test_only_the_competitions_file_may_hold_a_formula(data, monkeypatch):
    test_set = Path("tweet_spans/test.csv")
    write_table(test_set, ("textID", "text", "sentiment"), [("a", "=1+1", "neutral")], guard=False)
    monkeypatch.setenv("COURSE_DATA", ".")
    command("counts", "predict", "--data", data)
    assert rows(Path("output/spans/counts_predictions.csv"))[1] == ["a", "=1+1"]
    command("counts", "predict", test_set, "--data", data)
    assert rows(Path("output/spans/counts_predictions.csv"))[1] == ["a", "'=1+1"]


def test_predictions_never_replace_their_input(data):
    before = data.read_bytes()
    with pytest.raises(SystemExit, match="input file"):
        command("counts", "predict", data, "--data", data, "--out", data)
    assert data.read_bytes() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"text,sentiment\nhi,neutral\n", "no column named 'selected_text'"),
        (b"text,sentiment,selected_text\n", "no tweets"),
        (b"text,sentiment,selected_text\nhi,glad,hi\n", "line 2: the sentiment 'glad'"),
        (b"text,sentiment,selected_text\nhi,positive,ho\n", "line 2: the selected_text 'ho'"),
        (b"text,sentiment,selected_text\ncaf\xe9,neutral,th\xe9\n", "the selected_text 'thé'"),
        (b"text,sentiment,selected_text\nhi,neutral,hi\n", "too few tweets"),
    ],
)
def test_a_bad_file_is_named(content, message):
    Path("bad.csv").write_bytes(content)
    with pytest.raises(SystemExit, match=message):
        command("counts", "score", "--data", "bad.csv")


def test_pictures_are_drawn(data):
    command("counts", "explore", "--data", data)
    pictures = list(Path("output/spans").iterdir())
    assert len(pictures) == 4 and all(path.read_bytes().startswith(b"\x89PNG") for path in pictures)


def test_models_are_compared_in_pairs(data, trained, capsys):
    command("counts", "score", "--data", data)
    command("counts", "score", "--data", data, "--lemmas")
    command("transformer", "score", *trained)
    _, lemmas, transformer = capsys.readouterr().out.split(" held-out tweets\n")[1:]
    assert figure(lemmas) > 0.8 and "Gain over [Count model]: " in lemmas
    gain = figure(transformer.replace("-", ""), r"Gain over \[Count model on lemmas\]")
    assert gain == pytest.approx(abs(figure(transformer) - figure(lemmas)), abs=2e-4)


def test_lemmas_let_a_new_form_of_a_word_count(data, capsys):
    command("counts", "extract", "the train hurting, today", "--sentiment", "negative", "--data", data, "--lemmas")
    assert capsys.readouterr().out == "negative: the train [hurting,] today\n"


def test_a_transformer_can_classify_first_and_is_trained_once(data, capsys):
    for _ in range(2):
        command("counts", "extract", "so sad", "--data", data, "--classifier", smallest_model())
    said = capsys.readouterr()
    assert said.out.count("(predicted): ") == 2 and said.err.count("already done") == 1


def test_attention_is_drawn(trained, capsys):
    command("transformer", "attention", "so $sad$ 😍", "--sentiment", "negative", *trained)
    assert "your `attend`. The weights of its 6 layers match the library's" in capsys.readouterr().out
    assert Path("output/spans/roberta_attention.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(SystemExit, match="has 6 layers"):
        command("transformer", "attention", "sad", "--layer", 7, *trained)


def test_a_trained_model_is_needed_and_is_not_replaced_unasked(trained):
    with pytest.raises(SystemExit, match="no trained model"):
        command("transformer", "score")
    with pytest.raises(SystemExit, match="--replace"):
        command("transformer", "train", *trained)


def test_the_default_seed_can_be_given(data):
    command("transformer", "train", "--seed", 0, "--data", data, "--encoder", smallest_model(), "--max-steps", 1)
    assert json.loads(Path("output/spans/roberta/model/recipe.json").read_text())["seed"] == 0


@pytest.mark.parametrize(("option", "value"), [("--seed", -1), ("--epochs", 0), ("--rate", "nan"), ("--max-steps", 0)])
def test_a_number_out_of_range_is_named(capsys, option, value):
    assert option in usage_error(capsys, "spans/span_transformer.py", "train", option, value)


def test_a_tweet_may_start_with_a_hyphen_but_a_misspelled_option_is_refused(data, capsys):
    command("counts", "extract", "- just a day", "--sentiment", "neutral", "--data", data)
    assert capsys.readouterr().out == "neutral: [- just a day]\n"
    assert "no option --sentimnt" in usage_error(capsys, "spans/span_counts.py", "extract", "--sentimnt", "neutral")


def test_importing_the_count_model_loads_nothing_for_the_commands():
    assert not {"cyclopts", "numpy", "sklearn", "torch"} & modules_imported_by("spans/span_counts.py")


def test_interrupted_training_carries_on(data, monkeypatch, capsys):
    def interrupt(self, args, state, control, **_):
        raise KeyboardInterrupt

    arguments = ["train", "--model", "bert", "--data", data, "--encoder", smallest_model(), "--max-steps", 3]
    monkeypatch.setattr(trainer, "CHECKPOINT_STEPS", 2)
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(progress.ProgressBar, "on_save", interrupt)
        command("transformer", *arguments)
    command("transformer", *arguments)
    output = capsys.readouterr()
    assert re.search("Resuming from .*checkpoint-2", output.err) and "after 3 steps" in output.out


def test_the_count_model_reaches_the_published_figure(real_data, capsys):
    command("counts", "score")
    output = capsys.readouterr().out
    assert "5,496 held-out" in output and figure(output) >= 0.666
    command("counts", "predict")
    ids = [row[0] for row in rows(datasets.fetch("spans-test"))]
    assert [row[0] for row in rows(Path("output/spans/counts_predictions.csv"))] == ids
