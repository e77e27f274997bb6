"""The time that a slip adds where there is a best model too: `python benchmarks/mutants/with_best.py [MUTANTS]`.

All five tasks are graded on the real reviews. The mutants are of the textbook answer's `addDocument` and `classify`.
"""

import random
import statistics
import sys
import tempfile
from pathlib import Path

import run
from mutating import mutants
from run import CALL_SECONDS, KINDS, ROOT, grade, spread, timed

from autograder.parts.nb import best
from coursekit.files import write_whole

TEXTBOOK = (ROOT / "solutions/parts/nb/textbook.py").read_text()
RIGHT_EVERY = 5  # mutants, so that a change in the machine's speed falls on both alike


def line_of(text: str) -> int:
    return TEXTBOOK[: TEXTBOOK.index(text)].count("\n") + 1


best._sample = timed(best._sample)  # these runs are only for an answer with a slip
file, tasks = KINDS["nb"]
KINDS["nb"] = (file, (*tasks, "nb.best"))
shared_code = range(line_of("def addDocument"), line_of("def analyze_model"))
candidates = [mutant for mutant in mutants(TEXTBOOK) if mutant.line in shared_code]
sample = random.Random(0).sample(candidates, int(sys.argv[1]) if sys.argv[1:] else 30)

with tempfile.TemporaryDirectory() as folder:
    course = Path(folder)
    write_whole(course / "course.toml", f"format = 2\nlimits.call_seconds = {CALL_SECONDS}")
    write_whole(course / ".course/secret", "mutants")
    grade(course, "nb", TEXTBOOK)  # this makes the key
    when_right = []
    added = []
    explaining = []
    for number, mutant in enumerate(sample):
        if number % RIGHT_EVERY == 0:
            when_right.append(grade(course, "nb", TEXTBOOK)[2])
        before = run.explaining
        has_full_points, faults, seconds = grade(course, "nb", mutant.source)
        if not has_full_points:
            added.append(seconds - when_right[-1])
            explaining.append(run.explaining - before)
            print(f"{added[-1]:+5.1f} {explaining[-1]:4.1f}  line {mutant.line}: {', '.join(own.id for own in faults)}")
print(f"The right answer takes {statistics.median(when_right):.1f} s. {len(added)} wrong ones add: {spread(added)}.")
print(f"Seconds to explain one, with the best model's samples: {spread(explaining)}.")
