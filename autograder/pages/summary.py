"""What `autograder grade` prints when it is done."""

from collections import Counter

from autograder.gradebook.attention import ReviewGroup
from autograder.gradebook.exports.changes import TotalChange
from autograder.gradebook.gradebook import Gradebook, Row
from autograder.gradebook.storage.state import Upload
from autograder.pages import text
from autograder.pages.labels import Labels
from autograder.pages.review_text import describe_detail, get_text
from autograder.pages.terminal import TaskPrinter, say, warn_if_synthetic
from autograder.pages.writing import WriteReport

MAX_ROWS = 30  # a larger class is left to the report
MAX_DETAILS = 3  # and so is an item that concerns more
MAX_CHANGES = 10
MAX_NAME_WIDTH = 40


def print_summary(gradebook: Gradebook, report: WriteReport, single: Upload | None, run_count: int) -> None:
    """`single` is the upload, where one student's was graded by itself. Code was run for `run_count` uploads."""
    warn_if_synthetic(gradebook.course)
    own_row = next((row for row in gradebook.rows if single in row.members[0].uploads), None)
    if own_row:
        for note in own_row.result.notes:
            say(note)
        printer = TaskPrinter(gradebook.course)
        for task in own_row.result.tasks:
            printer.show(task)
    is_class = len(gradebook.rows) > 1 or not own_row
    if len(gradebook.rows) <= MAX_ROWS:
        _print_rows(gradebook.rows, with_first_mistake=is_class)
    elif own_row:
        _print_rows([own_row], with_first_mistake=False)

    counts = Counter(row.result.status for row in gradebook.rows if row.selections)
    statuses = ", ".join(f"{count} {text.STATUSES[status].lower()}" for status, count in counts.most_common()) or "none"
    say(f"Submissions: {counts.total()} ({statuses}). Code was run for {run_count}.")
    print_changes(gradebook, report.changes)
    print_review_groups(gradebook, [group for group in report.review_groups if is_class or group.rule.is_open_question])


def print_changes(gradebook: Gradebook, changes: list[TotalChange]) -> None:
    """Print those that had a total before first."""
    if not changes:
        return
    label = Labels(gradebook)
    say((f"Totals changed: {len(changes)}", "bold"), ". changes.csv lists them.")
    for change in sorted(changes, key=lambda change: change.previous_total is None)[:MAX_CHANGES]:
        before, after = ("none" if total is None else f"{total:g}" for total in (change.previous_total, change.total))
        say(f"    {label(change.submission)}: {before} to {after} ({', '.join(change.causes)})")


def print_review_groups(gradebook: Gradebook, groups: list[ReviewGroup]) -> None:
    label = Labels(gradebook)
    for group in groups:
        review_text = get_text(group)
        prefix = ("Needs attention: ", "yellow") if group.rule.is_open_question else ("Notice: ", "dim")
        say(prefix, f"{review_text.title} ({len({item.name for item in group.items})}). {review_text.action}")
        details = set(map(describe_detail, group.items)) - {""}
        if len(group.items) <= MAX_DETAILS:
            for item in filter(describe_detail, group.items):
                say((f"    {label(item.name)}: {describe_detail(item)}", "dim"))
        elif len(details) == 1:
            say((f"    {details.pop()}", "dim"))


def _print_rows(rows: list[Row], with_first_mistake: bool) -> None:
    name_width = min(max((len(row.label) for row in rows), default=0), MAX_NAME_WIDTH)
    status_width = max((len(text.status(row.result)) for row in rows), default=0)
    for row in rows:
        result = row.result
        total = "-" if result.total is None else f"{result.total:g}"
        mistakes = text.mistakes(result) if with_first_mistake else []
        first = mistakes[0][1].title if mistakes else ""
        say(f"{row.label:{name_width}}  ", (f"{total:>6}", "bold"), f"  {text.status(result):{status_width}}  ", first)
