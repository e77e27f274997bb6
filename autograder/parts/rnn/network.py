"""Judging the network, by what its scores depend on and by the layers that compute them."""

import numpy as np

from autograder.findings import Finding
from autograder.parts.rnn.mistakes import MISTAKES, extra_arguments
from autograder.parts.rnn.probe import ALL_ROWS, FULL_ROW, LENGTHS, SHORT_ROW, Probe
from autograder.sandbox.client import Worker

ROUNDING = 1e-4  # a score moves less than this when only the shape or the order of its batch changes
NO_EFFECT = 1e-6


def judge_network(worker: Worker, seed: int, seconds: float) -> list[Finding]:
    probe = Probe(worker, seed, seconds)
    if probe.change("other words") < NO_EFFECT:
        raise MISTAKES.failure("input-ignored", probe.example("other words", FULL_ROW))

    findings = []
    if probe.layers.extra_arguments:
        findings.append(extra_arguments("RecurrentNetwork", probe.layers.extra_arguments))
    if probe.change("other vectors") < NO_EFFECT:
        example = probe.example("other vectors", FULL_ROW, "with other vectors for its words")
        findings.append(MISTAKES.finding("glove-not-loaded", example))

    # Each of these faults upsets the probes after it, so only the first is named.
    fault = _is_unrepeatable(probe) or _mixes_tweets(probe) or _ignores_words(probe)
    # The state after the first word alone owes nothing to the recurrence. That is one mistake, and not two.
    reads_first_state = fault and fault.id == "word-ignored" and not probe.layers.recurrent
    if not reads_first_state:
        findings += _layer_findings(probe)
    if fault:
        findings.append(fault)
    elif probe.layers.pooled:
        findings.append(MISTAKES.finding("pooled-states"))
    elif probe.change("more padding") > ROUNDING:
        findings.append(MISTAKES.finding("reads-padding", probe.example("more padding", FULL_ROW)))

    scores = probe.scores["base"]
    if scores.min() >= 0 and np.allclose(scores.sum(axis=1), 1, atol=ROUNDING):
        findings.append(MISTAKES.finding("final-softmax"))
    elif min(others.min() for others in probe.scores.values()) == 0:
        findings.append(MISTAKES.finding("final-relu"))
    return findings


def _layer_findings(probe: Probe) -> list[Finding]:
    layers = probe.layers
    findings = []
    if layers.recurrent < 1:
        ignores_order = probe.change("two words swapped") < NO_EFFECT
        example = probe.example("two words swapped", FULL_ROW) if ignores_order else ""
        findings.append(MISTAKES.finding("no-recurrence", example))
    elif layers.recurrent == 1:
        findings.append(MISTAKES.finding("one-layer"))
    elif layers.recurrent > 2:
        findings.append(MISTAKES.finding("more-layers", count=layers.recurrent))
    if layers.recurrent and not layers.dense:
        findings.append(MISTAKES.finding("no-dense-layer"))
    if layers.unregistered:
        findings.append(MISTAKES.finding("unregistered-layer"))
    return findings


def _is_unrepeatable(probe: Probe) -> Finding | None:
    if probe.change("again") > ROUNDING:
        return MISTAKES.finding("state-kept", probe.example("again", FULL_ROW, "when asked again"))
    if probe.change("reseeded") > ROUNDING and not probe.layers.unregistered:  # which explains it already
        return MISTAKES.finding("random-scores", probe.example("reseeded", FULL_ROW, "when asked again"))
    return None


def _mixes_tweets(probe: Probe) -> Finding | None:
    for name, how in (("alone", "alone"), ("other neighbours", "beside other tweets")):
        if probe.change(name, FULL_ROW) > ROUNDING:
            advice = "The recurrence may be running across the batch. The input is (batch, length): which axis is time?"
            return MISTAKES.finding("across-batch", probe.example(name, FULL_ROW, how), advice=advice)
    if probe.change("reversed") > ROUNDING:
        row = max(ALL_ROWS.tolist(), key=lambda row: probe.change("reversed", row))
        advice = "If forward sorts the batch, it must put the scores back in the order of the input."
        return MISTAKES.finding(
            "across-batch", probe.example("reversed", row, "with the batch reversed"), advice=advice
        )
    return None


def _ignores_words(probe: Probe) -> Finding | None:
    is_padded = LENGTHS.max() > LENGTHS
    if probe.change("other words", is_padded) < NO_EFFECT:
        return MISTAKES.finding("padded-words-ignored", probe.example("other words", SHORT_ROW))
    for end in ("last", "first"):
        name = f"other {end} word"
        for rows, shown_row in ((~is_padded, FULL_ROW), (is_padded, SHORT_ROW)):
            if probe.change(name, rows) < NO_EFFECT:
                return MISTAKES.finding("word-ignored", probe.example(name, shown_row), end=end)
    return None
