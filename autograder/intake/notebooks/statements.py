"""A cell's top-level statements, each with the names that it reads and changes."""

import ast
import re
import symtable
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import MappingProxyType

from autograder.intake.notebooks.magics import PARSER_ERRORS, parse

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign)
LAZY_ANNOTATIONS = "from __future__ import annotations"
# Methods that a cell calls to display something.
ONLY_READ = {*dir(frozenset), *dir(str), *dir(MappingProxyType), "most_common", "total", "head", "describe"}
DEFINED_NAME = re.compile(r"^(?:class|def) +(\w+)|^(\w+) *=", re.MULTILINE)


@dataclass(eq=False)
class Statement:
    cell: int
    first_line: int  # of the comments above it, if it has any
    lines: list[str]
    binds: set[str] = field(default_factory=set)  # whose earlier values are then gone
    changes: set[str] = field(default_factory=set)  # those, and any that it may bind or alter
    reads: set[str] = field(default_factory=set)  # as it runs
    reads_later: set[str] = field(default_factory=set)  # in the functions that it defines
    changes_later: set[str] = field(default_factory=set)
    passes: set[tuple[str, str]] = field(default_factory=set)  # a function that it calls, and a name that it gives it
    alters_arguments: bool = False  # of the function that it defines
    module: str = ""  # that it imports
    is_definition: bool = False
    is_compound: bool = False  # a loop, or an `if`, `with` or `try`
    is_broken: bool = False  # a whole cell that Python cannot read

    @property
    def is_comment(self) -> bool:
        """Or a docstring."""
        is_code = self.changes or self.reads or self.module or self.is_broken
        return not is_code and "".join(self.lines).lstrip().startswith(("#", '"', "'"))


def statements_of(cell: int, code: str) -> list[Statement]:
    lines = code.rstrip().split("\n")
    try:
        groups = _by_line(parse(code).body)
        statements = []
        start = 0
        for nodes in groups:
            end = nodes[-1].end_lineno or start
            statement = Statement(cell, start + 1, lines[start:end])
            for node in nodes:
                _describe(statement, node)
            statements.append(statement)
            start = end
    except PARSER_ERRORS:
        names = {"".join(either) for either in DEFINED_NAME.findall(code)}
        return [Statement(cell, 1, lines, binds=names, changes=names, is_broken=True)]
    return statements or [Statement(cell, 1, lines)]


def _by_line(nodes: list[ast.stmt]) -> list[list[ast.stmt]]:
    """Statements that share a line, as `a = 1; b = 2` do, stay together."""
    groups: list[list[ast.stmt]] = []
    for node in nodes:
        if groups and node.lineno == groups[-1][-1].end_lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    return groups


