"""What an instructor's tests ask of the student's objects in a worker, and how a value comes back."""

from typing import Literal

from msgspec import Struct

from autograder.sandbox.protocol import Request

Operation = Literal["import", "call", "getattr", "setattr", "getitem", "list", "len", "bool"]
Kind = Literal["list", "tuple", "set", "dict", "float", "ndarray", "Tensor", "handle"]


class Packed(Struct):
    """A value that JSON has no form for, or the number of an object that stays in the worker.

    A dict's items are pairs. A float has one item, its text, since JSON has no infinity. An array has one, its content.
    """

    kind: Kind
    items: "list[Packed | str | int | bool | None]"


Value = Packed | str | int | bool | None


class Perform(Request[Value]):
    operation: Operation
    pickled_arguments: bytes  # in which a handle stands for its object
