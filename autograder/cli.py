"""The command line. Each command imports what it needs only when it runs, so that --help is quick."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from autograder import __version__
from autograder.commands.options import (
    AssignmentName,
    CourseFolder,
    ForStaffOnly,
    GradeOptions,
    MarkOptions,
    Only,
    part_names,
)
from coursekit.options import Flag, new_app, run_app

app = new_app("autograder", "Check, hand in, grade and release the NLP coursework.", __version__)
FOR_EVERYONE = Group("For everyone", sort_key=0)
FOR_STAFF = Group("For staff", sort_key=1)
IS_BUNDLE = not (Path(__file__).parent / "commands" / "staff").is_dir()

Work = Annotated[Path | None, Parameter(help="Your work. By default, the folder that you are in.")]
Submissions = Annotated[
    Path | None, Parameter(help="A file, a folder or a platform's download. With none, the gradebook is only updated.")
]
OnlyTasks = Annotated[str, Parameter(help="These parts or tasks alone: nb,rnn.model", show_default=False)]
Quick = Annotated[Flag, Parameter(help="Small examples alone.")]
Zip = Annotated[Path, Parameter(help="The zip to write.")]
Marks = Annotated[Path | None, Parameter(help="A folder of results, whose final marks it carries to a regrade.")]
Update = Annotated[Flag, Parameter(help="For students who have begun: it can be unpacked over their work.")]


@app.command(group=FOR_EVERYONE)
def check(folder: Work = None, /, *, only: OnlyTasks = "", quick: Quick = False, course: CourseFolder = None) -> None:
    """Get the grader's verdicts on your work. The exit status is 0 if all passed."""
    from autograder.commands.check import check
    from autograder.commands.context import own_work
    from autograder.course.course import Course

    found = Course.find(course, near=folder or Path.cwd())
    if not check(found, own_work(found, folder), part_names(only), quick):
        sys.exit(1)


@app.command(group=FOR_EVERYONE)
def pack(
    folder: Work = None, /, *, out: Zip = Path("submission.zip"), only: Only = "", course: CourseFolder = None
) -> None:
    """Build the zip to hand in."""
    from autograder.commands.context import own_work
    from autograder.commands.pack import pack
    from autograder.course.course import Course

    found = Course.find(course, near=folder or Path.cwd())
    pack(found, own_work(found, folder), part_names(only), out)


@app.command(group=FOR_EVERYONE)
def data(*names: Annotated[str, Parameter(help="The sets to download.")]) -> None:
    """Download and verify data sets. With no name, list them."""
    from autograder.commands.data import fetch_or_list

    fetch_or_list(list(names))


def staff_command(command: Callable[..., None]) -> None:
    """Add a command. A bundle lacks its code, so there the command is not listed, and only says whom it is for."""

    def refuse(*arguments: Annotated[str, Parameter(allow_leading_hyphen=True)]) -> None:
        raise ForStaffOnly

    if IS_BUNDLE:
        app.command(refuse, name=command.__name__, show=False)
    else:
        app.command(command, group=FOR_STAFF)


@staff_command
def grade(
    path: Submissions = None,
    /,
    *,
    options: GradeOptions,
    course: CourseFolder = None,
) -> None:
    """Grade one submission or a whole class."""
    from autograder.commands.context import staff_course
    from autograder.commands.staff.grade import grade

    grade(staff_course(course, path), path, options)


@staff_command
def mark(
    folder: Annotated[Path, Parameter(help="A folder of results.")], /, *, options: MarkOptions | None = None
) -> None:
    """Mark written work and make decisions, in a browser."""
    from autograder.commands.staff.mark import mark

    mark(folder, options or MarkOptions())


@staff_command
def demo(*, out: Annotated[Path, Parameter(help="The folder for the results.")] = Path("demo-results")) -> None:
    """Grade a small example class on synthetic data."""
    from autograder.commands.staff.new_course import demo

    demo(out)


@staff_command
def init(
    folder: Annotated[Path, Parameter(help="A new folder, or a course to add a part to.")],
    /,
    *,
    extra: Annotated[str, Parameter(name="--with", help="A part to add: logreg", show_default=False)] = "",
    earlier: Annotated[Path | None, Parameter(name="--from", help="Last year's course, to copy.")] = None,
) -> None:
    """Write a course to edit."""
    from autograder.commands.staff.new_course import init

    init(folder, extra, earlier)


@staff_command
def baselines(*, only: Only = "", course: CourseFolder = None) -> None:
    """Score the reference and the simpler models on the course's data, and propose pass marks."""
    from autograder.commands.context import staff_course
    from autograder.commands.staff.baselines import baselines

    baselines(staff_course(course), part_names(only))


@staff_command
def upgrade(*, course: CourseFolder = None) -> None:
    """Write course.toml in the present format, with the same prices, and renew the handout's pages."""
    from autograder.commands.context import staff_course
    from autograder.commands.staff.upgrade import upgrade

    upgrade(staff_course(course))


@staff_command
def release(
    *, out: Zip, assignment: AssignmentName = "", update: Update = False, only: Only = "", course: CourseFolder = None
) -> None:
    """Build the students' bundle."""
    from autograder.commands.context import as_assignment, staff_course
    from autograder.commands.staff.release import release

    release(as_assignment(staff_course(course), assignment, part_names(only)), part_names(only), out, update)


@staff_command
def gradescope(
    *, out: Zip, marks: Marks = None, assignment: AssignmentName = "", only: Only = "", course: CourseFolder = None
) -> None:
    """Build the bundle to upload to Gradescope."""
    from autograder.commands.context import staff_course
    from autograder.commands.staff.release import gradescope

    gradescope(staff_course(course), assignment, part_names(only), out, marks)


@staff_command
def handout(
    *,
    out: Annotated[Path, Parameter(help="The PDF to write.")],
    assignment: AssignmentName = "",
    only: Only = "",
    course: CourseFolder = None,
) -> None:
    """Build the handout."""
    from autograder.commands.context import as_assignment, staff_course
    from autograder.commands.staff.release import handout

    handout(as_assignment(staff_course(course), assignment, part_names(only)), part_names(only), out)


@staff_command
def skeletons(*, only: Only = "", course: CourseFolder = None) -> None:
    """Write the skeletons again from solutions/."""
    from autograder.commands.context import staff_course
    from autograder.commands.staff.release import skeletons

    skeletons(staff_course(course), part_names(only))


def main(arguments: Sequence[str] | None = None) -> None:
    run_app(app, arguments)
