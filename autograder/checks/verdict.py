"""What a check returns. A verdict is evidence and holds no points, so that a change of prices needs no new run."""

import re
from collections.abc import Callable

from msgspec import Struct

from autograder.findings import Failure, Finding

WRITEUP_GOAL = "description"  # the goal that staff judge, where a task has one
PLACEHOLDER = re.compile(r"(?i)\b(to-?do|tbd|fixme|xxx|lorem ipsum)\b")  # in writing that is unfinished
MAX_SHORT_ANSWER_WORDS = 12
MAX_PLACEHOLDER_WORDS = 3


class Goal(Struct, omit_defaults=True):
    """One of a task's separately priced aims. It is met when `value` reaches `bar` times the named threshold."""

    text: str
    value: float | None  # None when it could not be measured
    bar: float = 1.0
    threshold: str = ""  # a key of the part's thresholds in course.toml
    strict: bool = False  # `value` must be above the bar
    hidden: bool = False  # measured on held-out data
    in_doubt: bool = False  # only staff can say whether it is met


class Verdict(Struct, omit_defaults=True):
    works: bool = False  # positive evidence of the task's behaviour; without it there are no points
    findings: list[Finding] = []
    goals: dict[str, Goal] = {}
    figures: dict[str, float] = {}
    hidden_figures: dict[str, float] = {}  # measured on held-out data
    writeup: str = ""  # the student's words, for staff to judge
    at_chance: bool = False  # the model that the task relies on is useless, whichever task has paid for that
    implausible: bool = False  # its figures win no bonus until staff say so
    has_prior_knowledge: bool = False  # its model may beat chance untrained, so staff read it if it wins the bonus

    @property
    def faults(self) -> set[str]:
        """The ids of the findings that cost points."""
        return {finding.id for finding in self.findings if finding.is_fault}


def says_nothing(writing: str) -> bool:
    """Whether it is empty, or little more than a placeholder."""
    return not writing.strip() or (is_short(writing) and bool(PLACEHOLDER.search(writing)))


def is_short(writing: str) -> bool:
    return len(writing.split()) <= MAX_SHORT_ANSWER_WORDS


def is_placeholder(writing: str) -> bool:
    """Return whether `writing` is empty, or is a placeholder such as "TODO: write this" and nothing else."""
    return says_nothing(writing) and len(writing.split()) <= MAX_PLACEHOLDER_WORDS and writing.strip().isascii()


def verdict_of(check: Callable[[], Verdict]) -> Verdict:
    """What the check returns. If the student's code stops it with a Failure, the verdict earns nothing."""
    try:
        return check()
    except Failure as failure:
        return Verdict(works=False, findings=failure.findings)
