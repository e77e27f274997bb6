"""Held-out and practice reviews: aclImdb's test split, drawn by the course's secret, spelled as the corpus is."""

import random
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from coursekit.console import CourseError
from coursekit.reviews.corpus import LABELS, Document, corpus_files, normalise

SIZE = 2000
OPENING = 10  # words
BEYOND_HONEST = 0.9  # on these reviews, for a model trained on the polarity set; the reference has up to 0.87
ONE_SIDED_WORDS = 200  # of each label
MIN_REVIEW_COUNT = 15  # of reviews that have such a word
FILE_NAME = r"(?:aclImdb/)?test/(pos|neg)/(\d+_\d+)\.txt"


def read_test_split(path: Path) -> dict[bytes, str]:
    """The label of each text. The set has repeats."""
    files = sorted((match[1], match[2], text) for match, text in corpus_files(path, FILE_NAME))
    label_of = {text: label for label, _, text in files}
    for label in LABELS:
        count = list(label_of.values()).count(label)
        if count < SIZE:
            raise CourseError(f"{path} holds only {count} reviews in test/{label}. Download it again.")
    return label_of


def draw_reviews(label_of: dict[bytes, str], rng: random.Random, apart_from: Iterable[Document] = ()) -> list[Document]:
    """As many of each class, none twice, in an order that says nothing of their labels.

    None of them opens as one in `apart_from` does, since some writers post a review twice with small changes.
    """
    taken = {tuple(review.words[:OPENING]) for review in apart_from}
    reviews = []
    for label in LABELS:
        texts = [text for text in label_of if label_of[text] == label]
        if taken:
            texts = [text for text in texts if tuple(_words(text[:400])[:OPENING]) not in taken]
        reviews += [Document(label, _words(text)) for text in rng.sample(texts, SIZE // 2)]
    return rng.sample(reviews, SIZE)


def find_one_sided_words(label_of: dict[bytes, str]) -> list[tuple[str, str]]:
    """Return (label, word) for the words with the most extreme count ratios. Many are names, which no lexicon has."""
    review_counts: dict[str, Counter[bytes]] = {label: Counter() for label in LABELS}
    for text, label in label_of.items():
        review_counts[label].update(set(re.findall(rb"[a-z]+(?:['-][a-z]+)*", text.lower())))
    positive, negative = review_counts["pos"], review_counts["neg"]
    words = [word for word, count in (positive + negative).items() if count >= MIN_REVIEW_COUNT]
    ranking = sorted(words, key=lambda word: ((positive[word] + 1) / (negative[word] + 1), word))
    extremes = {"neg": ranking[:ONE_SIDED_WORDS], "pos": ranking[-ONE_SIDED_WORDS:]}
    return [(label, word.decode()) for label in LABELS for word in extremes[label]]


def _words(text: bytes) -> list[str]:
    return normalise(text.decode(errors="replace"))
