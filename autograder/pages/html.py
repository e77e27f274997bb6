"""The class report and each student's feedback page. Each is one file that works offline."""

import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from autograder.course.course import Course
from autograder.findings import Finding
from autograder.gradebook.attention import ReviewGroup, list_referrals
from autograder.gradebook.competition import build_leaderboard
from autograder.gradebook.exports.grades import adjustments_by_id
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.similarity.clusters import VERDICTS
from autograder.grading.results import Result
from autograder.pages import feedback_text, text
from autograder.pages.labels import Labels, make_search_text
from autograder.pages.review_text import describe_detail, get_text

MAX_BARS = 14  # in the histogram
LISTED_IN_FILES_CSV = ("removed", "unassigned-file")


@dataclass
class PassRate:
    """How many submissions got all, some and none of a task's points."""

    task_id: str
    full: int = 0
    some: int = 0
    none: int = 0


@dataclass
class CommonMistake:
    example: Finding  # the shortest
    task_ids: list[str]
    names: list[str]  # of the rows that have it


def feedback(course: Course, result: Result) -> str:
    return templates().get_template("feedback.html").render(course=course, result=result)


def report(gradebook: Gradebook, groups: list[ReviewGroup]) -> str:
    results = gradebook.results
    totals = [result.total for result in results if result.total is not None]
    links = {row.name: f"#student-{row.id}" for row in gradebook.rows}
    links |= {similar.name: f"#similar-{similar.id}" for similar in gradebook.similar}
    template = templates().get_template("report.html")
    return template.render(
        gradebook=gradebook,
        course=gradebook.course,
        label=Labels(gradebook),
        link_to=links.get,
        link_to_action=lambda item: links.get(item.name) or ("files.csv" if item.code in LISTED_IN_FILES_CSV else None),
        groups=groups,
        referrals=list_referrals(gradebook),
        make_search_text=make_search_text,
        median=statistics.median(totals) if totals else None,
        mean=statistics.mean(totals) if totals else None,
        histogram=_histogram(totals, highest=max([*totals, gradebook.policy.max_points])),
        pass_rates=_pass_rates([item.id for item in gradebook.items], results),
        mistakes=_commonest_mistakes(results),
        leaderboard=build_leaderboard(gradebook.course, results),
    )


def _histogram(totals: list[float], highest: float) -> list[tuple[str, int]]:
    """The label and the count of each bar."""
    round_numbers = (digit * 10**power for power in count() for digit in (1, 2, 5))
    width = next(width for width in round_numbers if highest / width <= MAX_BARS - 1)
    counts = Counter(int(total // width) for total in totals)
    return [(f"{index * width}+", counts[index]) for index in range(int(highest // width) + 1)]


def _pass_rates(task_ids: list[str], results: list[Result]) -> list[PassRate]:
    """Points that wait for staff count neither way."""
    rates = [PassRate(task_id) for task_id in task_ids]
    for result in results:
        for rate, task in zip(rates, result.tasks):
            if task.points is None or not task.has_points:
                continue
            if task.points >= task.max_points - task.unmarked:
                rate.full += 1
            elif task.points > 0:
                rate.some += 1
            else:
                rate.none += 1
    return rates


def _commonest_mistakes(results: list[Result]) -> list[CommonMistake]:
    """Each submission counts once for a mistake, in however many tasks it shows."""
    by_title = defaultdict(list)
    for result in results:
        for task_id, finding in text.mistakes(result):
            by_title[finding.title].append((result.submission, task_id, finding))
    mistakes = []
    for cases in by_title.values():
        names, task_ids, findings = zip(*cases)
        example = min(findings, key=lambda finding: (not finding.example, len(finding.example)))
        mistakes.append(CommonMistake(example, list(dict.fromkeys(task_ids)), list(dict.fromkeys(names))))
    return sorted(mistakes, key=lambda mistake: -len(mistake.names))


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("autograder.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["points"] = _points
    environment.filters["with_code"] = _with_code
    environment.filters["numbered"] = _numbered
    environment.globals |= {
        "text": text,
        "feedback_text": feedback_text,
        "adjustments_by_id": adjustments_by_id,
        "verdicts": VERDICTS,
        "describe_detail": describe_detail,
        "get_review_text": get_text,
    }
    return environment


def _points(amount: float | None) -> str:
    return "–" if amount is None else f"{amount:g}"


def _numbered(source: str) -> str:
    return "".join(f"{number:3}  {line}\n" for number, line in enumerate(source.split("\n"), start=1))


def _with_code(words: str) -> Markup:
    """Escaped, with `backticks` turned into code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(words))))
