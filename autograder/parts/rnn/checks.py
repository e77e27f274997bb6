"""Part 2's tasks: the network, the training loop, and the two together on tweets that students do not have."""

from collections.abc import Callable

from autograder.checks.hidden import public_then_hidden
from autograder.checks.part import Part
from autograder.checks.verdict import Verdict
from autograder.findings import Finding
from autograder.parts.rnn.key import HiddenKey, Options, PublicKey, RNNRun
from autograder.parts.rnn.loop import judge_loop
from autograder.parts.rnn.mistakes import MISTAKES
from autograder.parts.rnn.network import judge_network
from autograder.parts.rnn.protocol import MAIN, MODELS
from autograder.parts.rnn.score import THRESHOLD, judge_score
from autograder.sandbox.client import Worker

PROBE_CALLS = 3  # a probe may take this many times `call_seconds`, since PyTorch loads much on first use
PUBLIC_SEED = 0

part = Part(
    name="rnn",
    title="Part 2: a recurrent emotion classifier",
    files=(MAIN, MODELS),
    provided=("RNN/utils.py",),
    folders=("RNN/data", "RNN/output"),
    requires=("torch", "nltk"),
    extra="rnn",
    datasets=("crowdflower", "glove"),
    own_data={"tweets": ("crowdflower",)},
    options=Options,
    thresholds=(THRESHOLD,),
    figures={"dev_macro_f1": "Development macro F1", "macro_f1": "Macro F1"},
    mistakes=MISTAKES,
    public_key=PublicKey,
    hidden_key=HiddenKey,
)


def _probed(run: RNNRun, judge: Callable[[Worker, int, float], list[Finding]]) -> Verdict:
    """One worker serves the public probes and then the hidden ones, since PyTorch is slow to import."""
    with run.worker() as worker:

        def judge_with_seed(hidden: bool) -> Verdict:
            seed = PUBLIC_SEED
            if hidden and run.hidden:
                worker.hide()
                seed = run.hidden.seed
            return Verdict(works=True, findings=judge(worker, seed, PROBE_CALLS * run.limits.call_seconds))

        return public_then_hidden(run, judge_with_seed)


@part.check("rnn.model")
def model(run: RNNRun) -> Verdict:
    """The recurrent network"""
    return _probed(run, judge_network)


@part.check("rnn.training")
def training(run: RNNRun) -> Verdict:
    """The training loop"""
    return _probed(run, judge_loop)


@part.check("rnn.score", slow=True, builds_on=("rnn.model", "rnn.training"))
def score(run: RNNRun) -> Verdict:
    """Macro F1 on held-out tweets"""
    return judge_score(run)
