"""Looking for a small edit that makes the student's model right on the public probes."""

import random
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from types import ModuleType

from autograder.checks.slips.protocol import Edit
from autograder.checks.slips.worker.search import TRACE_SECONDS, Watchdog, each_edit, trace
from autograder.parts.nb import question_sets
from autograder.parts.nb.protocol import ANSWER_FILE, NO_LABEL, POSITIVE, FindEdit, FoundEdit, Probe, SignalTrial, Trial
from autograder.parts.nb.worker.classifier import (
    Classifier,
    labelled,
    signal_words_of,
    trained_for_analysis,
    unlabelled,
)
from autograder.sandbox.inside import student

MAX_TOKENS = 3_000_000  # that all the edits together may read. A count, so that every machine stops at the same edit.
# An edit that takes longer than this has made a loop endless.
LEAST_SECONDS = 0.02
SECONDS_FOR_A_TOKEN = 30e-6
TIMES_THE_UNEDITED = 10
FIRST_RUN_SECONDS = 1.5  # more for the unedited code, whose functions may import a library
ENDLESS_SECONDS = 0.25  # in its place, for code that has run out of time already
LONG_REVIEW_TOKENS = 8000
LONG_REVIEW_WORDS = 500
MAX_ENDLESS = 40  # edits of such code that never end either; each takes a hundred times as long as another


class Examiner:
    """Gives the code, as it is edited at the moment, one trial after another."""

    def __init__(self, first_run_seconds: float) -> None:
        self.watchdog = Watchdog()
        self.tokens_read = 0
        self.interruptions = 0
        start = time.process_time()
        student.load(ANSWER_FILE, fresh=True)
        self.usual_seconds = LEAST_SECONDS + TIMES_THE_UNEDITED * (time.process_time() - start)
        self.least_seconds = self.usual_seconds + first_run_seconds

    def passes(self, tests: "list[ProbeTest | SignalTest]") -> bool:
        """A test that fails moves to the front, since the next edit will most likely fail it too."""
        with suppress(BaseException):  # an edit can do anything
            with self.watchdog.allowing(self.least_seconds):
                module = student.load(ANSWER_FILE, fresh=True)
            for index, test in enumerate(tests):
                tests.insert(0, tests.pop(index))
                if not test.is_passed(module, self):
                    return False
            return True
        return False

    def timed(self, tokens: int, work: Callable[[], object]) -> object:
        self.tokens_read += tokens
        random.seed(0)
        try:
            with self.watchdog.allowing(self.least_seconds + SECONDS_FOR_A_TOKEN * tokens):
                return work()
        except KeyboardInterrupt:
            self.interruptions += 1
            raise


