"""Naive Bayes as one formula, with a slot for each thing that can go wrong.

The family has thousands of models, so each is scored on all questions of all probes at once. An array has a row for
each class, pos first, and a column for each question, or for each distinct word of each question.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Literal, NamedTuple

import numpy as np
from numpy import ndarray

from autograder.parts.nb.protocol import Probe
from coursekit.reviews.corpus import LABELS

# How often a word counts: each time it occurs, once in each document, or once in the whole class.
Unit = Literal["tokens", "documents", "corpus"]


class Counting(NamedTuple):
    in_counts: Unit
    in_totals: Unit
    in_question: Unit


class UnknownWords(NamedTuple):
    """An accepted way to treat words that training never saw."""

    skipped: bool = False
    extra_slots: int = 0  # added to the vocabulary's size
    extra_count: int = 0  # added to the denominator, without the smoothing constant
    slot_for_themselves: bool = False  # an extra slot, but only in an unknown word's own denominator


UNKNOWN_WORDS = [
    UnknownWords(),
    UnknownWords(skipped=True),
    UnknownWords(extra_slots=1),
    UnknownWords(extra_slots=1, skipped=True),
    UnknownWords(extra_count=1),
    UnknownWords(extra_count=1, skipped=True),
    UnknownWords(slot_for_themselves=True),
]
EVERY_TOKEN = Counting("tokens", "tokens", "tokens")
BINARY = Counting("documents", "documents", "documents")


@dataclass(frozen=True)
class Model:
    """By default, the handout's. A slot holds a mistake's id, and after a colon which form of that mistake it is."""

    constant: float = 1.0
    unknown_words: int = 0  # a position in UNKNOWN_WORDS
    counting: Counting = EVERY_TOKEN
    prior: str = ""
    vocabulary: str = ""
    total: str = ""
    smoothing: str = ""
    decision: str = ""

    @property
    def mistakes(self) -> tuple[str, ...]:
        slots = (self.prior, self.vocabulary, self.total, self.smoothing, self.decision)
        return tuple(slot.partition(":")[0] for slot in slots if slot)


class ScoredWords(NamedTuple):
    """The words that a model scores. They do not depend on its smoothing constant."""

    times: ndarray  # for each word of each question
    words: ndarray  # in each question
    unknown_words: ndarray


class WordSums(NamedTuple):
    """Sums over the words of each question."""

    numerators: ndarray  # of their smoothed counts, or the logarithms of those
    words: ndarray  # how many were scored
    unknown_words: ndarray


class Questions:
    """The counts behind each question of some probes."""

    def __init__(self, probes: Iterable[Probe]) -> None:
        self._word_ids: dict[str, int] = defaultdict(count().__next__)
        self._bag_of = cache(self._bag)
        self._scored_words_of = cache(self._scored_words)
        self._sums_of = cache(self._sums)
        by_probe = [self._count(probe) for probe in probes]

        def joined(name: str) -> ndarray:
            return np.concatenate([counts[name] for counts in by_probe], axis=-1)

        # For each word of each question.
        self.counts = {unit: joined(unit) for unit in ("tokens", "documents", "corpus")}
        self.repeats = joined("repeats")
        self.is_known = self.counts["tokens"].any(axis=0)
        # For each question.
        self.totals = {unit: joined(f"total {unit}") for unit in self.counts}
        self.documents = joined("reviews")
        self.vocabulary = joined("vocabulary")
        self.all_absent = joined("all absent")
        distinct_words = joined("distinct words")
        self._log_priors = np.log(self.documents / self.documents.sum(axis=0))
        self.size = len(distinct_words)
        self.question_of_word = np.repeat(np.arange(self.size), distinct_words)

    def margins(self, model: Model) -> ndarray:
        """The positive score less the negative one."""
        return self.margins_and_rounding(model)[0]

    def margins_and_rounding(self, model: Model) -> tuple[ndarray, ndarray]:
        """The margins, and how far rounding in float32 could move each."""
        positive, negative = self._likelihoods(model) + self._priors(model)
        margins = negative - positive if model.decision == "less-likely-class" else positive - negative
        return margins, 1e-5 * (1 + np.abs(positive))

    def _priors(self, model: Model) -> ndarray:
        if not model.prior:
            return self._log_priors
        sizes = self.documents
        if model.prior == "prior-from-tokens":
            sizes = self.totals[model.counting.in_totals]
        elif model.prior == "prior-from-tokens:unclipped":
            sizes = self.totals["tokens"]
        elif model.prior == "prior-swapped":
            sizes = self.documents[::-1]
        priors = sizes / sizes.sum(axis=0)

        if model.prior == "prior-not-logged":
            return priors
        if model.prior == "prior-missing":
            return np.zeros_like(priors)
        if model.prior == "prior-per-word":
            return self._word_sums(model).words * np.log(priors)
        return np.log(priors)

    def _likelihoods(self, model: Model) -> ndarray:
        denominators = self._denominators(model)
        if model.decision == "bernoulli":
            present = (self.counts["documents"] + 1) / denominators[:, self.question_of_word]
            return self.all_absent + self._sum_by_question(np.log(present / (1 - present)) * self.is_known)

        sums = self._word_sums(model)
        if model.decision == "probabilities-added":
            return sums.numerators / denominators
        likelihoods = sums.numerators - sums.words * np.log(denominators)
        if UNKNOWN_WORDS[model.unknown_words].slot_for_themselves:
            likelihoods = likelihoods - sums.unknown_words * np.log1p(model.constant / denominators)
        return likelihoods

    def _denominators(self, model: Model) -> ndarray:
        if model.decision.startswith("bernoulli"):
            return self.documents + 2
        tokens = self.totals[model.counting.in_totals]
        distinct_words = self.totals["corpus"]
        totals = {
            "": tokens,
            "total-is-types": distinct_words,
            "total-is-documents": self.documents,
            "total-of-both": tokens.sum(axis=0),
        }
        vocabulary_sizes = {
            "": self.vocabulary,
            "vocabulary-per-class": distinct_words,
            "vocabulary-summed": distinct_words.sum(axis=0),
            "vocabulary-missing": 0,
            "vocabulary-missing:one": 1,
            "vocabulary-is-tokens": tokens.sum(axis=0),
            "vocabulary-is-tokens:unclipped": self.totals["tokens"].sum(axis=0),
        }
        unknown_words = UNKNOWN_WORDS[model.unknown_words]
        slots = vocabulary_sizes[model.vocabulary] + unknown_words.extra_slots
        constant = 1 if model.smoothing == "smoothing-inconsistent" else model.constant
        return totals[model.total] + constant * slots + unknown_words.extra_count

    def _word_sums(self, model: Model) -> WordSums:
        """Many models have the same sums, since they differ only in the prior or the denominator."""
        return self._sums_of(
            counted=model.counting.in_counts,
            asked=model.counting.in_question,
            constant=model.constant,
            smoothing=model.smoothing,
            skip_unknown=UNKNOWN_WORDS[model.unknown_words].skipped,
            in_logs=model.decision != "probabilities-added",
        )

    def _sums(
        self, counted: Unit, asked: Unit, constant: float, smoothing: str, skip_unknown: bool, in_logs: bool
    ) -> WordSums:
        counts = self.counts[counted]
        scored = self._scored_words_of(counted, asked, skip_unknown, skip_zero=smoothing == "zero-count-skipped")
        smoothed = np.where(counts > 0, counts, constant) if smoothing == "smoothing-unseen-only" else counts + constant
        terms = np.log(smoothed) if in_logs else smoothed
        return WordSums(self._sum_by_question(scored.times * terms), scored.words, scored.unknown_words)

    def _scored_words(self, counted: Unit, asked: Unit, skip_unknown: bool, skip_zero: bool) -> ScoredWords:
        times = self.repeats if asked == "tokens" else np.ones_like(self.repeats)
        if skip_unknown:
            times = times * self.is_known
        if skip_zero:
            times = times * (self.counts[counted] > 0)
        return ScoredWords(times, self._sum_by_question(times), self._sum_by_question(times * ~self.is_known))

    def _sum_by_question(self, by_word: ndarray) -> ndarray:
        rows = np.broadcast_to(by_word, (len(LABELS), len(self.question_of_word)))
        return np.array([np.bincount(self.question_of_word, row, self.size) for row in rows])

    def _bag(self, text: str) -> tuple[ndarray, ndarray]:
        """The id of each distinct word, and how often it occurs."""
        ids = np.fromiter(map(self._word_ids.__getitem__, text.split()), int)
        return np.unique(ids, return_counts=True)

    def _joined_bags(self, texts: list[str]) -> tuple[ndarray, ndarray]:
        ids, repeats = zip(*map(self._bag_of, texts))
        return np.concatenate(ids), np.concatenate(repeats)

    def _count(self, probe: Probe) -> dict[str, ndarray]:
        """One probe's columns of each array."""
        asked_ids, asked_repeats = self._joined_bags(probe.questions)
        texts = [[text for label, text in probe.reviews if label == wanted] for wanted in LABELS]
        bags = [self._joined_bags(class_texts) for class_texts in texts]
        words = len(self._word_ids)
        tokens = np.array([np.bincount(ids, repeats, words) for ids, repeats in bags])
        documents = np.array([np.bincount(ids, None, words) for ids, _ in bags], float)
        tables = {"tokens": tokens, "documents": documents, "corpus": np.minimum(tokens, 1)}

        reviews = np.array([len(class_texts) for class_texts in texts], float)
        is_seen = tokens.any(axis=0)
        chance_of_presence = (documents[:, is_seen] + 1) / (reviews[:, None] + 2)
        for_each_class = {f"total {unit}": table.sum(axis=1) for unit, table in tables.items()}
        for_each_class["reviews"] = reviews
        for_each_class["vocabulary"] = np.full(len(LABELS), is_seen.sum(), float)
        for_each_class["all absent"] = np.log(1 - chance_of_presence).sum(axis=1)  # Bernoulli's score with no words

        columns = {unit: table[:, asked_ids] for unit, table in tables.items()}
        for name, values in for_each_class.items():
            columns[name] = np.repeat(values[:, None], len(probe.questions), axis=1)
        columns["repeats"] = asked_repeats
        columns["distinct words"] = np.array([len(self._bag_of(question)[0]) for question in probe.questions])
        return columns
