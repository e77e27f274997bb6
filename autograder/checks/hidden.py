"""Public tests first, then hidden ones. Every part judges in this way, so that memorising its key gains nothing."""

from collections.abc import Callable, Set

from msgspec import structs

from autograder.checks.run import AnyRun
from autograder.checks.verdict import Verdict, verdict_of
from autograder.findings import Catalogue, Mistake

MISTAKES = Catalogue(Mistake("fails-hidden-tests", "Does worse on the hidden tests than on the public", kind="staff"))


def public_then_hidden(
    run: AnyRun, judge: Callable[[bool], Verdict], *, even_with_faults: bool = False, despite: Set[str] = frozenset()
) -> Verdict:
    """The worse of `judge(False)`, the verdict on the public tests, and `judge(True)`, that on the hidden ones.

    Hidden tests are run only on code that passes the public ones, since a known fault would fail them too and be
    charged twice. Pass `even_with_faults` if the judge gives such a fault the same name in both. `despite` has
    the ids of any faults that no hidden test can show.
    """
    public = judge(False)
    if run.hidden is None or not public.works or (public.faults - despite and not even_with_faults):
        return public
    hidden = verdict_of(lambda: judge(True))
    return _examples_for_staff_only(hidden) if _is_worse(hidden, public) else public


def _is_worse(hidden: Verdict, public: Verdict) -> bool:
    """One fault may show as two on other examples. Their number is not compared, so that `check` and `grade` agree."""
    return not hidden.works or _gravity(hidden) > _gravity(public)


def _gravity(verdict: Verdict) -> int:
    """0 for no fault, 1 for minor ones alone, and 2 for any other."""
    return max((1 if finding.minor else 2 for finding in verdict.findings if finding.is_fault), default=0)


def _examples_for_staff_only(verdict: Verdict) -> Verdict:
    findings = []
    examples = []
    for finding in verdict.findings:
        if finding.kind == "staff":
            findings.append(finding)
            continue
        findings.append(structs.replace(finding, example="", file="", line=0))
        if finding.example:
            examples.append(finding.example)
    findings.append(MISTAKES.finding("fails-hidden-tests", "\n\n".join(examples)))
    return Verdict(verdict.works, findings)
