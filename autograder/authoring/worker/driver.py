"""Calling the student's functions by name."""

from collections.abc import Iterable
from typing import Any

from autograder.authoring.protocol import Call
from autograder.sandbox.inside import student
from autograder.sandbox.inside.handlers import handles
from autograder.sandbox.inside.student import InterfaceError
from autograder.sandbox.protocol import Load


@handles(Load)
def load(request: Load) -> None:
    student.load(student.answers[0])


@handles(Call)
def call(request: Call) -> Any:
    arguments = request.arguments
    if request.arrays:
        import numpy

        arguments = [numpy.array(value) if isinstance(value, list) else value for value in arguments]
    for file in student.answers:
        function = getattr(student.load(file), request.name, None)
        if callable(function):
            return _as_data(function(*arguments))
    raise InterfaceError("no-function", name=request.name)


def _as_data(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _as_data(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return [_as_data(item) for item in sorted(value)]
    if value is None or isinstance(value, str | int | float) or hasattr(value, "tolist"):
        return value
    if isinstance(value, Iterable):
        return [_as_data(item) for item in value]
    raise InterfaceError("not-data", type=type(value).__name__)
