"""Locating a slip: a worker looks for a small edit that helps, and the edited code is judged like any answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import structs

from autograder.checks.slips.protocol import Edit, Mend
from autograder.checks.verdict import Verdict, verdict_of
from autograder.findings import Failure, Finding
from autograder.parts.nb.key import NBRun, SignalProbe, Suite
from autograder.parts.nb.matching import right_counting
from autograder.parts.nb.mistakes import MISTAKES, OF_SCORING
from autograder.parts.nb.protocol import TOP, FindEdit, Mode, Probe, SignalTrial, Trial
from coursekit.reviews.corpus import LABELS

SEARCH_CALLS = 2  # the search may take this many times `call_seconds`
SPARE_SECONDS = 20  # for the runs of the unedited code before and after it
# Other errors are no slips: a stub, a missing package or file, or a lack of memory.
MENDABLE_ERRORS = {"exception", "recursion", "timeout", "breakpoint", "bad-test", "signal-shape"}
USUAL_CONSTANTS = (0.01, 30)  # an edit that leaves the smoothing constant outside these has mended nothing


class Effort(NamedTuple):
    """These are counts and not times, so that a slower machine finds the same line."""

    tried: int  # edits, the likeliest first
    verified: int  # of those that pass in the worker, and are then judged


THOROUGH = Effort(tried=4000, verified=3)
BRIEF = Effort(tried=150, verified=1)


@dataclass
class Slip:
    edit: Edit
    in_training_only: bool
    mended: NBRun  # of the code with that edit
    verdict: Verdict  # on that code

    def finding(self, symptoms: list[Finding], show_line: bool) -> Finding:
        """One finding for all the faults that the edit mends. A mistake keeps its name if the line bears that out."""
        first = symptoms[0]
        is_misnamed = self.in_training_only and first.id in OF_SCORING
        is_unnamed = len(symptoms) > 1 or is_misnamed or first.id in ("wrong-answer", "signal-wrong")
        finding = MISTAKES.finding("slip", first.example) if is_unnamed else first
        if not show_line:
            return finding
        advice = f"{finding.help} A small change at line {self.edit.line} would mend it.".strip()
        return structs.replace(finding, help=advice).at(self.edit.file, self.edit.line)


def may_be_a_slip(verdict: Verdict) -> bool:
    errors = {finding.id for finding in verdict.findings if finding.kind == "error"}
    return bool(verdict.faults) and errors <= MENDABLE_ERRORS


def find_slip(
    run: NBRun,
    wanted: Sequence[Trial | SignalTrial],
    others: Sequence[Trial | SignalTrial],
    judge: Callable[[NBRun], Verdict],
    is_mended: Callable[[Verdict], bool],
    timed_out: bool,
    effort: Effort = THOROUGH,
) -> Slip | None:
    rejected: list[Edit] = []
    seconds = SEARCH_CALLS * run.limits.call_seconds
    while len(rejected) < effort.verified:
        try:
            with run.loaded_worker(hidden=True) as worker:  # so that nothing which edited code prints is shown
                request = FindEdit(list(wanted), list(others), rejected, effort.tried, seconds, timed_out)
                found = worker.call(request, seconds + SPARE_SECONDS)
        except Failure:
            return None
        if found is None or found.edit.file not in run.workspace.files:
            return None
        mended = run.branch(Mend(found.edit))
        verdict = verdict_of(lambda: judge(mended))  # noqa: B023 (it is called at once)
        if verdict.works and is_mended(verdict):
            return Slip(found.edit, found.in_training_only, mended, verdict)
        mended.close()
        rejected.append(found.edit)
    return None


def model_trials(suite: Suite, mode: Mode, with_long_reviews: bool = False) -> list[Trial]:
    """Long reviews take a thousand times as long, so they are only for a fault that nothing else shows."""
    least, greatest = USUAL_CONSTANTS
    right = []
    for model, positive, sure in suite.unpacked_family:
        is_usual = least <= model.smoothing[0] and model.smoothing[1] <= greatest
        if is_usual and not model.mistakes and model.counting == right_counting(mode):
            right.append((positive, sure))
    probes = suite.probes if with_long_reviews else suite.probes[:-1]
    positive_then_negative = (0b01, 0b11)
    return [Trial(mode, probes, right), Trial(mode, [suite.underflow], [positive_then_negative])]


def labels_as_words(trial: Trial) -> Trial:
    """Real reviews hold the words `pos` and `neg`. An edit that looks up a label as a word fails only on those."""
    words = [text.split()[0] for _, text in trial.probes[0].reviews]
    renamed = dict(zip(words, LABELS))

    def rewritten(text: str) -> str:
        return " ".join(renamed.get(word, word) for word in text.split())

    probes = []
    for probe in trial.probes:
        reviews = [(label, rewritten(text)) for label, text in probe.reviews]
        probes.append(Probe(reviews, [rewritten(question) for question in probe.questions]))
    return Trial(trial.mode, probes, trial.right)


def signal_trials(probes: list[SignalProbe]) -> list[SignalTrial]:
    """The smallest first, since it is the quickest to fail."""
    trials = [SignalTrial(probe.reviews, [words[:TOP] for words in probe.right]) for probe in probes]
    return sorted(trials, key=lambda trial: len(trial.reviews))
