"""The grader's own time and memory as a class grows: `python benchmarks/scale.py [SIZE...]`. It needs no data."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from coursekit.files import write_whole

TEXTBOOK = (Path(__file__).resolve().parent.parent / "solutions/parts/nb/textbook.py").read_text()
MEASURED = """
import resource, autograder.cli
autograder.cli.main()
own = resource.getrusage(resource.RUSAGE_SELF)
print(f"{own.ru_utime + own.ru_stime:.1f} | {own.ru_maxrss >> 10}")
"""


def answer(draw: random.Random) -> str:
    """It stops at its first line, so that the time is the grader's, but has code of its own to compare and show."""
    own = "".join(f"x = {' '.join('x ' + sign for sign in draw.choices('+-*/%&|^', k=12))} 1\n" for _ in range(15))
    return f"raise ValueError\n{TEXTBOOK}{own}"


def grade(folder: Path, path: str) -> tuple[str, float]:
    command = [sys.executable, "-c", MEASURED, "grade", path, "--out", f"{path}-out", "--only=nb"]
    start = time.perf_counter()
    output = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
    return output.splitlines()[-1], time.perf_counter() - start


print("| Submissions | Grader's CPU, s | Grader's memory, MB | Whole run, s | Rerun, s |\n|---|---|---|---|---|")
with tempfile.TemporaryDirectory() as name:
    write_whole(Path(name, "course.toml"), "synthetic = true")
    for size in (1, *map(int, sys.argv[1:] or ("300", "3000"))):
        for number in range(size):
            write_whole(Path(name, f"{size}/{number}/NaiveBayes.py"), answer(random.Random(number)))
        (own, whole), (_, again) = (grade(Path(name), str(size)) for _ in range(2))
        if size > 1:  # the first makes the key
            print(f"| {size} | {own} | {whole:.0f} | {again:.1f} |", flush=True)
