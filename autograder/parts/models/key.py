"""The shape of either half of the `models` lab's key. The networks are judged by behaviour, and need none."""

from msgspec import Struct

from autograder.checks.cases import Case
from autograder.checks.run import Run
from autograder.parts.models.protocol import Average, Matrix


class Key(Struct):
    average: list[Case[Average, Matrix]]


ModelsRun = Run[Key, Key]
