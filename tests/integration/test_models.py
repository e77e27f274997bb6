"""The `models` lab's command, with the smallest real pretrained model."""

import os
import re
import subprocess
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support.commands import ROOT, edit, read_csv
from support.labs import LABS, refusal, run_lab, smallest_model, synthetic_reviews, usage_error, write_csv

from coursekit.compare import encoder
from coursekit.compare.inputs import variations
from coursekit.compare.options import CompareOptions
from coursekit.corpora.labelled import LabelledTexts, split_corpus
from coursekit.corpora.layout import Layout
from coursekit.corpora.loading import load_corpus

FILE = "models/architectures.py"
HEADER = ["text", "label"]
command, refused = partial(run_lab, FILE), partial(refusal, FILE)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_comparison_predictions_and_a_second_run(tmp_path, capsys):
    data = write_csv(tmp_path / "mine.csv", [["Review", "Sentiment"], *synthetic_reviews(120), ["", "bad"]], "latin-1")
    new = [["id", "review"], ["1", "lovely café"], ["2", ""], ["3", "=awful soup"], ["4", "awful " * 2000]]
    (tmp_path / "glove.txt").write_text("great" + " 1" * 100 + "\nawful" + " -1" * 100 + "\n")
    options = [data, "--encoding", "latin-1", "--transformer", smallest_model(), "--steps", 20, "--seeds", 1]
    options += ["--predict", write_csv(tmp_path / "new.csv", new, "latin-1"), "--glove", "glove.txt"]
    command(*options)
    out, said = tmp_path / "output/models", capsys.readouterr()
    table, predictions = read_csv(out / "comparison.csv"), read_csv(out / "predictions.csv")
    assert "left out 1 empty texts" in said.err
    assert len({(row["model"], row["input"]) for row in table}) == 18
    assert {"GloVe", "learned, heavy cleaning"} < {row["input"] for row in table}
    assert [(row["model"], float(row["accuracy"]) > 0.9) for row in table[-2:]] == [
        ("ensemble", True),
        ("transformer", True),
    ]
    assert re.match(r"Profile: laptop.*Encoder: .*MiniLM.*Sample: \d+ training.*mine.csv", said.out)
    assert re.search(r"\| gru, learned +\| cnn, learned +\| .* \| no verdict: too little data", said.out)
    assert all(claim in said.out for claim in ("Lower-casing adds", "encoder adds", "Keeping hashtags"))
    assert all((out / name).read_bytes().startswith(b"\x89PNG") for name in ("curves.png", "gains.png"))
    assert [row["ensemble_label"] for row in predictions] == ["good", "", "bad", "bad"]
    assert predictions[2]["review"] == "'=awful soup"

    command(*options)
    assert capsys.readouterr().err.count("already done") == 16
    assert (read_csv(out / "comparison.csv"), read_csv(out / "predictions.csv")) == (table, predictions)


def test_a_broken_cleaner_is_named_and_left_out(tmp_path, capsys):
    (tmp_path / "cleaning.py").write_text("clean_light = clean_heavy = lambda tweet: None")
    splits = split_corpus(LabelledTexts(name="", texts=list("abcde"), labels=[0] * 5, classes=["a"]), 0)
    assert len(variations(CompareOptions(cleaners=tmp_path / "cleaning.py"), splits)) == 3
    assert "cleaning.py fails: AttributeError" in capsys.readouterr().err


def test_the_skeleton_shows_the_baseline(tmp_path, capsys):
    run_lab(ROOT / "labs" / FILE, write_csv(tmp_path / "mine.csv", [HEADER, *synthetic_reviews(80)]))
    said = capsys.readouterr()
    assert re.search(r"logistic regression \| TF-IDF \| 1.000", said.out)
    assert "left out: dense, cnn, bilstm, gru, average" in said.err


