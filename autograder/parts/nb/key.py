"""The shape of Part 1's key. It holds what right and wrong models answer, and none of their code."""

import pickle
from functools import cached_property
from typing import Annotated

from msgspec import Meta, Struct

from autograder.checks.run import Run
from autograder.parts.nb.indicative_words import find_indicative_words
from autograder.parts.nb.protocol import Labelled, Mode, Probe
from autograder.parts.nb.question_sets import QuestionSet
from coursekit.reviews.corpus import split_words

LAPLACE = (1.0, 1.0)  # the range of smoothing constants of a model that adds one
USUAL_WORDS = 1_500_000  # in the polarity set


class Behaviour(Struct, array_like=True, gc=False):
    """A model's answers to a list of questions, as two packed sets."""

    packed_positive: bytes
    packed_sure: bytes

    @property
    def positive(self) -> QuestionSet:
        return int.from_bytes(self.packed_positive, "little")

    @property
    def sure(self) -> QuestionSet:
        """The questions that are not ties, or nearly. On the others, either label is right."""
        return int.from_bytes(self.packed_sure, "little")

    def disagreements(self, positive: QuestionSet) -> QuestionSet:
        """Where another model, which calls these questions positive, departs from this one."""
        return (self.positive ^ positive) & self.sure


class KnownModel(Struct, array_like=True, gc=False):
    """One model of the family: a right Naive Bayes, or one with known mistakes."""

    counting: str  # "tokens", "binary", or the id of a mistaken mixture of the two
    mistakes: tuple[str, ...]  # other than in its counting
    smoothing: tuple[float, float]  # the range of constants that behave so
    unknown_words: int  # which of the accepted ways to treat them
    behaviour: Behaviour


class SignalProbe(Struct):
    reviews: Labelled
    right: list[list[str]]  # the vocabulary in order, for each class
    mistaken: dict[str, list[list[str]]]  # the same, under each mistaken way to rank
    unfair_after: list[str]  # mistakes of the model, already paid for, that would change its answer


class Working(Struct, array_like=True, gc=False):
    """What one would work out by hand for a probe. Each pair is for pos and for neg."""

    reviews: tuple[int, int]
    tokens: tuple[int, int]
    vocabulary: int
    counts: dict[str, tuple[int, int]]
    scores: list[tuple[float, float]]  # of each question


class Suite(Struct, dict=True, kw_only=True):
    """Probes, and what the family answers to them."""

    probes: list[Probe]  # smallest first; the last has documents of real length
    family: list[KnownModel]  # fewest mistakes first
    obvious: Behaviour  # sure of the questions that any sensible classifier gets right
    close_calls: list[Probe]  # any change of the model tips some of these, but none is a tie
    underflow: Probe  # two long and obvious questions, one of each class
    # Templates have two blanks, {x} and {y}, for words that a model may treat specially.
    templates: list[Probe]
    small_templates: list[Probe]  # small enough to show, and so prone to ties
    stop_list: list[str]
    stop_words: tuple[str, str]  # two of them, for the blanks
    signal: list[SignalProbe]
    workings: dict[str, list[Working]] = {}  # of the short probes, for each right way of counting

    @cached_property
    def unpacked_family(self) -> list[tuple[KnownModel, QuestionSet, QuestionSet]]:
        """Each model with its positive and its sure questions, unpacked once for the whole class."""
        return [(model, model.behaviour.positive, model.behaviour.sure) for model in self.family]

    @cached_property
    def right_laplace_models(self) -> list[KnownModel]:
        """Whatever their counting."""
        return [model for model in self.family if model.smoothing == LAPLACE and not model.mistakes]


class Review(Struct, array_like=True):
    name: str
    label: str
    text: str


class PublicKey(Struct, dict=True, kw_only=True):
    suite: Suite
    padded_suite: Suite  # for code that assumes a real corpus: no vocabulary in it is small
    folds: list[list[Review]]
    constants: list[float]  # the smoothing constants of `predictions`
    predictions: dict[Mode, list[list[Behaviour]]]  # of right models in 10-fold: by unknown words, then by constant
    accuracy: dict[Mode, float]  # of the standard model
    practice: list[Review] = []  # like the held-out reviews, and none of them
    ta_practice_accuracy: float = 0
    is_own: bool = False  # the corpus is the course's own

    @property
    def reviews(self) -> list[Review]:
        return [review for fold in self.folds for review in fold]

    @cached_property
    def size(self) -> float:
        """How many times larger than the usual corpus it is, and at least 1."""
        return max(sum(review.text.count(" ") for review in self.reviews) / USUAL_WORDS, 1)

    @cached_property
    def majority(self) -> float:
        """The accuracy of always giving the commoner label."""
        positive = sum(review.label == "pos" for review in self.reviews) / len(self.reviews)
        return max(positive, 1 - positive)

    @property
    def chance(self) -> float:
        """A model below this accuracy only guesses. Where right models do little better, it is closer to them."""
        return min(self.majority + 0.05, (self.majority + max(self.accuracy.values())) / 2)

    @cached_property
    def indicative_words(self) -> list[tuple[str, str]]:
        """(label, word) for the words that best predict the labels of the corpus."""
        return find_indicative_words((review.label, review.text) for review in self.reviews)

    @cached_property
    def pickled_folds(self) -> bytes:
        """A worker loads this five times as fast as it would split and intern the text."""
        return pickle.dumps([[(review.label, split_words(review.text)) for review in fold] for fold in self.folds])


class HiddenKey(Struct, dict=True, kw_only=True):
    suite: Suite
    padded_suite: Suite
    seed: int
    held_out: list[Review]
    ta_accuracy: float
    beyond_honest: float = 1  # a held-out accuracy that no model is known to reach from this corpus
    is_private: bool = False  # the held-out reviews are from staff's own file, so no submission has their labels
    one_sided_words: list[tuple[str, str]] = []  # (label, word), from the whole public source of `held_out`

    @cached_property
    def indicative_words(self) -> list[tuple[str, str]]:
        """(label, word) for the words that best predict the labels of `held_out`."""
        return find_indicative_words((review.label, review.text) for review in self.held_out)


class Options(Struct, forbid_unknown_fields=True):
    """Part 1's own keys in course.toml."""

    ta_smoothing: Annotated[float, Meta(gt=0, le=1e4)]
    corpus: str = ""
    held_out: str = ""
    practice: str = ""


NBRun = Run[PublicKey, HiddenKey]
