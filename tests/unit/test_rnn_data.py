"""Part 2's provided code: tweets, tokens, GloVe, the cache, batches, metrics and options."""

import csv
import dataclasses
import gzip
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from coursekit import metrics, plots
from coursekit.batches import SimilarLengths, pad
from coursekit.console import CourseError
from coursekit.emotions import glove
from coursekit.emotions.command import read_options
from coursekit.emotions.corpus import build_corpus, words_of
from coursekit.emotions.sources import find_glove, load_corpus
from coursekit.emotions.synthetic import synthetic_tweets, synthetic_vectors
from coursekit.emotions.tokens import tokenize
from coursekit.emotions.tweets import LABELS, read_tweets, split, tweet
from coursekit.text.vocabulary import UNKNOWN, encode

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)
ROWS = [(LABELS[t.label], f'{t.text}; "so" true') for t in synthetic_tweets(60)]
TABLE = "the 0.5 -1\n\x85 9 9\n\u2028 8 8\nsad 0.25 2e-1\nunused 3 4\n"


def save(path, rows=ROWS, header=("sentiment", "content"), encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return path


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("@sam I can't WAIT!!!", "<user> i ca n't wait <allcaps> ! <repeat>"),
        ("see http://t.co/a:p1 at 10:30, #tired :(", "see <url> at <number> , <hashtag> tired <sadface>"),
        ("fish &amp; chips &lt;3 it’s sooooo good :D", "fish & chips <heart> it 's so <elong> good <smile>"),
        ("note:please", "note : please"),
    ],
)
def test_tokens_are_those_of_twitter_glove(text, tokens):
    assert tokenize(text) == tokens.split()


@seeded
@given(st.text() | st.sampled_from(["", "<pad>", "<pad> <unk>"]))
def test_any_text_gets_ids_and_none_is_padding(text):
    (ids,) = encode([tokenize(text)], ["<pad>", "<unk>", "a"])
    assert ids and min(ids) >= UNKNOWN


def test_the_original_download_gives_the_four_label_set(tmp_path):
    rows = [(n, label, "someone", text) for n, (label, text) in enumerate([("love", "left out"), *ROWS])]
    original = save(tmp_path / "original.csv", rows, ("tweet_id", "sentiment", "author", "content"))
    assert read_tweets(original) == read_tweets(save(tmp_path / "ready.csv"))


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_spreadsheets_file_gives_the_same_tweets(tmp_path, delimiter):
    rows = [("", ""), *((label.title(), text) for label, text in ROWS), ("", ""), ()]
    saved = save(tmp_path / "saved.csv", rows, ("Sentiment", "CONTENT"), "utf-8-sig", delimiter=delimiter)
    assert read_tweets(saved) == read_tweets(save(tmp_path / "plain.csv"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": [("hapiness", "yay"), *ROWS]}, "line 2: unknown label 'hapiness'"),
        ({"header": ("sentiment", "author")}, "no column named 'content'"),
        ({"rows": [row for row in ROWS if row[0] != "worry"]}, "no tweet labelled 'worry'"),
    ],
)
def test_a_bad_tweet_file_is_named(tmp_path, options, message):
    with pytest.raises(CourseError, match=message):
        read_tweets(save(tmp_path / "bad.csv", **options))


@pytest.mark.parametrize("seed", range(5))
def test_repeats_stay_together_whatever_the_order_of_rows(seed):
    draw = random.Random(seed)
    texts = [t.text for t in synthetic_tweets(300, seed)]
    tweets = [tweet(f"@user{n} {draw.choice(texts)}", draw.choice(LABELS)) for n in range(600)]
    parts = split(tweets, (0.8, 0.1, 0.1))
    distinct = [{tuple(t.tokens) for t in part} for part in parts]
    assert sum(map(len, distinct)) == len(set.union(*distinct))
    assert [len(part) for part in parts] == pytest.approx([480, 60, 60], abs=8)
    assert split(draw.sample(tweets, len(tweets)), (0.8, 0.1, 0.1)) == parts


def test_too_few_tweets_are_named():
    with pytest.raises(CourseError, match="too few"):
        split(synthetic_tweets(4), (0.8, 0.1, 0.1))


def test_the_matrix_holds_each_words_vector():
    vectors = synthetic_vectors(5)
    del vectors["sad"]
    tweets = synthetic_tweets(200)
    corpus = build_corpus(tweets, vectors, 5)
    matrix, counts = corpus.embeddings(), words_of(tweets)
    assert not matrix[0].any() and matrix[corpus.words.index("sad")].any()
    assert (matrix[corpus.words.index("happy")] == vectors["happy"]).all()
    assert corpus.coverage == pytest.approx(1 - counts["sad"] / counts.total())


