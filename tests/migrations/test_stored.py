"""What users stored with an earlier release still opens, and gives the same grades. See fixtures/stored/README.md."""

import shutil
from functools import partial

import msgspec
import pytest
from support.classroom import LATE_POLICY, NO_BONUS, Classroom, answer
from support.commands import NB, ROOT, autograder, edit, read_csv, run, write_files
from support.marking import SETTINGS, mark

from autograder.commands.staff.upgrade import upgrade
from autograder.course.course import Course
from autograder.gradebook.overrides import read_overrides
from autograder.grading.results import Result

STORED = ROOT / "tests/fixtures/stored"
STORED_POLICY = NO_BONUS + LATE_POLICY


@pytest.fixture
def term(tmp_path):
    shutil.unpack_archive(STORED / "term-1.tar.xz", tmp_path)
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def points_and_findings(out):
    """Of each task, by submission."""
    summary = {}
    for path in out.glob("*/result.json"):
        for task in msgspec.json.decode(path.read_bytes(), type=Result).tasks:
            summary[path.parent.name, task.id] = (task.points, [found.id for found in task.verdict.findings])
    return summary


def grades(out):
    """Without the newer columns, and the network's scores, which differ a little from one processor to another."""
    rows = read_csv(out / "grades.csv")
    return [
        {
            column: cell
            for column, cell in row.items()
            if not column.endswith(("macro_f1", "ids", "emails", "days_late", "unmarked", "max_total", "total_is"))
        }
        for row in rows
    ]


def test_files_of_format_1_still_open(tmp_path):
    shutil.copy(STORED / "course-1.toml", tmp_path / "course.toml")
    assert read_overrides(STORED / "decisions-1.toml", Course(tmp_path), []).by_key["one"].total == 80
    result = msgspec.json.decode((STORED / "result-1.json").read_bytes(), type=Result)
    assert (result.format, result.total, result.tasks[2].verdict.findings[0].id) == (1, 60, "clipped-in-training-only")


def test_a_stored_course_grades_its_class_as_it_did(term):
    out = term / "out"
    before = (grades(out), points_and_findings(out), (out / "decisions.toml").read_text())
    course_files = contents(term / "course")
    assert [row["total"] for row in before[0]] == ["207", "68", "0", "76.5"]

    autograder("grade", "../class", "--out", out, "--unconfined", cwd=term / "course")
    assert (grades(out), points_and_findings(out), (out / "decisions.toml").read_text()) == before

    autograder("release", "--only", "cleaning", "--out", term / "students.zip", cwd=term / "course")
    autograder("gradescope", "--only", "cleaning", "--out", term / "gradescope.zip", cwd=term / "course")
    assert course_files.items() <= contents(term / "course").items()


def test_upgrade_keeps_the_prices_the_ta_model_and_the_comments(term):
    folder = term / "course"
    original = (folder / "course.toml").read_text()
    before = Course(folder)
    assert (before.settings.minor_miss, before.options["nb"].ta_smoothing) == (0.5, 1)

    earlier_page = (folder / "handout/nb.typ").read_bytes()
    with (folder / "handout/main.typ").open("a") as page:
        page.write("Our own line.")
    autograder("handout", "--out", "mixed.pdf", cwd=folder)

    printed = autograder("upgrade", cwd=folder).stdout
    assert "minor_miss = 0.5" in printed and "nb.ta_smoothing = 1" in printed
    after = Course(folder)
    assert (after.format, after.migration, after.table) == (4, {}, before.table)
    assert set(original.splitlines()) - set((folder / "course.toml").read_text().splitlines()) == {"format = 1"}
    assert (folder / "course.format-1.toml").read_text() == original
    assert (folder / "handout/nb.typ").read_bytes() == (ROOT / "handout/nb.typ").read_bytes()
    assert (folder / "earlier-handout/nb.typ").read_bytes() == earlier_page
    assert (folder / "handout/main.typ").read_text().endswith("Our own line.")
    assert "Nothing was changed" in autograder("upgrade", cwd=folder).stdout


@pytest.mark.parametrize(
    "settings",
    ["", "near_miss = 0.6\n[late]\nfree_days = 1", "nb.points.binary = 24\nrnn.enabled = false", "nb = { enabled = true }\nrnn = { enabled = false }", "[nb.points]\r\nbinary = 24\r\n"],
)  # fmt: skip
def test_upgrade_takes_a_file_however_it_is_laid_out(tmp_path, settings):
    (tmp_path / "course.toml").write_bytes(settings.encode())
    before = Course(tmp_path)
    upgrade(before)
    after = Course(tmp_path)
    assert (after.migration, after.table) == ({}, before.table)
    assert after.settings.minor_miss == after.settings.near_miss


