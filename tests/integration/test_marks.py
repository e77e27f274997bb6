"""Markers and their files: who may use the server, saving, shares, merging and conflicts."""

import itertools
import json
import os
import random
import threading
import urllib.error
from contextlib import suppress
from http.client import HTTPException

import pytest
from support.classroom import (
    Classroom,
)
from support.commands import ROOT, run
from support.marking import SETTINGS, Server, copy_for, folders, give, mark, three_students, work

from autograder.gradebook.marks.rubric import FULL, NONE
from autograder.gradebook.session import ReviewSession
from autograder.gradebook.storage.directory import ResultsDirectory
from autograder.pages.marking.site import Site


@pytest.fixture
def room(tmp_path):
    return three_students(tmp_path)


def refusal(*arguments):
    with pytest.raises(SystemExit) as stop:
        mark(*arguments)
    return str(stop.value.code)


def test_strangers_are_refused(room):
    with Server(room.out) as server:
        path = server.answer("ann")
        form = server.form(path) | {"add": FULL}
        strangers = [
            {"token": ""},
            {"token": "é".encode().decode("latin-1")},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
            {"Sec_Fetch_Site": "same-site"},
            {"Host": "marks.example"},
        ]
        for stranger, (address, body) in itertools.product(
            strangers,
            [
                ("/", None),
                (path, form),
                ("/static/marking.js", None),
                (f"/documents/{'0' * 16}/{'0' * 16}/download", None),
            ],
        ):
            status, page = server.request(address, body, **stranger)
            assert status == 403 and "ann" not in page.split("<main>")[1].split(), (stranger, address)
        assert not (room.out / "staff-marks").exists()
        assert server.request(f"/?token={server.token}", token="")[0] == 200
        assert server.request(path, form, Origin=server.origin)[0] == 200
    assert room.column("total")["ann"] == "60"


def test_killing_the_server_loses_no_saved_mark(tmp_path):
    room = Classroom(tmp_path, SETTINGS)
    room.grade(folders(**{f"student{number:02}": work() for number in range(40)}))
    saved = []
    with Server(room.out) as server:
        with suppress(urllib.error.URLError, ConnectionError, HTTPException):
            for number in range(40):
                if number == 10:
                    threading.Timer(0.03, server.process.kill).start()
                server.give(f"student{number:02}", "vague")
                saved.append(f"student{number:02}")
        server.process.wait()
    with (room.out / "staff-marks/ann.jsonl").open("ab") as file:
        file.write(b'{"format":1,"id":"cut sh')  # as if it had died in the middle of a line
    give(room.out, "ann", "student39", FULL)
    totals = room.grade()
    assert len(saved) >= 10 and {totals[name] for name in saved if name != "student39"} == {"57"}
    assert totals["student39"] == "60"


def test_a_conflict_waits_and_a_later_choice_settles_it(room):
    ann, bo = copy_for(room, "ann"), copy_for(room, "bo")
    for name, by_ann, by_bo in (("ann", "vague", "wrong"), ("bo", "vague", "vague")):
        give(ann, "ann", name, by_ann)
        give(bo, "bo", name, by_bo)
    assert "Markers disagree (1)" in mark(room.out, "--merge", ann, bo, "--accept-remaining")
    assert room.column("questions.why") == {"ann": "", "bo": "7", "cy": "0"}
    assert [path.name for path in sorted(room.out.glob("hand-back/pages/*"))] == ["bo.html", "cy.html"]

    give(room.out, "cy", "ann", FULL)
    assert "0 new changes" in mark(room.out, "--merge", ann)
    assert room.column("total")["ann"] == "60"
    assert "wrong" in (room.out / "staff-marks/bo.jsonl").read_text()


def test_two_markers_on_one_folder_do_not_overwrite_each_other(room):
    with Server(room.out, "ann") as ann, Server(room.out, "bo") as bo:
        path = ann.answer("ann")
        opened_earlier = ann.form(path)
        bo.give("ann", "wrong", comment="From Bo")
        ann.request(path, opened_earlier | {"add": "vague", "comment": "From Ann"})
        assert "Markers disagree in 1 place" in bo.page("/")
        bo.give("ann", FULL)
        bo.process.kill()
    page = (room.out / "ann/feedback.html").read_text(encoding="utf-8")
    assert "From Ann" in page and "From Bo" in page and room.column("total")["ann"] == "60"


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_merging_changes_nothing(room, seed):
    draw = random.Random(seed)
    copies = {marker: copy_for(room, marker) for marker in ("ann", "bo", "cy")}
    for _ in range(8):
        marker = draw.choice(list(copies))
        give(copies[marker], marker, draw.choice(["ann", "bo"]), draw.choice([FULL, NONE, "vague"]))
        if draw.random() < 0.3:
            mark(draw.choice(list(copies.values())), "--merge", copies[marker])
    with_marks = [copy for copy in copies.values() if (copy / "staff-marks").exists()]
    tables = []
    for copy in copies.values():
        mark(copy, "--merge", *draw.sample(with_marks, len(with_marks)))
        tables.append((copy / "grades.csv").read_text())
    assert len(set(tables)) == 1


def test_what_cannot_be_merged_is_named(room, tmp_path):
    other = Classroom(tmp_path / "other", f'title = "Another"\n{SETTINGS}')
    other.grade(folders(ann=work(), bo=work()))
    give(other.out, "ann", "ann", FULL)
    assert "another assignment" in refusal(room.out, "--merge", other.out)
    assert "grades.csv holds no marks" in refusal(room.out, "--merge", room.out / "grades.csv")
    assert "holds no results" in refusal(tmp_path / "nothing", "--accept-remaining")

    give(room.out, "ann", "ann", FULL)
    file = room.out / "staff-marks/ann.jsonl"
    line = json.loads(file.read_text())
    file.write_text(json.dumps(line | {"format": 3}))
    assert "later release" in refusal(room.out, "--accept-remaining")
    file.write_bytes(b"\xef\xbb\xbf" + json.dumps(line).encode() + b"\r\n\r\n")  # as Notepad saves it
    file.with_name("ann (1).jsonl").write_bytes(file.read_bytes().replace(b"\n", b""))
    assert room.grade()["ann"] == "60"


def test_a_late_upload_moves_nobody_to_another_share(room):
    def shares():
        session = ReviewSession(ResultsDirectory(room.out), "")
        return {row.name: index for index in (1, 2) for row in Site(session, (index, 2), False, "").own_share()}

    before = shares()
    for name in ("di", "ed", "flo"):
        room.grade(folders(**{name: work(), "ann": work(50)}))
        assert before.items() < shares().items()


def test_a_markers_name_need_not_fit_the_file_systems_encoding(tmp_path):
    room = three_students(tmp_path)
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONPATH": str(ROOT / "tests")}
    script = r"import pathlib, sys; from support import marking; marking.give(pathlib.Path(sys.argv[1]), 'Zo\xeb', 'ann', 'vague')"
    run("-c", script, room.out, env=environment)
    assert room.grade()["ann"] == "57"
