"""The `models` lab's tasks."""

from autograder.checks.cases import judge_cases
from autograder.checks.networks.exam import Observed, observe
from autograder.checks.networks.judging import LSTM_FUNCTIONS, judge_network, pools_its_states, reads_one_direction
from autograder.checks.part import SLOW_IMPORT_SECONDS, Part
from autograder.checks.run import answer_loads
from autograder.checks.verdict import Verdict
from autograder.parts.models.key import Key, ModelsRun
from autograder.parts.models.mistakes import MISTAKES
from autograder.parts.models.protocol import ANSWER_FILE, Observe

DENSE_FUNCTIONS = ("linear", "matmul", "__matmul", "addmm", "mm", "einsum", "conv1d")

part = Part(
    name="models",
    title="Lab: comparing architectures",
    files=(ANSWER_FILE,),
    requires=("torch",),
    extra="models",
    folders=("labs/models/output",),
    import_seconds=SLOW_IMPORT_SECONDS,
    mistakes=MISTAKES,
    public_key=Key,
    hidden_key=Key,
)


def _observe(run: ModelsRun, class_name: str, with_gaps: bool = False) -> Observed:
    return observe(run, lambda exam: Observe(class_name, exam), with_gaps)


@part.check("models.dense", needs=[answer_loads])
def dense(run: ModelsRun) -> Verdict:
    """A dense network with dropout"""
    seen = _observe(run, "DenseNetwork", with_gaps=True)
    has_only_linear_layers = set(seen.layers.functions).intersection(DENSE_FUNCTIONS) == {"linear"}
    faults = {
        "no-dropout": not seen.dropout,
        "no-hidden-layer": has_only_linear_layers and not seen.gaps and not seen.linear,
        "linear": seen.linear,
        "not-the-mean": not seen.takes_the_mean and not seen.depends_on_padding,
    }
    return judge_network(seen, MISTAKES, DENSE_FUNCTIONS, faults)


@part.check("models.cnn", needs=[answer_loads])
def cnn(run: ModelsRun) -> Verdict:
    """A convolutional network"""
    seen = _observe(run, "ConvNetwork")
    faults = {
        "no-order": not seen.depends_on_order,
        "not-the-largest": not seen.takes_the_largest and seen.reads_every_token,
    }
    return judge_network(seen, MISTAKES, ("conv1d", "conv2d", "unfold"), faults)


@part.check("models.bilstm", needs=[answer_loads])
def bilstm(run: ModelsRun) -> Verdict:
    """A bidirectional LSTM"""
    seen = _observe(run, "BiLSTMNetwork")
    faults = {"one-direction": reads_one_direction(seen), "pooled-states": pools_its_states(seen)}
    return judge_network(seen, MISTAKES, LSTM_FUNCTIONS, faults)


@part.check("models.gru", needs=[answer_loads])
def gru(run: ModelsRun) -> Verdict:
    """A GRU"""
    seen = _observe(run, "GRUNetwork")
    faults = {
        "no-order": not seen.depends_on_order,
        "pooled-states": pools_its_states(seen),
        "wrong-end": seen.reads_states_at == {"start"} and seen.reads_every_token,
    }
    return judge_network(seen, MISTAKES, ("gru", "gru_cell"), faults)


@part.check("models.ensemble", needs=[answer_loads])
def ensemble(run: ModelsRun) -> Verdict:
    """An averaging ensemble"""
    return judge_cases(run, lambda key: key.average)