@pytest.mark.parametrize(
    "own", ["", "[spans]\nskip = ['counts']\n[questions.spans_results]\nprompt = 'Why?'\npoints = 2"]
)
def test_a_running_course_keeps_its_labs_tasks_and_prices(tmp_path, own):
    (tmp_path / "course.toml").write_text(f"format = 3\n{own}")
    before = Course(tmp_path)
    upgrade(before)
    with (tmp_path / "course.toml").open("a") as file:
        file.write("\n[questions.mine]\nprompt = 'Later'\npoints = 1\nenabled = false\n")
    for course in (before, Course(tmp_path)):
        assert [question.prompt for question in course.questions.values()] == (["Why?"] if own else [])
        assert set(course.parts["spans"].skipped) == {"spans.attention", "spans.counts" if own else "spans.attention"}
        assert (course.points["cleaning.light"], course.points["spans.transformer"]) == ({"": 7}, {"": 10})
        assert (course.thresholds["spans"], course.settings.writeups) == ({"jaccard": 0.62}, "wait")


def test_a_class_of_the_default_course_keeps_the_prices_that_it_began_with():
    assert Course(ROOT).settings.minor_miss == 0.8
    assert Course(ROOT, begun_in=1).settings.minor_miss == 0.5
    assert Course(ROOT).questions and not Course(ROOT, begun_in=3).questions


def test_stored_results_stay_when_a_straggler_joins_them(term):
    room = Classroom(term / "room")
    room.course, room.out = term / "course", term / "out"
    before = grades(room.out)
    room.grade(room.save("zed", {NB: answer(0)}))
    assert grades(room.out)[:-1] == before
    assert len(before) == room.attention("Carried over").count(";") + 1


@pytest.mark.parametrize("platform", ["canvas", "moodle", "gradescope"])
def test_a_platforms_class_from_before_the_ledger_keeps_its_grades(tmp_path, platform):
    shutil.unpack_archive(STORED / "platforms-1.tar.xz", tmp_path)
    room = Classroom(tmp_path, STORED_POLICY)
    room.out = tmp_path / f"{platform}-out"
    before = room.column("total")
    exports = {path.name: read_csv(path) for path in room.out.glob(f"{platform}.csv")}
    assert room.grade() == before and "63" in before.values()
    for name, rows in exports.items():
        assert [list(row.values())[:5] for row in room.table(name)] == [list(row.values())[:5] for row in rows]
    assert room.grade(tmp_path / f"{platform}.zip") == before
    assert not room.attention("Carried over")


def test_a_ledger_of_format_1_still_opens(tmp_path):
    shutil.unpack_archive(STORED / "ledger-1.tar.xz", tmp_path)
    room = Classroom(tmp_path, STORED_POLICY)
    before = (
        [
            row | {"unmarked": "0", "max_total": "100", "total_is": "final" if row["total"] else ""}
            for row in room.table()
        ],
        room.table("moodle.csv"),
        room.table("files.csv"),
    )
    assert room.grade(only="") == {row["submission"]: row["total"] for row in before[0]}
    room.confirm("upload-order")  # that release counted a resubmission because it was graded last
    assert (room.table(), room.table("moodle.csv"), room.table("files.csv")) == before


def test_marks_of_format_1_still_apply(tmp_path):
    shutil.unpack_archive(STORED / "marks-1.tar.xz", tmp_path)
    room = Classroom(tmp_path, SETTINGS)
    for update in (partial(mark, room.out, "--accept-remaining"), room.grade):
        update()
        assert room.column("total") == {"ann": "59", "bo": "76", "cy": "70", "di": "5"}
        feedback = (room.out / "ann/feedback.html").read_text(encoding="utf-8")
        assert "Say more." in feedback and "On line one." in feedback and "cy" in room.attention("Markers disagree")


def test_answers_on_the_released_skeletons_still_run(term):
    work = term / "class/every-part"
    for provided in ("NB/data/english.stop", "RNN/utils.py"):
        write_files(work, {provided: (term / "course" / provided).read_bytes()})
    assert "Accuracy: 0.922500" in run(work / NB, "-m", cwd=work / "NB").stdout
    assert "Test macro F1: 0.8" in run("main.py", cwd=work / "RNN").stdout


def test_an_edited_key_maker_is_never_passed_over(term):
    old_copy = term / "course/solutions/keys/nb_ta.py"
    old_copy.write_text(edit(old_copy.read_text(), ("def ta_accuracy", "EDITED = True\n\n\ndef ta_accuracy")))
    command = ("grade", "../class", "--out", "../out", "--unconfined", "--only", "nb")
    refusal = autograder(*command, cwd=term / "course", ok=False).stderr
    assert "nb_ta.py has been edited" in refusal and "solutions/parts/nb" in refusal

    # As the message says: copy the package's key maker, and make the edit there.
    own = shutil.copytree(ROOT / "solutions/parts/nb", term / "course/solutions/parts/nb")
    with (own / "ta_model.py").open("a") as file:
        file.write("\n\ndef ta_accuracy(*arguments):\n    return 0.999\n")
    autograder(*command, cwd=term / "course")
    assert "needs more than 0.9990" in (term / "out/two-mistakes/result.json").read_text()
