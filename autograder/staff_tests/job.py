"""What the tests' process is given, and what it gives back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import Struct

from autograder.sandbox.client import Workspace
from autograder.sandbox.limits import Limits
from autograder.sandbox.sandbox import Sandbox

MAX_OUTPUT = 50_000  # characters; Gradescope cuts at twice this
UNFINISHED = "Not graded yet. This is not a zero."

Json = dict[str, Any]


@dataclass
class Job:
    folder: Path
    file_names: list[str]  # of the test files to use
    workspace: Workspace
    limits: Limits
    sandbox: Sandbox
    only_list: bool  # give each test's entry without running it


class Outcome(Struct):
    finished: bool
    tests: dict[str, Json] = {}  # Gradescope's entry for each, by MODULE.CLASS.METHOD
    leaderboard: list[Json] = []
    fault: str = ""  # why they did not finish, for staff
