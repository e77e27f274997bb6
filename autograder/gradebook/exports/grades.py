"""grades.csv: a row for each submission, and for each person on the roster who has none."""

from collections import defaultdict
from pathlib import Path

from autograder.gradebook.gradebook import Gradebook
from autograder.grading.results import Result
from autograder.intake.platforms.platform import number
from coursekit.tables import write_table


def write_grades(path: Path, gradebook: Gradebook) -> None:
    task_ids = [item.id for item in gradebook.items]
    adjustment_ids = {"competition"}
    figure_names: set[str] = set()
    for result in gradebook.results:
        adjustment_ids.update(adjustment.id for adjustment in result.adjustments)
        figure_names.update(result.figures())
    adjustment_columns = sorted(adjustment_ids)
    figure_columns = sorted(figure_names, key=lambda name: (task_ids.index(name.partition(":")[0]), name))

    lines = []
    for row in gradebook.rows:
        result = row.result
        adjustments = adjustments_by_id(result)
        figures = result.figures()
        days = [late for late in row.days_late.values() if late is not None]
        line: list[object] = [result.submission, result.status, number(result.total)]
        line += [number(task.points if task.has_points else None) for task in result.tasks]
        line += [number(adjustments.get(column, 0)) for column in adjustment_columns]
        line += [number(figures.get(column)) for column in figure_columns]
        line.append("; ".join(student.name for student in result.students))
        line.append("synthetic" if gradebook.course.synthetic else "real")
        line.append(f"c{result.course}")  # the letter keeps a spreadsheet from reading the hash as a number
        line.append(_joined([person.student_id for person in row.people]))
        line.append(_joined([person.ids.get("email", "") for person in row.people]))
        line.append(max(days, default="") if len(days) == len(row.days_late) else "")
        line.append(number(result.unmarked()))
        line.append(number(result.max_total))
        line.append("provisional" if result.provisional else "final" if result.is_final else "")
        lines.append(line)
    header = ["submission", "status", "total", *task_ids, *adjustment_columns, *figure_columns]
    header += ["students", "data", "course", "ids", "emails", "days_late", "unmarked", "max_total", "total_is"]
    write_table(path, header, lines)


def adjustments_by_id(result: Result) -> dict[str, float]:
    points: dict[str, float] = defaultdict(float)
    for adjustment in result.adjustments:
        points[adjustment.id] += adjustment.points
    return dict(points)


def _joined(values: list[str]) -> str:
    return "; ".join(values) if any(values) else ""
