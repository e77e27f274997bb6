"""What a student may have meant in place of an expression. Each rule gives source text."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"}
USUAL_OPERATORS = ("+", "-", "*", "/")
COMPARISONS = [("<", ">", "<=", ">=", "==", "!="), ("in", "not in"), ("is", "is not", "==", "!=")]
COMPARISON_SIGNS = {
    ast.Lt: "<", ast.Gt: ">", ast.LtE: "<=", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not",
}  # fmt: skip
# Functions and methods that are taken for each other.
CONFUSED = [
    ("min", "max"),
    ("len", "sum", "max"),
    ("set", "list", "sorted"),
    ("any", "all"),
    ("argmin", "argmax"),
    ("nsmallest", "nlargest"),
    ("log", "exp", "log2", "log10", "log1p", "sqrt"),
    ("add", "update", "append", "extend"),
    ("union", "update", "intersection", "difference"),
    ("keys", "values", "items"),
    ("get", "setdefault", "pop"),
    ("lower", "upper"),
    ("int", "float"),
]
LABELS = ("'pos'", "'neg'")  # as source text
LOGARITHMS = ("log", "log2", "log10")
MAX_OPERANDS = 6  # of a formula whose brackets are tried in every place


@dataclass(frozen=True)
class Scope:
    """What an expression could refer to, as source text."""

    names: list[str]  # the function's own variables, and the file's constants
    attributes: list[str]  # that the file sets on objects, and the flags that it reads
    constants: list[str]  # the file's numbers
    quantities: list[str]  # the function's expressions that may be numbers
    unused: list[str]  # variables that are set and never read, which is what a dropped term leaves behind
    logarithm: str  # the function that the file uses


def code(node: ast.AST) -> str:
    """In brackets, so that it can stand anywhere."""
    return f"({ast.unparse(node)})"


def other_operators(node: ast.expr, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.BinOp):
        signs = USUAL_OPERATORS if type(node.op) in OPERATORS else ("|", "&", "-", "+")
        for sign in (*signs, "|") if isinstance(node.op, ast.Sub) else signs:
            yield f"{code(node.left)} {sign} {code(node.right)}"
        formula = _flattened(node)
        if len(formula) == 5:  # another operator may also bind otherwise, as in a * b * c for a + b * c
            for position, sign in product((1, 3), USUAL_OPERATORS):
                yield " ".join([*formula[:position], sign, *formula[position + 1 :]])
    elif isinstance(node, ast.Compare) and len(node.ops) == 1:
        family = next(signs for signs in COMPARISONS if COMPARISON_SIGNS[type(node.ops[0])] in signs)
        for sign in family:
            yield f"{code(node.left)} {sign} {code(node.comparators[0])}"
    elif isinstance(node, ast.BoolOp):
        yield (" or " if isinstance(node.op, ast.And) else " and ").join(map(code, node.values))
    elif isinstance(node, ast.UnaryOp):
        yield code(node.operand)


def other_constants(node: ast.expr, scope: Scope) -> Iterator[str]:
    if not isinstance(node, ast.Constant):
        return
    if isinstance(node.value, bool):
        yield str(not node.value)
    elif isinstance(node.value, int | float):
        yield from map(repr, (1, 0, 10, node.value - 1, node.value + 1, -node.value))
        yield from scope.constants
        yield from ("float('-inf')", "float('inf')")
    elif isinstance(node.value, str):
        yield from LABELS
        if node.value in ("inf", "-inf"):
            yield from ("'inf'", "'-inf'")


def other_brackets(node: ast.expr, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.BinOp):
        formula = _flattened(node)
        if len(formula) < 2 * MAX_OPERANDS:
            yield from _bracketings(formula)
        sign = OPERATORS.get(type(node.op))
        if sign and _is_call_of_one(node.left):  # log(a) / b for log(a / b)
            assert isinstance(node.left, ast.Call)
            yield f"{code(node.left.func)}({code(node.left.args[0])} {sign} {code(node.right)})"
    if _is_call_of_one(node):
        assert isinstance(node, ast.Call)
        [inner] = node.args
        if isinstance(inner, ast.BinOp) and type(inner.op) in OPERATORS:  # and the other way round
            yield f"{code(node.func)}({code(inner.left)}) {OPERATORS[type(inner.op)]} {code(inner.right)}"


def _flattened(node: ast.expr) -> list[str]:
    """The operands, with the operators between them."""
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return [*_flattened(node.left), OPERATORS[type(node.op)], *_flattened(node.right)]
    return [code(node)]


def _bracketings(formula: list[str]) -> Iterator[str]:
    if len(formula) == 1:
        yield formula[0]
    for position in range(1, len(formula), 2):
        for left in _bracketings(formula[:position]):
            for right in _bracketings(formula[position + 1 :]):
                yield f"({left} {formula[position]} {right})"


def other_names(node: ast.expr, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.Name):
        yield from _confused_with(node.id)
        if node.id in scope.names or not _is_function(node.id):
            yield from scope.names
    elif isinstance(node, ast.Attribute):
        names = _confused_with(node.attr)
        if node.attr in scope.attributes or isinstance(node.value, ast.Name):
            names += scope.attributes
        yield from (f"{code(node.value)}.{name}" for name in names)


def _confused_with(name: str) -> list[str]:
    return [other for names in CONFUSED if name in names for other in names]


def _is_function(name: str) -> bool:
    return name in ("self", "math", "np", "super", "range", "zip", "enumerate") or bool(_confused_with(name))


def other_order(node: ast.expr, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS and not isinstance(node.op, ast.Add | ast.Mult):
        yield f"{code(node.right)} {OPERATORS[type(node.op)]} {code(node.left)}"
    elif isinstance(node, ast.IfExp):
        yield f"{code(node.orelse)} if {code(node.test)} else {code(node.body)}"
    elif isinstance(node, ast.Tuple) and len(node.elts) == 2:
        yield f"{code(node.elts[1])}, {code(node.elts[0])}"
    elif isinstance(node, ast.Call) and len(node.args) == 2 and not node.keywords:
        yield f"{code(node.func)}({code(node.args[1])}, {code(node.args[0])})"
    elif isinstance(node, ast.Subscript) and isinstance(node.value, ast.Subscript):
        yield f"{code(node.value.value)}[{ast.unparse(node.slice)}][{ast.unparse(node.value.slice)}]"


def parts_of(node: ast.expr, scope: Scope) -> Iterator[str]:
    """For a term, a call or a slice too many."""
    if isinstance(node, ast.BinOp):
        yield from (code(node.left), code(node.right))
    elif isinstance(node, ast.BoolOp):
        yield from map(code, node.values)
    elif isinstance(node, ast.IfExp):
        yield from (code(node.body), code(node.orelse))
    elif isinstance(node, ast.Subscript):
        yield code(node.value)
    elif isinstance(node, ast.Call):
        yield from map(code, node.args[:2])
        if isinstance(node.func, ast.Attribute):
            yield code(node.func.value)
        if node.keywords or len(node.args) > 1:
            yield f"{code(node.func)}({', '.join(map(code, node.args[:-1] if not node.keywords else node.args))})"


def name_for_label(node: ast.expr, scope: Scope) -> Iterator[str]:
    """For a line that was copied from the other class."""
    if isinstance(node, ast.Constant) and repr(node.value) in LABELS:
        yield from scope.names
    elif isinstance(node, ast.Name) and node.id in scope.names:
        yield from LABELS


def wrapped(node: ast.expr, scope: Scope) -> Iterator[str]:
    """For a call that is missing."""
    if not isinstance(node, ast.Constant | ast.Tuple | ast.Dict | ast.Compare | ast.Lambda):
        yield from (f"{function}({code(node)})" for function in (scope.logarithm, "len", "set"))
    elif isinstance(node, ast.Constant) and node.value == 0:  # a score that should start from something
        yield from (f"{scope.logarithm}({name})" for name in scope.names)


def off_by_one(node: ast.expr, scope: Scope) -> Iterator[str]:
    """For an operand or an argument."""
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.BinOp):
        yield from (f"{code(node)} + 1", f"{code(node)} - 1", f"-{code(node)}")


def with_term(node: ast.expr, scope: Scope) -> Iterator[str]:
    """For a term of a formula that was dropped."""
    for quantity in scope.quantities:
        yield from (f"{code(node)} {sign} {quantity}" for sign in USUAL_OPERATORS)


def with_unused_term(node: ast.expr, scope: Scope) -> Iterator[str]:
    for name in scope.unused:
        yield from (f"{code(node)} {sign} {name}" for sign in USUAL_OPERATORS)
        yield from (f"{name} {sign} {code(node)}" for sign in ("-", "/"))
        yield f"{code(node)} + {scope.logarithm}({name})"


def _is_call_of_one(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and len(node.args) == 1 and not node.keywords


def is_logarithm(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in LOGARITHMS
