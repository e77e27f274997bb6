"""The public checks as pytest's tests, for a bundle.

Each verdict comes from a confined worker, as in `check`. A failing example is then run once more in pytest's own
process, so that its prints, breakpoints and `--pdb` work. That is the student's own code on their own machine.
"""

import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import TracebackType

import pytest

from autograder.checks.part import Check, Task
from autograder.checks.run import AnyRun
from autograder.checks.verdict import Verdict
from autograder.commands.check import own_pipeline
from autograder.commands.context import own_work
from autograder.course.course import Course
from autograder.course.keys import MissingPackages
from autograder.findings import Finding
from autograder.grading.pipeline import Pipeline
from autograder.grading.places import with_code
from autograder.grading.scoring import score_task
from autograder.grading.tasks import judge
from autograder.pages import text
from autograder.pages.terminal import misses_a_goal, passes, where_to_start
from autograder.sandbox.errors import OVER_LIMIT
from autograder.sandbox.inside.replay import replay
from autograder.sandbox.replays import Requests
from coursekit.files import write_whole

BREAKPOINT = re.compile(rb"\b(breakpoint|i?pdb\.set_trace)\(\)")
Test = Callable[..., None]


def checks_of(part_name: str, test_file: str) -> tuple[Test, Test]:
    """Two tests with a case for each task: on small examples, and on the real data."""
    course = Course.find(None, near=Path(test_file))
    tasks = course.parts[part_name].tasks

    def for_each(selected: list[Task]) -> pytest.MarkDecorator:
        return pytest.mark.parametrize("task", selected, ids=[task.id for task in selected])

    @for_each([task for task in tasks if task.quick_check])
    def test_small_examples(task: Task, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
        __tracebackhide__ = True
        _session(course, part_name).test(task, task.quick_check or task.check, tmp_path, monkeypatch)

    @for_each([task for task in tasks if task.quick_check is not task.check])
    def test_real_data(task: Task, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
        __tracebackhide__ = True
        session = _session(course, part_name)
        if task.id in session.failed:
            pytest.skip("it fails on small examples")
        session.test(task, task.check, tmp_path, monkeypatch)

    test_real_data.__test__ = any(task.quick_check is not task.check for task in tasks)  # type: ignore[attr-defined]
    return test_small_examples, test_real_data


@dataclass
class Session:
    """One part's work. Its tests share one run, so that no slow step is done twice."""

    pipeline: Pipeline
    files: dict[str, bytes]
    run: AnyRun
    failed: set[str]

    def test(self, task: Task, check: Check, scratch: Path, monkeypatch: pytest.MonkeyPatch) -> None:
        __tracebackhide__ = True
        run = self.run
        verdict = _judge(task, check, run)
        if passes(verdict) and any(map(BREAKPOINT.search, self.files.values())):  # which grading would stop at
            run = self.pipeline.new_run(self.pipeline.starters[0], self.files)
            verdict = _judge(task, check, run)
        shown = Verdict(verdict.works, with_code(verdict.findings, run.workspace), verdict.goals, verdict.figures)
        score = score_task(self.pipeline.course, task, shown)
        if passes(verdict) and not misses_a_goal(score):
            return

        self.failed.add(task.id)
        details = text.details(self.pipeline.course, score, score.goals)
        error = AssertionError("\n".join([*details, *where_to_start(task, verdict, among=self.failed)]))
        findings = list(verdict.findings)
        for earlier in self.pipeline.parts[0].tasks:  # an inherited fault has its example there
            if earlier.id in task.builds_on and earlier.preview and earlier.id not in self.failed:
                with closing(run):
                    findings += judge(earlier, earlier.preview, run).findings
        for finding in findings:
            requests = _requests_for(finding, task, run)
            if requests:
                raise error.with_traceback(self._replay(finding, requests, scratch, monkeypatch))
        raise error

    def _replay(
        self, finding: Finding, requests: Requests, scratch: Path, monkeypatch: pytest.MonkeyPatch
    ) -> TracebackType | None:
        """On the student's own files, so that an editor's breakpoints hold. A notebook's code is written out first."""
        workspace = self.run.workspace
        root = self.pipeline.course.root
        if any(not (root / name).is_file() or (root / name).read_bytes() != own for name, own in self.files.items()):
            root = scratch
            for name, content in {**workspace.files, **self.files}.items():
                write_whole(root / name, content)
        monkeypatch.chdir(root / workspace.start_in)
        return replay(workspace.driver, root, list(self.files), requests, suspect=(finding.file, finding.line))


def _judge(task: Task, check: Check, run: AnyRun) -> Verdict:
    run.replays.clear()
    with closing(run):
        return judge(task, check, run)


def _requests_for(finding: Finding, task: Task, run: AnyRun) -> Requests:
    """None for code that was stopped, which nothing would stop here."""
    if not finding.is_fault or finding.id in OVER_LIMIT:
        return []
    # A task with a preview makes far more calls than one example needs.
    return run.replays.of(finding) or ([] if task.preview else run.replays.latest)


@cache
def _session(course: Course, part_name: str) -> Session:
    pipeline = own_pipeline(course, course.select([part_name]))
    [starter] = pipeline.starters
    work = pipeline.find_work(own_work(course, course.root).entries)
    files = work.files(part_name)
    if work.fault or part_name in work.doubts or not starter.is_attempted(files):
        pytest.fail(work.fault or work.doubts.get(part_name) or f"{part_name} is not written yet.", pytrace=False)
    # The worker runs the code without its breakpoints, so that they are met only in the example that fails.
    without_breakpoints = {name: BREAKPOINT.sub(b"None", content) for name, content in files.items()}
    try:
        run = pipeline.new_run(starter, without_breakpoints)
    except MissingPackages as error:
        pytest.skip(str(error))
    return Session(pipeline, files, run, failed=set())
