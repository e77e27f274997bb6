"""Judging a text classifier by what its scores and its layers show."""

from collections.abc import Mapping

from autograder.checks.networks.exam import Observed
from autograder.checks.verdict import Verdict
from autograder.findings import Catalogue

LEARNS = 0.7  # accuracy on the toy task, where guessing has a third
LSTM_FUNCTIONS = ("lstm", "lstm_cell")


def judge_network(
    seen: Observed, mistakes: Catalogue, layer_functions: tuple[str, ...], own_faults: Mapping[str, bool]
) -> Verdict:
    """The scores must depend on one of torch's `layer_functions`. `own_faults` are those of this kind of network."""
    # If the scores are random or depend on the batch, every comparison differs, for that one reason.
    is_comparable = not seen.random_in_eval and not seen.depends_on_batch
    faults = {
        "wrong-layer": set(seen.layers.functions).isdisjoint(layer_functions),
        "unregistered": seen.layers.unregistered,
        "noisy": seen.random_in_eval,
        "across-batch": seen.depends_on_batch and not seen.random_in_eval,
        "padding": seen.depends_on_padding and is_comparable,
        "tokens-ignored": not seen.reads_every_token and is_comparable and not seen.depends_on_padding,
        "short-text": not seen.takes_one_token,
        "squashed": seen.squashed,
        "idle-memory": seen.layers.idle_recurrence,
    }
    if is_comparable and not faults["wrong-layer"]:
        faults |= own_faults
    faults["does-not-learn"] = seen.accuracy < LEARNS
    findings = [mistakes.finding(mistake_id) for mistake_id, is_present in faults.items() if is_present]
    return Verdict(works=not faults["wrong-layer"] and not faults["does-not-learn"], findings=findings)


def pools_its_states(seen: Observed) -> bool:
    return "middle" in seen.reads_states_at


def reads_one_direction(seen: Observed) -> bool:
    """The final states of two directions lie at the two ends. Two LSTMs are as good as a bidirectional one."""
    if seen.layers.idle_recurrence:  # that is the mistake
        return False
    if pools_its_states(seen):
        return seen.layers.recurrences < 2
    return len(seen.reads_states_at) == 1
