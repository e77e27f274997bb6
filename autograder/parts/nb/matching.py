"""Matching a model's answers against the key's family of right and wrong models."""

import math
from typing import NamedTuple

from autograder.findings import Finding
from autograder.parts.nb import question_sets
from autograder.parts.nb.examples import all_questions, worked_example
from autograder.parts.nb.key import KnownModel, Suite
from autograder.parts.nb.mistakes import MISTAKES
from autograder.parts.nb.protocol import NEGATIVE, NO_LABEL, POSITIVE, Mode, Probe
from autograder.parts.nb.question_sets import EVERY_QUESTION, QuestionSet, answered_with
from coursekit.reviews.corpus import LABELS

# The share of obvious questions that an unrecognised model must get right to earn anything. The hidden probes are
# there to catch stored answers, and ask for less, so that a model near the mark is not judged otherwise in grading.
SENSIBLE = 0.85
SENSIBLE_IF_HIDDEN = 0.7
MAX_UNLABELLED = 0.25  # the share of questions that may get no label, in a model that earns anything
# The mistake that it is to count in the other mode's way. Any other counting is named after its mistake already.
WRONG_COUNTING = {"tokens": "flag-no-effect", "binary": "always-binary"}


class Shown(NamedTuple):
    """The question that a finding has as its example."""

    probe_number: int
    question: str


def right_counting(mode: Mode) -> str:
    return "binary" if mode == "binary" else "tokens"


class AnswerSheet:
    """One model's answers to a suite.

    `known_words_only` is for a model that changes as it classifies, and so has its own way with a word that a class
    lacks. Questions with such a word are then left out of the matching.
    """

    def __init__(self, suite: Suite, answers: str, mode: Mode, known_words_only: bool) -> None:
        self.suite = suite
        self.answers = answers
        self.right_counting = right_counting(mode)
        self.shown: dict[str, Shown] = {}  # by the id of a finding
        self.questions = all_questions(suite.probes)
        self.positive = answered_with(POSITIVE, answers)
        self.unlabelled = answered_with(NO_LABEL, answers)
        self.has_labels = question_sets.size(self.unlabelled) <= MAX_UNLABELLED * len(answers)
        self.short_questions = question_sets.all_before(len(answers) - len(suite.probes[-1].questions))

        self.comparable = self.positive | answered_with(NEGATIVE, answers)
        if known_words_only:
            for index, (probe, question) in enumerate(self.questions):
                if not _both_classes_know(probe, question):
                    self.comparable &= ~question_sets.only(index)

    def matches(self, among: QuestionSet = EVERY_QUESTION) -> list[KnownModel]:
        """The models with the fewest mistakes that give these answers to these questions."""
        compared = among & self.comparable
        found = []
        fewest = math.inf
        for model, positive, sure in self.suite.unpacked_family:
            if len(model.mistakes) > fewest:  # and so has every later one
                break
            differences = (positive ^ self.positive) & sure & compared
            if not differences:
                found.append(model)
                fewest = min(fewest, len(self.mistakes_of(model)))
        return [model for model in found if len(self.mistakes_of(model)) == fewest]

    def mistakes_of(self, model: KnownModel) -> list[str]:
        """In this mode, in which only one way of counting is right."""
        mistakes = list(model.mistakes)
        if model.counting != self.right_counting:
            mistakes.append(WRONG_COUNTING.get(model.counting, model.counting))
        return mistakes

    def explained_by(self, mistake_id: str) -> QuestionSet:
        """The questions that a model with this mistake alone answers as the student's did."""
        for model in self.suite.family:
            if self.mistakes_of(model) == [mistake_id]:
                return model.behaviour.sure & ~model.behaviour.disagreements(self.positive)
        return 0

    def is_sensible(self, hidden: bool) -> bool:
        obvious = self.suite.obvious
        missed = obvious.disagreements(self.positive) | (self.unlabelled & obvious.sure)
        needed = SENSIBLE_IF_HIDDEN if hidden else SENSIBLE
        return question_sets.size(missed) <= (1 - needed) * question_sets.size(obvious.sure)

    def finding(self, mistake_id: str, preferred: QuestionSet = 0, **blanks: object) -> Finding:
        """With the smallest question that every right model answers alike, and this one otherwise."""
        right = [model.behaviour for model in self.suite.right_laplace_models if model.counting == self.right_counting]
        standard = right[0]
        clearly_wrong = EVERY_QUESTION
        for behaviour in right:
            clearly_wrong &= behaviour.disagreements(self.positive) | (self.unlabelled & behaviour.sure)
            clearly_wrong &= ~behaviour.disagreements(standard.positive)

        choices = (clearly_wrong & preferred) or clearly_wrong or standard.disagreements(self.positive)
        if not choices:
            return MISTAKES.finding(mistake_id, **blanks)
        index = question_sets.first(choices & self._without_unknown_words() or choices)
        probe, question = self.questions[index]
        self.shown[mistake_id] = Shown(self.suite.probes.index(probe), question)
        expected = POSITIVE if standard.positive & question_sets.only(index) else NEGATIVE
        example = worked_example(probe.reviews, question, expected, given=self.answers[index])
        return MISTAKES.finding(mistake_id, example, **blanks)

    def _without_unknown_words(self) -> QuestionSet:
        """The short questions with one right table: an unknown word may be skipped or smoothed."""
        found = 0
        index = 0
        for probe in self.suite.probes[:-1]:
            vocabulary = {word for _, text in probe.reviews for word in text.split()}
            for question in probe.questions:
                if vocabulary.issuperset(question.split()):
                    found |= question_sets.only(index)
                index += 1
        return found


def _both_classes_know(probe: Probe, question: str) -> bool:
    for label in LABELS:
        known = {word for review_label, text in probe.reviews if review_label == label for word in text.split()}
        if not known.issuperset(question.split()):
            return False
    return True
