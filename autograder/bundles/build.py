"""The students' bundle and Gradescope's. Each holds only what is listed here, and is then searched for leaks."""

from pathlib import Path

import msgspec
import tomli_w

from autograder.bundles import code
from autograder.bundles.handout import build_handout
from autograder.bundles.leaks import refuse_held_out, refuse_solutions
from autograder.bundles.notebooks import build_notebook
from autograder.bundles.proof import prove
from autograder.bundles.requirements import get_grading_python_version
from autograder.checks.part import Part
from autograder.course.bundle_files import CONTENTS, PYTHON_VERSION_FILE, TESTS_MODULE, notebook_file, tests_file
from autograder.course.course import Course
from autograder.course.imports import own_checks
from autograder.course.key_makers import student_files
from autograder.course.keys import Key, key_file, load_key
from autograder.course.layout import PACKAGE, STAFF_TESTS
from autograder.course.questions import tables_for_students
from autograder.course.skeletons import marked_as_skipped
from autograder.course.starter import Starter, load_starter, skeletons_file
from autograder.grading.outline import OUTLINE_FILE, Outline, list_manual_questions
from autograder.grading.results import Result
from autograder.intake import answer_sheet
from autograder.sandbox.confinement import CANARY
from autograder.sandbox.sandbox import Sandbox
from autograder.staff_tests import running
from autograder.zips import write_zip
from coursekit.console import CourseError
from coursekit.decoding import decoded
from coursekit.files import files_under, same_text

SCRIPTS = PACKAGE / "bundles" / "scripts"
STUDENT_ENTRY_POINTS = ["autograder.__main__", "autograder.notebook", TESTS_MODULE]
GRADESCOPE_ENTRY_POINTS = ["autograder.gradescope.__main__", running.MAIN, running.DRIVER]
# install.py knows these two names too.
UPDATED_CONTENTS = "keys/updated-contents.txt"
NEW_SKELETONS = "skeletons"
TESTS = f'''\
"""The public checks. `pytest -k TASK -x --pdb` stops in your code on an example that it gets wrong."""

from {TESTS_MODULE} import checks_of

test_small_examples, test_real_data = checks_of("{{name}}", __file__)
'''


def student_bundle(course: Course, parts: list[Part], sandbox: Sandbox, out: Path, as_update: bool) -> Result:
    """Returns the reference's result. An update has no file where students write, so it can go over their work."""
    starters = [load_starter(course, part) for part in parts]
    keys = [load_key(course, starter, sandbox) for starter in starters]
    files = _course_files(course, starters, keys, with_hidden=False)
    files |= code.modules([*STUDENT_ENTRY_POINTS, CANARY], starters)
    files |= code.packaging(course, parts, for_students=True)
    files |= {tests_file(part): TESTS.format(name=part.name).encode() for part in parts}
    files["README.md"] = _readme(course, parts)
    for part in course.with_sources(parts):
        files |= student_files(course, part)
    files[UPDATED_CONTENTS if as_update else CONTENTS] = "\n".join(sorted(files)).encode()
    for name, blank in _to_fill_in(course, starters).items():
        files[f"{NEW_SKELETONS}/{name}" if as_update else name] = blank

    # The PDF is compressed, so its sources are searched in its place.
    handout_sources = {f"handout/{file.name}": file.read_bytes() for file in files_under(course.file("handout"))}
    refuse_solutions(course, files | handout_sources)
    refuse_held_out(files | handout_sources, keys)
    files["handout.pdf"] = build_handout(course, parts)
    reference = prove(course, parts, sandbox)
    write_zip(out, files)
    return reference


