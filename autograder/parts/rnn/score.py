"""Training the student's network with the student's loop, and scoring it on held-out tweets."""

from autograder.checks.verdict import Goal, Verdict
from autograder.findings import Failure, Finding
from autograder.parts.rnn.key import HiddenKey, RNNRun
from autograder.parts.rnn.mistakes import MISTAKES
from autograder.parts.rnn.protocol import Network, Predict, Train, Training
from autograder.sandbox.client import Worker
from autograder.sandbox.errors import ERRORS
from coursekit.emotions.corpus import EncodedTweets, Examples
from coursekit.emotions.tweets import LABELS
from coursekit.metrics import macro_f1

THRESHOLD = "share_of_reference_f1"
BEYOND_HONEST = 0.25  # of the way from the reference's F1 to 1; the labels are too noisy for any model to get there


def judge_score(run: RNNRun) -> Verdict:
    goal = Goal("Macro F1 on held-out tweets is near the reference's", value=None, threshold=THRESHOLD, hidden=True)
    verdict = Verdict(works=True, goals={"macro_f1": goal})
    with run.worker() as worker:
        training, dev_f1 = train(worker, run.public.corpus)
        verdict.figures["dev_macro_f1"] = dev_f1
        verdict.findings.append(_summary(training, dev_f1, run.public.reference_f1))
        if not run.hidden:
            return verdict

        goal.bar = run.hidden.reference_f1
        goal.value = 0
        try:
            goal.value = held_out_f1(worker, run.hidden.held_out)
            verdict.hidden_figures["macro_f1"] = goal.value
            _look_for_stored_labels(worker, run.hidden, verdict)
        except Failure as failure:  # that it failed is itself a fact about the held-out tweets
            cause = failure.cause
            verdict.findings.append(MISTAKES.finding("held-out-failed", cause.example, cause=cause.title))
    return verdict


def train(worker: Worker, corpus: EncodedTweets, seed: int = 0) -> tuple[Training, float]:
    """How the training went, and the macro F1 on the development set."""
    training = worker.call(Train(corpus, seed), worker.limits.run_seconds)
    return training, _f1(corpus.dev, training.dev_predictions)


def held_out_f1(worker: Worker, held_out: Examples, network: Network = "trained") -> float:
    worker.hide()
    return _f1(held_out, worker.call(Predict(network, held_out.ids), worker.limits.run_seconds))


def _f1(examples: Examples, predictions: list[int]) -> float:
    if len(predictions) != len(examples.labels) or not set(predictions) <= set(range(len(LABELS))):
        raise ERRORS.failure("bad-reply", "The network did not give one label for each tweet.")
    return macro_f1(examples.labels, predictions)


def _look_for_stored_labels(worker: Worker, key: HiddenKey, verdict: Verdict) -> None:
    """A score beyond reach is flagged. Points are withheld only if the untrained network has it too."""
    f1 = verdict.hidden_figures["macro_f1"]
    ceiling = key.reference_f1 + BEYOND_HONEST * (1 - key.reference_f1)
    if f1 <= ceiling:
        return
    evidence = f"macro F1 {f1:.3f}, where the reference has {key.reference_f1:.3f}"
    verdict.findings.append(MISTAKES.finding("too-good", evidence))
    verdict.implausible = True
    if held_out_f1(worker, key.held_out, "untrained") > ceiling:
        verdict.findings.append(MISTAKES.finding("carried-answers"))
        verdict.works = False
        verdict.hidden_figures = {}


def _summary(training: Training, dev_f1: float, reference_f1: float) -> Finding:
    account = f"Training took {training.epochs} of the {training.epochs_allowed} epochs that this network is allowed."
    if training.was_stopped:
        account += " It was stopped there, and the epoch with the lowest development loss was scored."
    return MISTAKES.finding("development-f1", f1=f"{dev_f1:.3f}", reference=f"{reference_f1:.3f}", training=account)
