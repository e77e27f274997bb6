"""What the checks of one row share."""

from collections.abc import Iterable
from typing import Any

from autograder.gradebook.inputs import Policy
from autograder.gradebook.review_items import CompetitionDoubt, ReviewItem
from autograder.gradebook.row_scoring import ItemScores

MAX_DETAIL = 300  # characters


class Checker:
    def __init__(self, policy: Policy, scores: ItemScores) -> None:
        self.policy = policy
        self.scores = scores
        self.sources = scores.sources
        self.override = scores.sources.override

    def make_item(self, code: str, facts: Iterable[object] = (), detail: str = "", **fields: Any) -> ReviewItem:
        return self.sources.make_item(code, facts, detail=detail[:MAX_DETAIL], **fields)

    def list_counted_labels(self) -> list[str]:
        return sorted(index.upload.label for index in self.sources.work.indexes_with_writing)

    def get_figure_doubt(self, parts: Iterable[str]) -> CompetitionDoubt:
        """Return the doubt that an open question about the code of `parts` casts on the competition."""
        return "figure" if self.policy.competition_part in parts and self.override.competition is not False else ""

    def has_all_points_set(self, part: str) -> bool:
        task_ids = (item.id for item in self.policy.items if item.part == part and item.kind == "task")
        return all(task_id in self.override.points for task_id in task_ids)
