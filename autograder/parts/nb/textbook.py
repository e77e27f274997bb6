"""Judging the plain, stop-word and binary models, so that each fault is paid for once."""

from collections.abc import Callable
from functools import partial

from msgspec import structs

from autograder.checks.hidden import public_then_hidden
from autograder.checks.run import step
from autograder.checks.verdict import Verdict
from autograder.findings import Finding
from autograder.parts.nb.corpus import CorpusRun, FoldRun, hardly_differs, on_corpus, on_first_fold
from autograder.parts.nb.diagnosis import diagnosis, plain_diagnosis
from autograder.parts.nb.key import NBRun
from autograder.parts.nb.matching import right_counting
from autograder.parts.nb.measuring import Measurement
from autograder.parts.nb.mistakes import OF_ANY_SIZE
from autograder.parts.nb.protocol import Mode, SignalTrial, Trial
from autograder.parts.nb.slips import Slip, find_slip, labels_as_words, may_be_a_slip, model_trials, signal_trials
from autograder.parts.nb.state import find_set_order
from autograder.parts.nb.table import numbers_table

TOO_COSTLY = {"too-slow", "timeout", "memory"}  # on the corpus; no edit is meant to mend these


@step
def judge_textbook_model(run: NBRun, mode: Mode) -> Verdict:
    earlier, slip = _slips(run, mode)
    if earlier or slip:
        verdict = preview_textbook_model(run, mode)
    else:
        verdict = _as_it_stands(run, mode, on_corpus)
        verdict = Verdict(verdict.works, _with_numbers(run, mode, verdict.findings))
    verdict = Verdict(verdict.works, list(verdict.findings))  # a copy, which the results below are added to
    if verdict.works:
        _add_own_results(run, mode, verdict, mending=slip or earlier)
    return verdict


@step
def preview_textbook_model(run: NBRun, mode: Mode) -> Verdict:
    """On the probes, with the line of any slip."""
    earlier, slip = _slips(run, mode)
    start = earlier.mended if earlier else run
    inherited = [inherited_slip(run)] if earlier else []
    if slip:
        return Verdict(works=True, findings=[*inherited, _explained(start, mode, slip), *slip.verdict.findings])
    probed = _on_all_probes(start, mode)
    return Verdict(probed.works, inherited + _with_numbers(start, mode, probed.findings))


def _slips(run: NBRun, mode: Mode) -> tuple[Slip | None, Slip | None]:
    """The plain model's, if this model inherits it, and this model's own."""
    earlier = plain_slip(run) if mode != "plain" and diagnosis(run, mode).verdict.faults else None
    return earlier, _slip(earlier.mended if earlier else run, mode)


def plain_slip(run: NBRun) -> Slip | None:
    """Later tasks are judged as if it were mended."""
    return _slip(run, "plain")


def inherited_slip(run: NBRun) -> Finding:
    return preview_textbook_model(run, "plain").findings[0].as_inherited()


@step
def _slip(run: NBRun, mode: Mode) -> Slip | None:
    diagnosed = diagnosis(run, mode)
    if not may_be_a_slip(diagnosed.verdict) or (mode != "plain" and not plain_diagnosis(run).has_right_formula):
        return None
    if not on_probes(run, mode).faults:  # they are all the plain model's
        return None

    suite = diagnosed.sheet.suite if diagnosed.sheet else run.public.suite
    wanted = model_trials(suite, mode, with_long_reviews=diagnosed.fails_long_reviews_only)
    if diagnosed.has_right_formula:
        wanted += diagnosed.counter_examples
    other_mode: Mode = "binary" if mode == "plain" else "plain"
    # A second slip can cancel the first in one model. The true edit mends whatever else has gone wrong too.
    others: list[Trial | SignalTrial] = [*model_trials(suite, other_mode), *signal_trials(suite.signal[:2])]
    others.append(labels_as_words(wanted[0]))

    def is_mended(verdict: Verdict) -> bool:
        return verdict.faults - TOO_COSTLY < diagnosed.verdict.faults

    judge = partial(_as_it_stands, mode=mode, on_reviews=on_first_fold)
    return find_slip(run, wanted, others, judge, is_mended, timed_out="timeout" in diagnosed.verdict.faults)


def _explained(run: NBRun, mode: Mode, slip: Slip) -> Finding:
    remaining = diagnosis(slip.mended, mode).verdict.faults
    findings = diagnosis(run, mode).verdict.findings
    symptoms = [finding for finding in findings if finding.is_fault and finding.id not in remaining] or findings
    return slip.finding(_with_numbers(run, mode, symptoms), run.show_lines)


