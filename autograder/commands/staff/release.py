"""The commands that build what leaves the course."""

from pathlib import Path

from autograder.bundles.build import gradescope_bundle, student_bundle
from autograder.bundles.handout import build_handout
from autograder.commands.context import as_assignment
from autograder.commands.staff.baselines import print_proposals
from autograder.commands.staff.gradescope_settings import print_container, print_outline
from autograder.course.course import Course
from autograder.course.privacy import confine_if_possible
from autograder.course.starter import load_starter
from autograder.gradebook.exports.gradescope import final_marks
from autograder.gradebook.gradebook import Gradebook, Row
from autograder.gradebook.session import ReviewSession
from autograder.gradebook.storage.directory import ResultsDirectory
from autograder.grading.outline import list_manual_questions
from autograder.pages.terminal import say
from coursekit.console import CourseError
from coursekit.files import write_whole


def release(course: Course, only: list[str], out: Path, as_update: bool) -> None:
    parts = course.select(only)
    sandbox = confine_if_possible(course)
    reference = student_bundle(course, parts, sandbox, out, as_update)
    for part in parts:
        if course.own_data(part) and not as_update:  # the default pass marks were chosen for other data
            print_proposals(course, part, sandbox, reference)
    if as_update:
        print(f"Wrote {out}. Students unpack it in their folder, and run install.py again. Their work is kept.")
    else:
        print(f"Wrote {out}. It holds no answers: give it to students. For those who have begun, use --update.")


def gradescope(course: Course, assignment: str, only: list[str], out: Path, results: Path | None) -> None:
    gradebook = _marked_gradebook(course, results) if results else None
    course = as_assignment(course, assignment, only, gradebook.state.title if gradebook else "")
    parts = course.select(only)
    carried: dict[str, bytes] = {}
    left_out: list[Row] = []
    if gradebook:
        graded = [part.name for part in gradebook.policy.parts]
        if only and set(only) != set(graded):
            raise CourseError(f"--marks: these results are for {', '.join(graded)}. Leave out --only.")
        parts = course.select(graded)
        carried, left_out = final_marks(gradebook)

    outline = gradescope_bundle(course, parts, confine_if_possible(course), out, carried)
    print(f"Wrote {out}. It holds held-out data: upload it to Gradescope, and keep it from students.")
    print_container(parts)
    print_outline(outline)
    if carried:
        print(f"It carries the final marks of {len(carried)} submissions. Regrade all submissions, and then publish.")
    elif not outline.questions and list_manual_questions(course, parts):
        print("Its scores leave out written work and any competition bonus: regrade with --marks before you publish.")
    for row in left_out:
        why = "its grade is not final" if not row.result.is_final else "Gradescope would give its grade to someone else"
        say(("Left out: ", "yellow"), f"{row.label}, since {why}. It will get the grader's own score, with no marks.")


def _marked_gradebook(course: Course, results: Path) -> Gradebook:
    folder = ResultsDirectory(results)
    gradebook = ReviewSession(folder, marker="").gradebook
    folder.read_state(course)  # this refuses another course's
    return gradebook


def handout(course: Course, only: list[str], out: Path) -> None:
    write_whole(out, build_handout(course, course.select(only)))
    print(f"Wrote {out}")


def skeletons(course: Course, only: list[str]) -> None:
    for part in course.select(only or course.parts):
        for name, skeleton in load_starter(course, part).skeletons.items():
            write_whole(course.root / name, skeleton)
            print(f"Wrote {name}")