@pytest.mark.parametrize("form", ["text", "windows", "gensim", "zip", "torchtext"])
def test_glove_is_read_in_each_form_from_a_vector_cache(tmp_path, form):
    folder = tmp_path / ".vector_cache"
    folder.mkdir()
    name = "glove.twitter.27B.2d.txt"
    if form == "gensim":
        (folder / "glove-twitter-2.gz").write_bytes(gzip.compress(f"5 2\n{TABLE}".encode()))
    elif form == "zip":
        with zipfile.ZipFile(folder / "glove.twitter.27B.zip", "w") as archive:
            archive.writestr("glove.twitter.27B.1d.txt", "the 1\n")
            archive.writestr(name, TABLE)
    elif form == "torchtext":
        torch.save(
            (["the", "sad"], {"the": 0, "sad": 1}, torch.tensor([[0.5, -1], [0.25, 0.2]]), 2), folder / f"{name}.pt"
        )
    else:
        (folder / name).write_bytes(("\ufeff" + TABLE.replace("\n", "\r\n") if form == "windows" else TABLE).encode())
    vectors = glove.read_vectors(find_glove(None, tmp_path, 2), {"the", "sad", "absent"}, 2)
    assert glove.as_text(vectors) == "the 0.5 -1.0\nsad 0.25 0.2\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"unused 1 2 3\n", "line 1: the vectors have 3 dimensions, but 2 are needed"),
        ("a.txt", b"unused 1 2\nsad 1\n", "line 2: the vectors have 1 dimensions"),
        ("a.txt", b"sad 1 nan\n", "'sad' has a value that is not a number"),
        ("a.txt", b"", "no vector for any word"),
        ("a.txt", b"\xff\xfe", "not UTF-8"),
        ("a.gz", gzip.compress(TABLE.encode(), mtime=0)[:-12], "damaged or incomplete"),
        ("a.zip", b"PK", "damaged or incomplete"),
        ("a.pt", b"no tensor", "not a table of vectors"),
    ],
    ids=range(8),
)
def test_a_bad_glove_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CourseError, match=message):
        glove.read_vectors(tmp_path / name, {"sad"}, 2)


def test_the_cache_is_used_until_an_input_changes(tmp_path, capsys):
    tweets, table, cache = save(tmp_path / "tweets.csv"), tmp_path / "glove.txt", tmp_path / "cache"
    table.write_text(TABLE, encoding="utf-8")

    def load(fresh_start=False):
        corpus = load_corpus(tweets, table, 2, cache, fresh_start)
        return corpus, "as preprocessed" in capsys.readouterr().out

    first, cached = load()
    assert not cached
    assert load() == (first, True)
    assert load(fresh_start=True) == (first, False)
    cache.write_bytes(cache.read_bytes()[:100])
    assert load() == (first, False)
    table.write_text(TABLE.replace("0.5", "0.7"), encoding="utf-8")
    assert load()[0].matrix != first.matrix
    save(tweets, ROWS[10:])
    assert len(load()[0].train.ids) < len(first.train.ids)


@seeded
@given(st.lists(st.integers(0, 50), max_size=60), st.integers(1, 9), st.none() | st.integers(0, 9))
def test_each_text_is_in_one_batch(lengths, size, seed):
    sampler = SimilarLengths(lengths, size, seed)
    batches = list(sampler)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert len(batches) == len(sampler) and all(0 < len(batch) <= size for batch in batches)
    assert size < 3 or len(lengths) < 2 or min(map(len, batches)) > 1


def test_batches_hold_little_padding_and_change_each_epoch():
    lengths = np.random.default_rng(0).integers(1, 40, 5000)
    sampler = SimilarLengths(lengths, 128, seed=0)
    assert sum(lengths[batch].max() * len(batch) for batch in sampler) < 1.2 * lengths.sum()
    assert list(sampler) != list(sampler)
    assert list(SimilarLengths(range(4), 3)) == [[0, 1], [2, 3]]
    assert pad([[5, 6], [7]]).tolist() == [[5, 6], [7, 0]]


def test_metrics_on_an_example_worked_by_hand():
    gold, predicted = [0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 0, 0]
    assert metrics.confusion_matrix(gold, predicted, 3).tolist() == [[2, 1, 0], [1, 1, 0], [1, 0, 0]]
    assert metrics.accuracy(gold, predicted) == 0.5
    assert metrics.macro_f1(gold, predicted) == pytest.approx((4 / 7 + 1 / 2 + 0) / 3)
    with pytest.raises(ValueError, match="one prediction for each label"):
        metrics.accuracy(gold, [0])


def test_the_bootstrap_is_seeded_and_near_the_normal_interval():
    right = np.arange(400) % 2
    assert metrics.bootstrap(right) == metrics.bootstrap(right)
    assert metrics.bootstrap(right) == pytest.approx((0.5, 0.451, 0.549), abs=0.006)
    assert metrics.bootstrap(right, right, statistic=metrics.accuracy) == (1, 1, 1)


def test_a_plot_takes_any_text(tmp_path):
    with plots.figure(tmp_path / "new" / "plot.png") as canvas:
        plots.draw_curves(canvas.subplots(), {r"$5 ^^ \nothing$ 😀": [2, 1]})
    assert (tmp_path / "new" / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_real_download_and_the_ready_file_agree(real_data):
    original, ready = (read_tweets(real_data / "crowdflower" / f) for f in ("text_emotion.csv", "crowdflower_data.csv"))
    assert len(original) == 27_471
    assert [t[:2] for t in original] == [t[:2] for t in ready]


def test_options_may_stand_between_tweets_and_a_tweet_may_begin_with_a_hyphen(monkeypatch):
    monkeypatch.setattr("sys.argv", ["main.py", "I miss you", "--out", "runs", "--cpu", "-_- so tired", "--seed", "0"])
    options = read_options()
    assert options.tweets == ["I miss you", "-_- so tired"]
    assert (options.out, options.seed, options.cpu, options.fresh) == (Path("runs"), 0, True, False)
    with pytest.raises(dataclasses.FrozenInstanceError):
        options.seed = 1


@pytest.mark.parametrize("arguments", ["--sede 1", "--seed -1", "--seed 4294967296", "--seed one", "--out"])
def test_a_wrong_option_gets_one_line_that_names_it(monkeypatch, capsys, arguments):
    monkeypatch.setattr("sys.argv", ["main.py", *arguments.split()])
    with pytest.raises(SystemExit):
        read_options()
    [line] = capsys.readouterr().err.splitlines()
    assert arguments.split()[0] in line
