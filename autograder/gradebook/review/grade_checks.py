"""The open questions and notices about a row's points: its results, marks, overrides and total."""

from collections.abc import Iterator

from autograder.findings import Finding
from autograder.gradebook.marks.log import Register
from autograder.gradebook.marks.merged_overrides import make_conflict_id
from autograder.gradebook.override_content import BoundOverride
from autograder.gradebook.review.checker import Checker
from autograder.gradebook.review_items import CompetitionDoubt, ReviewItem
from autograder.grading.results import Result, Status
from autograder.grading.tasks import NOT_BEGUN

CODES_BY_STATUS: dict[Status, str] = {
    "choose": "choose-file",
    "unopened": "unopened",
    "not_run": "not-run",
    "regrade": "cut-short",
    "error": "grader-error",
}
# By the key of an override that is in conflict, or that was set on earlier work.
COMPETITION_DOUBTS: dict[str, CompetitionDoubt] = {
    "competition": "eligibility",
    "excused": "eligibility",
    "students": "identity",
    "files": "figure",
    "remove": "figure",
}


class GradeChecker(Checker):
    def check_points(self, overrides: list[BoundOverride], conflicts: list[Register]) -> Iterator[ReviewItem]:
        """Yield all that is known before the competition is decided."""
        yield from self._check_parts()
        yield from self._check_verdicts()
        yield from self._check_written_work()
        yield from self._check_overrides(overrides)
        yield from map(self._report_conflict, conflicts)

    def check_total(self, result: Result) -> Iterator[ReviewItem]:
        """Yield what depends on `result`, which has the total."""
        scores = self.scores.platform.differing_scores
        comparison = "{:g} here, {:g} there".format(*scores) if scores else ""
        if result.status == "how_late":
            yield self.make_item("how-late", detail=comparison)
        elif scores and result.total is not None:
            yield self.make_item("platform-score-differs", scores, comparison)
        lateness = self.sources.member_sources[0].lateness.values()
        if self.policy.course.settings.late.percent_per_day:
            if not all(item.has_evidence for item in lateness):
                yield self.make_item("lateness-unknown", self.list_counted_labels())
            days = sorted({item.days or 0 for item in lateness if item.needs_time_zone})
            if days:
                detail = f"Days late, for now: {', '.join(map(str, days))}"
                yield self.make_item("timezone-unknown", [*self.list_counted_labels(), *days], detail)

        max_total = self.policy.max_points + self.policy.course.settings.competition.points
        if (self.override.total is not None or self.override.adjust > 0) and (result.total or 0) > max_total:
            yield self.make_item("above-maximum", [result.total], f"{result.total:g} of {max_total:g}")
        if result.status == "missing" and result.total is None:
            yield self.make_item("no-submission")

    def _check_parts(self) -> Iterator[ReviewItem]:
        """Each item with no points has a part whose status says why."""
        result = self.scores.result
        ungraded_parts = {task.part for task in result.tasks if task.points is None}
        for part, part_result in result.parts.items():
            is_ungraded = part in ungraded_parts or (part not in self.sources.selections and ungraded_parts)
            if part_result.status in CODES_BY_STATUS and is_ungraded:
                selection = self.sources.selections.get(part)
                code = (
                    "ambiguous-upload"
                    if selection and selection.ambiguity_reason
                    else CODES_BY_STATUS[part_result.status]
                )
                cause = part_result.fault.strip().rpartition("\n")[2]
                detail = "" if code == "not-run" else f"{cause} {part_result.remedy}".strip()
                yield self.make_item(code, [part], detail, competition_doubt=self.get_figure_doubt([part]))
        if any(part.key and not part.confinement for part in result.parts.values()):
            yield self.make_item("unconfined", self.list_counted_labels())

    def _check_verdicts(self) -> Iterator[ReviewItem]:
        errors: dict[str, Finding] = {}
        for task in self.scores.result.tasks:
            selection = self.sources.selections.get(task.part)
            code_hash = selection.index.code_hashes.get(task.part) if selection else None
            for finding in {finding.id: finding for finding in reversed(task.verdict.findings)}.values():
                if finding.id == "tampering-evidence":
                    if not self.has_all_points_set(task.part):
                        yield self.make_item("tampering", [code_hash], f"{task.part}: {finding.example}")
                elif finding.kind == "staff":
                    detail = f"{task.id}: {finding.title}. {finding.example}"
                    yield self.make_item("flagged", [task.id, finding.id, code_hash], detail)
                elif finding.kind == "error" and finding.id not in NOT_BEGUN and task.points == 0 and not task.by_staff:
                    errors[task.id] = finding
            has_word_list = task.verdict.has_prior_knowledge and task.id == self.policy.competition_task_id
            if (task.verdict.implausible or has_word_list) and self.override.competition is None:
                code = "implausible" if task.verdict.implausible else "bonus-word-list"
                figures = ", ".join(f"{name}: {value:.4f}" for name, value in task.verdict.hidden_figures.items())
                yield self.make_item(code, [code_hash], f"{task.id}. {figures}", competition_doubt="eligibility")
        if errors and self.override.total is None and not self.override.excused:
            first = next(iter(errors.values()))
            last_line = first.example.strip().rpartition("\n")[2].strip()
            yield self.make_item(
                "code-stopped", self.list_counted_labels(), f"{', '.join(errors)}. {first.title}. {last_line}"
            )

    def _check_written_work(self) -> Iterator[ReviewItem]:
        for task in self.scores.result.tasks:
            answer = self.scores.answers.get(task.id)
            if task.unmarked and not (answer and answer.mark.is_conflict):
                code = "needs-marker" if answer and answer.unread_mark is None else "unmarked"
                yield self.make_item(code, [task.id], task.id, question_id=task.id if answer else "")
            elif answer and not answer.is_marked and not task.unmarked and answer.text:
                yield self.make_item("unread-description", [answer.mark.key.content], question_id=task.id)
            for change in answer.earlier_comments if answer and not answer.comment.changes else ():
                yield self.make_item("stale-comment", [change.id], f"On {task.id}: {change.value}")
        for change in self.scores.stale_line_comments:
            line, _, path = change.key.partition(":")
            yield self.make_item("stale-comment", [change.id], f"On {path}, line {line}: {change.value.text}")

    def _check_overrides(self, overrides: list[BoundOverride]) -> Iterator[ReviewItem]:
        for bound in overrides:
            key = bound.register.key
            value = self.override.points[key.name] if key.kind == "points" else getattr(self.override, key.name)
            is_moot = key.name == "files" and not any(index.paths & set(value) for index in self.sources.indexes)
            if not bound.is_stale or is_moot:
                continue
            facts = [key.name, float(value) if isinstance(value, int) else value, bound.content]
            if key.name == "comment":
                yield self.make_item("stale-comment", facts, value)
            else:
                doubt = COMPETITION_DOUBTS.get(key.name, "")
                yield self.make_item(
                    "stale-override", facts, _format_value(value), setting=key.name, competition_doubt=doubt
                )
        for item in self.policy.items:
            points = self.override.points.get(item.id, 0)
            if points > item.max_points:
                detail = f"{points:g}, of {item.max_points:g}"
                yield self.make_item(
                    "override-above-maximum", [item.id, float(points), item.max_points], detail, setting=item.id
                )

    def _report_conflict(self, register: Register) -> ReviewItem:
        return ReviewItem(
            code="conflict",
            id=make_conflict_id(register),
            name=self.sources.name,
            setting=register.key.name,
            competition_doubt=COMPETITION_DOUBTS.get(register.key.name, ""),
        )


def _format_value(value: float | list[str]) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) if isinstance(value, list) else f"{value:g}"
