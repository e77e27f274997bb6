"""Writing all that a results directory shows of its gradebook: results, feedback, exports and the report."""

from dataclasses import dataclass

from autograder.gradebook.attention import ReviewGroup, group_review_items
from autograder.gradebook.exports import hand_back
from autograder.gradebook.exports.changes import TotalChange, list_total_changes, make_snapshots, write_changes
from autograder.gradebook.exports.files import write_files
from autograder.gradebook.exports.grades import write_grades
from autograder.gradebook.exports.platforms import make_imports
from autograder.gradebook.gradebook import Gradebook, Row
from autograder.gradebook.review_items import ReviewItem
from autograder.gradebook.session import ReviewSession
from autograder.gradebook.storage.directory import CHANGES, ResultsDirectory
from autograder.gradebook.storage.state import ChangeReceipt, RowSnapshot
from autograder.intake.platforms.platform import Feedback
from autograder.pages import feedback_text, html
from coursekit.files import write_whole


@dataclass(frozen=True)
class WriteReport:
    changes: list[TotalChange]
    export_notices: list[ReviewItem]
    review_groups: list[ReviewGroup]


def write_results(directory: ResultsDirectory, gradebook: Gradebook) -> WriteReport:
    """Update the stored state from `gradebook`, and write every file. `directory` must be locked."""
    state = gradebook.state
    imports = make_imports(gradebook)
    snapshots = make_snapshots(gradebook)
    changes = list_total_changes(gradebook, snapshots)
    write_changes(directory.path / CHANGES, changes)  # first, since the state then forgets the earlier totals
    _update_state(gradebook, snapshots)
    directory.write_state(state)

    directory.clear_stale(row_names=gradebook.row_named, platforms=state.exported_grades)
    pages = {row: html.feedback(gradebook.course, row.result).encode(errors="replace") for row in gradebook.rows}
    for row, page in pages.items():
        directory.write_result(row.result, page)
    write_grades(directory.path / "grades.csv", gradebook)
    write_files(directory.path / "files.csv", gradebook)
    notices = []
    for platform_import in imports:
        platform_import.write(directory.path)
        notices += platform_import.notices

    def make_feedback(row: Row) -> Feedback:
        return Feedback(pages[row], feedback_text.whole(gradebook.course, row.result).encode(errors="replace"))

    hand_back.write_pages(directory.hand_back / "pages", gradebook, pages)
    notices += hand_back.write_uploads(directory.hand_back, gradebook, make_feedback)
    groups = group_review_items(gradebook, notices)
    write_whole(directory.path / "report.html", html.report(gradebook, groups))

    state.written_inputs = gradebook.hash_staff_inputs()  # only now, in case the writing is cut short
    directory.write_state(state)
    return WriteReport(changes, notices, groups)


def write_session(session: ReviewSession) -> WriteReport:
    """Write from the directory as it is now, which others may have changed."""
    with session.directory.locked():
        session.reload_if_changed()
        try:
            return write_results(session.directory, session.gradebook)
        finally:
            session.accept_written_state()


def _update_state(gradebook: Gradebook, snapshots: list[RowSnapshot]) -> None:
    """Record what this run has seen, so that the next can tell what has changed or gone."""
    state = gradebook.state
    state.snapshots = snapshots
    state.override_contents = {key: content for row in gradebook.rows for key, content in row.override_contents.items()}
    state.override_count = len(gradebook.overrides.by_key)
    for change in gradebook.marks.changes.values():
        state.change_receipts[change.id] = ChangeReceipt(change.by, change.about, change.kind)
    state.cluster_members |= {similar.id: similar.cluster.names for similar in gradebook.similar}
    state.migrated_from = 0
    state.written_inputs = ""
