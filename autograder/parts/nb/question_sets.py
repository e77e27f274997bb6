"""Sets of questions, kept as the bits of an int, so that thousands of models are compared in a millisecond.

Bit i stands for question i. `a & b` is the intersection, `a | b` the union, and `a & ~b` the difference.
"""

from autograder.parts.nb.protocol import NEGATIVE, NO_LABEL, POSITIVE

QuestionSet = int
EVERY_QUESTION: QuestionSet = -1


def answered_with(letter: str, answers: str) -> QuestionSet:
    digits = {ord(other): "1" if other == letter else "0" for other in (POSITIVE, NEGATIVE, NO_LABEL)}
    return int("0" + answers[::-1].translate(digits), 2)


def only(index: int) -> QuestionSet:
    return 1 << index


def all_before(index: int) -> QuestionSet:
    return (1 << index) - 1


def first(questions: QuestionSet) -> int:
    """The index of the first question in a set that is not empty."""
    lowest_bit = questions & -questions
    return lowest_bit.bit_length() - 1


def size(questions: QuestionSet) -> int:
    return questions.bit_count()
