"""Noticing student code that changes the grader's code, uses its package, or reads its variables.

This runs in the same process as that code, so it is a tripwire and not a wall. The wall is that the grader sends no
expected answer of a hidden test to any worker.
"""

import ast
import builtins
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any, NoReturn

from autograder.sandbox.inside.handlers import HANDLERS

PACKAGE = "autograder"
PACKAGE_FOLDER = Path(__file__).parents[2]
# Student code is rewritten to call these, which `arm` adds to the built-in names.
CHECK_FRAME = "__check_frame__"
USE_GRADER = "__use_grader__"

Trip = Callable[[str], NoReturn]  # reports the evidence, and ends the worker
Binding = tuple[str, Mapping[Any, object], Any]  # the owner's name, its table, and a key of that


def arm(trip: Trip) -> Callable[[], None]:
    """Remember our code as it is now. Returns a function that trips if it has changed since."""
    bindings = [(owner, table, key, table[key]) for owner, table, key in _bindings()]
    bodies = [(value, value.__code__) for *_, value in bindings if isinstance(value, FunctionType)]

    def check() -> None:
        for owner, table, key, value in bindings:
            if table.get(key) is not value:
                trip(f"It replaces {getattr(key, '__name__', key)} in {owner}.")
        for function, code in bodies:
            if function.__code__ is not code:
                trip(f"It replaces the code of {function.__name__}.")

    def check_frame(frame: object) -> object:
        if isinstance(frame, FrameType) and PACKAGE_FOLDER in Path(frame.f_code.co_filename).parents:
            trip("It reads the variables of the grader's functions.")
        return frame

    vars(builtins)[CHECK_FRAME] = check_frame
    vars(builtins)[USE_GRADER] = lambda: trip(f"It uses the package {PACKAGE}.")
    return check


def _bindings() -> Iterator[Binding]:
    """Each handler, each name of our modules, and each method of their classes."""
    for request_type in HANDLERS:
        yield "the worker's handlers", HANDLERS, request_type
    for module_name, module in list(sys.modules.items()):
        if module_name.partition(".")[0] != PACKAGE:
            continue
        for name, value in vars(module).items():
            if not name.startswith("__"):
                yield module_name, vars(module), name
            if isinstance(value, type) and value.__module__ == module_name:
                methods = [method for method, member in vars(value).items() if isinstance(member, FunctionType)]
                yield from ((f"{module_name}.{name}", vars(value), method) for method in methods)


def watch_frames(tree: ast.Module) -> None:
    """Turn each `frame.f_locals` into `CHECK_FRAME(frame).f_locals`. Code may look at its own frames."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr == "f_locals":
            node.value = ast.Call(ast.Name(CHECK_FRAME, ast.Load()), [node.value], [])
            ast.fix_missing_locations(node)
