"""Grading the labs: whole submissions through the real command, and answers that no variant describes."""

import json

import pytest
from msgspec.structs import astuple
from support.commands import (
    PARTS,
    ROOT,
    begun_skeletons,
    edit,
    finding_ids,
    findings,
    grade,
    load,
    reference_files,
    write_files,
)
from support.variants import variant_files

from autograder.course.course import Course
from autograder.grading.pipeline import Pipeline
from autograder.intake.submission import read_submission
from autograder.parts.spans.protocol import COUNTS, TRANSFORMER
from autograder.sandbox import process
from autograder.sandbox.sandbox import Sandbox

LABS = ("cleaning", "models", "ablation", "spans")
SPANS = reference_files("spans")


def test_the_skeletons_earn_nothing(course, tmp_path):
    for name in LABS:
        write_files(tmp_path / "class/skeleton", begun_skeletons(name))
    row = grade(tmp_path / "class", tmp_path / "out", course, only=",".join(LABS))["skeleton"]
    assert (row["status"], row["total"]) == ("ok", "0")
    task_ids = [task.id for name in LABS for task in PARTS[name].tasks]
    assert {task_id: findings(row, task_id) for task_id in task_ids} == {
        task_id: {"not-written"} for task_id in task_ids
    }


@pytest.mark.parametrize("name", LABS)
def test_the_references_earn_four_fifths_and_the_question_the_rest(judge, name):
    task_ids = [task.id for task in PARTS[name].tasks]
    assert sum(task.points for task in judge(reference_files(name), *task_ids).values()) == 16
    [question] = Course(ROOT).questions_for([PARTS[name]])
    assert question.model_answer and question.points == 4 == -sum(item.points for item in question.rubric.values())


def test_odd_answers_to_the_cleaning_lab(course, tmp_path):
    [reference] = reference_files("cleaning").values()
    first_line = "    words = strip_markup(tweet).split()\n"
    known = {case.call.tweet: case.expected for case in load(course, "cleaning").public.light}
    known["great😀day"] = "greatday"  # a cheap mistake must not spare it the hidden cases
    sources = {
        "does-nothing": edit(reference, (first_line, "    return tweet\n")),
        "memorised": edit(reference, (first_line, f"    return {known!r}.get(tweet, tweet)\n")),
        "fails-on-empty": edit(reference, (first_line, first_line + "    tweet[0]\n")),
        "exits": edit(reference, (first_line, "    import os; os._exit(0)\n")),
    }
    for name, source in sources.items():
        write_files(tmp_path / "class" / name, {"cleaning.py": source})
    rows = grade(tmp_path / "class", tmp_path / "out", course, only="cleaning")
    assert {name: (float(row["cleaning.light"]), float(row["total"])) for name, row in rows.items()} == {
        "does-nothing": (0, 10),
        "memorised": (0, 10),
        "fails-on-empty": (3, 13),
        "exits": (0, 10),
    }
    assert findings(rows["memorised"], "cleaning.light") == {"hidden-cases"}


def test_an_unlisted_mistake_in_the_span_lab_costs_points(judge):
    change = ("+ end_scores[span[1]]", "+ end_scores[span[1]] - (span[1] - span[0] > 9) * 9")
    task = judge(SPANS | {TRANSFORMER: edit(SPANS[TRANSFORMER], change)}, "spans.transformer")["spans.transformer"]
    assert (task.points, finding_ids(task)) == (3.5, {"hidden-cases-best_span"})


def test_memorised_public_answers_to_the_span_lab_earn_nothing(judge, course):
    public = load(course, "spans").public

    def memorised(function):
        known = {json.dumps(astuple(case.call)): case.expected for case in getattr(public, function)}
        other = "?" if function == "tokens_to_text" else (0, 0)
        return f"\nimport json\ndef {function}(*given): return {known!r}.get(json.dumps(given), {other!r})"

    source = SPANS[TRANSFORMER] + "".join(map(memorised, ("chars_to_tokens", "tokens_to_text", "best_span")))
    files = SPANS | {TRANSFORMER: source}
    assert judge(files, "spans.transformer", public_only=True)["spans.transformer"].points == 7
    assert judge(files, "spans.transformer")["spans.transformer"].points == 0


def test_the_plain_recipe_passes_on_the_real_tweets_with_the_other_file_missing(tmp_path, real_course):
    write_files(tmp_path / "class/plain", {COUNTS: variant_files("spans", "plain-recipe")[COUNTS]})
    row = grade(tmp_path / "class", tmp_path / "out", real_course, only="spans")["plain"]
    assert (row["spans.counts"], row["spans.transformer"]) == ("6", "0")
    assert 0.63 < float(row["spans.counts:jaccard"]) < 0.666


def test_where_memory_is_short_only_one_worker_is_alive_at_a_time(course, tmp_path, monkeypatch):
    load(course, "cleaning")
    launch = process.launch
    workers = []

    def launch_alone(*arguments):
        assert all(worker.poll() is not None for worker in workers)
        workers.append(launch(*arguments))
        return workers[-1]

    monkeypatch.setattr(process, "launch", launch_alone)
    own = Course(course)
    pipeline = Pipeline(own, [own.parts["cleaning"]], Sandbox(spare_memory=False))
    result = pipeline.grade(read_submission(write_files(tmp_path, reference_files("cleaning")))).result
    assert (result.total, len(workers)) == (16, len(PARTS["cleaning"].tasks))
