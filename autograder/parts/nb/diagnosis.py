"""Naming the mistakes of the plain, stop-word or binary model, from its answers to probes."""

from contextlib import suppress
from dataclasses import dataclass, field

from msgspec import structs

from autograder.checks.run import step
from autograder.checks.verdict import Verdict
from autograder.findings import Failure, Finding
from autograder.parts.nb import question_sets
from autograder.parts.nb.examples import LABEL_NAMES, first_difference, probe_in, worked_example
from autograder.parts.nb.key import LAPLACE, KnownModel, NBRun, Suite
from autograder.parts.nb.matching import AnswerSheet
from autograder.parts.nb.mistakes import MISTAKES
from autograder.parts.nb.model import StudentModel
from autograder.parts.nb.protocol import NO_LABEL, POSITIVE, Classify, Mode, Probe, Train, Trial
from autograder.parts.nb.special_words import Templates, find_special_words
from autograder.parts.nb.state import find_leaked_state

MAX_TIPPED_TIES = 0.01  # the share of answers that can change when the same sums are done in another order
NEED_EARLIER_CALLS = ("shared-counts", "classify-changes-model")  # so their examples are right when run alone


@dataclass
class Diagnosis:
    verdict: Verdict
    sheet: AnswerSheet | None = None  # None if the code gave no answers
    matches: list[KnownModel] = field(default_factory=list)  # the simplest models of the family that answer alike
    formula_faults: set[str] = field(default_factory=set)  # those that its answers to the sheet show
    counter_examples: list[Trial] = field(default_factory=list)  # for its faults with special words
    same_fault_as_plain: bool = False  # its formula is wrong, but its flag does just what it should

    @property
    def gives_both_labels(self) -> bool:
        return self.sheet is not None and self.sheet.has_labels and "one-label" not in self.formula_faults

    @property
    def has_right_formula(self) -> bool:
        return bool(self.matches) and not self.formula_faults

    @property
    def fails_long_reviews_only(self) -> bool:
        return bool(self.matches) and "wrong-answer" in self.formula_faults


@step
def diagnosis(run: NBRun, mode: Mode, hidden: bool = False) -> Diagnosis:
    """What the public or the hidden probes show of one model."""
    plain = None if mode == "plain" else diagnosis(run, "plain", hidden)
    key = run.key(hidden)

    def on(suite: Suite) -> Diagnosis:
        with run.loaded_worker(hidden=hidden, reuse=True) as worker:
            diagnosed = _diagnose(StudentModel(worker, mode), suite, plain, hidden)
        if not hidden:
            _add_replays(run, mode, diagnosed)
        return diagnosed

    try:
        return on(key.suite)
    except Failure as failure:
        if failure.cause.id == "exception":  # the code may rightly assume a vocabulary of real size
            with suppress(Failure):
                return on(key.padded_suite)
        return Diagnosis(Verdict(works=False, findings=failure.findings))


def plain_diagnosis(run: NBRun) -> Diagnosis:
    """What the public probes show of the plain model. Later tasks are not charged again for its faults."""
    return diagnosis(run, "plain")


def _add_replays(run: NBRun, mode: Mode, diagnosed: Diagnosis) -> None:
    sheet = diagnosed.sheet
    for finding in diagnosed.verdict.findings:
        probe = probe_in(finding.example)
        if sheet and finding.id in sheet.shown:
            shown = sheet.shown[finding.id]
            probe = Probe(sheet.suite.probes[shown.probe_number].reviews, [shown.question])
        if probe and finding.id not in NEED_EARLIER_CALLS:
            run.replays.add(finding.example, Train(mode, probe.reviews), Classify(probe.questions))


def _diagnose(model: StudentModel, suite: Suite, plain: Diagnosis | None, hidden: bool) -> Diagnosis:
    state_findings = find_leaked_state(model, suite.close_calls)
    sheet = AnswerSheet(suite, model.ask(suite.probes), model.mode, known_words_only=model.isolate_questions)
    returned = model.remarks.not_a_label
    obvious = _obvious_fault(sheet, returned)
    if obvious:
        return Diagnosis(Verdict(works=False, findings=[obvious]), sheet, formula_faults={obvious.id})

    matches, in_formula = _match_formula(model, sheet)
    if not matches and plain and _ignores_binary_flag(model, sheet, plain):
        in_formula = [sheet.finding("flag-no-effect")]
    if sheet.unlabelled:
        in_formula.append(_explain_missing_labels(sheet, matches, returned))
    result = Diagnosis(Verdict(findings=state_findings + in_formula), sheet, matches)
    result.formula_faults = {finding.id for finding in in_formula}
    if not matches and not sheet.is_sensible(hidden):  # any further finding would be a guess
        return result

    verdict = result.verdict
    templates = Templates(model, suite)
    verdict.findings += find_special_words(templates)
    result.counter_examples = templates.counter_examples
    if model.remarks.hidden_method:
        example = f"self.{model.remarks.hidden_method} is no longer a method."
        verdict.findings.append(MISTAKES.finding("hidden-method", example))
    verdict.findings += _notes(model, suite, matches)
    verdict.works = "flag-no-effect" not in verdict.faults
    if plain and plain.formula_faults and result.formula_faults:
        result.same_fault_as_plain = _flag_works(model, sheet)
    return result


