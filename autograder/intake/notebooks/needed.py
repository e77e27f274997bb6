"""Which of a notebook's statements an answer needs, if the cells were run from top to bottom.

It needs the last definition of each function and class of the skeleton, and all that those read. Cells that load
data, train or draw are then left out by themselves, since the answer reads nothing that they make.
"""

import builtins
from collections.abc import Collection

from autograder.intake.entries import Refused
from autograder.intake.notebooks.statements import Statement

GIVEN = {*vars(builtins), "__file__"}  # a file has these without any statement
MAX_PASSES = 50
MAX_STEPS = 2_000_000  # in following calls; a long real notebook takes some thousands


class Selection:
    def __init__(self, statements: list[Statement], functions: set[str]) -> None:
        """`functions` names the answer's functions and classes. A statement that uses one is an experiment."""
        self.statements = statements
        self.functions = functions
        self.definitions: dict[str, Statement] = {}  # the latest of each name, so far
        self.modules: set[str] = set()
        self.results: set[str] = set()  # the names that hold what an experiment made
        self.steps = 0
        self.reads: dict[Statement, set[str]] = {}  # as it runs, in the functions that it calls too
        self.changes: dict[Statement, set[str]] = {}
        # A kernel keeps the earlier definition when a cell has a syntax error.
        sound = {name for statement in statements if not statement.is_broken for name in statement.changes}
        for statement in statements:
            self.reads[statement] = self._read_by(statement)
            self.changes[statement] = statement.changes - sound if statement.is_broken else self._changed_by(statement)
            if statement.module:
                self.modules |= statement.changes
            elif statement.is_definition:
                self.definitions |= dict.fromkeys(statement.binds, statement)
                self.modules -= statement.binds

    def needed_for(self, names: set[str]) -> list[Statement]:
        """In order, with the comments that stand alone in their cells."""
        kept: set[Statement] = set()
        for _ in range(MAX_PASSES):  # a function may read what a later cell defines, which takes another pass
            kept, unbound = self._pass_backwards(names)
            read_later = self._reached({name for statement in kept for name in statement.reads_later})
            if read_later <= names:
                break
            names = names | read_later
        if unbound - GIVEN - self.functions - self.modules:
            kept |= {statement for statement in self.statements if "*" in statement.changes}

        with_code = {statement.cell for statement in self.statements if not statement.is_comment}
        left_out = with_code - {statement.cell for statement in kept}
        return [own for own in self.statements if own in kept or (own.is_comment and own.cell not in left_out)]

    def _pass_backwards(self, names: set[str]) -> tuple[set[Statement], set[str]]:
        """The statements that give the names their last values, and the names that none of them binds."""
        live = names - {"__file__"}
        kept = set()
        for statement in reversed(self.statements):
            if not live.isdisjoint(self.changes[statement]):
                kept.add(statement)
                live -= statement.binds
                live |= self.reads[statement] - {"__file__"}
        return kept, live

    def _read_by(self, statement: Statement) -> set[str]:
        if statement.is_definition:
            return statement.reads | self._reached(statement.reads - self.functions)
        return self._reached(statement.reads | statement.reads_later)

    def _changed_by(self, statement: Statement) -> set[str]:
        if statement.is_definition or statement.module:
            self.results -= statement.binds
            return statement.changes | {name for _, name in statement.passes if name in self.functions}  # a decorator's
        # Such calls as `nltk.download()` and `plt.show()` change nothing that the answer holds.
        changes = statement.changes - (self.modules & statement.reads - statement.binds)
        reached = self.reads[statement]
        uses_a_result = not self.results.isdisjoint(statement.reads - statement.changes)
        if uses_a_result or not reached.isdisjoint(self.functions) or "__name__" in statement.reads:
            self.results |= changes - statement.reads
            # It counts only where the answer reads what it assigns, or where it alters the answer's own class.
            assigned = statement.binds - self.functions
            return assigned if statement.is_compound else assigned | (changes & statement.reads & self.functions)
        self.results -= statement.binds
        for name in reached & self.definitions.keys():
            changes |= self.definitions[name].changes_later - self.modules
        for function, argument in statement.passes:
            if function in self.definitions and self.definitions[function].alters_arguments:
                changes.add(argument)
        return changes

    def _reached(self, names: Collection[str]) -> set[str]:
        """The names, and all that calling them may read."""
        reached = set(names)
        unvisited = list(names)
        while unvisited:
            definition = self.definitions.get(unvisited.pop())
            if definition:
                self.steps += 1 + len(definition.reads_later)
                if self.steps > MAX_STEPS:
                    raise Refused("is past the limit on functions that call each other")
                unvisited += definition.reads_later - reached
                reached |= definition.reads_later
        return reached
