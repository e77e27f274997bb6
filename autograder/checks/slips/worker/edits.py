"""Listing the small edits of a file's lines, and making one."""

import ast
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from autograder.checks.slips.protocol import Edit
from autograder.checks.slips.worker import expressions, statements
from autograder.checks.slips.worker.expressions import Scope, code
from autograder.checks.slips.worker.statements import Change

Rule = Callable[[ast.expr, Scope], Iterator[str]]

# Likeliest first. Several lines may each have an edit that helps, and the likeliest edit is mostly the slip's own.
EXACT_RULES: list[Rule] = [
    expressions.other_operators,
    expressions.other_constants,
    expressions.other_brackets,
    expressions.other_order,
    expressions.other_names,
    expressions.parts_of,
    expressions.name_for_label,
]
STATEMENT_RANK = 1.5  # of another statement or a `not`, among those
MOVE_RANK = 1.6  # of another indentation
MISSING_RANK = len(EXACT_RULES)  # of a missing call or number; then come a statement too many, and a dropped term
MAX_ALTERNATIVES = 30  # names, attributes or quantities that are tried in one place
UNEDITED_FIELDS = ("annotation", "returns", "decorator_list", "bases", "type_params")


@dataclass(frozen=True)
class Candidate:
    edit: Edit
    rank: float
    changes: Callable[[], list[Change]]  # made only if it is tried; raises SyntaxError if it makes no sense


Found = tuple[int, float, Callable[[], list[Change]]]  # a line, a rank, and the changes


def candidates(file: str, tree: ast.Module, lines: Collection[int]) -> list[Candidate]:
    """The edits of these lines."""
    numbers: Counter[int] = Counter()
    listed = []
    for line, rank, changes in _in_block(tree, "body", _scope(tree, tree), tree, lines):
        if line in lines:
            listed.append(Candidate(Edit(file, line, numbers[line]), rank, changes))
            numbers[line] += 1
    return listed


@contextmanager
def changed(changes: list[Change]) -> Iterator[None]:
    undo = make(changes)
    try:
        yield
    finally:
        make(undo[::-1])


def make(changes: list[Change]) -> list[Change]:
    """Change the tree. Returns what it was."""
    earlier = []
    for node, field, value in changes:
        earlier.append((node, field, getattr(node, field)))
        setattr(node, field, value)
    return earlier


def _in_block(parent: ast.AST, field: str, scope: Scope, tree: ast.Module, lines: Collection[int]) -> Iterator[Found]:
    for moved, changes in statements.moves(parent, field):
        yield moved.lineno, MOVE_RANK, partial(list, changes)
    for statement in getattr(parent, field):
        if not any(statement.lineno <= line <= statement.end_lineno for line in lines) or _is_fixed(statement):
            continue
        if isinstance(statement, ast.stmt) and not hasattr(statement, "body"):
            replace = partial(_replacing, parent, field, statement)
            for text in _new_texts(statement, statements.other_statements(statement)):
                yield statement.lineno, STATEMENT_RANK, partial(replace, text)
            yield statement.lineno, MISSING_RANK + 1, partial(replace, "pass")
            for text in _new_texts(statement, statements.mirror_images(statement, getattr(parent, field))):
                yield statement.lineno, MISSING_RANK + 1, partial(replace, text)

        inner_scope = _scope(tree, statement) if isinstance(statement, ast.FunctionDef) else scope
        yield from _in_expressions(statement, inner_scope)
        for inner_field in ("body", "handlers", "orelse"):
            if hasattr(statement, inner_field):
                yield from _in_block(statement, inner_field, inner_scope, tree, lines)


def _is_fixed(statement: ast.AST) -> bool:
    """An import, or the guard around `main()`."""
    if isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test):
        return True
    first = statement.body[0] if isinstance(statement, ast.Try) else statement
    return isinstance(first, ast.Import | ast.ImportFrom)


def _in_expressions(parent: ast.AST, scope: Scope) -> Iterator[Found]:
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            is_skipped = isinstance(node, ast.stmt | ast.excepthandler | ast.JoinedStr) or field in UNEDITED_FIELDS
            if not isinstance(node, ast.AST) or is_skipped:
                continue
            if isinstance(node, ast.expr) and not isinstance(node, ast.Slice | ast.Starred):
                for rank, texts in _alternatives(parent, field, node, scope):
                    for position, text in enumerate(_new_texts(node, texts)):  # each rule has its likeliest first
                        yield node.lineno, rank + position / 1000, partial(_replacing, parent, field, node, text)
            yield from _in_expressions(node, scope)


