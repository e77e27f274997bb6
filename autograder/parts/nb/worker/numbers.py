"""Watching the student's code classify one review: what it divides, takes logarithms of, and compares."""

import ast
import builtins
import copy
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

from autograder.checks.slips.worker.expressions import is_logarithm
from autograder.checks.slips.worker.search import tree_of
from autograder.parts.nb.protocol import ANSWER_FILE, MAX_NUMBERS, Number, WatchNumbers
from autograder.parts.nb.worker.classifier import Classifier, labelled, unlabelled
from autograder.sandbox.inside import student
from coursekit.reviews.corpus import LABELS

WATCHER = "__watcher__"  # student code is rewritten to call the methods of this built-in name
MAX_OF_AN_ARRAY = 24


@dataclass(frozen=True)
class Site:
    """A place in the code where a number is watched."""

    file: str
    line: int
    label: str  # the class that its text names, if it names one
    variables: list[str]  # those that may say which class and word it is at, nearest first


class Watcher:
    def __init__(self, words: set[str]) -> None:
        self.words = words
        self.sites: list[Site] = []
        self.numbers: list[Number] = []
        self._fractions: dict[float, Number] = {}  # the latest quotient with each value
        self._odds: set[float] = set()  # quotients of two of those, which no table has
        self._logarithms: dict[float, list[Number]] = {}  # by the logarithm's value

    def divide(self, site: int, top: Any, bottom: Any, floor: bool) -> Any:
        quotient = top // bottom if floor else top / bottom
        if not _are_numbers(top, bottom, quotient):
            return quotient
        if all(isinstance(value, float) and value in self._fractions for value in (top, bottom)):
            self._odds.add(quotient)
        else:
            self._fractions[quotient] = self._note(site, "quotient", quotient, (float(top), float(bottom)))
        return quotient

    def logarithm(self, site: int, function: Callable[..., Any], argument: Any, *base: Any) -> Any:
        result = function(argument, *base)
        if getattr(argument, "ndim", 0):
            by_word = argument.T if len(argument) == len(LABELS) else argument
            for value in filter(_are_numbers, by_word.ravel()[:MAX_OF_AN_ARRAY].tolist()):
                self._note(site, "element", value)
        elif _are_numbers(argument, result) and argument not in self._odds:
            number = self._note(site, "logged", argument)
            quotient = self._fractions.get(argument) if isinstance(argument, float) else None
            if quotient:  # the division is the place to look
                number.fraction, number.file, number.line = quotient.fraction, quotient.file, quotient.line
                number.label = number.label or quotient.label
                number.word = number.word or quotient.word
                self._forget(quotient)
            self._logarithms.setdefault(result, []).append(number)
        return result

    def subtract(self, site: int, left: Any, right: Any) -> Any:
        """log a - log b is the logarithm of a / b."""
        if _are_numbers(left, right) and left in self._logarithms and right in self._logarithms:
            bottom = self._logarithms[right][-1]
            top = self._logarithms[left][-2:][0] if left == right else self._logarithms[left][-1]
            if not top.fraction and not bottom.fraction:
                self._forget(top, bottom)
                self._note(site, "logged", top.value / bottom.value, (top.value, bottom.value))
        return left - right

    def _forget(self, *parts: Number) -> None:
        """They are now part of another number."""
        self.numbers = [number for number in self.numbers if not any(number is part for part in parts)]

    def compare(self, site: int, value: Any) -> Any:
        if isinstance(value, dict):  # as in max(scores, key=scores.get)
            for label in LABELS:
                if _are_numbers(value.get(label)):
                    self._note(site, "compared", value[label]).label = label
        elif _are_numbers(value) and (isinstance(value, float) or self.sites[site].label):
            self._note(site, "compared", value)
        return value

    def _note(self, index: int, role: Any, value: float, fraction: tuple[float, float] | None = None) -> Number:
        site = self.sites[index]
        variables = sys._getframe(2).f_locals
        texts = [variables[name] for name in site.variables if isinstance(variables.get(name), str)]
        label = site.label or next((text for text in texts if text in LABELS), "")
        word = next((text for text in texts if text in self.words), "")
        self.numbers.append(Number(role, float(value), site.line, site.file, label, word, fraction))
        return self.numbers[-1]


