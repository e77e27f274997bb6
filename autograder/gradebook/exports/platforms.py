"""Each platform's import of grades, for the platforms that the downloads or the sheets came from."""

from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

from autograder.gradebook.exports.grades import adjustments_by_id
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.review_items import ReviewItem, make_item_id
from autograder.gradebook.roster.index import plain_id
from autograder.gradebook.storage.state import ExportedGrade
from autograder.grading.results import Result
from autograder.intake.platforms.known import PLATFORMS
from autograder.intake.platforms.platform import Export, Grade, NeedsSheet, Platform, number
from autograder.intake.sheets import Sheet
from coursekit.tables import write_table


class Import:
    """One platform's. Making it records in the stored state each grade that the platform would accept."""

    def __init__(self, gradebook: Gradebook, platform: Platform, sheet: Sheet | None) -> None:
        self.gradebook = gradebook
        self.platform = platform
        self.file = f"{platform.name}.csv"
        self.export: Export | None = None
        self.notices: list[ReviewItem] = []
        self._rows = {person: row for row in gradebook.rows for person in row.people}

        grades = self._grades()
        has_own_id = self._by_unique_id(grades)
        earlier = gradebook.state.exported_grades.get(platform.name, {})
        _set_change_times(has_own_id, earlier)
        try:
            self.export = platform.export(list(has_own_id.values()), sheet, self._titles())
        except NeedsSheet as error:
            item_id = make_item_id("export-needs-sheet", [self.file])
            self.notices.append(
                ReviewItem(code="export-needs-sheet", id=item_id, name=self.file, detail=str(error), file=self.file)
            )
            return
        accepted = set(self.export.accepted)
        sent = earlier | {
            key: ExportedGrade(grade.person.label, _format_grade(grade), grade.changed_at)
            for key, grade in has_own_id.items()
            if grade in accepted and grade.total is not None
        }
        gradebook.state.exported_grades[platform.name] = sent
        self._report(grades, self.export, sent, has_own_id)

    def _grades(self) -> list[Grade]:
        grades = []
        for row in self.gradebook.rows:
            result = row.result
            total = result.total if result.is_final else None  # no platform can show that a grade is provisional
            for member in row.members:
                if not member.doubt:
                    grades.append(Grade(member.person, total, row.is_excused, _breakdown(result)))
        return grades

    def _by_unique_id(self, grades: list[Grade]) -> dict[str, Grade]:
        """An id that two people have would send one of them the other's grade."""
        by_id = defaultdict(list)
        for grade in grades:
            by_id[self._id_of(grade)].append(grade)
        return {key: same[0] for key, same in by_id.items() if key and len(same) == 1}

    def _id_of(self, grade: Grade) -> str:
        ids = grade.person.ids
        return next((f"{kind}:{plain_id(ids[kind])}" for kind in self.platform.import_ids if kind in ids), "")

    def _titles(self) -> list[str]:
        course = self.gradebook.course
        title = course.settings.title + (" (synthetic data)" if course.synthetic else "")
        receipts = [upload.receipt for upload in self.gradebook.state.uploads]
        on_platform = {receipt.assignment for receipt in receipts if receipt.platform == self.platform.name}
        return [title, *sorted(on_platform)]

    def _report(
        self, grades: list[Grade], export: Export, sent: dict[str, ExportedGrade], by_id: dict[str, Grade]
    ) -> None:
        accounted_for = {grade.person for grade in (*export.accepted, *export.notices)}
        left_out = [grade for grade in grades if grade.person not in accounted_for]
        self._add_notices("not-exported", [grade for grade in left_out if grade.total is not None])
        self._add_notices("excuse-not-exported", [grade for grade in left_out if grade.excused])
        for code in dict.fromkeys(export.notices.values()):
            self._add_notices(code, [grade for grade, notice in export.notices.items() if notice == code])
        for key, earlier in sent.items():
            if key not in by_id or (by_id[key].total is None and not by_id[key].excused):
                item_id = make_item_id("export-withdrawn", [self.file, key, earlier.grade])
                name = self._rows[by_id[key].person].name if key in by_id else earlier.name
                self.notices.append(ReviewItem(code="export-withdrawn", id=item_id, name=name, file=self.file))

    def _add_notices(self, code: str, grades: list[Grade]) -> None:
        rows = dict.fromkeys(self._rows[grade.person] for grade in grades)
        self.notices += [row.make_notice(code, self.file) for row in rows]

    def write(self, folder: Path) -> None:
        if self.export:
            write_table(folder / self.file, self.export.header, self.export.rows)


def make_imports(gradebook: Gradebook) -> list[Import]:
    sheets = {sheet.platform: sheet for sheet in (gradebook.state.roster, gradebook.state.worksheet) if sheet}
    in_use = gradebook.state.list_platforms()
    platforms = [platform for name, platform in PLATFORMS.items() if name in in_use and platform.import_ids]
    return [Import(gradebook, platform, sheets.get(platform.name)) for platform in platforms]


def _set_change_times(grades: dict[str, Grade], earlier: dict[str, ExportedGrade]) -> None:
    """Set `changed_at` on each of `grades` that has an entry in `earlier`. Both are by the platform's id."""
    now = datetime.now(UTC)
    for key in grades.keys() & earlier.keys():
        is_unchanged = earlier[key].grade == _format_grade(grades[key])
        grades[key].changed_at = earlier[key].changed_at if is_unchanged else now


def _format_grade(grade: Grade) -> str:
    return f"{number(grade.total)} {grade.breakdown}"


def _breakdown(result: Result) -> str:
    if not result.is_final:
        return ""
    tasks = [f"{task.id}: {number(task.points)}/{number(task.max_points)}" for task in result.tasks]
    adjustments = [f"{name}: {points:+g}" for name, points in adjustments_by_id(result).items()]
    return ", ".join(tasks + adjustments)
