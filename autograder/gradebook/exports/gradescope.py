"""The final marks that a bundle carries back to Gradescope."""

import msgspec
from msgspec import structs

from autograder.gradebook.exports.hand_back import reaches_only
from autograder.gradebook.gradebook import Gradebook, Row
from autograder.gradebook.upload_selection import find_latest
from autograder.grading.final_marks import FinalMarks, final_marks_file
from autograder.grading.results import Result
from coursekit.console import CourseError


def final_marks(gradebook: Gradebook) -> tuple[dict[str, bytes], list[Row]]:
    """The bundle's files, and the rows on Gradescope that they leave out."""
    receipts = [upload.receipt for upload in gradebook.state.uploads if upload.receipt.platform == "gradescope"]
    if not receipts:
        raise CourseError("--marks: these results were not graded from Gradescope's export.")
    if len({receipt.assignment for receipt in receipts if receipt.assignment}) > 1:
        raise CourseError("--marks: these results are from several of Gradescope's assignments, and have one total.")

    files = {}
    left_out = []
    for row in gradebook.rows:
        member = row.members[0]
        # Any of them may be the active one there, even one that staff have removed here.
        uploads = [upload for upload in (*member.uploads, *member.removed) if upload.receipt.platform == "gradescope"]
        reached = [upload for upload in uploads if row.is_final and reaches_only(gradebook, row, upload)]
        for upload in reached:
            receipt = upload.receipt
            marks = FinalMarks(
                _for_students(row.result),
                receipt.days_late,
                receipt.score,
                receipt.test_scores,
                receipt.manual_question_ids,
            )
            files[final_marks_file(upload.listed_as)] = msgspec.json.encode(marks)
        if uploads and find_latest([gradebook.indexes[upload] for upload in uploads])[0].upload not in reached:
            left_out.append(row)
    if not files:
        raise CourseError("--marks: no grade there is final yet. Finish marking with `autograder mark`.")
    return files, left_out


def _for_students(result: Result) -> Result:
    tasks = []
    for task in result.tasks:
        findings = [finding for finding in task.verdict.findings if finding.kind != "staff"]
        tasks.append(structs.replace(task, verdict=structs.replace(task.verdict, findings=findings)))
    return structs.replace(result, tasks=tasks, reason="", students=[], parts={})
