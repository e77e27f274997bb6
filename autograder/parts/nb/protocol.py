"""What Part 1's checks ask of a worker.

A model's answers travel as a string with one letter for each review: p, n, or ? for anything that is not a label.
"""

from typing import Literal

from msgspec import Struct

from autograder.checks.slips.protocol import Edit
from autograder.sandbox.protocol import Request

ANSWER_FILE = "NB/NaiveBayes.py"
POSITIVE = "p"
NEGATIVE = "n"
NO_LABEL = "?"
MAX_NUMBERS = 2000  # that are watched; the last ones are kept
TOP = 10  # signal words of each class

Mode = Literal["plain", "stop", "binary", "best"]  # which flag is set
FLAGS = {
    "plain": (),
    "stop": ("stopWordsFilter", "FILTER_STOP_WORDS"),
    "binary": ("naiveBayesBool", "BOOLEAN_NB"),
    "best": ("bestModel", "BEST_MODEL"),
}
Labelled = list[tuple[str, str]]  # the label and the text of each review


class Probe(Struct, array_like=True):
    """A small corpus to train on, and texts to classify."""

    reviews: Labelled
    questions: list[str]


class Remarks(Struct):
    """What the worker noticed along the way."""

    not_a_label: str = ""  # something that `classify` returned
    hidden_method: str = ""  # the name of a provided method that an attribute hides
    changes_list: bool = False


class ProbeAnswers(Struct):
    answers: list[str]  # for each probe
    remarks: Remarks


class AskProbes(Request[ProbeAnswers]):
    """Train a new model on each probe, and classify its questions."""

    mode: Mode
    probes: list[Probe]
    reimport: bool  # run the whole file again before each probe, which drops any state on the class
    interned_labels: bool  # without this, a comparison with `is` fails


class SignalWords(Request[tuple[list[str], list[str]]]):
    """Train the plain model, and call `analyze_model`."""

    reviews: Labelled
    classify_first: bool  # some models finish training there


class Train(Request[float]):
    """Train a model, and keep it. Returns the processor time."""

    keeps_a_model = True
    mode: Mode
    reviews: Labelled


class Classified(Struct):
    answers: str
    seconds: float  # of processor time


class Classify(Request[Classified]):
    """Classify with the model that was kept."""

    texts: list[str]


class SharedFolds(Struct):
    answers: list[str]  # for each fold
    by_forks: bool  # or else by copies of the model


class CrossValidate(Request[SharedFolds | None]):
    """None if training cannot be shared between folds. Keeps a model trained on all folds."""

    mode: Mode
    pickled_folds: bytes  # for each fold, the label and the words of each review
    orders: list[list[int]]  # in which to classify each fold's reviews
    cores: int


class Trial(Struct):
    """Probes, and the answers that would be right. They are public, so a worker may have them."""

    mode: Mode
    probes: list[Probe]
    right: list[tuple[int, int]]  # for each right model, the set of questions that it calls positive, and is sure of


class SignalTrial(Struct):
    reviews: Labelled
    right: list[list[str]]  # the ten words of each class


class FoundEdit(Struct):
    edit: Edit
    in_training_only: bool  # its line does not run when a review is classified


class FindEdit(Request[FoundEdit | None]):
    """Find a small edit with which the code passes the `wanted` trials, and those of the `others` that it passes now.

    Of several, it is the one that passes most of the others.
    """

    wanted: list[Trial | SignalTrial]
    others: list[Trial | SignalTrial]
    rejected: list[Edit]
    most_edits: int
    seconds: float
    timed_out: bool  # the unedited code has


class Number(Struct):
    """One that the student's code computed."""

    role: Literal["logged", "quotient", "compared", "element"]  # the last is of an array that was logged
    value: float
    line: int
    file: str
    label: str  # the class and the word that it seems to be for, where the code shows that
    word: str
    fraction: tuple[float, float] | None = None  # what was divided to get it


class WatchNumbers(Request[list[Number]]):
    """Train on the probe and classify its one question. Returns the numbers on the way, in order."""

    mode: Mode
    probe: Probe