class ProbeTest:
    """A trial of one model. Some one right model must give all its answers."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.probes: list[tuple[Probe, int, int]] = []  # each with the number of its first question, and its tokens
        first_question = 0
        for probe in trial.probes:
            self.probes.append((probe, first_question, _tokens(probe)))
            first_question += len(probe.questions)

    def is_passed(self, module: ModuleType, examiner: Examiner) -> bool:
        right = self.trial.right
        for index, (probe, first_question, tokens) in enumerate(list(self.probes)):
            self.probes.insert(0, self.probes.pop(index))
            answers = str(examiner.timed(tokens, partial(self.answers, module, probe)))
            asked = question_sets.all_before(len(answers)) << first_question
            given = question_sets.answered_with(POSITIVE, answers) << first_question
            right = [(positive, sure) for positive, sure in right if not (positive ^ given) & sure & asked]
            if not right or NO_LABEL in answers:
                return False
        return True

    def trained(self, module: ModuleType, probe: Probe) -> Classifier:
        return Classifier(module, self.trial.mode, labelled(probe.reviews))

    def answers(self, module: ModuleType, probe: Probe) -> str:
        return self.trained(module, probe).classify(unlabelled(probe.questions))

    def failing_work(self) -> Callable[[], object]:
        """The probes that it has tried last, and so the one that it failed."""

        def work() -> None:
            module = student.load(ANSWER_FILE, fresh=True)
            for probe, _, _ in self.probes[:3]:
                self.answers(module, probe)

        return work

    def runs_in_classifying(self, edit: Edit, watchdog: Watchdog) -> bool:
        probe, _, _ = self.probes[0]
        with suppress(Exception, KeyboardInterrupt):
            with watchdog.allowing(TRACE_SECONDS):
                classifier = self.trained(student.load(ANSWER_FILE, fresh=True), probe)
            traced = trace(partial(classifier.classify, unlabelled(probe.questions)), watchdog)
            return edit.line in traced.lines[edit.file]
        return False


class SignalTest:
    def __init__(self, trial: SignalTrial) -> None:
        self.trial = trial
        self.tokens = _tokens(Probe(trial.reviews, []))

    def is_passed(self, module: ModuleType, examiner: Examiner) -> bool:
        def sorted_lists() -> list[list[str]]:
            classifier = trained_for_analysis(module, self.trial.reviews)
            return [sorted(words) for words in signal_words_of(module, classifier)]

        return examiner.timed(self.tokens, sorted_lists) == [sorted(words) for words in self.trial.right]

    def failing_work(self) -> Callable[[], object]:
        """`analyze_model` alone."""
        module = student.load(ANSWER_FILE, fresh=True)
        return partial(signal_words_of, module, trained_for_analysis(module, self.trial.reviews))

    def runs_in_classifying(self, edit: Edit, watchdog: Watchdog) -> bool:
        return True


def _speed_test() -> ProbeTest:
    """Any answer passes, if it comes in time. An edit can be right and yet quadratic, which would cost minutes."""
    long_review = " ".join(f"word{number % LONG_REVIEW_WORDS}" for number in range(LONG_REVIEW_TOKENS))
    probe = Probe([("pos", long_review), ("neg", "word0 word1")], ["word0"])
    return ProbeTest(Trial("plain", [probe], right=[(0, 0)]))


def find_edit(request: FindEdit) -> FoundEdit | None:
    examiner = Examiner(ENDLESS_SECONDS if request.timed_out else FIRST_RUN_SECONDS)
    needed = [_test_of(trial) for trial in request.wanted]
    if examiner.passes(needed):
        return None  # these trials do not show the fault
    examiner.least_seconds = examiner.usual_seconds
    failed = needed[0]
    traced = trace(failed.failing_work(), examiner.watchdog, ENDLESS_SECONDS if request.timed_out else TRACE_SECONDS)

    wished: list[ProbeTest | SignalTest] = [_speed_test()] if isinstance(failed, ProbeTest) else []
    for test in map(_test_of, request.others):
        if examiner.passes([test]):
            needed.append(test)
        else:
            wished.append(test)

    deadline = time.process_time() + request.seconds
    found = None
    most_wishes = -1
    with closing(each_edit(traced, without=request.rejected, most=request.most_edits)) as edits:
        for edit in edits:
            wishes = sum(examiner.passes([test]) for test in wished) if examiner.passes(needed) else -1
            if wishes > most_wishes:
                found, most_wishes = edit, wishes
            if most_wishes == len(wished) or examiner.tokens_read > MAX_TOKENS or time.process_time() > deadline:
                break
            if request.timed_out and examiner.interruptions > MAX_ENDLESS:
                break
    if found is None:
        return None
    in_classifying = request.timed_out or failed.runs_in_classifying(found, examiner.watchdog)
    return FoundEdit(found, in_training_only=not in_classifying)


def _test_of(trial: Trial | SignalTrial) -> ProbeTest | SignalTest:
    return ProbeTest(trial) if isinstance(trial, Trial) else SignalTest(trial)


def _tokens(probe: Probe) -> int:
    texts = [text for _, text in probe.reviews] + probe.questions
    return sum(text.count(" ") + 1 for text in texts)
