"""Finding answers that depend on something they should not: earlier objects, earlier questions, or set order."""

from collections.abc import Callable
from contextlib import suppress

from autograder.findings import Failure, Finding
from autograder.parts.nb.examples import first_difference
from autograder.parts.nb.key import NBRun
from autograder.parts.nb.mistakes import MISTAKES
from autograder.parts.nb.model import StudentModel
from autograder.parts.nb.protocol import Mode, Probe

NEW_WORDS = " ".join(f"new{first}{second}" for first in "abcdefgh" for second in "abcdefgh")
HASH_SEEDS = (0, 2)  # these order {"pos", "neg"} differently


def find_leaked_state(model: StudentModel, probes: list[Probe]) -> list[Finding]:
    """Look for both faults of state, and tell `model` to avoid any that it has."""
    findings = []
    alone = StudentModel(model.worker, model.mode, isolate_probes=True).ask(probes)
    together = model.ask(probes)
    if together != alone:
        model.isolate_probes = True
        example = first_difference(probes, alone, together, "(as in a new process)")
        findings.append(MISTAKES.finding("shared-counts", example))

    after_new_words = _ask_after(model, probes, lambda probe: NEW_WORDS)
    if after_new_words == alone:
        return findings
    # If a question about known words has the same effect, the model only uses random numbers.
    after_known_words = _ask_after(model, probes, lambda probe: probe.reviews[0][1])
    if after_new_words != after_known_words:
        model.isolate_questions = True
        why = "(as it says when it has not first been asked about new words)"
        findings.append(
            MISTAKES.finding("classify-changes-model", first_difference(probes, alone, after_new_words, why))
        )
    return findings


def _ask_after(model: StudentModel, probes: list[Probe], opening: Callable[[Probe], str]) -> str:
    """The answers to the probes, when each probe's model has first been asked one other question."""
    longer = [Probe(probe.reviews, [opening(probe), *probe.questions]) for probe in probes]
    remaining = model.ask(longer)
    answers = ""
    for probe in longer:
        answers += remaining[1 : len(probe.questions)]
        remaining = remaining[len(probe.questions) :]
    return answers


def find_set_order(run: NBRun, mode: Mode, probes: list[Probe]) -> list[Finding]:
    """A note, if the answers change with Python's hash seed."""
    answers = set()
    with suppress(Failure):
        for hash_seed in HASH_SEEDS:
            with run.loaded_worker(hash_seed=hash_seed, reuse=True) as worker:
                answers.add(StudentModel(worker, mode, isolate_probes=True).ask(probes))
    return [MISTAKES.finding("set-order")] if len(answers) > 1 else []
