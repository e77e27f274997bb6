"""Everything that staff should look at, grouped for display."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from autograder.gradebook.gradebook import Gradebook, is_answered
from autograder.gradebook.review_items import RULES, ReviewItem, ReviewRule, make_item_id


@dataclass(frozen=True)
class ReviewGroup:
    code: str
    file: str  # the export that its items are about, if any
    items: list[ReviewItem]

    @property
    def rule(self) -> ReviewRule:
        return RULES[self.code]


def group_review_items(gradebook: Gradebook, export_notices: Iterable[ReviewItem] = ()) -> list[ReviewGroup]:
    """Return the unanswered open questions and notices, by code, most urgent first."""
    responses = gradebook.responses
    items = [item for row in gradebook.rows for item in (*row.open_questions, *row.notices)]
    items += gradebook.class_items
    items += [item for item in (*export_notices, *_check_verdicts(gradebook)) if not is_answered(item, responses)]
    groups: dict[tuple[str, str], dict[tuple[str, str], ReviewItem]] = defaultdict(dict)
    for item in items:
        groups[item.code, item.file][item.id, item.name] = item
    order = list(RULES)
    keys = sorted(groups, key=lambda key: (order.index(key[0]), key[1]))
    return [ReviewGroup(code, file, list(groups[code, file].values())) for code, file in keys]


def list_referrals(gradebook: Gradebook) -> list[tuple[str, list[str], str]]:
    """Return the id, the members' names and the marker of each referred cluster that has changed or gone since."""
    current_ids = {similar.id for similar in gradebook.similar}
    return [
        (register.key.name, gradebook.state.cluster_members.get(register.key.name, []), register.changes[-1].by)
        for register in gradebook.marks.get_course_registers("similar")
        if "referred" in register.values and register.key.name not in current_ids
    ]


def _check_verdicts(gradebook: Gradebook) -> Iterator[ReviewItem]:
    """Yield the notices on similar code and on the rubrics, which are about no one row."""
    for similar in gradebook.similar:
        if not gradebook.marks.get_register(similar.register_key).value:
            detail = f"Up to {similar.cluster.links[0].share:.0%} of {similar.cluster.file}"
            item_id = make_item_id("similar-code", [similar.id])
            yield ReviewItem(code="similar-code", id=item_id, name=similar.name, detail=detail)
    for cluster_id, names, marker in list_referrals(gradebook):
        for name in names or [f"Cluster {cluster_id}"]:
            yield ReviewItem(
                code="referred", id=make_item_id("referred", [cluster_id]), name=name, detail=f"By {marker}"
            )
    for rubric in gradebook.rubrics.values():
        for register in rubric.registers.values():
            if register.is_conflict:
                item_id = make_item_id("rubric-conflict", register.change_ids)
                yield ReviewItem(code="rubric-conflict", id=item_id, name=register.key.name)
