"""Finding the staff's code that makes a part's key."""

from pathlib import Path
from typing import Any, Protocol, cast

from autograder.checks.part import Part
from autograder.checks.run import AnyRun
from autograder.course.course import Course
from autograder.course.layout import KEY_MAKERS
from autograder.course.part_files import import_from
from coursekit.console import CourseError
from coursekit.files import text_hash

# Course folders of version 0.1.0 hold copies of that version's key makers. These are their hashes as it wrote them.
OLD_KEY_MAKERS = "solutions/keys"
UNEDITED = {
    "e936d1fafcd30782",
    "515f7fe90d5c8928",
    "d7f5306f06a66789",
    "b377b77865b0eddd",
    "f8958ec96ebcda68",
    "93df75dd70acf569",
    "32784b1a306d339d",
    "5fa6452bd2a77935",
    "5b8265339439f5da",
    "fbce66720128e621",
}


class KeyMaker(Protocol):
    """What a part's make_key.py defines.

    It may also have `student_files(course)` and `baselines(course, key, figures)`.
    """

    def make_key(self, course: Course, reference: AnyRun) -> tuple[Any, Any]:
        """The public and the hidden half. `reference` runs the reference solution."""


def key_maker_folder(course: Course, part: Part) -> Path:
    """The package's, unless the course has its own."""
    name = f"{KEY_MAKERS}/{part.name}"
    if not (course.root / name).is_dir():
        _refuse_edited_copies(course, part)
    folder = course.file(name)
    own_data = list(course.own_data(part))
    # A copy of an earlier release's would pass over the course's data without a word.
    if own_data and not any(b".own_data(" in file.read_bytes() for file in folder.glob("*.py")):
        setting = f"{part.name}.{own_data[0]}"
        raise CourseError(f"{folder} does not read {setting}. Copy the package's again, and redo your edit.")
    return folder


def load_key_maker(course: Course, part: Part) -> KeyMaker:
    return cast(KeyMaker, import_from(key_maker_folder(course, part), "make_key"))


def student_files(course: Course, part: Part) -> dict[str, bytes]:
    """The data that goes in the students' bundle, by path."""
    make_files = getattr(load_key_maker(course, part), "student_files", None)
    return make_files(course) if make_files else {}


def _refuse_edited_copies(course: Course, part: Part) -> None:
    """Unedited copies are simply not used. To pass over an edited one would change the course's grades."""
    for path in sorted((course.root / OLD_KEY_MAKERS).glob("*.py")):
        is_this_parts = path.stem.partition("_")[0] == part.name
        if is_this_parts and text_hash(path.read_bytes()) not in UNEDITED:
            name = f"{KEY_MAKERS}/{part.name}"
            raise CourseError(
                f"{path} has been edited, but {OLD_KEY_MAKERS}/ is no longer used. To keep the edit, copy "
                f"{course.file(name)} to {course.root / name} and make it there. To drop it, delete the file."
            )
