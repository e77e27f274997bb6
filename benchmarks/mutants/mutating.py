"""Every one-edit mutant of a file. This shares no code with the grader's own edits."""

import ast
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ANSWERS = Path(__file__).parent / "answers"
SIGNS = {
    "+": ["-", "*"], "-": ["+"], "*": ["+", "/"], "/": ["*", "//", "-"],
    "+=": ["=", "-="], "-=": ["=", "+="],
    "<": [">", "<="], ">": ["<", ">="], "<=": [">=", "<"], ">=": ["<=", ">"], "==": ["!="], "!=": ["=="],
    "in": ["not in"], "not in": ["in"], "is": ["is not"], "is not": ["is"], "and": ["or"], "or": ["and"],
}  # fmt: skip
WORDS = {"min": "max", "max": "min", "sum": "len", "set": "list", "argmax": "argmin", "values": "keys", "add": "update"}
OTHER_NAMES = 2  # that stand in for each variable or attribute: the next ones, in the order of the file


class Mutant(NamedTuple):
    kind: str
    line: int
    source: str


def mutants(source: str) -> list[Mutant]:
    """Each that compiles and differs from the others."""
    tree = ast.parse(source)
    seen = {ast.dump(tree)}
    found = []
    for mutant in (*_of_nodes(source, tree), *_of_indentation(source, tree)):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                compile(mutant.source, "mutant", "exec")
        except SyntaxError:
            continue
        shape = ast.dump(ast.parse(mutant.source))
        if shape not in seen:
            seen.add(shape)
            found.append(mutant)
    return found


def _of_nodes(source: str, tree: ast.Module) -> Iterator[Mutant]:
    attributes = _distinct(
        [node.attr for node in ast.walk(tree) if _is_stored(node) and isinstance(node, ast.Attribute)]
    )
    for function in ast.walk(tree):
        if not isinstance(function, ast.FunctionDef):
            continue
        names = [argument.arg for argument in function.args.args if argument.arg != "self"]
        names = _distinct(
            names + [node.id for node in ast.walk(function) if isinstance(node, ast.Name) and _is_stored(node)]
        )
        for statement in function.body:
            for node in ast.walk(statement):
                if isinstance(node, ast.expr | ast.stmt) and not isinstance(node, ast.JoinedStr | ast.FormattedValue):
                    for kind, place, text in _changes(source, node, names, attributes):
                        start, end = place
                        yield Mutant(kind, source.count("\n", 0, start) + 1, source[:start] + text + source[end:])


def _changes(
    source: str, node: ast.expr | ast.stmt, names: list[str], attributes: list[str]
) -> Iterator[tuple[str, tuple[int, int], str]]:
    """The kind of each, the span of the source that it replaces, and its text."""
    whole = _span(source, node)
    operands = _operands(node)
    if operands:
        gap = (_span(source, operands[0])[1], _span(source, operands[1])[0])
        between = source[gap[0] : gap[1]]
        sign = between.strip("() \n")
        for other in SIGNS.get(sign, []):
            yield "operator", gap, between.replace(sign, other)

    if isinstance(node, ast.BinOp):
        yield "dropped term", whole, ast.unparse(node.left)
        yield "dropped term", whole, ast.unparse(node.right)
        if source[whole[0] - 1] == "(" and source[whole[1]] == ")" and not source[whole[0] - 2].isalnum():
            yield "brackets", (whole[0] - 1, whole[1] + 1), source[whole[0] : whole[1]]
    elif isinstance(node, ast.UnaryOp):
        yield "operator", whole, ast.unparse(node.operand)
    elif isinstance(node, ast.Constant):
        yield from (("constant", whole, repr(value)) for value in _other_values(node.value))
    elif isinstance(node, ast.Name) and not _is_stored(node):
        yield from (("name", whole, name) for name in _others(node.id, names))
    elif isinstance(node, ast.Attribute):
        yield from (("name", (whole[1] - len(node.attr), whole[1]), name) for name in _others(node.attr, attributes))
    elif isinstance(node, ast.Call) and len(node.args) == 1 and ast.unparse(node.func).endswith(("log", "set", "len")):
        yield "dropped call", whole, f"({ast.unparse(node.args[0])})"
    elif isinstance(node, ast.For):
        yield from (("range", _span(source, node.iter), text) for text in _shorter(node.iter))
    elif isinstance(node, ast.Continue | ast.Break):
        yield "operator", whole, "break" if isinstance(node, ast.Continue) else "continue"
    if isinstance(node, ast.AugAssign | ast.Expr):
        yield "dropped statement", whole, "pass"


def _operands(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    if isinstance(node, ast.Compare):
        return [node.left, node.comparators[0]]
    if isinstance(node, ast.AugAssign):
        return [node.target, node.value]
    return node.values[:2] if isinstance(node, ast.BoolOp) else []


def _other_values(value: object) -> list[object]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        return [value + 1, value - 1]
    return {"pos": ["neg"], "neg": ["pos"]}.get(str(value), [])  # type: ignore[return-value]


def _others(name: str, names: list[str]) -> list[str]:
    if name not in names:
        return [WORDS[name]] if name in WORDS else []
    position = names.index(name)
    return (names[position + 1 :] + names[:position])[:OTHER_NAMES]


def _shorter(sequence: ast.expr) -> list[str]:
    if isinstance(sequence, ast.Call) and ast.unparse(sequence.func) == "range":
        stop = ast.unparse(sequence.args[-1])
        return [f"range(1, {stop})", f"range({stop} - 1)"]
    return [f"list({ast.unparse(sequence)})[1:]", f"list({ast.unparse(sequence)})[:-1]"]


def _of_indentation(source: str, tree: ast.Module) -> Iterator[Mutant]:
    """A statement within a function moves one level in or out, with its body."""
    lines = source.splitlines(keepends=True)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for function in functions:
        for node in ast.walk(function):
            if isinstance(node, ast.stmt) and node is not function:
                before, after = lines[: node.lineno - 1], lines[node.end_lineno :]
                own = lines[node.lineno - 1 : node.end_lineno]
                yield Mutant("indentation", node.lineno, "".join([*before, *(f"    {line}" for line in own), *after]))
                if node not in function.body:
                    yield Mutant("indentation", node.lineno, "".join([*before, *(line[4:] for line in own), *after]))


def _span(source: str, node: ast.expr | ast.stmt) -> tuple[int, int]:
    lines = source.splitlines(keepends=True)

    def position(line: int, bytes_before: int) -> int:
        return sum(map(len, lines[: line - 1])) + len(lines[line - 1].encode()[:bytes_before].decode())

    return position(node.lineno, node.col_offset), position(node.end_lineno or 1, node.end_col_offset or 0)


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _distinct(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))
