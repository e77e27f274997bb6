"""The shape of Part 2's key."""

from msgspec import Struct

from autograder.checks.run import Run
from coursekit.emotions.corpus import EncodedTweets, Examples


class PublicKey(Struct):
    corpus: EncodedTweets  # of the students' own file
    reference_f1: float  # on its development set


class HiddenKey(Struct):
    held_out: Examples
    reference_f1: float
    seed: int  # of the hidden probes


class Options(Struct, forbid_unknown_fields=True):
    """Part 2's own keys in course.toml."""

    tweets: str = ""


RNNRun = Run[PublicKey, HiddenKey]
