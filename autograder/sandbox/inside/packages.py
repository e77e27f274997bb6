"""Hiding from the student's code each package that the course does not list, so that every machine behaves alike.

Libraries import what they like. Only an import in one of the student's own files is refused.
"""

import builtins
import importlib
import importlib.util
import os
import sys
from collections.abc import Callable, Collection
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# The guard has its own answer to any use of the grader's package.
ALWAYS_ALLOWED = ("coursekit", "autograder", "__main__")


class Refused(ModuleNotFoundError):
    """Reads as the error of a machine that lacks the package."""

    def __init__(self, package: str) -> None:
        super().__init__(f"No module named {package!r}", name=package)


Refused.__name__ = Refused.__qualname__ = "ModuleNotFoundError"


def allow_only(packages: Collection[str], scratch: str, is_students: Callable[[str], bool]) -> None:
    allowed = {*sys.stdlib_module_names, *ALWAYS_ALLOWED, *packages}
    real_import = builtins.__import__
    real_import_module = importlib.import_module
    real_find_spec = importlib.util.find_spec

    def refused(module: str) -> Refused | None:
        package = module.partition(".")[0]
        if not package or package in allowed:
            return None
        importer = sys._getframe(2).f_globals.get("__file__")
        if not isinstance(importer, str) or not is_students(importer) or _lies_in(scratch, package):
            return None
        return Refused(package)

    def import_statement(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        is_from_c = fromlist == []  # a library's compiled code has no frame, so its imports look like its caller's
        refusal = None if level or is_from_c else refused(name)
        if refusal:
            raise refusal
        return real_import(name, globals, locals, fromlist, level)

    def import_module(name: str, package: str | None = None) -> ModuleType:
        refusal = refused(name)
        if refusal:
            raise refusal
        return real_import_module(name, package)

    def find_spec(name: str, package: str | None = None) -> ModuleSpec | None:
        return None if refused(name) else real_find_spec(name, package)

    vars(builtins)["__import__"] = import_statement
    vars(importlib)["import_module"] = import_module
    vars(importlib.util)["find_spec"] = find_spec


def _lies_in(scratch: str, package: str) -> bool:
    """Whether an import of this name gets a file or a folder that was handed in."""
    if package in sys.modules:
        module = sys.modules[package]
        places = [getattr(module, "__file__", None), *getattr(module, "__path__", ())]
        if not any(places):  # it was made as the code ran, as our stand-in for a broken file is
            return True
    else:
        spec = PathFinder.find_spec(package)
        places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
    return any(os.path.abspath(place).startswith(scratch) for place in places if place)  # noqa: PTH100
