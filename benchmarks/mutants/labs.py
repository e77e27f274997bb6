"""Grade every one-edit mutant of the labs' references, and compare with an oracle.

    python benchmarks/mutants/labs.py [LAB or TASK ...]

Each mutant on which the two disagree is listed. It needs Linux or macOS.
"""

import re
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from grading import ROOT, Kind, ask_oracle, grade, write_course
from lab_oracle import behaviour
from mutating import Mutant, mutants

from autograder.course.skeletons import BEGIN, END

SOLUTIONS = ROOT / "solutions"
# The handout leaves a layer's size and the count model's design free. The oracle cannot judge a change to those.
FREE = re.compile(r"kernel_size|nn\.Dropout\(0|padding_idx")
FREE_CLASS = "class CountModel"


class Case(NamedTuple):
    kind: Kind
    reference: str
    mutant: Mutant


def cases_in(path: Path) -> Iterator[Case]:
    """The mutants of the lines that students write, each with the task of its line."""
    reference = path.read_text(encoding="utf-8")
    lines = reference.partition(FREE_CLASS)[0].splitlines()
    task_of = {}
    task = ""
    for number, line in enumerate(lines, start=1):
        begin = BEGIN.fullmatch(line)
        if begin:
            task = begin["tasks"].strip() or "cleaning.light"  # only that lab has a function in an unnamed region
        elif line.strip() == END:
            task = ""
        task_of[number] = task

    file = path.relative_to(SOLUTIONS).as_posix()
    for mutant in mutants(reference):
        if task_of.get(mutant.line) and not (mutant.kind == "constant" and FREE.search(lines[mutant.line - 1])):
            yield Case(Kind(file, (task_of[mutant.line],)), reference, mutant)


def try_mutant(course: Path, case: Case) -> tuple[str, bool, bool]:
    """Its lab, whether it is right, and whether it has full points."""
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    [task] = case.kind.tasks
    mutant = case.mutant
    has_full_points, faults, _ = grade(course, case.kind, mutant.source)
    is_right = ask_oracle(lambda: behaviour(mutant.source, task) == behaviour(case.reference, task))
    if is_right != has_full_points:
        text = mutant.source.splitlines()[mutant.line - 1].strip()
        told = ", ".join(fault.id for fault in faults) or "full points"
        print(f"{task}:{mutant.line} [{mutant.kind}] {text}  ->  {told}", flush=True)
    return task.partition(".")[0], is_right, has_full_points


def main() -> None:
    wanted = tuple(sys.argv[1:]) or ("",)
    cases = [case for path in sorted(SOLUTIONS.glob("labs/*/*.py")) for case in cases_in(path)]
    cases = [case for case in cases if case.kind.tasks[0].startswith(wanted)]
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        course = Path(folder)
        write_course(course, synthetic=True)
        first_of_lab = {case.kind.tasks[0].partition(".")[0]: case for case in cases}
        for case in first_of_lab.values():  # so that each key is made once
            has_full_points, faults, _ = pool.submit(grade, course, case.kind, case.reference).result()
            assert has_full_points, faults
        counts = Counter(pool.map(partial(try_mutant, course), cases))

    for lab in dict.fromkeys(lab for lab, _, _ in counts):
        right = counts[lab, True, True] + counts[lab, True, False]
        wrong = counts[lab, False, True] + counts[lab, False, False]
        print(f"{lab}: of {right} that behave as the reference does, {counts[lab, True, False]} lost points.", end=" ")
        print(f"Of {wrong} that do not, {counts[lab, False, False]} did.")


if __name__ == "__main__":
    main()
