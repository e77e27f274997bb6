"""Running a class: resuming, rescoring, shards, staff decisions and the report."""

import re
import shutil
import subprocess
import sys
import time

import pytest
from support.commands import NB, ROOT, TEXTBOOK, autograder, grade, make_course, read_csv, stub, write_files


def command(tmp_path, course, *options, out="out"):
    return [
        "grade",
        tmp_path / "class",
        "--out",
        tmp_path / out,
        "--course",
        course,
        "--only=nb",
        "--unconfined",
        *options,
    ]


def test_a_killed_run_resumes_with_nothing_done_twice(course, tmp_path):
    write_files(
        tmp_path / "class", {f"{number:03}/{NB}": stub(str(number)) for number in range(39)} | {f"000a/{NB}": TEXTBOOK}
    )
    with subprocess.Popen(
        [sys.executable, "-m", "autograder", *command(tmp_path, course)], stderr=subprocess.DEVNULL
    ) as process:
        while len(list(tmp_path.glob("out/.cache/nb-*"))) < 20 and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    done = len(list(tmp_path.glob("out/.cache/nb-*")))
    assert 20 <= done < 40
    assert f"Code was run for {40 - done}." in autograder(*command(tmp_path, course)).stdout
    grades = read_csv(tmp_path / "out/grades.csv")
    assert [row["total"] for row in grades] == ["0", "100", *["0"] * 38]
    assert (grades[1]["unmarked"], grades[1]["competition"]) == ("5", "5")
    assert all(f"ValueError: {n}" in (tmp_path / f"out/{n:03}/feedback.html").read_text() for n in range(39))

    write_files(tmp_path / "class", {f"late/{NB}": stub("late")})
    assert "Code was run for 1." in autograder(*command(tmp_path, course)).stdout
    assert read_csv(tmp_path / "out/grades.csv")[:-1] == grades


@pytest.fixture(scope="module")
def example(tmp_path_factory, course):
    folder = tmp_path_factory.mktemp("example")
    shutil.copytree(ROOT / "examples", folder / "class")
    shutil.copytree(folder / "class/full-marks", folder / "class/tied")
    markup = "<img src=x onerror=alert(1)>"
    write_files(
        folder / "class",
        {
            f"{markup.replace('<', '&lt;') if sys.platform == 'win32' else markup}/{NB}": f"print('{markup}')\n# </template></pre>{markup}\n{stub(markup)}"
        },
    )
    autograder(*command(folder, course))
    return folder


@pytest.fixture
def regraded(example, tmp_path):
    shutil.copytree(example, tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.mark.xdist_group("example")
class TestExampleClass:
    def test_competition_includes_ties(self, example):
        bonus = {row["submission"] for row in read_csv(example / "out/grades.csv") if row["competition"] == "5"}
        assert bonus == {"full-marks", "tied"}

    def test_new_points_and_thresholds_need_no_run(self, regraded, course):
        own = make_course(
            regraded / "course", "[nb]\npoints.binary = 40\nsynthetic_thresholds.cv_accuracy = 0.99", like=course
        )
        assert "Code was run for 0." in autograder(*command(regraded, own)).stdout
        row = grade(regraded / "class", regraded / "out", own)["full-marks"]
        assert (row["total"], row["unmarked"]) == ("110", "5")

    def test_decisions_apply_and_are_never_rewritten(self, regraded, course):
        text = '[full-marks]\nreason = "Private."\ncomment = "See me."\npoints.nb.binary = 12\nwriteup = 2\n[tied]\nreason = "x"\ntotal = 7\n'
        write_files(regraded, {"out/decisions.toml": text})
        rows = grade(regraded / "class", regraded / "out", course)
        assert [rows["full-marks"][column] for column in ("nb.binary", "nb.best", "total")] == ["12", "27", "94"]
        assert rows["tied"]["total"] == "7"
        assert (regraded / "out/decisions.toml").read_text() == text
        page = (regraded / "out/full-marks/feedback.html").read_text(encoding="utf-8")
        assert "See me." in page
        assert not any(hidden in page for hidden in ("Private", "tied"))
        assert "Held-out accuracy" not in page  # the bonus waits for the upload with no answer file

        write_files(regraded, {"out/decisions.toml": f'{text}[no-code]\nreason = "x"\ncompetition = false\n'})
        assert grade(regraded / "class", regraded / "out", course)["full-marks"]["total_is"] == "final"
        assert "Held-out accuracy" in (regraded / "out/full-marks/feedback.html").read_text(encoding="utf-8")

    def test_another_secret_cannot_mix_in(self, regraded):
        other = write_files(make_course(regraded / "other"), {".course/secret": "another"})
        assert "another course secret" in autograder(*command(regraded, other), ok=False).stderr

    def test_report_in_a_browser(self, example, page):
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((example / "out/report.html").as_uri())
        assert page.locator("h2").first.inner_text() == "Needs your attention"
        assert "writeup" in page.locator("#attention code").all_text_contents()
        assert "The prior comes from token counts" in page.inner_text("#mistakes")
        assert page.locator(".cluster a").all_inner_texts() == ["full-marks, tied", "renamed-copy, two-mistakes"]
        for _ in range(2):
            page.click("#submissions th:has-text('Total')")
        assert page.locator("#submissions td:nth-child(3)").all_inner_texts()[:3] == ["100", "100", "72"]
        page.fill("#filter", "onerror")
        page.click("#submissions a:visible")
        page.click("#one summary")
        assert page.inner_text("#one").count("<img src=x onerror=alert(1)>") >= 4
        assert (page.locator("img").count(), len(requests)) == (0, 1)


def test_shards_merge_into_the_same_grades(course, tmp_path):
    write_files(
        tmp_path / "class", {f"{number}/{NB}": stub(str(number)) for number in range(4)} | {f"4/{NB}": TEXTBOOK}
    )
    for shard in "12":
        autograder(*command(tmp_path, course, "--shard", f"{shard}/2", out=shard))
    assert (
        "Code was run for 0."
        in autograder(*command(tmp_path, course, "--merge", tmp_path / "1", tmp_path / "2")).stdout
    )
    autograder(*command(tmp_path, course, out="whole"))
    assert read_csv(tmp_path / "out/grades.csv") == read_csv(tmp_path / "whole/grades.csv")


def test_a_mistake_is_counted_once_for_each_student_with_an_example(course, tmp_path):
    write_files(tmp_path / "class", {f"{name}/{NB}": stub(name) for name in ("ann", "bo", "cy")})
    grade(tmp_path / "class", tmp_path / "out", course)
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    [mistake] = re.findall(r"<b>(\d+) ×</b>.*?<pre>(.*?)</pre>", report, re.DOTALL)
    assert mistake[0] == "3" and "ValueError" in mistake[1]
    assert "Scored 0 on a task, because the code stopped" in report
    assert (tmp_path / "out/ann/feedback.html").read_text(encoding="utf-8").count("ValueError: ann") == 1


def test_our_progress_bars_are_not_the_students_printing(course, tmp_path):
    slow = "for _ in progress([1, 2], 'Ours'): time.sleep(0.6)\n"
    source = f"import sys, time\nfrom coursekit.console import progress\nsys.stderr.isatty = lambda: True\nprint('mine')\n{slow}{stub()}"
    [row] = grade(write_files(tmp_path / "ann", {NB: source}), tmp_path / "out", course).values()
    assert row["result"]["parts"]["nb"]["output"].strip() == "mine"
