"""Stand-ins for the student's modules. Plain data comes back as a copy, and any other object as a handle."""

import builtins
import io
import pickle
import sys
from functools import partial
from pathlib import PurePosixPath
from textwrap import indent
from types import ModuleType
from typing import Any

from autograder.checks.run import AnyRun
from autograder.findings import Failure
from autograder.staff_tests.protocol import Operation, Packed, Perform, Value

CONTAINERS = {"list": list, "tuple": tuple, "set": set, "dict": dict}
CALL_LIMITS = 3  # each operation may take this many times `call_seconds`


class Remote:
    """An object in the worker. It equals nothing but itself, whatever the student's class says."""

    def __init__(self, run: AnyRun, handle: int) -> None:
        vars(self).update(_run=run, _handle=handle)

    def __getattr__(self, name: str) -> Any:
        return ask(self._run, "getattr", self, name)

    def __setattr__(self, name: str, value: object) -> None:
        ask(self._run, "setattr", self, name, value)

    def __call__(self, *arguments: object, **options: object) -> Any:
        return ask(self._run, "call", self, arguments, options)

    def __getitem__(self, key: object) -> Any:
        return ask(self._run, "getitem", self, key)

    def __iter__(self) -> Any:
        return iter(ask(self._run, "list", self))

    def __len__(self) -> int:
        return ask(self._run, "len", self)

    def __bool__(self) -> bool:
        return ask(self._run, "bool", self)


class Pickler(pickle.Pickler):
    def persistent_id(self, value: object) -> int | None:
        return value._handle if isinstance(value, Remote) else None


def install_stand_ins(run: AnyRun, files: list[str]) -> None:
    """Make `import NAME` give a stand-in, for each of these answer files."""
    for file in files:
        module = ModuleType(PurePosixPath(file).stem)
        vars(module)["__getattr__"] = partial(_module_attribute, run, file)
        sys.modules[module.__name__] = module


def ask(run: AnyRun, operation: Operation, *arguments: object) -> Any:
    pickled = io.BytesIO()
    Pickler(pickled).dump(arguments)
    try:
        with run.worker(reuse=True) as worker:
            reply = worker.call(Perform(operation, pickled.getvalue()), CALL_LIMITS * run.limits.call_seconds)
    except Failure as failure:
        finding = failure.finding
        summary = f"{finding.title}. {finding.help}".strip()
        raise _exception_type(failure)(f"{summary}\n{indent(finding.example, '    ')}".rstrip()) from None
    return _unpacked(run, reply)


def _exception_type(failure: Failure) -> type[Exception]:
    """The built-in type of the student's error, so that assertRaises and hasattr work."""
    last_line = failure.finding.example.rpartition("\n")[2]
    named = getattr(builtins, last_line.partition(":")[0], None)
    if isinstance(named, type) and issubclass(named, Exception) and not issubclass(named, UnicodeError):
        return named
    return AssertionError


def _unpacked(run: AnyRun, value: Value) -> Any:
    if not isinstance(value, Packed):
        return value
    items = [_unpacked(run, item) for item in value.items]
    if value.kind in CONTAINERS:
        return CONTAINERS[value.kind](items)
    [content] = items
    if value.kind == "ndarray":
        import numpy

        return numpy.array(content)
    if value.kind == "Tensor":
        import torch

        return torch.tensor(content)
    return float(content) if value.kind == "float" else Remote(run, int(content))


def _module_attribute(run: AnyRun, file: str, name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    try:
        return ask(run, "import", file, name)
    except Exception as error:
        failure = error

    def broken(*arguments: object, **options: object) -> None:
        raise failure

    return broken  # so that each test fails with the cause, and not the import of the tests
