"""The bonus for the best held-out figures in the class. It waits for whatever could change it."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from autograder.course.course import Course
from autograder.gradebook.inputs import Policy
from autograder.gradebook.review_items import CompetitionDoubt, Response, make_item_id
from autograder.gradebook.row_scoring import ItemScores
from autograder.gradebook.row_sources import RowSources
from autograder.grading.results import Adjustment, Result


@dataclass(frozen=True, eq=False)
class Candidate:
    """What one row brings to the competition."""

    team: Hashable  # rows of one team are one entry
    code_hash: str
    has_files: bool
    figure: float | None  # None if it has none, or is excused
    is_provisional_entry: bool  # the figure counts until the row's open questions are answered


class BonusOutcome(NamedTuple):
    has_bonus: bool = False
    is_pending: bool = False  # another row's open question could change it
    tie_id: str = ""  # of the open question, if it is in a tie that staff must judge


class LeaderboardEntry(NamedTuple):
    figure: float
    result: Result


def build_leaderboard(course: Course, results: list[Result]) -> list[LeaderboardEntry]:
    """Return each working entry's figure, best first."""
    figures = (
        (result.working_figure(course.settings.competition.figure, with_hidden=True), result) for result in results
    )
    entries = [LeaderboardEntry(figure, result) for figure, result in figures if figure is not None]
    return sorted(entries, key=lambda entry: -entry.figure)


def make_bonus(course: Course) -> Adjustment:
    settings = course.settings.competition
    return Adjustment("competition", settings.points, f"In the top {settings.top_share:.0%} of the class")


def make_candidate(policy: Policy, scores: ItemScores) -> Candidate | None:
    """Return None for someone who handed in nothing."""
    sources = scores.sources
    if not sources.selections:
        return None
    override = sources.override
    selection = sources.selections.get(policy.competition_part)
    code_hash = selection.index.code_hashes.get(policy.competition_part, "") if selection else ""
    figure = scores.result.working_figure(policy.course.settings.competition.figure, with_hidden=True)
    is_implausible = any(
        task.id == policy.competition_task_id and task.verdict.implausible for task in scores.result.tasks
    )
    is_left_out = override.competition is False or (is_implausible and not override.competition)
    return Candidate(
        team=_identify_team(sources, code_hash),
        code_hash=code_hash,
        has_files=any(index.answer_files or index.versions for index in sources.indexes),
        figure=None if override.excused else figure,
        is_provisional_entry=not is_left_out,
    )


def _identify_team(sources: RowSources, code_hash: str) -> Hashable:
    """Older versions of Moodle give each member a copy of the team's files, named GROUP-MEMBER."""
    index = sources.indexes[0]
    if index.upload.receipt.platform == "moodle" and code_hash:
        prefix, hyphen, _ = index.upload.listed_as.partition("-")
        team_name = sources.people[0].group or (prefix if hyphen else "")
        if team_name:
            return team_name, code_hash
    return index


def decide_bonuses(
    course: Course,
    doubts: Mapping[Candidate, Collection[CompetitionDoubt]],
    get_response: Callable[[str], Response | None],
) -> dict[Candidate, BonusOutcome]:
    """Return the outcome of each candidate that wins or may win. `doubts` has every candidate, with what is open.

    The top share of the entries wins, rounded up, with all who tie with the last of them. An outcome is pending if it
    differs between the best and the worst way in which the doubts can be resolved.
    """
    settings = course.settings.competition
    if not settings.points or len({candidate.team for candidate in doubts if candidate.has_files}) < 2:
        return {}
    current: dict[Hashable, float] = {}  # the figure of each entry, as things stand
    certain: dict[Hashable, float] = {}
    possible: dict[Hashable, float] = {}  # the best that each could have
    for candidate, kinds in doubts.items():
        figure = candidate.figure
        if figure is not None and candidate.is_provisional_entry:
            current[candidate.team] = figure
            if not kinds:
                certain[candidate.team] = figure
        if "figure" in kinds:
            possible[candidate.team] = math.inf
        elif figure is not None and (candidate.is_provisional_entry or "eligibility" in kinds):
            possible.setdefault(candidate.team, figure)

    entry_count = len({candidate.team for candidate in doubts})
    uncertain_count = sum("identity" in kinds for kinds in doubts.values())
    wins_now = _make_cutoff(current.values(), settings.top_share, entry_count)
    wins_at_best = _make_cutoff(certain.values(), settings.top_share, entry_count + uncertain_count)
    wins_at_worst = _make_cutoff(possible.values(), settings.top_share, entry_count - uncertain_count)

    outcomes = {}
    winners: dict[float, list[Candidate]] = defaultdict(list)
    for candidate in doubts:
        figure = candidate.figure
        if figure is not None and candidate.is_provisional_entry and wins_at_best(figure):
            is_own_doubt = possible[candidate.team] == math.inf  # its row is held anyway
            outcomes[candidate] = BonusOutcome(wins_now(figure), not wins_at_worst(figure) and not is_own_doubt)
            if wins_now(figure):
                winners[figure].append(candidate)

    winner_count = len({candidate.team for tied in winners.values() for candidate in tied})
    quota = _count_places(settings.top_share, entry_count)
    if winner_count > quota + 1 and (winner_count > 2 * quota or 2 * winner_count > entry_count):
        tied = winners[min(winners)]
        tie_id = make_item_id("bonus-tie", sorted({candidate.code_hash for candidate in tied}))
        for candidate in tied:
            outcomes[candidate] = outcomes[candidate]._replace(
                has_bonus=get_response(tie_id) == "confirm", tie_id=tie_id
            )
    return outcomes


def _count_places(top_share: float, entry_count: int) -> int:
    return math.ceil(round(top_share * entry_count, 9))


def _make_cutoff(figures: Collection[float], top_share: float, entry_count: int) -> Callable[[float], bool]:
    """Return the test of whether a figure wins: fewer of `figures` beat it than there are places."""
    ordered = sorted(figures)
    place_count = _count_places(top_share, entry_count)
    return lambda figure: len(ordered) - bisect_right(ordered, figure) < place_count
