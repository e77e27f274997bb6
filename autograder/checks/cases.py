"""Judging a student's function on small cases, each with the answer that the key expects."""

from collections.abc import Callable, Iterable, Sequence, Set
from typing import Any, Generic, TypeVar

from msgspec import Struct, structs, to_builtins

from autograder.checks.hidden import public_then_hidden
from autograder.checks.run import AnyRun, Run
from autograder.checks.verdict import Verdict
from autograder.findings import Catalogue, Failure, Finding, Mistake, printable
from autograder.sandbox.errors import OVER_LIMIT
from autograder.sandbox.protocol import FunctionCall

WRONG = "wrong-answer"
MEMORISED = 0.9  # code that is right on the public cases, and wrong on more than this share of the hidden ones
TOLERANCE = 1e-4
MAX_RESTARTS = 2  # of a worker, among the hidden cases of one function

# A part that has cases puts these in its catalogue.
CASE_MISTAKES = Catalogue(
    Mistake(WRONG, "The answer is wrong for this case", "Work it out by hand."),
    Mistake(
        "hidden-cases",
        "The answer is wrong for some of the hidden cases",
        "Check each rule of the handout on input unlike its examples.",
    ),
)

Call = TypeVar("Call", bound=FunctionCall[Any])
Answer = TypeVar("Answer")
Key = TypeVar("Key")


class Case(Struct, Generic[Call, Answer]):
    call: Call
    expected: Answer
    mistaken: dict[str, Answer] = {}  # what each known mistake would return
    rule: str = ""  # where the case tests one rule alone: the mistake that any other wrong answer shows


Diagnose = Callable[[Case[Call, Answer], Answer], str | None]  # the mistake that an answer shows; None if it is right


def close(answer: object, expected: object) -> bool:
    """Equal, but for the rounding of floats."""
    if isinstance(expected, list):
        return isinstance(answer, list) and len(answer) == len(expected) and all(map(close, answer, expected))
    if isinstance(expected, dict):
        if not isinstance(answer, dict) or answer.keys() != expected.keys():
            return False
        return all(close(answer[name], expected[name]) for name in expected)
    if isinstance(expected, float):
        return isinstance(answer, int | float) and expected - TOLERANCE <= answer <= expected + TOLERANCE
    return answer == expected


def compare(case: Case[Call, Answer], answer: Answer) -> str | None:
    """The usual diagnosis, for a case with one right answer."""
    if close(answer, case.expected):
        return None
    for mistake_id, mistaken_answer in case.mistaken.items():
        if close(answer, mistaken_answer):
            return mistake_id
    return case.rule or WRONG


def reference_case(reference: AnyRun, call: Call, rule: str = "") -> Case[Call, Any]:
    """For making a key: a case that expects what the reference solution returns."""
    with reference.loaded_worker(reuse=True) as worker:
        return Case(call, worker.call(call), rule=rule)


def stated_cases(reference: AnyRun, cases: Iterable[Case[Call, Answer]]) -> list[Case[Call, Answer]]:
    """For making a key: those of the cases with which the course's reference agrees.

    A course keeps its own copy of the reference. Where that departs from the handout, neither answer may cost points.
    """
    return [case for case in cases if close(reference_case(reference, case.call).expected, case.expected)]


def judge_cases(
    run: Run[Key, Key],
    cases_in: Callable[[Key], Sequence[Case[Call, Answer]]],
    diagnose: Diagnose[Call, Answer] = compare,
    only_in_public: Set[str] = frozenset(),
) -> Verdict:
    """Judge one function. `cases_in` picks its cases from either half of the key.

    Code whose mistakes are all `only_in_public` gets the hidden cases too, or a cheap mistake would spare it those.
    """

    def judge(hidden: bool) -> Verdict:
        # Smallest first, so that the example is, and so that the order in the key changes nothing.
        cases = sorted(cases_in(run.key(hidden)), key=_size)
        answers = ask(run, [case.call for case in cases], hidden)
        if hidden:
            return _judge_hidden(cases, answers, diagnose)
        return _judge_public(run, cases, answers, diagnose)

    return public_then_hidden(run, judge, despite=only_in_public)


