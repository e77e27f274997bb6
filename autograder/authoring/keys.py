"""For a part's make_key.py: what the reference answers, and what each mistake would."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from autograder.authoring.protocol import Call
from autograder.checks.cases import Case, ask, close, reference_case
from autograder.checks.run import AnyRun, Run
from autograder.course.course import Course
from autograder.course.keys import Key, load_key
from autograder.course.privacy import confine_if_possible
from autograder.course.starter import load_starter
from autograder.findings import Failure
from coursekit.console import CourseError

Edit = tuple[str, str]  # some text of the reference, and what a student with this mistake has in its place


def make_cases(
    reference: AnyRun, calls: Iterable[Call], mistakes: Mapping[str, Edit] | None = None
) -> list[Case[Call, Any]]:
    cases = [reference_case(reference, call) for call in calls]
    for mistake_id, edit in (mistakes or {}).items():
        if mistake_id not in reference.workspace.mistakes:
            raise CourseError(f"make_key.py has the mistake {mistake_id!r}, and the part's checks.py does not.")
        with closing(_edited(reference, mistake_id, edit)) as mistaken:
            answers = ask(mistaken, [case.call for case in cases])
        for case, answer in zip(cases, answers):
            if not isinstance(answer, Failure) and not close(answer, case.expected):
                case.mistaken[mistake_id] = answer
    for case in cases:
        case.mistaken = _telling_apart(case.mistaken)
    for mistake_id in mistakes or {}:
        if not any(mistake_id in case.mistaken for case in cases):
            raise CourseError(f"no case shows the mistake {mistake_id!r} and no other. Add a call that does.")
    return cases


def _telling_apart(mistaken: dict[str, Any]) -> dict[str, Any]:
    """An answer that two mistakes give shows neither."""
    kept = {}
    for mistake_id, answer in mistaken.items():
        if sum(close(answer, other) for other in mistaken.values()) == 1:
            kept[mistake_id] = answer
    return kept


def _edited(reference: AnyRun, mistake_id: str, edit: Edit) -> AnyRun:
    right, wrong = (text.encode() for text in edit)
    files = dict(reference.workspace.files)
    if sum(files[name].count(right) for name in reference.workspace.answers) != 1:
        raise CourseError(f"the mistake {mistake_id!r} edits {edit[0]!r}, which must be in the reference exactly once.")
    for name in reference.workspace.answers:
        files[name] = files[name].replace(right, wrong)
    return Run(replace(reference.workspace, files=files), reference.limits, reference.sandbox, public=None)


def key_of(course: Course, part_name: str) -> Key:
    """The key of the part that `data_from` names, with its `public` and its `hidden` half."""
    [part] = course.select([part_name])
    return load_key(course, load_starter(course, part), confine_if_possible(course))
