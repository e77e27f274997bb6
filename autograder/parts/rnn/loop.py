"""Judging the training loop, by what it does when we choose the development loss of each epoch.

Any patience and any cap on epochs is right, so no run has one right length. Runs are compared with each other.
"""

import math
from contextlib import suppress
from dataclasses import dataclass

from autograder.checks.verdict import Verdict, verdict_of
from autograder.findings import Failure, Finding
from autograder.parts.rnn.mistakes import MISTAKES, extra_arguments
from autograder.parts.rnn.protocol import DEV_BATCHES, ENDLESS, TRAIN_BATCHES, LoopRecord, RecordLoop
from autograder.sandbox.client import Worker
from coursekit.emotions.tweets import LABELS

LATE_EPOCH = 40  # well after any wait that a loop may have before it starts to watch the loss
BELOW_ZERO = -10  # an offset that makes every loss negative
MAY_BE_THE_SIZE = {"no-training", "no-early-stopping", "exception", "model-not-returned"}
TWEETS_IN_A_BATCH = len(LABELS)  # the stand-in's batch has one of each emotion
PRINTED_SCALES = (1, DEV_BATCHES, DEV_BATCHES * TWEETS_IN_A_BATCH, 1 / TWEETS_IN_A_BATCH)


@dataclass
class Runs:
    """The loop's runs, each named after the epoch in which the development loss is lowest."""

    early_epoch: int
    first: LoopRecord
    early: LoopRecord
    late: LoopRecord
    uneven: LoopRecord  # the total is as in `late`, but the first and the last batch get worse from the start

    def example(self) -> str:
        runs = ((1, self.first), (self.early_epoch, self.early), (LATE_EPOCH, self.late))
        return "\n".join(f"development loss lowest in epoch {epoch}: {_length(record)}" for epoch, record in runs)


@dataclass
class Recorder:
    worker: Worker
    seconds: float
    claims_full_size: bool = False

    def record(self, dev_losses: list[list[float]], offset: float = 0) -> LoopRecord:
        return self.worker.call(RecordLoop(dev_losses, offset, self.claims_full_size), self.seconds)

    def record_even(self, best_epoch: int, offset: float = 0) -> LoopRecord:
        return self.record([[loss] * DEV_BATCHES for loss in _loss_curve(best_epoch)], offset)


def judge_loop(worker: Worker, seed: int, seconds: float) -> list[Finding]:
    """A loop may take its cap on epochs from the size of the data, and the stand-in's is tiny."""
    early_epoch = 4 + seed % 4 if seed else 3
    on_tiny_data = verdict_of(lambda: _judge(Recorder(worker, seconds), early_epoch))
    verdicts = [on_tiny_data]
    if on_tiny_data.faults & MAY_BE_THE_SIZE and worker.is_running:
        verdicts.append(verdict_of(lambda: _judge(Recorder(worker, seconds, claims_full_size=True), early_epoch)))
    best = min(verdicts, key=lambda verdict: (not verdict.works, len(verdict.faults)))
    if not best.works:
        raise Failure(*best.findings)
    return best.findings


def _judge(recorder: Recorder, early_epoch: int) -> Verdict:
    runs = _record_runs(recorder, early_epoch)
    longest = max(runs.late, runs.early, runs.first, key=lambda record: record.epochs if record.finished else 0)
    if not longest.epochs and not longest.backward_passes:
        raise MISTAKES.failure("no-training")

    findings: list[Finding | None] = []
    if longest.extra_arguments:
        findings.append(extra_arguments("train_model", longest.extra_arguments))
    findings.append(_return_fault(runs))
    findings.append(_update_fault(longest))
    if any(longest.times_in_a_step[TRAIN_BATCHES:]):
        findings.append(MISTAKES.finding("trains-on-dev"))
    if longest.epochs:
        findings.append(_stopping_fault(runs, recorder))
    if longest.trained_in_eval_mode:
        findings.append(MISTAKES.finding("trains-in-eval-mode"))
    if longest.measured_in_train_mode:
        findings.append(MISTAKES.finding("dev-in-train-mode"))
    if runs.early.restored_live_weights:
        findings.append(MISTAKES.finding("weights-not-copied"))
    is_silent = runs.late.printed == [] or (not any(findings) and not _prints_dev_loss(runs.late))
    if is_silent:
        findings.append(MISTAKES.finding("silent"))
    return Verdict(works=True, findings=[finding for finding in findings if finding])


def _prints_dev_loss(late: LoopRecord) -> bool:
    """As a total or a mean, of batches or of tweets, in any early epoch."""
    if late.printed is None:
        return True
    losses = _loss_curve(LATE_EPOCH)[1:11]
    expected = [loss * scale for loss in losses for scale in PRINTED_SCALES]
    fractions = [number for number in late.printed if not number.is_integer()]
    return any(math.isclose(number, value, abs_tol=0.006) for number in fractions for value in expected)


