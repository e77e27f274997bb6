"""A course's own reviews and tweets."""

import random

import pytest
from support.commands import (
    NB,
    ROOT,
    TEXTBOOK,
    autograder,
    finding_ids,
    judge_in,
    load,
    make_course,
    reviews_csv,
    write_files,
)

from autograder.course.course import Course
from autograder.course.key_makers import student_files
from autograder.course.part_files import import_from
from coursekit.console import CourseError
from coursekit.emotions.synthetic import synthetic_tweets
from coursekit.emotions.tweets import LABELS
from coursekit.reviews import synthetic
from coursekit.reviews.corpus import Document, into_folds, read_reviews

REVIEWS = synthetic.reviews(1)
OTHERS = synthetic.reviews(2, each_class=30)
BOTH = 'nb.corpus = "corpus.csv"\nnb.held_out = "private.csv"'
choose_reviews = import_from(ROOT / "solutions/parts/nb", "reviews").choose_reviews


def chosen(folder, settings, files):
    course = Course(write_files(make_course(folder, settings, synthetic=False), files))
    return choose_reviews(course, random.Random(0))


def as_data(reviews):
    return [(review.name, review.classifier, review.words) for review in reviews]


@pytest.mark.parametrize(
    ("corpus", "held_out", "cause"),
    [
        (REVIEWS[:60], OTHERS, "corpus.csv is too small: it has 30 pos and 30 neg"),
        (REVIEWS[:30] * 10, OTHERS, "corpus.csv is too small: it has 15 pos and 15 neg distinct"),
        (REVIEWS[::2] + REVIEWS[1:20:2], OTHERS, "corpus.csv is too small: it has 10 pos and 200 neg"),
        ([], OTHERS, "corpus.csv is too small"),
        (REVIEWS[::2], OTHERS, "corpus.csv has only one class: every review is neg"),
        (REVIEWS, OTHERS[:10], "private.csv is too small"),
        (REVIEWS, OTHERS[1::2], "private.csv has only one class"),
        (
            REVIEWS,
            [*OTHERS, REVIEWS[5]],
            "private.csv overlaps .*corpus.csv, in 1 of its reviews: line 62 is line 7 there",
        ),
        (
            REVIEWS,
            [*OTHERS, Document("pos", [word.upper() for word in REVIEWS[5].words if word != ","] + ["edited"])],
            "overlaps",
        ),
        ([*REVIEWS, Document("neutral", ["so", "so"])], OTHERS, "line 402: unknown label 'neutral'"),
    ],
)
def test_unusable_reviews_are_refused_with_the_cause(tmp_path, corpus, held_out, cause):
    with pytest.raises(CourseError, match=cause):
        chosen(tmp_path, BOTH, {"corpus.csv": reviews_csv(corpus), "private.csv": reviews_csv(held_out)})


def test_the_command_refuses_in_one_line(tmp_path):
    make_course(tmp_path, BOTH)
    assert "nb.corpus:" in autograder("release", "--only", "nb", "--out", "x.zip", cwd=tmp_path, ok=False).stderr
    write_files(tmp_path, {"corpus.csv": reviews_csv(REVIEWS), "private.csv": reviews_csv(REVIEWS)})
    assert "overlaps" in autograder("release", "--only", "nb", "--out", "x.zip", cwd=tmp_path, ok=False).stderr


def test_however_the_reviews_are_saved_the_folds_are_the_same(tmp_path):
    table = reviews_csv(REVIEWS)
    folder = {
        f"own/{review.classifier.upper()}/{number}.txt": " ".join(review.words) for number, review in enumerate(REVIEWS)
    }
    forms = [
        {"own": reviews_csv(random.Random(0).sample(REVIEWS, len(REVIEWS)))},
        {
            "own": (
                "Our reviews\r\n\r\n"
                + table.replace("text,label", "Review,Sentiment").replace(",pos", ",Positive").replace(",neg", ",0")
            ).encode("utf-16")
        },
        folder,
    ]
    clean = chosen(tmp_path / "clean", 'nb.corpus = "own"', {"own": table})
    assert (len(clean.corpus), len(clean.held_out), clean.practice) == (320, 80, [])
    assert sorted(review.words for review in clean.corpus + clean.held_out) == sorted(
        review.words for review in REVIEWS
    )
    for number, files in enumerate(forms):
        other = chosen(tmp_path / str(number), 'nb.corpus = "own"', files)
        assert (as_data(other.corpus), as_data(other.held_out)) == (as_data(clean.corpus), as_data(clean.held_out))


def test_short_easy_and_unbalanced_reviews_accuse_no_honest_answer(tmp_path):
    rng = random.Random(0)
    reviews = []
    for number in range(200):
        label = "neg" if number % 4 == 0 else "pos"
        words = [rng.choice(synthetic.TOPICS), rng.choice(synthetic.OPINIONS[label]), *rng.sample(synthetic.TOPICS, 3)]
        reviews.append(Document(label, words))
    course = make_course(tmp_path / "course", BOTH, synthetic=False)
    write_files(course, {"corpus.csv": reviews_csv(reviews[:140]), "private.csv": reviews_csv(reviews[140:])})
    tasks = judge_in(course, {NB: TEXTBOOK}, "nb.multinomial", "nb.stopwords", "nb.binary", "nb.best")
    assert [task.points for task in tasks.values()][:3] == [30, 10, 20]
    assert not {"carried-answers", "knows-answers", "implausible"} & finding_ids(tasks["nb.best"], ["mistake", "staff"])

    # Students' own runs have the grader's folds.
    write_files(tmp_path, student_files(Course(course), Course(course).parts["nb"]))
    theirs = [
        [" ".join(review.words) for review in fold] for fold in into_folds(read_reviews(tmp_path / "NB/data/imdb"))
    ]
    assert theirs == [[review.text for review in fold] for fold in load(course).public.folds]


def test_own_tweets_reach_students_without_those_held_out(tmp_path):
    rows = [f'"{tweet.text} {number}",{LABELS[tweet.label]}' for number, tweet in enumerate(synthetic_tweets(1000, 3))]
    make_course(tmp_path, 'rnn.tweets = "ours.csv"\nrnn.credit = "From our survey."')
    course = Course(write_files(tmp_path, {"ours.csv": "\n".join(["text,label", *rows])}))
    files = student_files(course, course.parts["rnn"])
    assert 880 < files["RNN/data/crowdflower_data.csv"].count(b"\n") < 920
    assert b"From our survey." in files["RNN/data/README.txt"] and b"CrowdFlower" not in files["RNN/data/README.txt"]
    write_files(tmp_path, {"ours.csv": "\n".join(["text,label", *rows[:100]])})
    with pytest.raises(CourseError, match="is too small"):
        student_files(course, course.parts["rnn"])