def test_a_network_from_a_notebook_reads_every_token_and_is_trained_again_after_a_change(tmp_path, monkeypatch, capsys):
    data = write_csv(tmp_path / "mine.csv", [HEADER, *synthetic_reviews(40)])
    options = [str(data), "--profile", "full", "--encoder", smallest_model(), "--no-transformer", "--networks", "dense"]
    monkeypatch.setattr(sys, "argv", ["notebook", *options, "--steps", "1", "--seeds", "1"])
    source = edit((LABS / FILE).read_text(), ("        mean = ", "        assert lengths.min() >= 4\n        mean = "))
    for cells in (source, edit(source, ("return self.layers(mean)", "return self.layers(mean) + (not self.training)"))):
        exec(cells, {"__name__": "__main__"})
        assert "(dense, encoder): 1 steps" in capsys.readouterr().err


def test_encoding_survives_an_interruption(tmp_path, monkeypatch):
    texts = ["one", "two words", "three more words", "", "five"]
    monkeypatch.setattr(encoder, "SHARD", 2)
    sentence_encoder = encoder.SentenceEncoder(smallest_model(), 16, tmp_path)
    sentence_encoder.load(texts)
    rows, table = sentence_encoder.encode(texts), sentence_encoder.table.copy()
    assert not table[0].any() and table[1:].any(axis=1).all()

    [saved] = tmp_path.glob("*.float16")
    os.truncate(saved, table[: rows[3][0]].nbytes + 1)  # within the second shard
    predict, sizes = encoder.predict, []
    monkeypatch.setattr(
        encoder, "predict", lambda *given, **more: sizes.append(len(given[1])) or predict(*given, **more)
    )
    sentence_encoder.load(texts)
    assert sentence_encoder.encode(texts) == rows and (sentence_encoder.table == table).all()
    assert sizes == [2, 1]


@pytest.mark.parametrize(
    ("rows", "encoding", "cause"),
    [
        ([["text", "stars"], *synthetic_reviews(40)], "latin-1", "no column named 'label'.*--label-column"),
        ([HEADER, ["fine", ""]], "utf-8", "line 2: the label is empty"),
        ([HEADER, *synthetic_reviews(40), ["so so", "meh"]], "utf-8", "'meh' has 1"),
        ([HEADER, *synthetic_reviews(40)[::2]], "utf-8", "different labels, and has 1"),
    ],
)
def test_bad_input_is_named(tmp_path, rows, encoding, cause):
    assert re.search(cause, refused(write_csv(tmp_path / "bad.csv", rows, encoding)))


def test_an_unknown_network_is_named(capsys):
    assert "'lstm'. Choose from dense, cnn, bilstm, gru" in usage_error(capsys, FILE, "--networks", "cnn", "lstm")


def test_a_model_that_cannot_be_downloaded_is_named(tmp_path):
    class Missing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

        do_HEAD = do_GET

    data = write_csv(tmp_path / "mine.csv", [HEADER, *synthetic_reviews(40)])
    with HTTPServer(("127.0.0.1", 0), Missing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        local = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path),
            "no_proxy": "127.0.0.1",
        }
        arguments = [sys.executable, LABS / FILE, data, "--encoder", "nobody/nothing"]
        done = subprocess.run(arguments, env=os.environ | local, capture_output=True, text=True)
        hub.shutdown()
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("error: the model nobody/nothing could not be downloaded")
    assert "Traceback" not in done.stderr


def test_labels_are_read_as_people_type_them(tmp_path):
    spellings = ["Yes", "yes ", "1.0", "1"] * 10
    path = write_csv(tmp_path / "a.csv", [HEADER, *([f"text {n}", label] for n, label in enumerate(spellings))])
    assert load_corpus(str(path), Layout()).classes == ["1", "Yes"]


@pytest.mark.parametrize("seed", range(5))
def test_splits_share_no_text_and_keep_each_class(seed):
    texts = [str(n) for n in range(200)]
    labels = [int(n < 20) for n in range(200)]
    corpus = LabelledTexts(name="synthetic", texts=texts, labels=labels, classes=["a", "b"])
    splits = split_corpus(corpus, seed)
    assert sorted(text for part in splits for text in part.texts) == sorted(corpus.texts)
    assert [(len(part), sum(part.labels)) for part in splits] == [(160, 16), (10, 1), (30, 3)]
    assert all(label == (int(text) < 20) for part in splits for text, label in zip(part.texts, part.labels))
    assert splits == split_corpus(corpus, seed) != split_corpus(corpus, seed + 1)
