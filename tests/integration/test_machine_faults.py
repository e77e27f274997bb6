"""A fault of the machine, or of ours, is never a zero."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest
from support.commands import (
    NB,
    autograder,
    findings,
    grade,
    load,
    make_course,
    read_csv,
    reference_files,
    run,
    stub,
    write_files,
)

from autograder.course import keys


def command(tmp_path, course, out="out", only="nb"):
    return ["grade", tmp_path / "class", "--out", tmp_path / out, "--course", course, "--only", only, "--unconfined"]


@contextmanager
def small_disk(folder, size):
    folder.mkdir()
    if (
        sys.platform != "linux"
        or subprocess.run(
            ["mount", "-t", "tmpfs", "-o", f"size={size}", "none", folder], capture_output=True
        ).returncode
    ):
        pytest.skip("needs the right to mount a small disk")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.parametrize("size", ["8k", "4m"])
def test_a_full_temporary_disk_gives_regrade_and_is_not_cached(course, tmp_path, size):
    """On the first, no worker starts. On the second, the student's own write fails."""
    write_files(tmp_path / "class", {f"one/{NB}": "open('scratch', 'wb').write(bytes(8 << 20))\n" + stub()})
    load(course)
    with small_disk(tmp_path / "tmp", size) as disk:
        printed = autograder(*command(tmp_path, course), env=os.environ | {"TMPDIR": str(disk)}, ok=False).stdout
    [row] = read_csv(tmp_path / "out/grades.csv")
    assert (row["status"], row["total"]) == ("regrade", "") and str(disk) in printed
    assert grade(tmp_path / "class", tmp_path / "out", course)["one"]["status"] == "incomplete"


def test_a_full_disk_of_results_is_one_line(course, tmp_path):
    write_files(tmp_path / "class", {f"one/{NB}": stub()})
    load(course)
    with small_disk(tmp_path / "disk", "16k") as disk:
        [line] = autograder(*command(tmp_path, course, out="disk/out"), ok=False).stderr.splitlines()
    assert line.startswith(f"error: {disk}") and line.endswith("No space left on device")


def test_a_busy_machine_causes_no_timeout(course, tmp_path):
    work = "import time, threading\ndef work():\n    end = time.thread_time() + 0.6\n    while time.thread_time() < end: pass\n"
    ways = ["work()\n", "thread = threading.Thread(target=work); thread.start(); thread.join()\n"]
    write_files(
        tmp_path / "class", {f"{number}/{NB}": work + ways[number % 2] + stub(str(number)) for number in range(8)}
    )
    own = make_course(tmp_path / "course", "limits.call_seconds = 0.4", like=course)
    rows = grade(tmp_path / "class", tmp_path / "out", own, "--jobs=8")
    assert all(findings(row, "nb.multinomial") == {"exception"} for row in rows.values())


def test_a_fault_of_ours_is_not_a_zero_and_is_not_kept(course, tmp_path):
    write_files(tmp_path / "class", {f"one/{NB}": stub()})
    broken = "import autograder.grading.tasks as t, autograder.cli; t.judge = None; autograder.cli.main()"
    assert "a fault of the grader" in run("-c", broken, *command(tmp_path, course), ok=False).stdout
    [row] = read_csv(tmp_path / "out/grades.csv")
    assert [row[column] for column in ("status", "total", "nb.binary")] == ["error", "", ""]
    assert grade(tmp_path / "class", tmp_path / "out", course)["one"]["total"] == "0"


def test_a_damaged_key_is_made_again(course, tmp_path, monkeypatch):
    right = load(course)
    own = make_course(tmp_path)
    write_files(own, {f".course/keys/nb-{right.id}.key": b""})
    monkeypatch.setattr(keys, "_make", lambda *_: right)
    assert load(own).id == right.id
    assert (own / f".course/keys/nb-{right.id}.key").read_bytes() == right.encode(with_hidden=True)


def test_a_file_that_hides_torch_is_the_students_fault(course, tmp_path):
    shouts = "import os; os.write(2, b'\\x1b[2J'); raise SystemExit('\\x1b[2J')"
    write_files(tmp_path / "class/one", reference_files("rnn") | {"RNN/torch.py": shouts})
    done = autograder(*command(tmp_path, course, only="rnn"))
    assert "Your file torch.py hides the package torch" in done.stdout and "\x1b" not in done.stdout + done.stderr
    assert [(row["status"], row["total"]) for row in read_csv(tmp_path / "out/grades.csv")] == [("incomplete", "0")]
