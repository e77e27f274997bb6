"""For a part's checks.py: declaring the part, and judging the student's functions."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from autograder.authoring.protocol import Call
from autograder.checks import cases
from autograder.checks.cases import CASE_MISTAKES, Case
from autograder.checks.part import SLOW_IMPORT_SECONDS, Part
from autograder.checks.run import AnyRun, answer_loads
from autograder.checks.verdict import Verdict
from autograder.findings import Catalogue, Mistake

COMMON_MISTAKES = (
    Mistake("no-function", "There is no function named $name", "Keep the skeleton's names.", kind="error"),
    Mistake("not-data", "The function returns a $type", "Return the types that the handout asks for.", kind="error"),
    Mistake(
        "not-finite",
        "The answer holds NaN or infinity",
        "Look for an overflow, a division by 0 or the logarithm of 0.",
        kind="error",
        error_pattern=r"^ValueError: Out of range float",
    ),
)


class Key(Struct):
    """Either half of a part's key. Students get the public one."""

    cases: dict[str, list[Case[Call, Any]]] = {}  # by a name that the checks use
    data: dict[str, Any] = {}  # numbers, text, lists and dicts


def own_part(
    name: str,
    title: str,
    files: Iterable[str],
    *,
    mistakes: Iterable[Mistake] = (),
    provided: Iterable[str] = (),
    thresholds: Iterable[str] = (),
    figures: Mapping[str, str] | None = None,
    data_from: str = "",
) -> Part:
    return Part(
        name=name,
        title=title,
        files=tuple(files),
        mistakes=Catalogue(*CASE_MISTAKES, *COMMON_MISTAKES, *mistakes),
        provided=tuple(provided),
        thresholds=tuple(thresholds),
        figures=figures or {},
        data_from=data_from,
        public_key=Key,
        hidden_key=Key,
        import_seconds=SLOW_IMPORT_SECONDS,
        driver="autograder.authoring.worker.driver",
    )


def judge_cases(run: AnyRun, name: str) -> Verdict:
    """Judge the cases of this name in the public key, and then those in the hidden one."""
    answer_loads(run)
    return cases.judge_cases(run, lambda key: key.cases.get(name) or run.public.cases[name])


def call(run: AnyRun, name: str, *arguments: object, hidden: bool = False) -> Any:
    """What the student's function returns, in a new process that remembers nothing. It may take `run_seconds`."""
    answer_loads(run)
    with run.loaded_worker(hidden=hidden) as worker:
        return worker.call(Call(name, list(arguments)), run.limits.run_seconds)
