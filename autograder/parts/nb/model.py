"""The student's model as the checks see it: something in a worker that answers probes."""

from dataclasses import dataclass, field

from autograder.findings import printable
from autograder.parts.nb.protocol import NEGATIVE, NO_LABEL, POSITIVE, AskProbes, Mode, Probe, Remarks
from autograder.sandbox.client import Worker
from autograder.sandbox.errors import ERRORS

ISOLATION_COST = 3  # keeping probes or questions apart may take this many times `call_seconds`


@dataclass
class StudentModel:
    """The model in one mode. Once a fault of state is known, probes avoid it, so that it hides no other fault."""

    worker: Worker
    mode: Mode
    isolate_probes: bool = False  # import the file again for each probe
    isolate_questions: bool = False  # train a new model for each question
    remarks: Remarks = field(default_factory=Remarks)

    def ask(self, probes: list[Probe], interned_labels: bool = True) -> str:
        """One letter for each question of each probe."""
        if self.isolate_questions:
            probes = [Probe(probe.reviews, [question]) for probe in probes for question in probe.questions]
        seconds = self.worker.limits.call_seconds
        if self.isolate_probes or self.isolate_questions:
            seconds *= ISOLATION_COST
        request = AskProbes(self.mode, probes, reimport=self.isolate_probes, interned_labels=interned_labels)
        reply = self.worker.call(request, seconds)
        self._note(reply.remarks)
        require_letters(reply.answers, [len(probe.questions) for probe in probes])
        return "".join(reply.answers)

    def _note(self, remarks: Remarks) -> None:
        self.remarks.not_a_label = printable(remarks.not_a_label, 100) or self.remarks.not_a_label
        self.remarks.hidden_method = printable(remarks.hidden_method, 100) or self.remarks.hidden_method
        self.remarks.changes_list |= remarks.changes_list


def require_letters(answers: list[str], lengths: list[int]) -> None:
    """Our driver always sends one letter for each question. Anything else was sent by the student's code."""
    letters = set("".join(answers))
    if list(map(len, answers)) != lengths or not letters <= {POSITIVE, NEGATIVE, NO_LABEL}:
        raise ERRORS.failure("bad-reply")
