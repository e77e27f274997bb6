"""Grade the submission under /autograder. There is a results.json on disk at every moment."""

import json
import os
import sys
import time
import traceback
from pathlib import Path
from typing import Any

import msgspec

from autograder.course.course import Course
from autograder.course.layout import STAFF_TESTS
from autograder.course.privacy import confine
from autograder.gradescope import final, memory, metadata, replay, results
from autograder.gradescope.manual_questions import describe_outline_shortfall
from autograder.grading.outline import OUTLINE_FILE, Outline
from autograder.grading.pipeline import Pipeline
from autograder.intake.submission import read_submission
from autograder.staff_tests.job import Outcome
from autograder.staff_tests.running import run_tests
from coursekit.console import CourseError
from coursekit.files import write_whole

WORKERS_STOP_AT = 0.92  # of the platform's time. What is left is for writing the results.


def main(root: Path) -> None:
    write(root, results.OUR_FAULT)
    try:
        grade(root)
    except CourseError as error:  # staff see what is printed here, and students do not
        print(error.cause, results.ADVICE["error"])
    except Exception:
        print(traceback.format_exc(), results.ADVICE["error"])


def grade(root: Path) -> None:
    start = time.monotonic()
    course = Course(root / "source")
    facts = metadata.read(root / "submission_metadata.json")
    outline = msgspec.json.decode((course.root / OUTLINE_FILE).read_bytes(), type=Outline)
    shortfall = describe_outline_shortfall(outline, facts.total_points)
    print(shortfall)
    counted = replay.counted_submissions(facts)

    def write_counted(report: dict[str, Any]) -> None:
        report["output"] = f"{shortfall}\n{report['output']}".strip()
        report["extra_data"]["counted"] = counted
        write(root, report)

    marked = final.final_report(course, outline, facts)
    if marked:
        counted.append(facts.created_at)
        write_counted(marked)
        return
    refusal = replay.refusal(course, facts, counted)
    if refusal:
        write(root, refusal)
        return

    # If grading now fails, this submission must not use up one of the student's turns.
    write(root, results.OUR_FAULT | {"extra_data": results.FAULT_DATA | {"counted": counted}})
    seconds = platform_seconds(course)
    sandbox = confine(course, [root / "submission", root / "results", root / "submission_metadata.json"])
    sandbox.deadline = start + WORKERS_STOP_AT * seconds
    sandbox.spare_memory = False
    pipeline = Pipeline(course, course.select(), sandbox)
    memory_counters = memory.read_memory_counters()
    graded = pipeline.grade(read_submission(root / "submission"))
    if memory.was_memory_exhausted(memory_counters, memory.read_memory_counters()):
        memory.mark_stopped_tasks_ungraded(graded.result)
    print(results.for_staff(outline, graded.result))
    if graded.result.status != "error":
        counted.append(facts.created_at)

    def write_report(staff_tests: Outcome) -> None:
        report = results.report(course, outline, graded.result, staff_tests, metadata.lateness(course, facts))
        if metadata.needs_time_zone(course, facts):
            report["output"] += f"\n{results.NEEDS_TIME_ZONE}"
            report["extra_data"] |= {"regrade": True, "needs_time_zone": True}
        report["execution_time"] = round(time.monotonic() - start, 1)
        write_counted(report)

    if (course.root / STAFF_TESTS).is_dir():
        write_report(Outcome(finished=False))  # this stands if the platform ends the run now
    staff_tests = run_tests(course, pipeline.parts, sandbox, graded.work.all_files)
    print(staff_tests.fault)
    write_report(staff_tests)


def platform_seconds(course: Course) -> float:
    try:
        return float(os.environ["TIMEOUT_SECONDS"])
    except (KeyError, ValueError):
        return course.settings.gradescope.timeout_seconds


def write(root: Path, report: dict[str, Any]) -> None:
    write_whole(root / "results" / "results.json", json.dumps(report, indent=1, allow_nan=False, default=str))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
