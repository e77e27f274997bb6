"""Putting off a failed import until its name is used, so that an import which is never used costs nothing."""

import ast
import builtins
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from autograder.sandbox.inside import guard
from autograder.sandbox.inside.packages import Refused
from autograder.sandbox.protocol import UnusedImport

PLACEHOLDER = "__placeholder__"  # student code is rewritten to call this built-in name
USES = "getattr setattr call getitem contains iter len bool index float add radd mul rmul or ror mro_entries"

Import = ast.Import | ast.ImportFrom

unused: list[UnusedImport] = []  # of other packages than Python's own, in the files that have been read


def placeholder(package: str = "") -> object:
    """What an import binds when it fails, or names the grader. Any use of it raises that error, or trips the guard."""
    _, error, traceback = sys.exc_info()
    if package in sys.modules and not isinstance(error, Refused):
        return sys.modules[package]  # of `import package.module`, only the module is missing

    def use(*arguments: object, **options: object) -> NoReturn:
        if error is None:
            vars(builtins)[guard.USE_GRADER]()
        assert error is not None
        raise error.with_traceback(traceback)

    methods: dict[str, Callable[..., Any]] = {f"__{name}__": use for name in USES.split()}
    return type("Missing", (), methods)()


vars(builtins)[PLACEHOLDER] = placeholder


class PutOffImports(ast.NodeTransformer):
    """Rewrites each name that an import binds, except from the student's own files.

    In a helper or a function, only a name that is never used is put off, since the caller may be catching the error.
    """

    def __init__(self, tree: ast.Module, path: Path, name: str, is_answer: bool) -> None:
        self.folder = path.parent
        self.name = name
        self.names_used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        self.in_try = False
        self.has_no_caller = is_answer

    def visit_Try(self, node: ast.Try) -> ast.AST:
        """There the student deals with a failed import."""
        was_in_try = self.in_try
        self.in_try = True
        self.generic_visit(node)
        self.in_try = was_in_try
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        had_no_caller = self.has_no_caller
        self.has_no_caller = False
        self.generic_visit(node)
        self.has_no_caller = had_no_caller
        return node

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        return [self._rewritten(ast.Import([alias]), alias.name, node) for alias in node.names]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        if node.level or node.module in (None, "__future__") or node.names[0].name == "*":
            return [node]
        return [self._rewritten(ast.ImportFrom(node.module, [alias], 0), node.module, node) for alias in node.names]

    def generic_visit(self, node: ast.AST) -> ast.AST:
        return node if isinstance(node, ast.expr) else super().generic_visit(node)  # an expression holds no import

    def _rewritten(self, single: Import, module: str, original: Import) -> ast.stmt:
        [alias] = single.names
        package = module.partition(".")[0]
        bound = alias.asname or alias.name.partition(".")[0]
        is_own = (self.folder / f"{package}.py").exists() or (self.folder / package).is_dir()
        source = ast.unparse(single)
        if package == guard.PACKAGE:
            source = f"{bound} = {PLACEHOLDER}()"
        elif not is_own and not self.in_try and (self.has_no_caller or bound not in self.names_used):
            whole_package = bound if isinstance(single, ast.Import) and not alias.asname else ""
            source = f"try: {source}\nexcept Exception: {bound} = {PLACEHOLDER}({whole_package!r})"

        remark = UnusedImport(package, self.name, original.lineno)
        is_unused = bound not in self.names_used and not is_own and package not in sys.stdlib_module_names
        if is_unused and remark not in unused:
            unused.append(remark)
        [statement] = ast.parse(source).body
        for node in ast.walk(statement):
            ast.copy_location(node, original)
        return statement
