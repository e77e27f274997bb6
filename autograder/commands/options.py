"""The typed options of the commands. This imports nothing slow, so that --help is quick."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from coursekit.console import CourseError
from coursekit.options import Flag

MAX_JOBS = 1024

CourseFolder = Annotated[Path | None, Parameter(help="The folder of course.toml. By default, the nearest.")]
Only = Annotated[str, Parameter(help="These parts alone, even if switched off: PART,PART", show_default=False)]
AssignmentName = Annotated[str, Parameter(help="One of the [assignments] in course.toml.", show_default=False)]
Paths = Annotated[tuple[Path, ...], Parameter(consume_multiple=True, show_default=False)]
Platform = Literal["blackboard", "brightspace", "canvas", "gradescope", "moodle", "folders", "single"]


class ForStaffOnly(CourseError):
    def __init__(self) -> None:
        super().__init__("this command is for staff, and this is a bundle. Students run `autograder check`.")


def part_names(only: str) -> list[str]:
    return only.lower().replace(",", " ").split()


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class GradeOptions:
    """
    Attributes:
        out: The assignment's gradebook. Use it again to resume, or to add submissions or a part.
        jobs: Submissions at a time. By default, one for each core.
        platform: Where the download is from, if it is not recognised.
        roster: The class list, as CSV or .xlsx. It is remembered.
        worksheet: Moodle's worksheet, or another platform's gradebook, to fill in. It is remembered.
        grade_column: The assignment's column there, if it is not recognised.
        same_assignment: Go on though the assignment's title, or its id on the platform, has changed.
        decisions: The file of staff decisions. By default, decisions.toml among the results.
        shard: K/N grades the Kth of N shares of the class.
        merge: Folders of shards, whose results are used.
        archive: Earlier or public solutions, which are compared with the class and never graded. They are remembered.
        base_code: Further starter code, which never counts as similar. It is remembered.
        container: Grade in a container, with Docker or Podman. This confines submissions on macOS and Windows.
        unconfined: Go on where submissions cannot be confined.
    """

    out: Path
    assignment: AssignmentName = ""
    only: Only = ""
    jobs: Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=MAX_JOBS))] = None
    platform: Platform | None = None
    roster: Path | None = None
    worksheet: Path | None = None
    grade_column: str | None = None
    same_assignment: Flag = False
    decisions: Path | None = None
    shard: str = "1/1"
    merge: Paths = ()
    archive: Paths = ()
    base_code: Paths = ()
    container: Flag = False
    unconfined: Flag = False

    def shard_numbers(self) -> tuple[int, int]:
        return k_of_n(self.shard, "--shard")


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class MarkOptions:
    """
    Attributes:
        marker: Your name, which is saved with each change. By default, your login.
        share: K/N marks the Kth of N shares of the class.
        hide_names: Begin with students' names hidden.
        port: On this machine. By default, a free one.
        merge: Add other markers' files, or their copies of the folder. Then write the grades, and stop.
        accept_remaining: Give full marks to each clear unmarked answer, and 0 to a blank. Then write the grades.
    """

    marker: Annotated[str, Parameter(show_default=False)] = ""
    share: str = "1/1"
    hide_names: Flag = False
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535), show_default=False)] = 0
    merge: Paths = ()
    accept_remaining: Flag = False


def k_of_n(text: str, option: str) -> tuple[int, int]:
    written = re.fullmatch(r"(\d+)/(\d+)", text)
    if not written or not 1 <= int(written[1]) <= int(written[2]):
        raise CourseError(f"{option}: {text!r} is not K/N with K from 1 to N.")
    return int(written[1]), int(written[2])
