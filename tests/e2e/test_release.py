"""The students' bundle, from building it to grading what it packs."""

import json
import re
import shutil
import sys
import zipfile

import pytest
from support.commands import NB, ROOT, TEXTBOOK, autograder, edit, grade, load, make_course, pdf_text, run, write_files

# Windows and macOS have no confinement and no fork that we use, and Windows has no `resource`.
ELSEWHERE = """
import multiprocessing, sys
import autograder.commands.check, autograder.sandbox.process as worker, autograder.cli
multiprocessing.set_start_method("spawn")
sys.modules["resource"], sys.platform = None, "darwin"
worker.BOOT = "import os, sys; del os.fork; sys.modules['resource'], sys.platform = None, 'darwin'; " + worker.BOOT
autograder.cli.main()
"""


def points(output):
    return {task: earned for earned, task in re.findall(r"^ *([\d.]+)/[\d.]+  (\S+)", output, re.MULTILINE)}


def test_a_student_checks_and_packs(course, python, tmp_path):
    autograder("release", "--course", course, "--only", "nb", "--out", tmp_path / "bundle.zip")
    bundle = tmp_path / "bundle"
    shutil.unpack_archive(tmp_path / "bundle.zip", bundle)
    assert not [
        path for path in bundle.rglob("*") if {"solutions", "template", "secret", "labs", "RNN"} & set(path.parts[-1:])
    ]
    assert len(list(bundle.glob("NB/data/imdb/*/*.txt"))) == 400
    student = {"python": python, "cwd": bundle}
    assert "Total: 0 of" in autograder("check", ok=False, **student).stdout
    assert "a stub is not filled in" in autograder("pack", **student).stderr
    assert "for staff" in autograder("grade", ".", "--out", "x", ok=False, **student).stderr

    write_files(bundle, {NB: edit(TEXTBOOK, ("math.log(prior)", "prior"))})
    assert "Synthetic" in run("-m", "NB.NaiveBayes", **student).stdout
    checked = autograder("check", ok=False, **student).stdout
    assert "The prior is added without its logarithm" in checked
    assert "nb.best: Beats the TA model" in checked.partition("Only grading can check")[2]
    assert points(run("-c", ELSEWHERE, "check", ok=False, **student).stdout) == points(checked)
    assert not autograder("pack", **student).stderr
    assert zipfile.ZipFile(bundle / "submission.zip").namelist() == [NB]
    tasks = grade(bundle / "submission.zip", tmp_path / "out", course)["submission"]["result"]["tasks"]
    visible = {
        task["id"]: task["points"] - sum(goal["points"] for goal in task["goals"] if goal["hidden"]) for task in tasks
    }
    assert {task: float(earned) for task, earned in points(checked).items()} == visible


def test_real_bundle_has_the_corpus_and_its_readme(real_course, tmp_path):
    autograder("release", "--course", real_course, "--only", "nb", "--out", tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        assert sum(name.startswith("NB/data/imdb/pos/cv") for name in bundle.namelist()) == 1000
        assert b"Pang" in bundle.read("NB/data/imdb/README")


@pytest.mark.parametrize("leak", ["solution", "unmarked", "ta-model", "family", "secret", "held-out"])
def test_a_planted_leak_stops_the_release(course, tmp_path, leak):
    def source(name):
        return (ROOT / "solutions" / name).read_text()

    page = (ROOT / "handout/nb.typ").read_text()
    planted = {
        "solution": {NB: source(NB)},
        "unmarked": {f"solutions/{NB}": re.sub(r"(?m)^ *# (BEGIN SOLUTION|END SOLUTION|STUB).*\n", "", source(NB))},
        "ta-model": {"handout/nb.typ": f"{page}```\n{source('parts/nb/ta_model.py')}```"},
        "family": {"handout/extra.typ": source("parts/nb/formula.py").replace("\n", "\n# ")},
        "secret": {"handout/nb.typ": page + (course / ".course/secret").read_text()},
        "held-out": {"handout/nb.typ": page + load(course).hidden.held_out[7].text.upper()},
    }[leak]
    own = write_files(make_course(tmp_path / "course", like=course), planted)
    assert "no bundle was written" in autograder("release", "--only", "nb", "--out", "x.zip", cwd=own, ok=False).stderr
    assert not (own / "x.zip").exists()


def test_handout_follows_the_course(course, tmp_path):
    title = "#panic() $x *NLP*"
    settings = (
        f"title = {json.dumps(title)}\ndue = 2027-03-01T23:59:00-05:00\nnb.points.binary = 17\ncleaning.enabled = true"
    )
    autograder(
        "handout",
        "--out",
        "x.pdf",
        cwd=make_course(tmp_path, settings + "\nnb.synthetic_thresholds.cv_accuracy = 0.715"),
    )
    text = pdf_text(tmp_path / "x.pdf")
    assert all(
        part in text for part in (title, "1 March 2027, 23:59", "17 points", "71.5%", "cleaning.light", "rnn.model")
    )
    assert "spans." not in text
    assert f"Python 3.13 or later. Grading runs Python 3.{sys.version_info.minor}," in text


def test_every_part_has_a_page_and_ships_no_answer(tmp_path, course):
    pytest.importorskip("transformers", reason="needs the labs extra")
    autograder(
        "release", "--course", course, "--only", "nb,rnn,cleaning,models,ablation,spans", "--out", tmp_path / "all.zip"
    )
    names = zipfile.ZipFile(tmp_path / "all.zip").namelist()
    assert {"RNN/main.py", "RNN/utils.py", "labs/cleaning/cleaning.py", "torch.txt", "handout.pdf"} <= set(names)
