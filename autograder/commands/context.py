"""Which course a command is about, and where the student's work is."""

from collections.abc import Iterator
from pathlib import Path

from autograder.commands.options import ForStaffOnly
from autograder.course.assignments import choose_assignment
from autograder.course.bundle_files import CONTENTS
from autograder.course.course import Course
from autograder.course.layout import OWN_PARTS
from autograder.intake.entries import Entry
from autograder.intake.exclusions import COURSE_FILE, NOT_NEEDED, SYSTEM_FILE, Exclusion
from autograder.intake.file_kinds import may_hold_writing
from autograder.intake.names import plain_name
from autograder.intake.submission import Submission, read_submission
from coursekit.console import CourseError

BUNDLE_FILES = (
    "course.toml",
    "handout.pdf",
    "install.py",
    "keys",
    "pyproject.toml",
    "torch.txt",
    "requirements.txt",
    "with-torch.txt",
    "requirements-optional.txt",
    "skeletons",
    OWN_PARTS,
)
OUTSIDE_ANSWERS = Exclusion(NOT_NEEDED, "is outside the folders of the answers")


def staff_course(named: Path | None, graded_path: Path | None = None) -> Course:
    course = Course.find(named, graded_path=graded_path)
    if course.is_bundle:
        raise ForStaffOnly
    if not named and not Path.cwd().resolve().is_relative_to(course.root):
        print(f"There is no course.toml here or above, so the default course is used: {course.path}")
    return course


def as_assignment(course: Course, named: str, only: list[str], title: str = "") -> Course:
    """The course as one of its assignments, if it has any. `title` is that of a gradebook which is begun."""
    name = choose_assignment(course.assignments, named, only, title)
    if not name:
        return course
    for part_name in only:
        if part_name not in course.assignments[name].parts:
            raise CourseError(f"{part_name} is not a part of the assignment {name}.")
    return Course(course.root, assignment=name)


def own_work(course: Course, folder: Path | None) -> Submission:
    """The work in `folder`, or else in the working folder. From anywhere in a bundle, all of the bundle is meant."""
    if folder is None:
        here = Path.cwd().resolve()
        folder = course.root if course.is_bundle and here.is_relative_to(course.root) else here
    submission = read_submission(folder)
    if folder.resolve() == course.root:
        submission.entries = list(_without_the_courses_files(course, submission.entries))
    return submission


def _without_the_courses_files(course: Course, entries: list[Entry]) -> Iterator[Entry]:
    """The course's folder also holds earlier zips, and for staff the solutions."""
    part_folders = {name.partition("/")[0] for name in course.answer_files}
    contents = course.root / CONTENTS
    given = set(contents.read_text(encoding="utf-8").splitlines()) if contents.exists() else set()
    given -= {name for part in course.parts.values() for name in part.provided}  # a change to one gets a note
    for entry in entries:
        top = entry.path.parts[0]
        if top in part_folders and str(entry.path) in given:
            yield entry.set_aside(COURSE_FILE)
        elif top in part_folders and entry.is_archive:
            is_from_pack = plain_name(entry.path.name) == "submission.zip"
            yield entry.set_aside(SYSTEM_FILE if is_from_pack else Exclusion(NOT_NEEDED, "is an archive"))
        elif top in part_folders:
            yield entry
        elif course.is_bundle and top not in BUNDLE_FILES and not entry.is_archive:
            is_written_work = len(entry.path.parts) == 1 and may_hold_writing(entry)
            yield (entry if is_written_work else entry.set_aside(entry.problem or OUTSIDE_ANSWERS))
