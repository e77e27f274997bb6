"""Which reviews a course uses: the usual ones, synthetic ones, or its own."""

import random
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.course import Course
from coursekit import datasets
from coursekit.reviews import synthetic
from coursekit.reviews.corpus import Document, read_reviews

from .held_out import draw_reviews, find_one_sided_words, read_test_split
from .own_reviews import FOR_A_CORPUS, FOR_A_TEST, hold_out, named_by_fold, read_own, refuse_overlap, require_enough


@dataclass
class Reviews:
    corpus: list[Document]
    held_out: list[Document]
    practice: list[Document]  # students get these too, in their key
    one_sided_words: list[tuple[str, str]] = field(default_factory=list)  # of the public source of `held_out`


def own_files(course: Course) -> dict[str, Path]:
    return course.own_data(course.parts["nb"])


def choose_reviews(course: Course, rng: random.Random) -> Reviews:
    own = own_files(course)
    corpus_source = own.get("corpus", "the usual corpus")
    corpus, held_out = _corpus_and_its_held_out(course)
    practice: list[Document] = []
    one_sided_words: list[tuple[str, str]] = []
    if "held_out" in own:
        held_out = read_own(own["held_out"], FOR_A_TEST)
        refuse_overlap(held_out, corpus, own["held_out"], corpus_source)
    elif "corpus" not in own:
        held_out, practice, one_sided_words = _usual_held_out_and_practice(course, rng)
    if "practice" in own:
        practice = read_own(own["practice"], FOR_A_TEST)
        refuse_overlap(practice, corpus, own["practice"], corpus_source)
        refuse_overlap(held_out, practice, own.get("held_out", "the held-out set"), own["practice"])
        practice = _mixed(practice, random.Random(0))
    if "corpus" in own or "held_out" in own:
        held_out = _mixed(held_out, rng)
    return Reviews(named_by_fold(corpus) if "corpus" in own else corpus, held_out, practice, one_sided_words)


def own_corpus(course: Course) -> list[Document]:
    """As students get it."""
    corpus, _ = _corpus_and_its_held_out(course)
    return named_by_fold(corpus)


def _corpus_and_its_held_out(course: Course) -> tuple[list[Document], list[Document]]:
    """Some of a course's own reviews are held out if it names no others, since film reviews would be no fair test."""
    own = own_files(course)
    if "corpus" not in own:
        return synthetic.reviews() if course.synthetic else read_reviews(datasets.fetch("polarity")), []
    reviews = read_own(own["corpus"], FOR_A_CORPUS)
    if "held_out" in own:
        return reviews, []
    corpus, held_out = hold_out(reviews, course.random("nb own held out"))
    require_enough(held_out, FOR_A_TEST, f"with no `held_out`, a fifth of {own['corpus']} is held out, and that")
    return corpus, held_out


def _usual_held_out_and_practice(
    course: Course, rng: random.Random
) -> tuple[list[Document], list[Document], list[tuple[str, str]]]:
    """Return the held-out reviews, the practice reviews, and the one-sided words of their source."""
    practice_rng = course.random("nb practice")
    if course.synthetic:
        held_out = synthetic.reviews(rng.random())
        rng.shuffle(held_out)
        practice = synthetic.reviews(practice_rng.random())
        practice_rng.shuffle(practice)
        return held_out, practice, []
    test_split = read_test_split(datasets.fetch("aclimdb"))
    held_out = draw_reviews(test_split, rng)
    return held_out, draw_reviews(test_split, practice_rng, apart_from=held_out), find_one_sided_words(test_split)


def _mixed(reviews: list[Document], rng: random.Random) -> list[Document]:
    """Without names, and in an order that says nothing of their labels."""
    unnamed = [Document(review.classifier, review.words) for review in sorted(reviews, key=lambda review: review.words)]
    return rng.sample(unnamed, len(unnamed))