def _loss_curve(best_epoch: int) -> list[float]:
    """The loss before training and after each epoch. It falls, and then rises, but never to where it began."""
    falling = [2.6, 2.4] + [1.2 * 0.97**epoch for epoch in range(best_epoch - 1)]
    lowest = falling[-1]
    rising = [lowest * (1.9 - 0.9 / (1 + epochs_since / 6)) for epochs_since in range(1, ENDLESS)]
    return falling + rising


def _record_runs(recorder: Recorder, early_epoch: int) -> Runs:
    uneven_losses = []
    for epoch, loss in enumerate(_loss_curve(LATE_EPOCH)):
        outer = 0.1 + 0.2 * epoch / (epoch + 20)
        uneven_losses.append([outer, 3 * loss - 2 * outer, outer])
    return Runs(
        early_epoch,
        early=recorder.record_even(early_epoch),
        first=recorder.record_even(1),
        late=recorder.record_even(LATE_EPOCH),
        uneven=recorder.record(uneven_losses),
    )


def _return_fault(runs: Runs) -> Finding | None:
    for record in (runs.early, runs.first, runs.late):
        if record.returned != "model":
            returned = "None" if record.returned == "NoneType" else f"a {record.returned[:40]!r}"
            return MISTAKES.finding("model-not-returned", returned=returned)
    return None


def _update_fault(record: LoopRecord) -> Finding | None:
    """The first thing that is wrong on the way from a batch's loss to the weights."""
    gradients = sum(record.times_backpropagated[:TRAIN_BATCHES])
    uses = record.times_in_a_step[:TRAIN_BATCHES]
    batches_used = sum(count > 0 for count in uses)
    has_learnt = any(distance > 0 for distance in record.progress[:TRAIN_BATCHES])
    batches_run = record.epochs * TRAIN_BATCHES
    counts = f"{batches_run:.0f} training batches, {record.backward_passes} backward passes, {record.steps} steps"

    if not record.backward_passes:
        return MISTAKES.finding("no-backward", counts)
    if not record.epochs:
        return None  # it trains on the development batches alone, which has its own finding
    if not record.steps and not has_learnt:
        return MISTAKES.finding("no-step", counts)
    if record.steps and not batches_used:
        return MISTAKES.finding("empty-step")
    if sum(uses) > 1.25 * gradients:
        return MISTAKES.finding("no-zero-grad", f"{gradients} batches' gradients were used {sum(uses)} times")
    if record.steps and (batches_used <= TRAIN_BATCHES / 2 or record.steps <= record.epochs):
        return MISTAKES.finding("batches-skipped", counts)
    if not has_learnt:
        return MISTAKES.finding("nothing-learned")
    return None


def _stopping_fault(runs: Runs, recorder: Recorder) -> Finding | None:
    first, early, late = runs.first.epochs, runs.early.epochs, runs.late.epochs
    if late < max(first, early) - 0.5:
        return MISTAKES.finding("stops-while-improving", runs.example())

    # Under a tight cap, the early run may reach the cap before its patience is spent, and that is no fault.
    early_should_take = first + runs.early_epoch - 1
    early_overran = early >= late and early_should_take < late
    both_ended = runs.first.finished and runs.early.finished
    if first >= late or early_overran or not both_ended:
        if first == late and runs.late.finished and runs.late.dev_batches_seen:
            return _why_always_as_long(runs, recorder)
        symptom = "does not stop when the development loss stops improving"
        return MISTAKES.finding("no-early-stopping", runs.example(), symptom=symptom)

    if runs.uneven.epochs < late - 0.5 or runs.late.dev_batches_seen < DEV_BATCHES:
        example = f"total falling until epoch {LATE_EPOCH}, first and last batch rising: {_length(runs.uneven)}"
        return MISTAKES.finding("one-dev-batch", example)
    return None


def _why_always_as_long(runs: Runs, recorder: Recorder) -> Finding:
    """It reaches its cap, or never sees an improvement. Losses below 0 tell those apart, since their sum falls."""
    with suppress(Failure):
        if recorder.record_even(LATE_EPOCH, BELOW_ZERO).epochs > runs.late.epochs:
            ignores_the_rise = recorder.record_even(1, BELOW_ZERO).epochs > runs.first.epochs + 1
            return MISTAKES.finding("total-not-reset" if ignores_the_rise else "stops-while-improving", runs.example())
    symptom = f"always ends after {runs.late.epochs:.3g} epoch(s), whatever the development loss does"
    return MISTAKES.finding("no-early-stopping", runs.example(), symptom=symptom)


def _length(record: LoopRecord) -> str:
    return f"trained for {record.epochs:.3g} epoch(s)" if record.finished else f"still going after {ENDLESS} epochs"