def gradescope_bundle(
    course: Course, parts: list[Part], sandbox: Sandbox, out: Path, final_marks: dict[str, bytes]
) -> Outline:
    """Returns the outline that the bundle's scores fit. `final_marks` has the files that carry them, for a regrade."""
    starters = [load_starter(course, part) for part in parts]
    keys = [load_key(course, starter, sandbox) for starter in starters]
    files = _course_files(course, starters, keys, with_hidden=True)
    files |= code.modules([*GRADESCOPE_ENTRY_POINTS, CANARY], starters)
    files |= code.packaging(course, parts, for_students=False)
    files["setup.sh"] = script("setup.sh")
    files["run_autograder"] = script("run_autograder")
    refuse_solutions(course, files)
    files |= _staff_tests(course, parts) | final_marks
    has_manual_grading = course.settings.gradescope.manual_grading and not final_marks
    questions = list_manual_questions(course, parts) if has_manual_grading else []
    outline = Outline(prove(course, parts, sandbox).max_total or 0, questions)
    files[OUTLINE_FILE] = msgspec.json.encode(outline)
    write_zip(out, files)
    return outline


def _course_files(course: Course, starters: list[Starter], keys: list[Key], with_hidden: bool) -> dict[str, bytes]:
    """What both bundles hold: the settings of their parts alone, the keys, the provided files and the installer."""
    settings = {name: value for name, value in course.table.items() if name not in course.parts}
    files = {"install.py": script("install.py"), PYTHON_VERSION_FILE: f"{get_grading_python_version()}\n".encode()}
    for starter, key in zip(starters, keys):
        part = starter.part
        without_paths = {key: value for key, value in course.table[part.name].items() if key not in part.own_data}
        settings[part.name] = without_paths | {"enabled": True}
        files |= own_checks(part)
        files[key_file(part)] = key.encode(with_hidden)
        files[skeletons_file(part)] = msgspec.json.encode(starter.skeletons)
        for name in part.provided:
            files[name] = starter.provided[name]
    settings["questions"] = tables_for_students(course.questions_for(starter.part for starter in starters))
    files["course.toml"] = tomli_w.dumps(settings).encode()
    return files


def _to_fill_in(course: Course, starters: list[Starter]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for starter in starters:
        files |= _skeletons(course, starter)
        files[notebook_file(starter.part)] = build_notebook(course, starter)
    questions = course.questions_for(starter.part for starter in starters)
    if questions:
        files[answer_sheet.FILE] = answer_sheet.blank_sheet(questions).encode()
    return files


def _skeletons(course: Course, starter: Starter) -> dict[str, bytes]:
    for name, skeleton in starter.skeletons.items():
        on_disk = course.file(name)
        if on_disk.exists() and not _is_skeleton(on_disk, skeleton, starter.part):
            raise CourseError(
                f"no bundle was written: {name} is not the skeleton of solutions/{name}, so one of them may leak. "
                "If the solution's markers are right, run `autograder skeletons`."
            )
    return {name: skeleton.encode() for name, skeleton in starter.skeletons.items()}


def _is_skeleton(file: Path, skeleton: str, part: Part) -> bool:
    """Whichever tasks were skipped when the file was written."""
    on_disk = marked_as_skipped(decoded(file.read_bytes()), part.all_task_ids)
    return same_text(on_disk.encode(), marked_as_skipped(skeleton, part.all_task_ids))


def _readme(course: Course, parts: list[Part]) -> bytes:
    readme = script("README.md")
    credits = [credit for part in course.with_sources(parts) for credit in course.credits(part)]
    lines = "".join(f"- {credit}\n" for credit in dict.fromkeys(credits))
    return readme + f"\nThe data:\n\n{lines}".encode() if lines else readme


def _staff_tests(course: Course, parts: list[Part]) -> dict[str, bytes]:
    """Without the tests of other parts. A syntax error is better found now than on every submission."""
    folder = course.root / STAFF_TESTS
    if not folder.is_dir():
        return {}
    of_other_parts = set(folder.rglob("test*.py")) - running.files_for(course, parts).keys()
    kept = [file for file in files_under(folder) if file not in of_other_parts]
    files = {file.relative_to(course.root).as_posix(): file.read_bytes() for file in kept}
    for name, content in files.items():
        if name.endswith(".py"):
            try:
                compile(content, name, "exec")
            except SyntaxError as error:
                raise CourseError(f"{name}, line {error.lineno}: {error.msg}") from error
    return files


def script(name: str) -> bytes:
    return (SCRIPTS / name).read_bytes().replace(b"\r\n", b"\n")
