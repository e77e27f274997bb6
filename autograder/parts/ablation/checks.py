"""The `ablation` lab's tasks."""

from autograder.checks.cases import judge_cases
from autograder.checks.networks.exam import observe
from autograder.checks.networks.judging import LSTM_FUNCTIONS, judge_network, reads_one_direction
from autograder.checks.part import SLOW_IMPORT_SECONDS, Part
from autograder.checks.run import answer_loads
from autograder.checks.verdict import Verdict
from autograder.parts.ablation.key import AblationRun, Key
from autograder.parts.ablation.mistakes import MISTAKES
from autograder.parts.ablation.protocol import ANSWER_FILE, ObserveBiLSTM

DENSE_LAYERS = (2, 4)  # the study's, for news and for tweets
EMBEDDING_SIZE = 100

part = Part(
    name="ablation",
    title="Lab: does preprocessing help?",
    files=(ANSWER_FILE,),
    requires=("torch", "nltk", "simplemma"),
    extra="ablation",
    folders=("labs/ablation/output",),
    import_seconds=SLOW_IMPORT_SECONDS,
    mistakes=MISTAKES,
    public_key=Key,
    hidden_key=Key,
)


@part.check("ablation.giveaways", needs=[answer_loads])
def giveaways(run: AblationRun) -> Verdict:
    """Words that give a label away"""
    return judge_cases(run, lambda key: key.giveaways)


@part.check("ablation.treatments", needs=[answer_loads])
def treatments(run: AblationRun) -> Verdict:
    """The treatments"""
    return judge_cases(run, lambda key: key.treat)


@part.check("ablation.leaks", needs=[answer_loads])
def leaks(run: AblationRun) -> Verdict:
    """Removing label leaks"""
    return judge_cases(run, lambda key: key.remove_leaks)


@part.check("ablation.bilstm", needs=[answer_loads])
def bilstm(run: AblationRun) -> Verdict:
    """The study's classifier"""
    verdicts = [_judge_bilstm(run, dense_layers) for dense_layers in DENSE_LAYERS]
    findings = {finding.id: finding for verdict in verdicts for finding in verdict.findings}
    return Verdict(works=any(verdict.works for verdict in verdicts), findings=list(findings.values()))


def _judge_bilstm(run: AblationRun, dense_layers: int) -> Verdict:
    seen = observe(run, lambda exam: ObserveBiLSTM(dense_layers, exam), with_gaps=True)
    faults = {
        "one-direction": reads_one_direction(seen),
        "dense-layers": len(seen.gaps) != dense_layers - 1,
        "no-batch-norm": not all(gap.batch_norm for gap in seen.gaps),
        "linear": any(gap.linear for gap in seen.gaps),
        "no-dropout": not all(gap.dropout for gap in seen.gaps),
        "embedding": set(seen.layers.embedding_sizes) != {EMBEDDING_SIZE},
    }
    return judge_network(seen, MISTAKES, LSTM_FUNCTIONS, faults)
