"""Grade every one-edit mutant of some right answers, and compare with an oracle.

    python benchmarks/mutants/run.py nb|rnn [--sample N] [--real] [--jobs N] [ANSWER.py ...]

Each mutant that falls short is listed. The data is synthetic unless --real is given. It needs Linux or macOS.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from grading import Kind, ask_oracle, grade, write_course
from mutating import ANSWERS, Mutant, mutants

from autograder.findings import Finding
from autograder.parts.nb import signal_words, textbook

# By the start of an answer's name: the file that it is, and the tasks that it is for.
KINDS = {
    "nb": Kind("NB/NaiveBayes.py", ("nb.multinomial", "nb.stopwords", "nb.binary", "nb.signal_words")),
    "models": Kind("RNN/models.py", ("rnn.model",)),
    "main": Kind("RNN/main.py", ("rnn.training",)),
}


@dataclass
class Outcome:
    answer: str
    mutant: Mutant
    is_right: bool  # by the oracle
    has_full_points: bool
    faults: list[Finding]
    seconds: float  # more than its right answer takes
    explaining: float  # the seconds that went on finding its line and its numbers

    @property
    def explanation(self) -> str:
        """The best that the student is told."""
        lines = {fault.line for fault in self.faults if fault.line}
        if self.mutant.line in lines:
            return "its line"
        if any("would mend it" in fault.help for fault in self.faults):
            return "another line, where an edit was verified"
        if any("By hand" in fault.example or "Expected for" in fault.example for fault in self.faults):
            return "the numbers"
        return "the line of the error that it leads to" if lines else "a name or an example alone"

    def __str__(self) -> str:
        faults = ", ".join(f"{fault.id}:{fault.line}" for fault in self.faults) or "full points"
        text = self.mutant.source.splitlines()[self.mutant.line - 1].strip()
        return f"{self.answer}:{self.mutant.line} [{self.mutant.kind}] {text}  ->  {faults}"


def timed(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the time of each call to `explaining`. A call within another counts once."""

    def with_a_clock(*arguments: Any, **options: Any) -> Any:
        global explaining
        before, start = explaining, time.perf_counter()
        try:
            return function(*arguments, **options)
        finally:
            explaining = before + time.perf_counter() - start

    return with_a_clock


explaining = 0.0
for module, name in ((textbook, "find_slip"), (textbook, "numbers_table"), (signal_words, "find_slip")):
    setattr(module, name, timed(getattr(module, name)))


def spread(times: list[float]) -> str:
    times = sorted(times)
    middle, high = statistics.median(times), times[int(0.95 * len(times))]
    return f"median {middle:.1f}, 95% within {high:.1f}, most {times[-1]:.1f}; {sum(time > 3 for time in times)} over 3"


@cache
def seconds_when_right(course: Path, answer: Path) -> float:
    grade(course, kind_of(answer), answer.read_text())  # this loads the key
    has_full_points, faults, seconds = grade(course, kind_of(answer), answer.read_text())
    assert has_full_points, (answer, faults)
    return seconds


def kind_of(answer: Path) -> Kind:
    return KINDS[answer.stem.partition("_")[0]]


def is_still_right(answer: Path, mutant: Mutant) -> bool:
    if kind_of(answer) == KINDS["nb"]:
        import nb_oracle

        return nb_oracle.is_right(mutant.source)
    import rnn_oracle

    if kind_of(answer) == KINDS["main"]:
        return rnn_oracle.loop_is_right(mutant.source)
    return rnn_oracle.network_is_right(mutant.source, answer.read_text(), mutant.line)


def try_mutant(course: Path, case: tuple[Path, Mutant]) -> Outcome:
    answer, mutant = case
    warnings.simplefilter("ignore")
    os.chdir(tempfile.mkdtemp(dir=course))  # a loop may save a checkpoint
    usual = seconds_when_right(course, answer)
    before = explaining
    has_full_points, faults, seconds = grade(course, kind_of(answer), mutant.source)
    is_right = ask_oracle(partial(is_still_right, answer, mutant))
    return Outcome(answer.stem, mutant, is_right, has_full_points, faults, seconds - usual, explaining - before)


def report(outcomes: list[Outcome], with_lines: bool) -> None:
    right = [outcome for outcome in outcomes if outcome.is_right]
    wrong = [outcome for outcome in outcomes if not outcome.is_right]
    caught = [outcome for outcome in wrong if not outcome.has_full_points]
    failed = [outcome for outcome in right if not outcome.has_full_points]
    for outcome in failed:
        print("Right, but failed:", outcome)
    for outcome in wrong:
        if outcome.has_full_points:
            print("Wrong, but passed:", outcome)
        elif with_lines and outcome.explanation != "its line":
            print(f"Got {outcome.explanation}:", outcome)
        if with_lines and max(outcome.seconds, outcome.explaining) > 3:
            print(f"Took {outcome.seconds:.0f} seconds more, and {outcome.explaining:.1f} to explain:", outcome)

    print(f"\n{len(outcomes)} mutants. Of {len(right)} right ones, {len(failed)} lost points.")
    print(f"Of {len(wrong)} wrong ones, {len(caught)} lost points ({len(caught) / len(wrong):.1%}).")
    running = [outcome for outcome in caught if all(fault.kind != "error" for fault in outcome.faults)]
    print(f"Of the {len(running) + len(wrong) - len(caught)} that run to the end, {len(running)} did.")
    if not with_lines:
        return
    for name, group in (("All", caught), ("Those that run", running)):
        for explanation, count in Counter(outcome.explanation for outcome in group).most_common():
            print(f"{name}: {count} got {explanation} ({count / len(group):.1%})")
    ending = [outcome for outcome in caught if all(fault.id != "timeout" for fault in outcome.faults)]
    print(f"Seconds more than the right answer, without timeouts: {spread([outcome.seconds for outcome in ending])}.")
    print(f"Seconds to explain a wrong one: {spread([outcome.explaining for outcome in caught])}.")
    print(f"Seconds to explain all the right ones: {sum(outcome.explaining for outcome in right):.1f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["nb", "rnn"])
    parser.add_argument("answers", nargs="*", type=Path, help="each named nb_*, models_* or main_*")
    parser.add_argument("--sample", type=int)
    parser.add_argument("--real", action="store_true")
    parser.add_argument("--jobs", type=int, default=os.process_cpu_count())
    options = parser.parse_intermixed_args()

    ours = sorted(ANSWERS.glob("nb_*.py" if options.part == "nb" else "m*.py"))
    answers = [answer.resolve() for answer in options.answers or ours]
    cases = [(answer, mutant) for answer in answers for mutant in mutants(answer.read_text())]
    if options.sample:
        cases = random.Random(0).sample(cases, options.sample)
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder)
        write_course(course, synthetic=not options.real)
        with ProcessPoolExecutor(options.jobs) as pool:
            pool.submit(seconds_when_right, course, answers[0]).result()  # so that the key is made once
            outcomes = list(pool.map(partial(try_mutant, course), cases))
    report(outcomes, with_lines=options.part == "nb")


if __name__ == "__main__":
    main()
