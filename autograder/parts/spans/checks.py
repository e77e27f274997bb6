"""The span lab's tasks. None needs the network, pretrained weights or a training run."""

from collections.abc import Callable

from msgspec import structs

from autograder.checks.cases import CASE_MISTAKES, judge_cases
from autograder.checks.part import SLOW_IMPORT_SECONDS, Part
from autograder.checks.verdict import Goal, Verdict, verdict_of
from autograder.findings import Failure, Finding
from autograder.parts.spans import diagnosis
from autograder.parts.spans.count_model import find_slow_search, judge_count_model
from autograder.parts.spans.heads import diagnose_head
from autograder.parts.spans.key import Key, SpansRun
from autograder.parts.spans.mistakes import MISTAKES
from autograder.parts.spans.protocol import COUNTS, TRANSFORMER, HeadName

OF_THE_FILE = ("missing-file", "syntax", "encoding", "python-2")  # errors that are no one function's
HIDDEN_SIZES = (768, 1024)  # of the base and the large transformers

part = Part(
    name="spans",
    title="Lab: which words carry the sentiment?",
    files=(COUNTS, TRANSFORMER),
    requires=("torch",),
    extra="spans",
    folders=("labs/spans/output",),
    import_seconds=SLOW_IMPORT_SECONDS,
    datasets=("spans",),
    thresholds=("jaccard",),
    figures={"jaccard": "Jaccard"},
    mistakes=MISTAKES,
    public_key=Key,
    hidden_key=Key,
)


@part.check("spans.counts", goals=("functions", "jaccard"))
def counts(run: SpansRun) -> Verdict:
    """The count model"""
    weights = _judge("word_weights", lambda: judge_cases(run, lambda key: key.word_weights, diagnosis.diagnose_weights))
    search = _judge("best_run", lambda: judge_cases(run, lambda key: key.best_run, diagnosis.diagnose_run))
    verdict = _combined([weights, search])
    if not search.findings:
        verdict.findings += find_slow_search(run)

    jaccard = Goal("Jaccard on the held-out fifth", value=0, threshold="jaccard")
    verdict.goals = {"functions": Goal("The weights and the search", float(verdict.works)), "jaccard": jaccard}
    if not any(finding.kind == "error" for finding in verdict.findings):  # the model would stop in the same place
        model = judge_count_model(run)
        verdict.findings += model.findings
        verdict.figures = model.figures
        if model.works:
            jaccard.value = model.figures["jaccard"]
    return verdict


@part.check("spans.attention")
def attention(run: SpansRun) -> Verdict:
    """Attention"""
    assert run.public.attend, "the course's own key maker has no cases for attention"
    verdict = judge_cases(run, lambda key: key.attend)
    verdict.findings = _first_fault(verdict)  # the cases with padding come last, and any other fault spoils them too
    return verdict


@part.check("spans.transformer")
def transformer(run: SpansRun) -> Verdict:
    """Tokens, heads and decoding for the transformers"""
    checks = {
        "chars_to_tokens": lambda: judge_cases(run, lambda key: key.chars_to_tokens, diagnosis.diagnose_tokens),
        "tokens_to_text": lambda: judge_cases(run, lambda key: key.tokens_to_text, diagnosis.diagnose_text),
        "best_span": lambda: judge_cases(run, lambda key: key.best_span, diagnosis.diagnose_tokens),
        "DenseHead": lambda: _judge_head(run, "DenseHead"),
        "ConvHead": lambda: _judge_head(run, "ConvHead"),
    }
    return _combined([_judge(function, check) for function, check in checks.items()])


def _judge_head(run: SpansRun, head: HeadName) -> Verdict:
    """It works if it gives scores of the right shape at either size."""
    verdict = Verdict()
    for hidden_size in HIDDEN_SIZES:
        try:
            with run.loaded_worker(reuse=True) as worker:
                mistake_id = diagnose_head(worker, head, hidden_size)
        except Failure as failure:
            verdict.findings += failure.findings
            if failure.finding.id == "timeout":  # one long wait is enough
                break
            continue
        verdict.works = True
        if mistake_id:
            verdict.findings.append(MISTAKES.finding(mistake_id, f"{head}({hidden_size})"))
    return verdict


def _judge(function: str, check: Callable[[], Verdict]) -> Verdict:
    """The verdict on one function, with only its first fault: later cases would show that one under other names."""
    verdict = verdict_of(check)
    return Verdict(verdict.works, [_naming(function, finding) for finding in _first_fault(verdict)])


def _first_fault(verdict: Verdict) -> list[Finding]:
    """With any note for staff."""
    return verdict.findings[:1] + [finding for finding in verdict.findings[1:] if finding.kind == "staff"]


def _naming(function: str, finding: Finding) -> Finding:
    """Say which function is meant. The same fault in two functions is two faults, even where it is a stub."""
    if not finding.is_fault or "in <module>" in finding.example or finding.id in OF_THE_FILE:
        return finding
    mistake_id = f"{finding.id}-{function}" if finding.id in CASE_MISTAKES else finding.id
    title = finding.title[0].lower() + finding.title[1:]
    return structs.replace(finding, id=mistake_id, title=f"{function}: {title}")


def _combined(verdicts: list[Verdict]) -> Verdict:
    """A task works when half of its functions do. A file that cannot be imported is reported once."""
    working = sum(verdict.works for verdict in verdicts)
    findings = dict.fromkeys(finding for verdict in verdicts for finding in verdict.findings)
    return Verdict(works=2 * working >= len(verdicts), findings=list(findings))
