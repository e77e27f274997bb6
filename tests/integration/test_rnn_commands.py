"""Part 2 as it is used: main.py, the handout and the students' files."""

import re

import pytest
from support.commands import PARTS, ROOT, make_course, run, write_files

from autograder.course.course import Course
from autograder.course.key_makers import load_key_maker
from autograder.parts.rnn import protocol
from autograder.parts.rnn.protocol import MAIN
from coursekit.emotions.corpus import build_corpus
from coursekit.emotions.glove import as_text
from coursekit.emotions.sources import find_glove, find_tweets, load_corpus
from coursekit.emotions.synthetic import synthetic_tweets, synthetic_vectors
from coursekit.emotions.tweets import LABELS, read_tweets
from coursekit.tables import write_table

pytestmark = pytest.mark.xdist_group("rnn-commands")
SOLUTION = ROOT / "solutions" / MAIN


def test_with_no_data_main_trains_on_a_synthetic_set_and_then_labels_tweets(tmp_path):
    printed = run(SOLUTION, cwd=tmp_path).stdout
    assert "SYNTHETIC" in printed and "[INFO]\tEpoch 1 development loss: " in printed
    assert float(re.search(r"Development macro F1: (\S+)", printed)[1]) > 0.7 and "Test" not in printed
    tf_idf, majority = map(float, re.search(r"TF-IDF has (\S+), and the majority (\S+)", printed).groups())
    assert tf_idf > 0.7 and majority < 0.2 and "Development F1 of each emotion: happiness 0." in printed
    assert "<mark>" in (tmp_path / "output/report.html").read_text(encoding="utf-8")
    assert {file.name for file in (tmp_path / "output").iterdir()} == {
        "model.pt",
        "losses.png",
        "confusion.png",
        "report.html",
    }
    labelled = run(SOLUTION, "so HAPPY and glad today", "nervous about the deadline", cwd=tmp_path).stdout
    assert re.findall(r"\t(\w+)", labelled) == ["happiness", "worry"]


def test_the_skeleton_says_what_is_left_to_write(tmp_path):
    assert run(ROOT / MAIN, cwd=tmp_path, ok=False).stderr == "Not written yet: write main (rnn.score)\n"


def test_labelling_before_training_is_explained(tmp_path):
    assert "Run `python main.py` first" in run(SOLUTION, "hello", cwd=tmp_path, ok=False).stderr


def test_the_handout_states_what_grading_uses():
    page = (ROOT / "handout/rnn.typ").read_text(encoding="utf-8")
    assert f"learning rate of {protocol.LEARNING_RATE}]" in page
    assert (
        f"At most {protocol.MAX_EPOCHS}. A network with over {protocol.WEIGHT_EPOCHS // protocol.MAX_EPOCHS:,} " in page
    )


def test_the_students_files_give_the_graded_corpus_and_no_held_out_tweet(tmp_path, monkeypatch):
    rows = [(LABELS[tweet.label], f'{tweet.text}, "again"') for tweet in synthetic_tweets(500)] * 2
    write_table(tmp_path / "data/crowdflower/crowdflower_data.csv", ("sentiment", "content"), rows)
    write_files(tmp_path, {"data/glove/glove.twitter.27B.100d.txt": as_text(synthetic_vectors(100))})
    monkeypatch.setenv("COURSE_DATA", str(tmp_path / "data"))
    course = Course(make_course(tmp_path / "course", synthetic=False))
    module = load_key_maker(course, PARTS["rnn"])
    home = write_files(tmp_path, module.student_files(course)) / "RNN"
    given, held_out, vectors = module.divide(course)
    tweets, glove = find_tweets(home), find_glove(None, home, 100)
    assert tweets.parent == glove.parent == home / "data"
    assert load_corpus(tweets, glove, 100, tmp_path / "cache", True) == build_corpus(given, vectors, 100)
    assert len(held_out) == pytest.approx(100, abs=4)
    assert {tuple(t.tokens) for t in held_out}.isdisjoint(tuple(t.tokens) for t in read_tweets(tweets))