def _describe(statement: Statement, node: ast.stmt) -> None:
    if isinstance(node, ast.ImportFrom) and node.module == "__future__":
        statement.module = node.module
        return
    table = symtable.symtable(f"{LAZY_ANNOTATIONS}\n{ast.unparse(node)}", "cell", "exec")
    loop_variables = _loop_variables(node)
    symbols = [symbol for symbol in table.get_symbols() if symbol.get_name() not in loop_variables]
    statement.reads |= {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    statement.changes |= {symbol.get_name() for symbol in symbols if symbol.is_assigned()} | _imported(node)
    statement.binds |= _surely_bound([node])
    statement.reads_later |= _in_annotations(node)
    for inner in table.get_children():
        _add_inner_scope(statement, inner, is_run=isinstance(node, ast.ClassDef))

    altered = _altered(node)
    if isinstance(node, DEFINITIONS):
        statement.is_definition = True
        decorators = [call for call in node.decorator_list if isinstance(call, ast.Call)]
        statement.passes |= {(_root(call.func), _root(argument)) for call in decorators for argument in call.args}
        statement.changes_later |= altered & statement.reads_later
        parameters = {argument.arg for argument in ast.walk(node) if isinstance(argument, ast.arg)}
        statement.alters_arguments = bool(altered & parameters)
    elif isinstance(node, IMPORTS):
        statement.module = getattr(node, "module", None) or node.names[0].name
    else:
        statement.changes |= altered
        statement.reads |= altered
        # A loop's own variables have nothing to do with others of the same names.
        statement.reads -= _stored(node) - _read_first([node], bound=set())
        statement.changes -= {
            name for loop in ast.walk(node) if isinstance(loop, ast.For) for name in _stored(loop.target)
        }
        statement.passes |= _passed(node)
        statement.is_compound = hasattr(node, "body")


def _add_inner_scope(statement: Statement, table: symtable.SymbolTable, is_run: bool) -> None:
    """A class's body is run at once, and a function's is not."""
    is_run = is_run and table.get_name() in ("listcomp", "setcomp", "dictcomp", "genexpr", *statement.binds)
    for symbol in table.get_symbols():
        is_global = symbol.is_global() and not symbol.is_local()  # it is both in a function that is named `top`
        if symbol.is_referenced() and (is_run or is_global):
            (statement.reads if is_run else statement.reads_later).add(symbol.get_name())
        if symbol.is_declared_global() and symbol.is_assigned():
            statement.changes_later.add(symbol.get_name())
    for inner in table.get_children():
        _add_inner_scope(statement, inner, is_run)


def _surely_bound(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, IMPORTS):  # `import a.b` adds to `a`
            names |= {alias.asname or alias.name for alias in node.names}
        elif isinstance(node, ASSIGNMENTS) and node.value:
            names |= _stored(node) - _loop_variables(node)
        elif isinstance(node, ast.With):
            names |= _surely_bound(node.body)
    return names


def _read_first(nodes: Iterable[ast.AST], bound: set[str]) -> set[str]:
    """The names that may be read before these statements bind them. It adds to `bound` those that they surely do."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.For):
            names |= _read_first([node.iter], bound) | _read_first(node.body, bound | _stored(node.target))
            names |= _read_first(node.orelse, set(bound))
        elif isinstance(node, ast.If | ast.While):
            names |= _read_first([node.test, *node.body], set(bound)) | _read_first(node.orelse, set(bound))
        elif isinstance(node, ast.With):
            names |= _read_first(node.items, bound)
            bound |= {name for item in node.items for name in _stored(item)}
            names |= _read_first(node.body, bound)
        else:
            loaded = {
                name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Load)
            }
            names |= (loaded | _altered(node)) - bound
            bound |= _surely_bound([node])
    return names


def _imported(node: ast.AST) -> set[str]:
    """Outside functions. A star import gives `*`."""
    if isinstance(node, IMPORTS):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, (*DEFINITIONS, ast.expr)):
        return set()
    return {name for child in ast.iter_child_nodes(node) for name in _imported(child)}


def _stored(node: ast.AST) -> set[str]:
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)}


def _loop_variables(node: ast.AST) -> set[str]:
    """Of comprehensions, which are in the symbol table of the scope around them."""
    if isinstance(node, DEFINITIONS):
        return set()
    return {name for loop in ast.walk(node) if isinstance(loop, ast.comprehension) for name in _stored(loop.target)}


def _in_annotations(node: ast.AST) -> set[str]:
    names = set()
    for inner in ast.walk(node):
        annotation = getattr(inner, "annotation", None) or getattr(inner, "returns", None)
        if annotation:
            names |= {name.id for name in ast.walk(annotation) if isinstance(name, ast.Name)}
    return names


def _altered(node: ast.AST) -> set[str]:
    """As in `name[key] = 1`, `name += [1]`, `name.add(1)` and `setattr(name, ...)`."""
    targets: list[ast.expr] = []
    for inner in ast.walk(node):
        if isinstance(inner, ast.Attribute | ast.Subscript) and not isinstance(inner.ctx, ast.Load):
            targets.append(inner)
        elif isinstance(inner, ast.AugAssign):
            targets.append(inner.target)
    for call in _bare_calls(node):
        if isinstance(call.func, ast.Attribute) and call.func.attr not in ONLY_READ:
            targets.append(call.func)
        elif _root(call.func) == "setattr":
            targets += call.args[:1]
    return set(map(_root, targets)) - {""}


def _passed(node: ast.AST) -> set[tuple[str, str]]:
    return {(_root(call.func), _root(argument)) for call in _bare_calls(node) for argument in call.args}


def _bare_calls(node: ast.AST) -> Iterator[ast.Call]:
    """Those whose result is not used, and which are therefore made for their effect."""
    for inner in ast.walk(node):
        if isinstance(inner, ast.Expr) and isinstance(inner.value, ast.Call):
            yield inner.value


def _root(node: ast.expr) -> str:
    """The `name` of `name.a[1].b`; empty if it begins with none."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
