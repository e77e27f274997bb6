"""Calling the student's treatments, and their Bi-LSTM."""

from autograder.checks.networks.protocol import CLASSES, MIDPOINT, Outputs
from autograder.checks.networks.worker.observing import sit
from autograder.checks.networks.worker.warm_up import warm_up
from autograder.parts.ablation.protocol import ANSWER_FILE, Giveaways, ObserveBiLSTM, RemoveLeaks, Treat
from autograder.sandbox.inside import student
from autograder.sandbox.inside.handlers import handles
from autograder.sandbox.inside.student import InterfaceError
from autograder.sandbox.protocol import Load
from coursekit.text.words import lemma, stem

REDUCERS = {"stem": stem, "lemma": lemma, None: None}


@handles(Load)
def load(request: Load) -> None:
    student.load(ANSWER_FILE)
    stem("warming")  # the first call imports NLTK, which is not the student's time
    warm_up()


@handles(Giveaways)
def giveaways(call: Giveaways) -> list[str]:
    return list(student.load(ANSWER_FILE).giveaways(call.texts, call.labels, call.label, call.count))


@handles(Treat)
def treat(call: Treat) -> list[str]:
    tokens = student.load(ANSWER_FILE).treat(call.text, call.remove_stop_words, REDUCERS[call.reduce])
    if isinstance(tokens, str):
        raise InterfaceError("not-tokens")
    return list(tokens)


@handles(RemoveLeaks)
def remove_leaks(call: RemoveLeaks) -> str:
    """Spaces are evened out, since no tokeniser sees them."""
    cleaned = student.load(ANSWER_FILE).remove_leaks(call.article)
    if not isinstance(cleaned, str):
        raise InterfaceError("not-text", given=type(cleaned).__name__)
    return " ".join(cleaned.split())


@handles(ObserveBiLSTM)
def observe_bilstm(request: ObserveBiLSTM) -> Outputs:
    vocabulary = MIDPOINT + 1
    return sit(
        request.exam, lambda: student.load(ANSWER_FILE).BiLSTMClassifier(vocabulary, CLASSES, request.dense_layers)
    )