def _size(case: Case[Call, Answer]) -> tuple[int, str]:
    arguments = repr(case.call)
    return len(arguments), arguments


def ask(run: AnyRun, calls: Iterable[FunctionCall[Answer]], hidden: bool = False) -> list[Answer | Failure]:
    """Return exactly one item for each of `calls`: its answer, or a Failure. Raises if no call was answered.

    A call that never ran gets the Failure that ended the worker. With `hidden`, the worker is first restarted up to
    MAX_RESTARTS times, so that one crash or timeout does not fail the cases after it.
    """
    call_list = list(calls)
    answers: list[Answer | Failure] = []
    for _ in range(1 + MAX_RESTARTS if hidden else 1):
        with run.loaded_worker(hidden=hidden, reuse=True) as worker:
            for call in call_list[len(answers) :]:
                try:
                    answers.append(worker.call(call))
                except Failure as failure:
                    answers.append(failure)
                    if not worker.is_running:
                        break
        if len(answers) == len(call_list):
            break
    answers += answers[-1:] * (len(call_list) - len(answers))
    failures = [answer for answer in answers if isinstance(answer, Failure)]
    if failures and len(failures) == len(answers):
        raise failures[0]
    return answers


def _judge_public(
    run: AnyRun,
    cases: Sequence[Case[Call, Answer]],
    answers: Sequence[Answer | Failure],
    diagnose: Diagnose[Call, Answer],
) -> Verdict:
    """The code works if half of its answers are right, or are exactly those of a known mistake."""
    findings: dict[str, Finding] = {}  # the first of each id
    mistakes = run.workspace.mistakes
    recognised = 0
    for case, answer in zip(cases, answers, strict=True):
        if isinstance(answer, Failure):
            example = f"{_show_call(case.call)}\n{answer.finding.example}"
            findings.setdefault(answer.finding.id, structs.replace(answer.finding, example=example))
            if answer.finding.id not in OVER_LIMIT:
                run.replays.add(example, case.call)
            continue
        mistake_id = diagnose(case, answer)
        if mistake_id is None or mistake_id in case.mistaken:
            recognised += 1
        if mistake_id:
            example = _example(case, answer)
            findings.setdefault(mistake_id, mistakes.finding(mistake_id, example))
            run.replays.add(example, case.call)

    explained = {mistake.id for mistake in mistakes if mistake.caused_by in findings}
    charged = [finding for finding in findings.values() if finding.id not in explained]
    if len(charged) > 1:  # a named mistake may well explain the other wrong answers
        charged = [finding for finding in charged if finding.id != WRONG]
    return Verdict(works=2 * recognised >= len(cases), findings=charged)


def _judge_hidden(
    cases: Sequence[Case[Call, Answer]], answers: Sequence[Answer | Failure], diagnose: Diagnose[Call, Answer]
) -> Verdict:
    """A hidden case mixes many rules, so it names no mistake."""
    examples = []
    for case, answer in zip(cases, answers, strict=True):
        if isinstance(answer, Failure):
            examples.append(f"{_show_call(case.call)}\n{answer.cause.title}\n{answer.cause.example}")
        elif diagnose(case, answer):
            examples.append(_example(case, answer))
    if not examples:
        return Verdict(works=True)
    evidence = f"{len(examples)} of {len(cases)} hidden cases are wrong or unanswered. The first:\n{examples[0]}"
    finding = CASE_MISTAKES.finding("hidden-cases", evidence)
    return Verdict(works=len(examples) <= MEMORISED * len(cases), findings=[finding])


def _example(case: Case[Call, Answer], answer: Answer) -> str:
    return f"{_show_call(case.call)}\nexpected  {_show(case.expected)}\nreturned  {_show(answer)}"


def _show_call(call: FunctionCall[Any]) -> str:
    function, arguments = call.as_written()
    return f"{function}({', '.join(map(_show, arguments))})"


def _show(value: object) -> str:
    return printable(repr(_rounded(to_builtins(value))), 600)


def _rounded(value: object) -> object:
    """To one place more than is compared."""
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return round(value, 5) if isinstance(value, float) else value
