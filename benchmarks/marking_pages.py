"""How long `autograder mark` takes to answer: `python benchmarks/marking_pages.py [SIZE...]`. It needs no data.

The class is synthetic. Its code is not run: each submission has the stand-in verdicts of the tests' classroom.
"""

import random
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))
classroom: Any = import_module("support.classroom")
marking: Any = import_module("support.marking")

REPEATS = 15
WHY = marking.WHY


def submission(number: int) -> dict[str, str]:
    """150 lines of code. One student in ten shares theirs with a neighbour."""
    draw = random.Random(number - (number % 10 == 1))
    code = "".join(f"x = {' '.join('x ' + sign for sign in draw.choices('+-*/%&|^', k=4))} 1\n" for _ in range(150))
    code = f"{classroom.answer(100 + number % 800)}{marking.DESCRIPTION.strip()} Number {number}.\n{code}"
    return {"NB/NaiveBayes.py": code, "ANSWERS.md": marking.sheet(f"Answer {number}. " * 60)}


def report(title: str, request: Callable[[], Any], repeats: int = REPEATS) -> None:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        request()
        times.append(1000 * (time.perf_counter() - start))
    print(f"| {title} | {statistics.median(times):.0f} | {max(times):.0f} |", flush=True)


def time_pages(server: Any) -> None:
    student = server.student("student00007")
    cluster = re.findall(r'"(/similar/\w+)"', server.page("/similar"))[0]
    upload = re.findall(r'"(/uploads/\w+)"', server.page(student))[0]
    pages = {"Overview": "/", "Class list": "/students", "A search": "/students?find=student+7", "A student": student}
    pages |= {"A question": WHY, "An answer": server.answer("student00007"), "An upload": upload}
    pages |= {"Clusters": "/similar", "A cluster": cluster, "Conflicts": "/conflicts", "Hand back": "/hand-back"}
    for title, path in pages.items():
        report(title, partial(server.page, path))


def time_changes(server: Any) -> None:
    """Each with the page that follows it."""

    def post(path: str, form: dict[str, Any]) -> str:
        status, page = server.request(path, form)
        assert status == 200, page
        return str(page)

    work = [server.form(server.answer("student00007"))["work"]]

    def mark_and_move_on() -> None:
        page = post(server.path, {"work": work[-1], "add": "vague"})
        work.append(re.findall(r'name="work" value="(\w+)"', page)[0])

    report("A mark, and the next answer", mark_and_move_on)
    student = server.student("student00007")
    report("A decision", partial(post, student, {"was:decision:extension_days": "", "decision:extension_days": "1"}))
    item = {"was:text:vague": "", "text:vague": "Vague", "points:vague": "-1", "back": WHY}
    report("A rubric item that 15 have", partial(post, f"{WHY}/rubric", item))
    upload = re.findall(r'"(/uploads/\w+)"', server.page(student))[0]
    report("Whose an upload is", partial(post, upload, {"was:students": "", "students": "student00007"}), 3)
    report("Accepting all that remain", partial(post, "/accept", {"question": ["nb.best", "questions.why"]}), 1)
    answer = server.answer("student00007")
    mark_again = partial(post, answer, {"work": work[0], "toggle": "wrong"})
    report("A mark, with every other answer marked", mark_again)
    report("Dismissing a notice", partial(post, "/attention", {"ids": "resubmitted:0", "response": "confirm"}))
    report("The overview, after that", partial(server.page, "/"))
    report("Writing every file", partial(post, "/hand-back", {}), 1)


for size in map(int, sys.argv[1:] or ("200", "2000")):
    with tempfile.TemporaryDirectory() as folder:
        room = classroom.Classroom(Path(folder), marking.QUESTION)
        students = {f"student{number:05}": submission(number) for number in range(size)}
        room.grade(marking.folders(**students), roster="Name\n" + "\n".join(students))
        start = time.perf_counter()
        with marking.Server(room.out) as server:
            print(f"\n{size} students. It starts in {time.perf_counter() - start:.1f} s.")
            print("| Request | Median, ms | Slowest, ms |\n|---|---|---|")
            time_pages(server)
            time_changes(server)
            print(f"It holds {psutil.Process(server.process.pid).memory_info().rss >> 20} MB.")
