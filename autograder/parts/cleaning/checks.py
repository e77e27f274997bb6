"""The `cleaning` lab's tasks."""

from itertools import accumulate

from autograder.checks.cases import Call, Case, compare, judge_cases
from autograder.checks.part import SLOW_IMPORT_SECONDS, Part
from autograder.checks.run import answer_loads
from autograder.checks.verdict import Verdict
from autograder.parts.cleaning.key import CleaningRun, Key
from autograder.parts.cleaning.mistakes import MISTAKES
from autograder.parts.cleaning.protocol import ANSWER_FILE, Draw, JoinMonths, Measured, Periods

CHANCE_TOLERANCE = 0.08  # five standard errors of a chance that is estimated from a thousand draws
ONLY_IN_PUBLIC = {"words-joined"}  # a hidden tweet has spaces round its emoji

part = Part(
    name="cleaning",
    title="Lab: preparing tweets",
    files=(ANSWER_FILE,),
    requires=("emoji", "nltk", "simplemma", "dateutil"),
    extra="cleaning",
    folders=("labs/cleaning/output",),
    import_seconds=SLOW_IMPORT_SECONDS,
    mistakes=MISTAKES,
    public_key=Key,
    hidden_key=Key,
)


@part.check("cleaning.light", needs=[answer_loads])
def light(run: CleaningRun) -> Verdict:
    """The light profile"""
    return judge_cases(run, lambda key: key.light, _diagnose_text, ONLY_IN_PUBLIC)


@part.check("cleaning.heavy", needs=[answer_loads])
def heavy(run: CleaningRun) -> Verdict:
    """The heavy profile"""
    return judge_cases(run, lambda key: key.heavy, _diagnose_text, ONLY_IN_PUBLIC)


@part.check("cleaning.months", needs=[answer_loads])
def months(run: CleaningRun) -> Verdict:
    """Joining small months"""
    return judge_cases(run, lambda key: key.months, _diagnose_periods)


@part.check("cleaning.draw", needs=[answer_loads])
def draw(run: CleaningRun) -> Verdict:
    """Drawing from a stream"""
    return judge_cases(run, lambda key: key.draw, _diagnose_draw)


def _diagnose_text(case: Case[Call, str], text: str) -> str | None:
    """Spacing counts in its own case only, so that it costs once."""
    if case.rule != "spacing":
        text = " ".join(text.split())
    return compare(case, text)


def _diagnose_periods(case: Case[JoinMonths, Periods], periods: Periods) -> str | None:
    """A small month may join either neighbour, so the rules are judged and not one answer."""
    counts = case.call.counts
    quota = case.call.quota
    given_months = [month for period in periods for month in period]
    if sorted(given_months) != sorted(counts):
        return "months-lost"
    if given_months != sorted(counts):
        return "months-order"
    for period in periods:
        sizes = [counts[month] for month in period]
        if sum(sizes) < quota and len(periods) > 1:
            return "too-small"
        could_be_split = any(quota <= first_part <= sum(sizes) - quota for first_part in accumulate(sizes))
        if could_be_split:
            return "needless-join"
    return None


def _diagnose_draw(case: Case[Draw, Measured], measured: Measured) -> str | None:
    expected = case.expected
    if isinstance(measured, list) and isinstance(expected, list) and len(measured) == len(expected):
        is_fair = all(abs(chance - fair_chance) < CHANCE_TOLERANCE for chance, fair_chance in zip(measured, expected))
        return None if is_fair else case.rule
    return compare(case, measured)
