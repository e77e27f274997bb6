"""What the `ablation` lab's checks ask of a worker."""

from typing import ClassVar, Literal

from autograder.checks.networks.protocol import Exam, Outputs
from autograder.sandbox.protocol import FunctionCall, Request

ANSWER_FILE = "labs/ablation/study.py"

Reduce = Literal["stem", "lemma"] | None


class Giveaways(FunctionCall[list[str]]):
    function: ClassVar[str] = "giveaways"
    texts: list[str]
    labels: list[int]
    label: int
    count: int


class Treat(FunctionCall[list[str]]):
    function: ClassVar[str] = "treat"
    text: str
    remove_stop_words: bool
    reduce: Reduce


class RemoveLeaks(FunctionCall[str]):
    function: ClassVar[str] = "remove_leaks"
    article: str


class ObserveBiLSTM(Request[Outputs]):
    dense_layers: int
    exam: Exam
