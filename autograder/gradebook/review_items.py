"""Open questions and notices. A total is final exactly when its row has no open question."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from coursekit.files import digest_of_texts

Response = Literal["confirm", "decline"]
# What an open question leaves uncertain about a row's entry in the competition.
CompetitionDoubt = Literal["", "identity", "eligibility", "figure"]


class ReviewRule(NamedTuple):
    is_open_question: bool  # or else it is a notice, which holds up nothing
    responses: tuple[Response, ...] = ()  # that close it. Without any, only removing its cause does.
    settled_by: tuple[str, ...] = ()  # the overrides under which it cannot change the grade
    is_only_for_winners: bool = False  # it is asked only while the row has the bonus, or ties for it


BY_ANY_GRADE = ("total", "excused")
NEEDS_ACTION = ReviewRule(True, settled_by=BY_ANY_GRADE)
NEEDS_CONFIRMATION = ReviewRule(True, ("confirm",), BY_ANY_GRADE)
NEEDS_CONFIRMATION_DESPITE_TOTAL = ReviewRule(True, ("confirm",), ("excused",))
ALWAYS_NEEDS_CONFIRMATION = ReviewRule(True, ("confirm",))
NOTICE = ReviewRule(False, ("confirm",))

# Most urgent first. The codes are stored in decisions.toml and in markers' files, so they never change.
RULES = {
    "gradebook-rebuilt": ALWAYS_NEEDS_CONFIRMATION,
    "damaged-marks": ALWAYS_NEEDS_CONFIRMATION,
    "lost-marks": ALWAYS_NEEDS_CONFIRMATION,
    "detached-decisions": ALWAYS_NEEDS_CONFIRMATION,
    "files-missing": NEEDS_CONFIRMATION_DESPITE_TOTAL,
    "whose": ReviewRule(True, settled_by=("excused",)),
    "ambiguous-upload": NEEDS_ACTION,
    "choose-file": NEEDS_ACTION,
    "unopened": NEEDS_ACTION,
    "not-run": NEEDS_ACTION,
    "cut-short": NEEDS_ACTION,
    "grader-error": NEEDS_ACTION,
    "how-late": NEEDS_ACTION,
    "may-own-upload": NEEDS_CONFIRMATION_DESPITE_TOTAL,
    "namesakes": NEEDS_CONFIRMATION_DESPITE_TOTAL,
    "unmatched-parts": NEEDS_CONFIRMATION,
    "upload-order": NEEDS_CONFIRMATION_DESPITE_TOTAL,
    "conflict": ReviewRule(True),
    "stale-override": NEEDS_CONFIRMATION_DESPITE_TOTAL,
    "override-above-maximum": NEEDS_CONFIRMATION,
    "tampering": NEEDS_CONFIRMATION,
    "implausible": NEEDS_ACTION,
    "bonus-word-list": ReviewRule(True, ("confirm",), BY_ANY_GRADE, is_only_for_winners=True),
    "bonus-tie": ReviewRule(True, ("confirm", "decline"), BY_ANY_GRADE),
    "bonus-pending": NEEDS_ACTION,
    "files-not-read": NEEDS_CONFIRMATION,
    "latest-has-no-answer": NEEDS_CONFIRMATION,
    "no-answer-file": NEEDS_CONFIRMATION,
    "unrecognized-code": NEEDS_CONFIRMATION,
    "lateness-unknown": NEEDS_CONFIRMATION,
    "timezone-unknown": NEEDS_CONFIRMATION,
    "canvas-late-policy": NEEDS_CONFIRMATION_DESPITE_TOTAL,
    "needs-marker": NEEDS_ACTION,
    "unmarked": NEEDS_ACTION,
    "no-submission": NEEDS_CONFIRMATION,
    "exported-total-changed": NOTICE,
    "rubric-conflict": NOTICE,
    "flagged": NOTICE,
    "code-stopped": NOTICE,
    "platform-score-differs": NOTICE,
    "above-maximum": NOTICE,
    "stale-comment": NOTICE,
    "unattached-marks": NOTICE,
    "not-on-roster": NOTICE,
    "group-handed-in": NOTICE,
    "export-needs-sheet": NOTICE,
    "not-exported": NOTICE,
    "export-locked": NOTICE,
    "export-undated": NOTICE,
    "excuse-not-exported": NOTICE,
    "export-capped": NOTICE,
    "export-above-maximum": NOTICE,
    "export-withdrawn": NOTICE,
    "feedback-not-exported": NOTICE,
    "guessed-file": NOTICE,
    "resubmitted": NOTICE,
    "left-download": NOTICE,
    "legacy-result": NOTICE,
    "removed": NOTICE,
    "similar-code": NOTICE,
    "referred": NOTICE,
    "unread-description": NOTICE,
    "unconfined": NOTICE,
    "unassigned-file": NOTICE,
}


@dataclass(frozen=True, kw_only=True)
class ReviewItem:
    code: str  # a key of RULES
    id: str  # CODE:HASH, where the hash covers the content that a response to it is about
    name: str  # of the row, upload, cluster or file that it is about
    detail: str = ""  # for display
    setting: str = ""  # the key of the override, or the id of the item, whose value `detail` is
    file: str = ""  # the export that it is about, if any
    question_id: str = ""  # the written answer that it is about, if any
    competition_doubt: CompetitionDoubt = ""

    @property
    def rule(self) -> ReviewRule:
        return RULES[self.code]


def make_item_id(code: str, facts: Iterable[object]) -> str:
    """`facts` are ids, hashes and numbers, and never a message. A response holds for as long as they do."""
    return f"{code}:{digest_of_texts(*map(str, facts))[:10]}"
