"""Reading a course's own reviews, and refusing those on which no fair grade can be given."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from coursekit.console import CourseError, warn
from coursekit.decoding import decoded
from coursekit.reviews.corpus import FOLDS, LABELS, Document, into_folds, normalise, review_files
from coursekit.tables import open_table

COLUMNS = {"text": ("review", "content"), "label": ("sentiment", "polarity", "class")}
SPELLINGS = {
    "pos": ("pos", "positive", "1", "+1", "1.0", "1,0"),
    "neg": ("neg", "negative", "0", "-1", "0.0", "0,0", "-1.0"),
}
LABEL_OF = {spelling: label for label, spellings in SPELLINGS.items() for spelling in spellings}
ARCHIVES = (".zip", ".tar", ".gz", ".tgz")
MAX_REVIEWS = 100_000
MAX_WORDS = 25_000_000
OPENING = 40  # words; two reviews that share so many at the start are one review
PLACES_SHOWN = 10


class Least(NamedTuple):
    reviews: int
    of_each_class: int


FOR_A_CORPUS = Least(reviews=100, of_each_class=2 * FOLDS)
FOR_A_TEST = Least(reviews=40, of_each_class=10)


def read_own(path: Path, least: Least) -> list[Document]:
    """Spelled as the usual corpus is. Each review's name says where it is in the file or the folder."""
    reviews = []
    words = 0
    for place, label, text in _labelled_texts(path):
        review = Document(label, normalise(text), place)
        words += len(review.words)
        if review.words:
            reviews.append(review)
        if len(reviews) > MAX_REVIEWS or words > MAX_WORDS:
            raise CourseError(f"{path} is too large: the limit is {MAX_REVIEWS:,} reviews and {MAX_WORDS:,} words.")
    reviews = _without_repeats(reviews, path)
    require_enough(reviews, least, str(path))
    return reviews


def _labelled_texts(path: Path) -> Iterator[tuple[str, str, str]]:
    if path.is_dir() or path.suffix.lower() in ARCHIVES:
        for (name, label), content in review_files(path).items():
            yield f"{label}/{name}", label, decoded(content)
        return
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise CourseError(f"{path} is a spreadsheet. Save it as 'CSV UTF-8'.")
    with open_table(path, COLUMNS) as table:
        for line, row in table.records():
            written = row["label"].strip().lower()
            if written not in LABEL_OF:
                raise CourseError(f"{path}, line {line}: unknown label {written[:40]!r}. Use pos and neg, or 1 and 0.")
            yield f"line {line}", LABEL_OF[written], row["text"]


def _opening(review: Document) -> str:
    """The same for two copies of a review, however their punctuation differs."""
    return " ".join(re.findall(r"\w+", " ".join(review.words[: 3 * OPENING]))[:OPENING])


def _without_repeats(reviews: list[Document], path: Path) -> list[Document]:
    """A review in two folds would be tested on after being trained on."""
    first: dict[int, Document] = {}
    repeats = []
    for review in reviews:
        if first.setdefault(hash(tuple(review.words)), review) is not review:
            repeats.append(review.name)
    if repeats:
        warn(f"warning: {path}: {len(repeats):,} repeated reviews are left out. The first is at {repeats[0]}.")
    return list(first.values())


def require_enough(reviews: list[Document], least: Least, source: str) -> None:
    counts = Counter(review.classifier for review in reviews)
    if len(counts) == 1:
        raise CourseError(f"{source} has only one class: every review is {reviews[0].classifier}.")
    if len(reviews) < least.reviews or min(counts[label] for label in LABELS) < least.of_each_class:
        raise CourseError(
            f"{source} is too small: it has {counts['pos']} pos and {counts['neg']} neg distinct reviews. "
            f"It needs {least.reviews} in all, and {least.of_each_class} of each."
        )


def refuse_overlap(
    held_out: list[Document], given: list[Document], held_out_source: object, given_source: object
) -> None:
    place_of = {_opening(review): review.name for review in given}
    shared = [review for review in held_out if _opening(review) in place_of]
    if shared:
        places = [f"{review.name} is {place_of[_opening(review)]} there" for review in shared[:PLACES_SHOWN]]
        raise CourseError(
            f"{held_out_source} overlaps {given_source}, in {len(shared):,} of its reviews: {', '.join(places)}. "
            "Take them out of one."
        )


def hold_out(reviews: list[Document], rng: random.Random) -> tuple[list[Document], list[Document]]:
    """The students' reviews, and a fifth of each class that they do not get."""
    drawn = set()
    for label in LABELS:
        openings = sorted({_opening(review) for review in reviews if review.classifier == label})
        drawn.update(rng.sample(openings, len(openings) // 5))
    given = [review for review in reviews if _opening(review) not in drawn]
    held_out = [review for review in reviews if _opening(review) in drawn]
    return given, held_out


def named_by_fold(reviews: list[Document]) -> list[Document]:
    """With names that give students the grader's folds, and in an order that mixes the classes."""
    by_file_name = [Document(review.classifier, review.words, review.name.rpartition("/")[2]) for review in reviews]
    by_file_name.sort(key=lambda review: (review.words, review.classifier))  # the file's order changes nothing
    rng = random.Random(0)
    renamed = []
    for number, fold in enumerate(into_folds(by_file_name)):
        for index, review in enumerate(rng.sample(sorted(fold, key=lambda review: review.words), len(fold))):
            renamed.append(Document(review.classifier, review.words, f"cv{number}_{index:05}.txt"))
    return renamed
