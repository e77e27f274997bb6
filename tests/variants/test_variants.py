"""Every right variant keeps its points, and every mistaken one is told exactly its mistakes."""

import math
import random

import pytest
from support.commands import PARTS, finding_ids
from support.variants import variant_files, variants

# Each part's variants stay in one test process, which then loads that part's key once.
EVERY_VARIANT = [
    pytest.param(name, variant_id, marks=pytest.mark.xdist_group(f"{name}-variants"))
    for name in PARTS
    for variant_id in variants(name)
]


def is_minor(part, mistake_id):
    return mistake_id in part.mistakes and part.mistakes[mistake_id].minor


@pytest.mark.parametrize(("part_name", "variant_id"), EVERY_VARIANT)
def test_variant(judge, part_name, variant_id):
    part = PARTS[part_name]
    variant = variants(part_name)[variant_id]
    usual_share = math.prod(0.8 if is_minor(part, mistake) else 0.5 for mistake in variant.mistakes)
    share = usual_share if variant.keeps is None else variant.keeps
    # Where no large library makes it slow, another task is graded too, to show that a mistake costs once.
    others = [task.id for task in part.tasks if task.id != variant.task and share and not part.requires]
    others = random.Random(variant_id).sample(others, min(len(others), 1))

    tasks = judge(variant_files(part_name, variant_id), variant.task, *others)

    task = tasks[variant.task]
    assert finding_ids(task) == variant.mistakes
    assert finding_ids(task, ["note"]) == variant.notes
    assert task.points == pytest.approx(share * task.max_points)
    for other in others:
        assert tasks[other].points == tasks[other].max_points, other
    if not variant.mistakes:
        assert not any(finding_ids(each, ["staff"]) for each in tasks.values())
