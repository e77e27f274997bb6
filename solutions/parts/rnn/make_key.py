"""Part 2's key: the students' tweets as ids, held-out tweets that they never get, and the reference's F1 on each."""

import csv
import io
from collections import Counter
from pathlib import Path

from autograder.checks.run import AnyRun
from autograder.course.course import Course
from autograder.parts.rnn.key import HiddenKey, PublicKey
from autograder.parts.rnn.score import held_out_f1, train
from coursekit import datasets
from coursekit.console import CourseError
from coursekit.emotions.corpus import build_corpus, examples, words_of
from coursekit.emotions.glove import DIMENSIONS, Vectors, as_text, read_vectors
from coursekit.emotions.sources import TWEET_FILE
from coursekit.emotions.synthetic import synthetic_tweets, synthetic_vectors
from coursekit.emotions.tweets import LABELS, Tweet, read_tweets, split

HELD_OUT_SHARE = 0.1
LEAST_OF_EACH = 100  # which leaves ten of each emotion to be held out


def own_file(course: Course) -> Path | None:
    return course.own_data(course.parts["rnn"]).get("tweets")


def _require_enough(tweets: list[Tweet], path: Path) -> None:
    distinct = {tuple(tweet.tokens): tweet.label for tweet in tweets}
    label, count = Counter(distinct.values()).most_common()[-1]
    if count < LEAST_OF_EACH:
        raise CourseError(
            f"{path} is too small: {LABELS[label]} has {count} distinct tweets, and needs {LEAST_OF_EACH}."
        )


def divide(course: Course) -> tuple[list[Tweet], list[Tweet], Vectors]:
    """The students' tweets, the held-out ones, and the vectors of the students' words."""
    rng = course.random("rnn.blind")  # another name would draw other tweets in a running course
    own = own_file(course)
    if course.synthetic and not own:
        return synthetic_tweets(), synthetic_tweets(600, rng.getrandbits(64)), synthetic_vectors(DIMENSIONS)
    tweets = read_tweets(own or datasets.fetch("crowdflower"))
    if own:
        _require_enough(tweets, own)
    given, held_out = split(tweets, (1 - HELD_OUT_SHARE, HELD_OUT_SHARE), salt=rng.randbytes(16).hex())
    given.sort(key=lambda tweet: tweet.text)  # so that their order says nothing of the draw
    if course.synthetic:
        return given, held_out, synthetic_vectors(DIMENSIONS)
    return given, held_out, read_vectors(datasets.fetch("glove"), words_of(given), DIMENSIONS)


def make_key(course: Course, reference: AnyRun) -> tuple[PublicKey, HiddenKey]:
    given, held_out_tweets, vectors = divide(course)
    corpus = build_corpus(given, vectors, DIMENSIONS)
    held_out = examples(held_out_tweets, corpus.words)
    with reference.worker() as worker:
        _, dev_f1 = train(worker, corpus)
        reference_f1 = held_out_f1(worker, held_out)
    seed = course.random("rnn.probes").randrange(1, 2**32)
    return PublicKey(corpus, dev_f1), HiddenKey(held_out, reference_f1, seed)


def student_files(course: Course) -> dict[str, bytes]:
    if course.synthetic and not own_file(course):
        return {}  # main.py makes the synthetic set itself, and says that it does
    given, _, vectors = divide(course)
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(("sentiment", "content"))
    writer.writerows((LABELS[tweet.label], tweet.text) for tweet in given)
    credits = "".join(f"{credit}\n" for credit in course.credits(course.parts["rnn"]))
    return {
        f"RNN/data/{TWEET_FILE}": table.getvalue().encode(),
        f"RNN/data/glove.twitter.27B.{DIMENSIONS}d.course.txt": as_text(vectors).encode(),
        "RNN/data/README.txt": f"This folder has parts of:\n{credits}".encode(),
    }
