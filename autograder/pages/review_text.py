"""The words for each open question and notice. No grade depends on them."""

from typing import NamedTuple

from autograder.gradebook.attention import ReviewGroup
from autograder.gradebook.review_items import ReviewItem

CONFIRM = "add its id to `confirm`"
SET_GRADE = "set `points` or `total`"
RUN_AGAIN = "Run `autograder grade --out` on this folder"
OVERRIDE_LABELS = {
    "adjust": "Add to the total",
    "total": "Set the total",
    "writeup": "Points for the description",
    "excused": "Excused",
    "competition": "Competition for the bonus",
    "due": "New due date",
    "extension_days": "Extension, in days",
    "days_late": "Days late",
    "free_late_days": "Free late days",
    "files": "The answer file",
    "students": "Whose it is",
    "remove": "Removed",
    "comment": "Comment, which the student sees",
    "reason": "Reason, which only staff see",
}


class ReviewText(NamedTuple):
    title: str  # `{file}` stands for the export's name
    action: str  # in the words of the marking pages
    in_toml: str = CONFIRM  # the same action in decisions.toml
    confirm_label: str = "Dismiss"
    decline_label: str = ""


TEXTS = {
    "gradebook-rebuilt": ReviewText(
        "gradebook.json was lost, and was rebuilt",
        "It no longer knows which uploads were replaced, or what each decision was set on. Restore it. Or grade the "
        "latest downloads, check the decisions, and confirm.",
        confirm_label="The grades are right",
    ),
    "damaged-marks": ReviewText(
        "A line of a marker's file is damaged",
        "A mark or a decision may be lost. Restore or merge the whole file. Or make that change again, and confirm.",
        confirm_label="Nothing is missing now",
    ),
    "lost-marks": ReviewText(
        "Marks or decisions have gone from staff-marks/",
        "Restore or merge the marker's file. Or make those changes again, and confirm.",
        confirm_label="Nothing is missing now",
    ),
    "detached-decisions": ReviewText(
        "Decisions were saved under an id that the student no longer has",
        "They do not apply. Restore that roster. Or make them again, and confirm.",
        confirm_label="The grade is right",
    ),
    "files-missing": ReviewText(
        "The stored copy of an upload is missing or damaged",
        "Its verdicts stand, and its written work cannot be read. Restore `.uploads/`, or grade its download again.",
        confirm_label="Go on without the files",
    ),
    "whose": ReviewText(
        "Ungraded: whose work is it?",
        "Fill in “Whose it is” on the upload's page, or correct the roster.",
        "set `students` under the submission's name",
    ),
    "ambiguous-upload": ReviewText(
        "Ungraded: choose the submission",
        "On the other uploads' pages, remove them or fill in “Whose it is”.",
        "set `remove` or `students` under an upload's label",
    ),
    "choose-file": ReviewText("Ungraded: choose the answer file", "Tick it under “The answer file”.", "set `files`"),
    "unopened": ReviewText(
        "Ungraded: the upload could not be opened",
        "Put its files in a folder with the submission's name, and grade that. Or use “Set the total”.",
        SET_GRADE,
    ),
    "not-run": ReviewText("Ungraded: the choice has changed", f"{RUN_AGAIN}, or use “Set the total”.", SET_GRADE),
    "cut-short": ReviewText(
        "Ungraded: cut short by the machine", "Run the same command again, or use “Set the total”.", SET_GRADE
    ),
    "grader-error": ReviewText(
        "Ungraded: a fault of the grader",
        "Remove the cause, and run the same command again. Or use “Set the total”.",
        SET_GRADE,
    ),
    "how-late": ReviewText(
        "Ungraded: late, and nothing says by how much",
        "Look it up on the platform, and fill in “Days late”. For Moodle, name a new worksheet with --worksheet.",
        "set `days_late`",
    ),
    "may-own-upload": ReviewText(
        "An upload whose owner is in doubt may be theirs",
        "Fill in “Whose it is” on that upload's page.",
        f"set `students` under that upload's label, or {CONFIRM}",
        "It is not theirs",
    ),
    "namesakes": ReviewText(
        "Uploads of one name may be from two students",
        "Only the name ties them together. Name a roster with --roster, fill in “Whose it is” on an upload's page, "
        "or confirm.",
        f"set `students` under each upload's label, or {CONFIRM}",
        "They are one student's",
    ),
    "unmatched-parts": ReviewText(
        "Rows with different parts may be one student",
        "Name a roster with --roster, fill in “Whose it is” on an upload's page, or confirm.",
        f"set `students` under the submission's name, or {CONFIRM}",
        "They are different students",
    ),
    "upload-order": ReviewText(
        "Which upload came last is not certain",
        "Check on the platform. Confirm the one that counts for now, or remove it on its page.",
        f"set `remove` under an upload's label, or {CONFIRM}",
        "That one came last",
    ),
    "conflict": ReviewText(
        "Markers disagree",
        "Choose one side on the page “Conflicts”.",
        f"for a mark, set `points`; for a decision, write its value and {CONFIRM}",
    ),
    "stale-override": ReviewText(
        "Decisions that were set on earlier work",
        "They apply for now. Change or clear them under “Decisions”, or confirm them for the present work.",
        f"edit the decision or its `reason`, or {CONFIRM}",
        "It still applies",
    ),
    "override-above-maximum": ReviewText(
        "Points were set above what the task is now worth",
        "The maximum applies for now. Change them under “Decisions”, or confirm.",
        confirm_label="Give the maximum",
    ),
    "tampering": ReviewText(
        "The code interferes with the grader",
        "The part has no points. Read the code. Then confirm, or set each task's points under “Decisions”.",
        f"{SET_GRADE}, or {CONFIRM}",
        "No points is right",
    ),
    "implausible": ReviewText(
        "Held out of the competition: the result is implausible",
        "Read the code. Choose under “Competition for the bonus”, and set the task's points if it carries answers.",
        "set `competition`",
    ),
    "bonus-word-list": ReviewText(
        "A winner of the bonus carries a word list",
        "Untrained, the model beats chance. Read the code: a sentiment lexicon is allowed, and weights that were "
        "fitted beforehand are not. Confirm, or choose under “Competition for the bonus”.",
        f"set `competition = false`, or {CONFIRM}",
        "The list is allowed",
    ),
    "bonus-tie": ReviewText(
        "A tie for the bonus goes far past its quota",
        "They may share one model. None of them has the bonus for now.",
        "add its id to `confirm` to give them all the bonus, or to `decline`",
        "Give them all the bonus",
        "Give none of them the bonus",
    ),
    "bonus-pending": ReviewText(
        "The bonus depends on another entry",
        "Settle those students' open questions, or choose “Leave out” under their “Competition for the bonus”.",
        "settle those, or set `competition = false` for them",
    ),
    "files-not-read": ReviewText(
        "Files that the code may need were not read",
        "They are unreadable or past a limit. Put the needed files in a folder with the submission's name and grade "
        "that, or confirm.",
        f"{SET_GRADE}, or {CONFIRM}",
        "They do not matter",
    ),
    "latest-has-no-answer": ReviewText(
        "The latest upload has no answer, and an earlier one has",
        "Look at both. Then remove the one that should not count, on its page, or confirm.",
        f"set `remove` under an upload's label, or {CONFIRM}",
        "The right one counts",
    ),
    "no-answer-file": ReviewText(
        "No answer file in the upload",
        "The code has 0 for now. Look at the upload. Then confirm, or use “The answer file” or “Set the total”.",
        f"set `files`, `points` or `total`, or {CONFIRM}",
        "0 is right",
    ),
    "unrecognized-code": ReviewText(
        "A part has no answer, and the upload has code that was not graded",
        "That part has 0 for now. Read the code on the upload's page. Then confirm, or set points under “Decisions”.",
        f"{SET_GRADE}, or {CONFIRM}",
        "It is not the answer",
    ),
    "lateness-unknown": ReviewText(
        "Lateness cannot be seen",
        "No penalty applies for now. Set `due`, name Moodle's worksheet, fill in “Days late”, or confirm.",
        f"set `days_late`, or {CONFIRM}",
        "It is on time",
    ),
    "timezone-unknown": ReviewText(
        "The days late depend on the time zone",
        "Clocks changed in some time zones after the due date. Set `timezone` in course.toml and grade again, on "
        "Gradescope too if it counted them. Or fill in “Days late”, or confirm.",
        f"set `days_late`, or {CONFIRM}",
        "The count is right",
    ),
    "canvas-late-policy": ReviewText(
        "Canvas may deduct for lateness too",
        "Look under “Late Policies” in its gradebook. If Canvas is to deduct, set `late.percent_per_day = 0` "
        "in course.toml. If its policy is off, set `late.canvas_policy_off = true` there, or confirm for the class.",
        confirm_label="Canvas's late policy is off",
    ),
    "needs-marker": ReviewText(
        "Written work that only a marker can judge",
        "It is very short, was marked down before it changed, or may be elsewhere. It is not accepted unread.",
        "set `points`, or `writeup` for a description",
    ),
    "unmarked": ReviewText(
        "Written work that waits for marks",
        "Mark it, or accept all that remain.",
        "set `points`, or `writeup` for a description",
    ),
    "no-submission": ReviewText(
        "Handed in nothing",
        "They have no grade. Use “Set the total” or “Excused”, or confirm.",
        f"set `total` or `excused`, or {CONFIRM}",
        "Leave without a grade",
    ),
    "exported-total-changed": ReviewText(
        "A total has changed since it was exported",
        "If you uploaded the grades or sent the feedback, do so again once it is final. changes.csv had the cause.",
    ),
    "rubric-conflict": ReviewText(
        "Markers disagree on a rubric item",
        "Answers that have it are unmarked until you choose on the page “Conflicts”.",
    ),
    "flagged": ReviewText("Flagged by a check", "The result has all the evidence."),
    "code-stopped": ReviewText(
        "Scored 0 on a task, because the code stopped",
        "If that is unfair, set the task's points under “Decisions”.",
        f"set `points`, or {CONFIRM}",
    ),
    "platform-score-differs": ReviewText(
        "Gradescope gave another score",
        "These leave out the bonus and your marks. Check for a change to course.toml or to a score there.",
    ),
    "above-maximum": ReviewText("Above the most that can be earned", "Check the decision."),
    "stale-comment": ReviewText(
        "Comments that were made on earlier work",
        "Only a general one is still in the feedback. Write any other again if it still holds.",
    ),
    "unattached-marks": ReviewText(
        "Marks for work or people that are not in this gradebook",
        "They are kept, and apply once you grade that download or restore that roster.",
    ),
    "not-on-roster": ReviewText(
        "Not on the roster",
        "Check the name or the id, or fill in “Whose it is” on the upload's page.",
        f"set `students`, or {CONFIRM}",
    ),
    "group-handed-in": ReviewText(
        "Handed in nothing, though someone in their group did",
        "Nothing is shared. If the work is joint, fill in “Whose it is” on that upload's page.",
        f"set `students` under that submission's name, or {CONFIRM}",
    ),
    "export-needs-sheet": ReviewText("There is no {file}", "It cannot be written yet."),
    "not-exported": ReviewText("Not in {file}", "No id or row there is theirs alone. Enter these by hand."),
    "export-locked": ReviewText(
        "Not exported in {file}: the grade is locked",
        "Moodle skips a grade that is locked or overridden in its gradebook. Undo that, and download the sheet again.",
    ),
    "export-undated": ReviewText(
        "Not exported in {file}: Moodle may skip the row",
        "The worksheet has no column known as “Last modified (grade)”. Download it in English. Or upload this file "
        "with “Allow updating records that have been modified more recently” ticked, and check the preview.",
    ),
    "excuse-not-exported": ReviewText("Excused, and not in {file}", "Excuse them on the platform by hand."),
    "export-capped": ReviewText(
        "Capped in {file}", "The platform refuses a grade above its maximum. Raise that, and download the sheet again."
    ),
    "export-above-maximum": ReviewText(
        "Above the grade item's maximum in {file}", "Brightspace caps these, unless the item has “Can Exceed” ticked."
    ),
    "export-withdrawn": ReviewText("No longer in {file}", "If you uploaded their grades, clear them on the platform."),
    "feedback-not-exported": ReviewText(
        "Not in {file}", "The platform has no place for it that is theirs alone. Send their pages yourself."
    ),
    "guessed-file": ReviewText(
        "One of several files was graded", "You can tick another under “The answer file”.", f"set `files`, or {CONFIRM}"
    ),
    "resubmitted": ReviewText(
        "Handed in again",
        "The latest work was graded. To go back, remove that version on its page.",
        f"set `remove` under its label, or {CONFIRM}",
    ),
    "left-download": ReviewText(
        "No longer in this download",
        "They stay in the gradebook until you remove the upload on its page.",
        f"set `remove`, or {CONFIRM}",
    ),
    "legacy-result": ReviewText(
        "Carried over without their files", "Their verdicts stand until you grade their download again."
    ),
    "removed": ReviewText(
        "Removed by staff",
        "They count for nothing. An upload's page can undo that.",
        f"delete its `remove`, or {CONFIRM}",
    ),
    "similar-code": ReviewText("Similar code", "Compare the files, and give a verdict. No grade was changed."),
    "referred": ReviewText(
        "Referred for similar code, in a cluster that has changed since", "The page “Similar code” keeps the referral."
    ),
    "unread-description": ReviewText(
        "Write-ups to read", "They keep the grader's points until you mark them.", f"set `writeup`, or {CONFIRM}"
    ),
    "unconfined": ReviewText("Graded without confinement", "Their code could read and change anything."),
    "unassigned-file": ReviewText("Files that are nobody's submission", "They were not graded. files.csv says why."),
}


def describe_detail(item: ReviewItem) -> str:
    return ": ".join(filter(None, [OVERRIDE_LABELS.get(item.setting, item.setting), item.detail]))


def get_text(subject: ReviewGroup | ReviewItem) -> ReviewText:
    text = TEXTS[subject.code]
    return text._replace(title=text.title.replace("{file}", subject.file))