def _as_it_stands(run: NBRun, mode: Mode, on_reviews: Callable[[NBRun, Mode], CorpusRun | FoldRun]) -> Verdict:
    """On the probes, and then on the corpus."""
    probed = _on_all_probes(run, mode)
    if not probed.works:
        return probed

    corpus_findings = on_reviews(run, mode).findings
    if corpus_findings and mode != "plain" and plain_diagnosis(run).verdict.works:
        paid = {finding.id for finding in on_reviews(run, "plain").findings}
        corpus_findings = _marked_as_inherited(corpus_findings, paid)
    findings = probed.findings + corpus_findings
    if any(finding.id == "constant-too-large" for finding in findings):
        findings = [finding for finding in findings if finding.id != "other-constant"]
    if mode == "plain" or not _set_order_note(run, "plain"):
        findings += _set_order_note(run, mode)
    return Verdict(works=True, findings=findings)


def _on_all_probes(run: NBRun, mode: Mode) -> Verdict:
    # The probes name a fault alike in both halves of the key, so the hidden ones can always be run.
    return public_then_hidden(run, lambda hidden: on_probes(run, mode, hidden), even_with_faults=True)


def on_probes(run: NBRun, mode: Mode, hidden: bool = False) -> Verdict:
    """The diagnosis, with whatever the plain model has already paid for marked as inherited."""
    diagnosed = diagnosis(run, mode, hidden)
    if mode == "plain" or not diagnosed.verdict.works:
        return diagnosed.verdict

    plain = diagnosis(run, "plain", hidden).verdict
    plain_faults = plain.faults | plain_diagnosis(run).verdict.faults
    paid = plain_faults - {"wrong-answer"}  # two unnamed faults need not be the same one
    if mode == "binary":  # clipping is this task's own behaviour, whatever the plain model does
        paid = {mistake_id for mistake_id in paid if "clipped" not in mistake_id}
    if plain_faults and diagnosed.same_fault_as_plain:
        paid |= diagnosed.formula_faults

    old_notes = {finding.id for finding in plain.findings if finding.kind == "note"}
    findings = [finding for finding in diagnosed.verdict.findings if finding.id not in old_notes]
    return Verdict(works=True, findings=_marked_as_inherited(findings, paid))


def _marked_as_inherited(findings: list[Finding], paid: set[str]) -> list[Finding]:
    return [finding.as_inherited() if finding.id in paid else finding for finding in findings]


def _with_numbers(run: NBRun, mode: Mode, findings: list[Finding]) -> list[Finding]:
    """The first fault whose example can be worked by hand gets its table."""
    sheet = diagnosis(run, mode).sheet
    if sheet is None:
        return findings
    workings = sheet.suite.workings.get(right_counting(mode), [])
    for position, finding in enumerate(findings):
        shown = sheet.shown.get(finding.id) if finding.is_fault and finding.example else None
        if shown and shown.probe_number < len(workings):
            probe = sheet.suite.probes[shown.probe_number]
            table = numbers_table(run, mode, probe, shown.question, workings[shown.probe_number])
            worked = structs.replace(finding, example=f"{finding.example}\n\n{table}")
            return [*findings[:position], worked, *findings[position + 1 :]]
    return findings


def _add_own_results(run: NBRun, mode: Mode, verdict: Verdict, mending: Slip | None) -> None:
    """Figures, and how grave a fault is, come from the student's own code and never from the mended."""
    if mending and mending.verdict.faults & TOO_COSTLY:
        return
    measured = on_corpus(run, mode).measured if diagnosis(run, mode).gives_both_labels else None
    if measured is None:
        verdict.at_chance = mending is not None
        return
    measured.add_to(verdict)
    is_faulty = any(finding.kind in ("mistake", "error", "inherited") for finding in verdict.findings)
    inherits = any(finding.kind == "inherited" for finding in verdict.findings)
    relies_on_chance = inherits and judge_textbook_model(run, "plain").at_chance
    verdict.at_chance = relies_on_chance or (is_faulty and measured.is_at_chance)
    verdict.findings = _weighed(run, mode, verdict.findings, measured)


def _weighed(run: NBRun, mode: Mode, findings: list[Finding], measured: Measurement) -> list[Finding]:
    """Some mistakes can be of any size. One of those is minor if the model's labels are hardly changed."""
    to_weigh = [finding for finding in findings if finding.is_fault and finding.id in OF_ANY_SIZE]
    if not to_weigh or not hardly_differs(run.public, mode, measured):
        return findings
    return [structs.replace(finding, minor=True) if finding in to_weigh else finding for finding in findings]


@step
def _set_order_note(run: NBRun, mode: Mode) -> list[Finding]:
    if not diagnosis(run, mode).verdict.works:
        return []
    suite = run.public.suite
    with_a_tie = suite.probes[0]
    return find_set_order(run, mode, [with_a_tie, *suite.close_calls])
