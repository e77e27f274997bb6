"""Doing what an instructor's test asks of the student's objects."""

import io
import operator
import pickle
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from autograder.sandbox.inside import student
from autograder.sandbox.inside.handlers import handles
from autograder.staff_tests.protocol import Kind, Operation, Packed, Perform, Value

CONTAINERS: dict[Kind, type[Iterable[object]]] = {"list": list, "tuple": tuple, "set": set}
ARRAYS: dict[str, Kind] = {"ndarray": "ndarray", "Tensor": "Tensor", "Parameter": "Tensor"}  # by the type's name

objects: list[object] = []  # a handle is a position in this list


def _import(file: str, name: str) -> object:
    sys.path.insert(0, str(Path.home() / Path(file).parent))
    return getattr(student.load(file), name)


OPERATIONS: dict[Operation, Callable[..., object]] = {
    "import": _import,
    "call": lambda function, arguments, options: function(*arguments, **options),
    "getattr": getattr,
    "setattr": setattr,
    "getitem": operator.getitem,
    "list": list,
    "len": len,
    "bool": bool,
}


class Unpickler(pickle.Unpickler):
    def persistent_load(self, handle: int) -> object:
        return objects[handle]


@handles(Perform)
def perform(request: Perform) -> Value:
    arguments = Unpickler(io.BytesIO(request.pickled_arguments)).load()
    return _packed(OPERATIONS[request.operation](*arguments))


def _packed(value: Any) -> Value:
    if isinstance(value, float):
        return Packed("float", [repr(float(value))])
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return Packed("dict", [_packed(pair) for pair in value.items()])
    for kind, container in CONTAINERS.items():
        if isinstance(value, container):
            return Packed(kind, [_packed(item) for item in value])
    if hasattr(type(value), "tolist"):
        content = _packed(value.tolist())
        array_kind = ARRAYS.get(type(value).__name__)
        return Packed(array_kind, [content]) if array_kind else content  # NumPy's scalars have `tolist` too
    objects.append(value)
    return Packed("handle", [len(objects) - 1])