def _obvious_fault(sheet: AnswerSheet, returned: str) -> Finding | None:
    if not sheet.has_labels:
        finding = sheet.finding("returns-none" if returned == "None" else "not-a-label")
        return structs.replace(finding, example=f"{finding.example} ({returned})")
    if len(set(sheet.answers)) == 1:
        return sheet.finding("one-label", label=LABEL_NAMES[sheet.answers[0]])
    return None


def _match_formula(model: StudentModel, sheet: AnswerSheet) -> tuple[list[KnownModel], list[Finding]]:
    """The known models that answer alike, and a finding for each of their mistakes."""
    matches = sheet.matches()
    if matches:
        return matches, _findings_for(matches[0], sheet)

    matches = sheet.matches(among=sheet.short_questions)
    if not matches:
        return [], [sheet.finding("wrong-answer")]

    # It is a known model on short reviews, and goes wrong on long ones.
    labels_of_long_reviews = set(model.ask([sheet.suite.underflow]))
    mistake_id = "underflow" if len(labels_of_long_reviews) == 1 else "wrong-answer"
    return matches, [*_findings_for(matches[0], sheet), sheet.finding(mistake_id, preferred=~sheet.short_questions)]


def _findings_for(match: KnownModel, sheet: AnswerSheet) -> list[Finding]:
    return [sheet.finding(mistake_id, sheet.explained_by(mistake_id)) for mistake_id in sheet.mistakes_of(match)]


def _ignores_binary_flag(model: StudentModel, sheet: AnswerSheet, plain: Diagnosis) -> bool:
    """A plain model that is blind to repeats answers alike under a flag that works."""
    is_plain_again = model.mode == "binary" and plain.sheet is not None and sheet.answers == plain.sheet.answers
    return is_plain_again and not _flag_works(model, sheet)


def _explain_missing_labels(sheet: AnswerSheet, matches: list[KnownModel], returned: str) -> Finding:
    short_unlabelled = sheet.unlabelled & sheet.short_questions
    only_on_ties = any(not short_unlabelled & match.behaviour.sure for match in matches)
    probe, question = sheet.questions[question_sets.first(short_unlabelled or sheet.unlabelled)]
    why = "or neg" if only_on_ties else "or neg, but a label"
    example = worked_example(probe.reviews, question, expected=POSITIVE, given=NO_LABEL, why=why)
    return MISTAKES.finding("none-on-tie" if only_on_ties else "not-a-label", f"{example} ({returned})")


def _notes(model: StudentModel, suite: Suite, matches: list[KnownModel]) -> list[Finding]:
    notes = []
    if model.remarks.changes_list:
        notes.append(MISTAKES.finding("changes-list"))
    if matches and all(match.smoothing != LAPLACE for match in matches):
        notes.append(MISTAKES.finding("other-constant"))
    if model.mode == "plain":
        usual = model.ask(suite.close_calls)
        try:
            with_copied_labels = model.ask(suite.close_calls, interned_labels=False)
        except Failure:
            with_copied_labels = NO_LABEL
        if with_copied_labels != usual:
            example = first_difference(suite.close_calls, usual, with_copied_labels)
            notes.append(MISTAKES.finding("label-identity", example))
    return notes


def _flag_works(model: StudentModel, sheet: AnswerSheet) -> bool:
    """Whether the model answers as the student's plain one does, once we have done the flag's work on the text."""

    def prepared(text: str) -> str:
        return " ".join(dict.fromkeys(text.split())) if model.mode == "binary" else text  # probes have no stop words

    probes = []
    for probe in sheet.suite.probes[:-1]:  # dropping repeats would move the long documents' words too far
        reviews = [(label, prepared(text)) for label, text in probe.reviews]
        probes.append(Probe(reviews, [prepared(question) for question in probe.questions]))
    plain = StudentModel(model.worker, "plain", model.isolate_probes, model.isolate_questions)
    try:
        plain_answers = plain.ask(probes)
    except Failure:
        return False
    differences = sum(one != other for one, other in zip(plain_answers, sheet.answers))
    return differences <= MAX_TIPPED_TIES * len(plain_answers)