def _are_numbers(*values: object) -> bool:
    return all(isinstance(value, Real) and abs(value) < 1e300 and math.isfinite(value) for value in values)  # type: ignore[operator]


class Watched(ast.NodeTransformer):
    """Sends a file's divisions, logarithms, subtractions and comparisons through the watcher."""

    def __init__(self, file: str, watcher: Watcher) -> None:
        self.file = file
        self.watcher = watcher
        self.variables: list[str] = []

    def visit(self, node: ast.AST) -> Any:
        outer = self.variables
        self.variables = [*_variables_of(node), *outer]
        visited = super().visit(node)
        self.variables = outer
        return visited

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        site = self._site(node)
        self.generic_visit(node)
        if isinstance(node.op, ast.Div | ast.FloorDiv):
            return _call("divide", node, site, node.left, node.right, ast.Constant(isinstance(node.op, ast.FloorDiv)))
        return _call("subtract", node, site, node.left, node.right) if isinstance(node.op, ast.Sub) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        site = self._site(node)
        takes_logarithm = is_logarithm(node) and node.args and not node.keywords
        picks_largest = ast.unparse(node.func) in ("max", "min") and len(node.args) == 1
        self.generic_visit(node)
        if picks_largest and not isinstance(node.args[0], ast.Starred):
            node.args = [_call("compare", node, site, node.args[0])]
        return _call("logarithm", node, site, node.func, *node.args) if takes_logarithm else node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        sites = [self._site(operand) for operand in (node.left, *node.comparators)]
        self.generic_visit(node)
        if isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            operands = zip(sites, (node.left, *node.comparators))
            node.left, *node.comparators = (_call("compare", node, site, operand) for site, operand in operands)
        return node

    def _site(self, node: ast.expr) -> int:
        """Of `a / (a + b)`, only the numerator says which class is meant."""
        subject = node.args[0] if isinstance(node, ast.Call) and node.args else node
        is_division = isinstance(subject, ast.BinOp) and isinstance(subject.op, ast.Div)
        text = ast.unparse(subject.left if isinstance(subject, ast.BinOp) and is_division else subject).lower()
        named = [label for label in LABELS if label in text]
        self.watcher.sites.append(Site(self.file, node.lineno, named[0] if len(named) == 1 else "", self.variables))
        return len(self.watcher.sites) - 1


def _variables_of(node: ast.AST) -> Iterator[str]:
    """Those that take a new value each time this function or loop is entered. Any other may hold a stale one."""
    targets: list[ast.AST] = []
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        yield from (argument.arg for argument in node.args.args)
    elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        targets = [generator.target for generator in node.generators]
    elif isinstance(node, ast.For | ast.While):
        targets = [statement.targets[0] for statement in node.body if isinstance(statement, ast.Assign)]
        targets += [node.target] if isinstance(node, ast.For) else []
    for target in targets:
        yield from (name.id for name in ast.walk(target) if isinstance(name, ast.Name))


def _call(method: str, place: ast.expr, site: int, *arguments: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(WATCHER, ast.Load()), method, ast.Load())
    return ast.copy_location(ast.Call(function, [ast.Constant(site), *arguments], []), place)


def watch(request: WatchNumbers) -> list[Number]:
    probe = request.probe
    texts = [text for _, text in probe.reviews] + probe.questions
    watcher = Watcher(words=set(" ".join(texts).split()))
    vars(builtins)[WATCHER] = watcher
    for file in list(student.compiled):
        tree = Watched(file, watcher).visit(copy.deepcopy(tree_of(file)))
        student.compiled[file] = student.compile_tree(file, ast.fix_missing_locations(tree))

    with suppress(Exception):  # the numbers up to an error are worth having
        classifier = Classifier(student.load(ANSWER_FILE, fresh=True), request.mode, labelled(probe.reviews))
        classifier.classify(unlabelled(probe.questions))
    return watcher.numbers[-MAX_NUMBERS:]
