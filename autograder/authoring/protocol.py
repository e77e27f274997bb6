"""The one thing that a course's own part asks of a worker."""

from typing import Any

from autograder.sandbox.protocol import FunctionCall


class Call(FunctionCall[Any]):
    """A call of a function in one of the answer files. What it returns comes back as plain data."""

    name: str
    arguments: list[Any]
    arrays: bool = False  # each argument that is a list is passed as a NumPy array

    def as_written(self) -> tuple[str, tuple[Any, ...]]:
        return self.name, tuple(self.arguments)
