"""Part 1's key, and the reviews that go in the students' bundle."""

import random
from dataclasses import replace

import numpy as np

from autograder.checks.run import AnyRun
from autograder.course.course import Course
from autograder.parts.nb.checks import STOP_LIST
from autograder.parts.nb.key import Behaviour, HiddenKey, PublicKey, Review
from autograder.parts.nb.protocol import Mode, Probe
from autograder.parts.nb.special_words import ORDINARY
from coursekit import datasets
from coursekit.console import CourseError
from coursekit.reviews import synthetic
from coursekit.reviews.corpus import Document, corpus_files, into_folds, review_files, tokens

from .baselines import baselines as baselines
from .family import behaviour
from .formula import BINARY, UNKNOWN_WORDS, Model, Questions
from .held_out import BEYOND_HONEST
from .reviews import choose_reviews, own_corpus, own_files
from .suites import make_suite, usable_stop_words
from .ta_model import ta_accuracy, ta_constants

# The smoothing constants for which right models' answers on the corpus are stored.
CONSTANTS = [1e-12, 1e-8, 1e-5, 1e-3, 0.01, 0.03, 0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0, 30.0, 100.0, 1e3, 1e4]


def make_key(course: Course, reference: AnyRun) -> tuple[PublicKey, HiddenKey]:
    stop_list = _read_stop_list(course)
    rng = course.random("nb")
    chosen = choose_reviews(course, rng)
    reviews, held_out, practice = chosen.corpus, chosen.held_out, chosen.practice
    own = own_files(course)
    is_usual = not course.synthetic and own.keys() <= {"practice"}

    constants = ta_constants(course)
    hidden = HiddenKey(
        suite=make_suite(rng, stop_list, padded=False),
        padded_suite=make_suite(rng, stop_list, padded=True),
        seed=rng.getrandbits(60),
        held_out=_stored(held_out),
        ta_accuracy=max(ta_accuracy(reviews, held_out, constant) for constant in constants),
        beyond_honest=BEYOND_HONEST if is_usual else 1,
        is_private="held_out" in own,
        one_sided_words=chosen.one_sided_words,
    )
    public = _public_key(into_folds(reviews), stop_list)
    public.is_own = "corpus" in own
    if practice:
        public.practice = _stored(practice)
        public.ta_practice_accuracy = max(ta_accuracy(reviews, practice, constant) for constant in constants)
    return public, hidden


def student_files(course: Course) -> dict[str, bytes]:
    if "corpus" in own_files(course):
        files = {f"{review.label}/{review.name}": review.text.encode() for review in _stored(own_corpus(course))}
        files["README"] = (course.part_settings["nb"].credit or "This course's own reviews.").encode()
    elif course.synthetic:
        files = {f"{review.label}/{review.name}": review.text.encode() for review in _stored(synthetic.reviews())}
        files["SYNTHETIC"] = synthetic.NOTICE.encode()
    else:
        corpus = datasets.fetch("polarity")
        files = {f"{label}/{name}": text for (name, label), text in review_files(corpus).items()}
        readmes = [text for _, text in corpus_files(corpus, r"(movie_reviews/)?(poldata\.)?README[.\d]*")]
        files["README"] = readmes[0] if readmes else datasets.DATASETS["polarity"].credit.encode()
    return {f"NB/data/imdb/{name}": content for name, content in files.items()}


def _read_stop_list(course: Course) -> list[str]:
    path = course.file(STOP_LIST)
    stop_list = tokens(path.read_bytes())
    if len(usable_stop_words(stop_list)) < 2:
        raise CourseError(f"{path} needs at least two words of three letters or more.")
    clashes = set(stop_list) & set(ORDINARY)
    if clashes:
        raise CourseError(f"{path} must not hold {min(clashes)!r}, which the probes use.")
    return stop_list


def _public_key(folds: list[list[Document]], stop_list: list[str]) -> PublicKey:
    with_stop_words = _cross_validation(folds, without=set())
    without_stop_words = _cross_validation(folds, without=set(stop_list))
    right_models: dict[Mode, tuple[Questions, Model]] = {
        "plain": (with_stop_words, Model()),
        "stop": (without_stop_words, Model()),
        "binary": (with_stop_words, Model(counting=BINARY)),
    }
    is_positive = np.array([review.classifier == "pos" for fold in folds for review in fold])
    predictions = {}
    accuracy = {}
    for mode, (questions, model) in right_models.items():
        predictions[mode] = [
            _by_constant(questions, replace(model, unknown_words=way)) for way in range(len(UNKNOWN_WORDS))
        ]
        says_positive = questions.margins(model) > 0
        accuracy[mode] = float(np.mean(says_positive == is_positive))

    rng = random.Random(0)
    return PublicKey(
        suite=make_suite(rng, stop_list, padded=False),
        padded_suite=make_suite(rng, stop_list, padded=True),
        folds=[_stored(fold) for fold in folds],
        constants=CONSTANTS,
        predictions=predictions,
        accuracy=accuracy,
    )


def _by_constant(questions: Questions, model: Model) -> list[Behaviour]:
    return [behaviour(*questions.margins_and_rounding(replace(model, constant=constant))) for constant in CONSTANTS]


def _cross_validation(folds: list[list[Document]], without: set[str]) -> Questions:
    """A probe for each fold, which trains on the others."""

    def labelled(review: Document) -> tuple[str, str]:
        return review.classifier, " ".join(word for word in review.words if word not in without)

    labelled_folds = [[labelled(review) for review in fold] for fold in folds]
    probes = []
    for fold in labelled_folds:
        training = [review for other in labelled_folds if other is not fold for review in other]
        probes.append(Probe(training, [text for _, text in fold]))
    return Questions(probes)


def _stored(reviews: list[Document]) -> list[Review]:
    return [Review(review.name, review.classifier, " ".join(review.words)) for review in reviews]