def _alternatives(parent: ast.AST, field: str, node: ast.expr, scope: Scope) -> Iterator[tuple[float, Iterator[str]]]:
    """The rules that make sense in this place, each with its rank."""
    is_target = isinstance(getattr(node, "ctx", None), ast.Store)
    is_owner = isinstance(parent, ast.Attribute) and isinstance(node, ast.Name) and node.id in ("self", "math", "np")
    if is_owner or (isinstance(parent, ast.Expr) and isinstance(node, ast.Constant)):
        return
    if is_target or field == "func":
        yield MISSING_RANK, expressions.other_names(node, scope)  # renaming a variable can also hide a slip in its use
        yield EXACT_RULES.index(expressions.other_order), expressions.other_order(node, scope)
        return

    for rank, rule in enumerate(EXACT_RULES):
        if rule is not expressions.name_for_label or isinstance(parent, ast.Subscript | ast.Call | ast.Compare):
            yield rank, rule(node, scope)
    if field in ("test", "ifs"):
        yield STATEMENT_RANK, iter([f"not {code(node)}"])
    if isinstance(parent, ast.Attribute | ast.Subscript | ast.Expr) or field == "test":
        return
    yield MISSING_RANK, expressions.wrapped(node, scope)
    yield MISSING_RANK, expressions.off_by_one(node, scope)
    if not isinstance(node, ast.Tuple | ast.Dict | ast.Compare | ast.Lambda) and field != "iter":
        yield EXACT_RULES.index(expressions.other_names), expressions.with_unused_term(node, scope)
    if _is_in_formula(parent, node):
        yield MISSING_RANK + 2, expressions.with_term(node, scope)


def _is_in_formula(parent: ast.AST, node: ast.expr) -> bool:
    if isinstance(parent, ast.BinOp):
        return isinstance(parent.op, ast.Div) or isinstance(node, ast.Name | ast.Constant)
    if isinstance(parent, ast.Assign | ast.Return):
        return isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
    return expressions.is_logarithm(parent)


def _new_texts(node: ast.AST, texts: Iterator[str]) -> list[str]:
    """Each once, and without the one that is there."""
    distinct = dict.fromkeys(texts)
    if distinct:
        distinct.pop(ast.unparse(node), None)
    return list(distinct)


def _replacing(parent: ast.AST, field: str, old: ast.stmt | ast.expr, text: str) -> list[Change]:
    new: ast.AST
    if isinstance(old, ast.stmt):
        [new] = ast.parse(text).body
    elif isinstance(getattr(old, "ctx", None), ast.Store):
        [assignment] = ast.parse(f"{text} = 0").body
        assert isinstance(assignment, ast.Assign)
        [new] = assignment.targets
    else:
        new = ast.parse(text, mode="eval").body
    for node in ast.walk(new):
        ast.copy_location(node, old)

    value = getattr(parent, field)
    if isinstance(value, list):
        return [(parent, field, [new if item is old else item for item in value])]
    return [(parent, field, new)]


def _scope(tree: ast.Module, function: ast.AST) -> Scope:
    """In the order of the file, so that every worker numbers the edits alike."""
    everywhere = list(ast.walk(tree))
    here = [] if function is tree else list(ast.walk(function))
    top_level = [node for statement in tree.body if isinstance(statement, ast.Assign) for node in statement.targets]

    names = [node.arg for node in here if isinstance(node, ast.arg) and node.arg != "self"]
    names += [node.id for node in here if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    read = {node.id for node in here if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    unused = [name for name in names if name not in read and name != "_"]
    names += [node.id for node in top_level if isinstance(node, ast.Name)]

    called = {node.func for node in everywhere if isinstance(node, ast.Call)}
    of_self = [node for node in everywhere if isinstance(node, ast.Attribute) and _is_self(node.value)]
    attributes = [node.attr for node in of_self if node not in called]
    set_anywhere = [node for node in everywhere if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)]
    numbers = [node.value for node in everywhere if isinstance(node, ast.Constant) and type(node.value) in (int, float)]
    logarithms = [node.func for node in everywhere if isinstance(node, ast.Call) and expressions.is_logarithm(node)]

    quantities = list(names)
    for name in dict.fromkeys(attributes):
        quantities += [f"self.{name}", f"len(self.{name})"]
    # A table with an entry for each class is read with whichever variable indexes the others here.
    indexes = [ast.unparse(node.slice) for node in here if isinstance(node, ast.Subscript)]
    tables = [node.value for node in everywhere if isinstance(node, ast.Subscript) and node.value in of_self]
    quantities += [f"{ast.unparse(table)}[{index}]" for table in tables for index in indexes if ":" not in index]
    return Scope(
        names=_few(names),
        attributes=_few(attributes + [node.attr for node in of_self + set_anywhere]),
        constants=_few([repr(number) for number in numbers])[:5],
        quantities=_few(quantities),
        unused=_few(unused)[:3],
        logarithm=ast.unparse(logarithms[0]) if logarithms else "__import__('math').log",
    )


def _is_self(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id == "self"


def _few(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(texts))[:MAX_ALTERNATIVES]
