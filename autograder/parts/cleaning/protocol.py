"""What the `cleaning` lab's checks ask of a worker."""

from typing import ClassVar, Literal

from autograder.sandbox.protocol import FunctionCall

ANSWER_FILE = "labs/cleaning/cleaning.py"

Periods = list[list[str]]  # the months of each
Reduce = Literal["stem", "lemma"]
Measure = Literal[
    "number drawn", "number drawn twice", "chance of each tweet", "holds most of the scrape", "same seed, same draw"
]
Measured = dict[str, int] | list[float] | int | bool


class CleanLight(FunctionCall[str]):
    function: ClassVar[str] = "clean_light"
    tweet: str


class CleanHeavy(FunctionCall[str]):
    function: ClassVar[str] = "clean_heavy"
    tweet: str
    keep_negators: bool = False
    reduce: Reduce = "stem"


class JoinMonths(FunctionCall[Periods]):
    function: ClassVar[str] = "join_months"
    counts: dict[str, int]
    quota: int


class Draw(FunctionCall[Measured]):
    """A draw is random, so the worker reports one thing about it, and not the tweets."""

    function: ClassVar[str] = "draw"
    sizes: dict[str, int]
    quota: int
    measure: Measure
