"""The limit on submissions. One that is past it gets the earlier results again."""

from datetime import datetime, timedelta

from autograder.course.course import Course
from autograder.gradescope.metadata import Metadata
from autograder.gradescope.results import AS_TEXT
from autograder.staff_tests.job import Json

REFUSED = "This submission was not graded"
EARLIER_SCORE = "Your earlier score"


def counted_submissions(facts: Metadata) -> list[datetime]:
    """The times of earlier submissions that were graded. Only the latest has its results, so that carries the list."""
    if not facts.previous_submissions:
        return []
    latest_results = facts.previous_submissions[-1].results or {}
    counted = (latest_results.get("extra_data") or {}).get("counted")
    if counted is None:
        return [previous.submission_time for previous in facts.previous_submissions]
    return [datetime.fromisoformat(moment) for moment in counted]


def refusal(course: Course, facts: Metadata, counted: list[datetime]) -> Json | None:
    """The earlier results again, if this submission is past the limit."""
    limit = course.settings.gradescope.max_submissions
    hours = course.settings.gradescope.per_hours
    window = timedelta(hours=hours)
    recent = [moment for moment in counted if not window or facts.created_at - moment < window]
    if not limit or len(recent) < limit:
        return None

    notice = f"{REFUSED}: the limit is {limit}"
    if window:
        notice += f" in {hours:g} hours. Try again after {recent[-limit] + window:%Y-%m-%d %H:%M %z}"
    latest = facts.previous_submissions[-1]
    earlier = _as_written(latest.results or {})
    earlier_lines = [line for line in earlier.get("output", "").splitlines() if not line.startswith(REFUSED)]
    tests = [_as_written(test) for test in earlier.get("tests", [])]
    score = earlier.get("score", float(latest.score or 0))
    is_all_visible = all(test.get("visibility", "visible") == "visible" for test in tests)
    has_unseen_points = not tests or score > round(sum(test.get("score", 0) for test in tests), 2)
    if is_all_visible and has_unseen_points:  # Gradescope shows the total unless some test is hidden
        tests.append({"name": EARLIER_SCORE, "visibility": course.settings.gradescope.held_out_visibility})
    replayed = {
        "output": "\n".join([f"{notice}. These are your earlier results.", *earlier_lines]),
        "score": score,
        "visibility": course.settings.gradescope.visibility,
        "tests": tests,
        "leaderboard": [_as_written(entry) for entry in earlier.get("leaderboard", [])],
        "extra_data": earlier.get("extra_data", {}) | {"counted": counted},
    }
    return earlier | AS_TEXT | replayed


def _as_written(stored: Json) -> Json:
    """Gradescope sends a stored table back with null for each key that was unset, and with scores as text."""
    table = {key: value for key, value in stored.items() if value is not None}
    for key in table.keys() & {"score", "max_score"}:
        table[key] = float(table[key])
    return table
