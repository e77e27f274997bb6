"""What a student may have meant in place of a statement, and where it may have been meant to stand."""

import ast
import re
from collections.abc import Iterator

from autograder.checks.slips.worker.expressions import USUAL_OPERATORS, code

Block = list[ast.stmt]
Change = tuple[ast.AST, str, object]  # a node, one of its fields, and a new value for that
OPPOSITE = {"pos": "neg", "neg": "pos"}
LOOPS = (ast.For, ast.While)
COMPOUND = (*LOOPS, ast.If, ast.With)


def other_statements(node: ast.stmt) -> Iterator[str]:
    """As source text."""
    if isinstance(node, ast.AugAssign):
        for sign in ("", *USUAL_OPERATORS, "|"):
            yield f"{ast.unparse(node.target)} {sign}= {code(node.value)}"
    elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Attribute | ast.Subscript):
        for sign in ("+", "-", "*", "|"):
            yield f"{ast.unparse(node.targets[0])} {sign}= {code(node.value)}"
    elif isinstance(node, ast.Break | ast.Continue | ast.Pass):
        yield from ("continue", "break")
    elif isinstance(node, ast.Return) and node.value is None:
        yield "continue"
    elif isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant):  # its value may have been lost
        yield f"return {code(node.value)}"
        if isinstance(node.value, ast.Call):
            owner = [node.value.func.value] if isinstance(node.value.func, ast.Attribute) else []
            for operand in (*owner, *node.value.args):
                yield f"{ast.unparse(operand)} = {code(node.value)}"
            if ast.unparse(node.value.func) == "print":
                yield f"return {', '.join(map(code, node.value.args))}"


def mirror_images(node: ast.stmt, block: Block) -> Iterator[str]:
    """Where each class has a line of its own, the other's line with the classes exchanged."""
    if not isinstance(node, ast.Assign | ast.AugAssign):
        return
    target, _, _ = ast.unparse(node).partition("=")
    for other in block:
        if isinstance(other, type(node)):
            mirrored = re.sub("pos|neg", lambda label: OPPOSITE[label[0]], ast.unparse(other))
            if other is not node and mirrored.startswith(f"{target}="):
                yield mirrored


def moves(parent: ast.AST, field: str) -> Iterator[tuple[ast.stmt, list[Change]]]:
    """Each statement that could be indented otherwise, or start a count at another depth, and the changes for that."""
    block: Block = getattr(parent, field)
    for index, compound in enumerate(block):
        is_inner_function = isinstance(compound, ast.FunctionDef) and isinstance(parent, ast.FunctionDef)
        if not isinstance(compound, COMPOUND) and not is_inner_function:
            continue
        before, after = block[:index], block[index + 1 :]

        for inner, inner_field in _last_blocks(compound):
            body: Block = getattr(inner, inner_field)
            for kept in range(1, len(body)):  # the end of its body moves out
                outer = [*before, compound, *body[kept:], *after]
                yield body[kept], [(inner, inner_field, body[:kept]), (parent, field, outer)]
            for taken in range(1, len(after) + 1):  # what follows moves in
                outer = [*before, compound, *after[taken:]]
                yield after[0], [(inner, inner_field, body + after[:taken]), (parent, field, outer)]

        if isinstance(compound, LOOPS):
            yield from _across_loop_head(parent, field, before, compound, after)


def _across_loop_head(
    parent: ast.AST, field: str, before: Block, loop: ast.For | ast.While, after: Block
) -> Iterator[tuple[ast.stmt, list[Change]]]:
    """For a total that starts again on each turn, or that does not when it should."""
    for moved in loop.body:
        rest = [statement for statement in loop.body if statement is not moved]
        if rest and not isinstance(moved, COMPOUND):
            yield moved, [(loop, "body", rest), (parent, field, [*before, moved, loop, *after])]
    for moved in before[-3:]:
        rest = [statement for statement in before if statement is not moved]
        if not isinstance(moved, COMPOUND):
            yield moved, [(loop, "body", [moved, *loop.body]), (parent, field, [*rest, loop, *after])]


def _last_blocks(compound: ast.stmt) -> Iterator[tuple[ast.stmt, str]]:
    """The blocks that end where the statement does, outermost first."""
    field = "orelse" if getattr(compound, "orelse", None) else "body"
    yield compound, field
    last = getattr(compound, field)[-1]
    if isinstance(last, COMPOUND):
        yield from _last_blocks(last)
