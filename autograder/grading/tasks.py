"""Running one part's checks on one submission's files."""

import traceback
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace

from msgspec import structs

from autograder.checks.part import Check, Part, Task
from autograder.checks.run import AnyRun
from autograder.checks.verdict import Verdict, verdict_of
from autograder.findings import Catalogue, Finding, Mistake, printable
from autograder.grading.places import with_code
from autograder.grading.results import PartResult, Status
from autograder.sandbox.client import CutShort, Tampering
from autograder.sandbox.errors import ERRORS, with_frames

NOT_BEGUN = Catalogue(
    Mistake("not-written", "This is not written yet", "Fill in the stubs in $files.", kind="error"),
    Mistake("not-handed-in", "$files not handed in", kind="error"),
)
ANY_PART = Catalogue(
    Mistake("tampering", "The code interferes with the grader", "This part earns nothing until staff have read it."),
    Mistake("tampering-evidence", "The code interferes with the grader", kind="staff"),
    Mistake(
        "unused-import",
        "$package is imported and never used",
        "That costs nothing. This part does not allow the package, so do not come to rely on it.",
        kind="note",
    ),
)
MAX_UNUSED_IMPORTS = 10  # that one task notes


class Watcher:
    """Hears of each verdict as it comes. This one does nothing with them."""

    wants_previews = False

    def preview(self, task: Task, verdict: Verdict) -> None:
        """A verdict on small examples alone."""

    def verdict(self, task: Task, verdict: Verdict) -> None:
        """A task's final verdict."""

    def unchanged(self, part: Part) -> None:
        """The part's verdicts that follow are those of an earlier run."""


def run_tasks(part: Part, run: AnyRun, watcher: Watcher) -> PartResult:
    """A task that the machine or the grader could not finish has no verdict, and the others still run."""
    hiding = _hiding_a_package(part, run.workspace.files)
    if hiding:
        return _all_tasks(part, "incomplete", [hiding], watcher)
    if watcher.wants_previews:
        for task in part.tasks:
            if task.preview:
                with suppress(Exception):  # the check itself will meet the same trouble, and record it
                    watcher.preview(task, _placed(judge(task, task.preview, run), run))
    with _head_starts(part, run):
        return _run_in_order(part, run, watcher)


def _run_in_order(part: Part, run: AnyRun, watcher: Watcher) -> PartResult:
    result = PartResult("ok")
    for task in part.tasks:
        try:
            verdict = judge(task, task.check, run)
        except Tampering as tampering:
            return _tampered_with(part, run, tampering, watcher)
        except CutShort as cause:
            result.status = "regrade"
            result.fault = str(cause)
        except Exception:
            result.status = "error"
            result.fault = traceback.format_exc()
        else:
            findings = verdict.findings + _new_unused_imports(part, run, result)
            result.verdicts[task.id] = _placed(structs.replace(verdict, findings=findings), run)
            watcher.verdict(task, result.verdicts[task.id])
    if result.status == "ok" and any(map(was_stopped, result.verdicts.values())):
        result.status = "incomplete"
    result.output = run.output
    return result


@contextmanager
def _head_starts(part: Part, run: AnyRun) -> Iterator[None]:
    """Begin later tasks' slow steps on a spare core. A task that needs one waits for it, and meets any error itself."""
    steps = [task.head_start for task in part.tasks if task.head_start and run.cores > 1]
    if not steps:
        yield
        return
    run.sandbox = replace(run.sandbox)  # with a deadline of its own
    with ThreadPoolExecutor(run.cores - 1) as pool:
        for step in steps:
            pool.submit(step, run)
        try:
            yield
        finally:
            run.sandbox.deadline = 0  # stops any that turned out not to be needed


def not_begun(part: Part, files: Mapping[str, bytes], watcher: Watcher) -> PartResult:
    """The result of a part whose answer files are missing, or are still the skeletons."""
    names = " and ".join(name.rpartition("/")[2] for name in part.files)
    finding = NOT_BEGUN.finding("not-written" if files else "not-handed-in", files=names)
    return _all_tasks(part, "ok", [finding], watcher)


def was_not_handed_in(result: PartResult) -> bool:
    return any("not-handed-in" in verdict.faults for verdict in result.verdicts.values())


def _all_tasks(part: Part, status: Status, findings: list[Finding], watcher: Watcher) -> PartResult:
    result = PartResult(status)
    for task in part.tasks:
        result.verdicts[task.id] = Verdict(findings=findings)
        watcher.verdict(task, result.verdicts[task.id])
    return result


def _tampered_with(part: Part, run: AnyRun, tampering: Tampering, watcher: Watcher) -> PartResult:
    """No earlier verdict can be trusted either."""
    told = with_frames(ANY_PART.finding("tampering"), tampering.frames)
    findings = with_code([told], run.workspace)
    result = _all_tasks(part, "incomplete", findings, watcher)
    evidence = ANY_PART.finding("tampering-evidence", str(tampering))
    result.verdicts[part.tasks[0].id] = Verdict(findings=[*findings, evidence])
    return result


def _new_unused_imports(part: Part, run: AnyRun, so_far: PartResult) -> list[Finding]:
    """A note for each one that no earlier task has noted. The course's own packages need none."""
    noted = {finding.title for verdict in so_far.verdicts.values() for finding in verdict.findings}
    notes = []
    for unused in run.unused_imports:
        is_ours = unused.package in ("coursekit", *part.packages)
        note = ANY_PART.finding("unused-import", package=printable(unused.package, 60))
        if not is_ours and note.title not in noted:
            notes.append(note.at(unused.file, unused.line))
    return notes[:MAX_UNUSED_IMPORTS]


def _hiding_a_package(part: Part, files: Mapping[str, bytes]) -> Finding | None:
    """A worker imports the real package first. The student's own run would get this file, and fail."""
    folder = part.files[0].rpartition("/")[0]
    for package in part.requires:
        for name in (f"{package}.py", f"{package}/__init__.py"):
            if f"{folder}/{name}" in files:
                return ERRORS.finding("hides-package", file=name, package=package)
    return None


def judge(task: Task, check: Check, run: AnyRun) -> Verdict:
    """`check` is the task's own, or its preview."""

    def after_its_needs() -> Verdict:
        for step in task.needs:
            step(run)
        return check(run)

    return verdict_of(after_its_needs)


def _placed(verdict: Verdict, run: AnyRun) -> Verdict:
    return structs.replace(verdict, findings=with_code(verdict.findings, run.workspace))


def was_stopped(verdict: Verdict) -> bool:
    """By an error or a limit. An unfilled stub is neither."""
    return any(finding.kind == "error" and finding.id not in NOT_BEGUN for finding in verdict.findings)
