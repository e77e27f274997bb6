"""Compiling a file with an edit. A search does this thousands of times, so it compiles just the edited function."""

import ast
import copy
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

from autograder.checks.slips.worker import edits
from autograder.checks.slips.worker.statements import Change
from autograder.sandbox.inside import student


class Function(NamedTuple):
    definition: ast.FunctionDef
    alone: ast.Module  # with nothing else of the file, but its class's head and the imports that change its meaning


class Compiler:
    def __init__(self, file: str, tree: ast.Module) -> None:
        self.file = file
        self.tree = tree
        self.unedited = student.compiled[file]
        self.function_of: dict[ast.AST, Function] = {}  # by each node of its body, and by its definition
        for function in _functions(tree):
            self.function_of[function.definition] = function
            for statement in function.definition.body:
                self.function_of |= dict.fromkeys(ast.walk(statement), function)

    def with_changes(self, changes: list[Change]) -> CodeType:
        """The code of the whole file. The tree is left as it was."""
        function = self._only_function_in(changes)
        with edits.changed(changes):
            if function:
                old = _code_of(function.definition, self.unedited)
                new = _code_of(function.definition, student.compile_tree(self.file, function.alone))
                if old and new and old.co_freevars == new.co_freevars:  # or else the code around it must change too
                    return _replaced(self.unedited, old, new)
            return student.compile_tree(self.file, self.tree)

    def _only_function_in(self, changes: list[Change]) -> Function | None:
        functions = {self.function_of.get(node) for node, _, _ in changes}
        return functions.pop() if len(functions) == 1 else None


def _functions(tree: ast.Module) -> Iterator[Function]:
    """Those at the top level, and the methods of the classes there."""
    future = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            yield Function(statement, ast.Module([*future, statement], type_ignores=[]))
        elif isinstance(statement, ast.ClassDef):
            for method in statement.body:
                if isinstance(method, ast.FunctionDef):
                    with_one_method = copy.copy(statement)
                    with_one_method.body = [method]
                    yield Function(method, ast.Module([*future, with_one_method], type_ignores=[]))


def _code_of(definition: ast.FunctionDef, around: CodeType) -> CodeType | None:
    first_line = definition.decorator_list[0].lineno if definition.decorator_list else definition.lineno
    for constant in around.co_consts:
        if isinstance(constant, CodeType):
            if (constant.co_name, constant.co_firstlineno) == (definition.name, first_line):
                return constant
            inner = _code_of(definition, constant)
            if inner:
                return inner
    return None


def _replaced(code: CodeType, old: CodeType, new: CodeType) -> CodeType:
    """A function's code is a constant of the code that defines it."""
    if code is old:
        return new
    constants = [_replaced(own, old, new) if isinstance(own, CodeType) else own for own in code.co_consts]
    is_changed = any(after is not before for after, before in zip(constants, code.co_consts))
    return code.replace(co_consts=tuple(constants)) if is_changed else code
