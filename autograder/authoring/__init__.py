"""What a course's own part is written with. These names are kept between releases: see docs/own-parts.md."""

from autograder.authoring.keys import key_of, make_cases
from autograder.authoring.parts import Key, call, judge_cases, own_part
from autograder.authoring.protocol import Call
from autograder.checks.run import AnyRun as Run
from autograder.checks.verdict import Goal, Verdict
from autograder.course.course import Course
from autograder.findings import Mistake

__all__ = [
    "Call",
    "Course",
    "Goal",
    "Key",
    "Mistake",
    "Run",
    "Verdict",
    "call",
    "judge_cases",
    "key_of",
    "make_cases",
    "own_part",
]
