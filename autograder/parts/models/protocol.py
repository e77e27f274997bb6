"""What the `models` lab's checks ask of a worker."""

from typing import ClassVar

from autograder.checks.networks.protocol import Exam, Outputs
from autograder.sandbox.protocol import FunctionCall, Request

ANSWER_FILE = "labs/models/architectures.py"

Matrix = list[list[float]]  # (texts, classes)


class Observe(Request[Outputs]):
    class_name: str
    exam: Exam


class Average(FunctionCall[Matrix]):
    function: ClassVar[str] = "average"
    scores: list[Matrix]  # of each model
