"""Damage to a results directory is named, and makes no wrong total final."""

import shutil

import pytest
from support.classroom import NO_BONUS, Classroom
from support.marking import QUESTION, Server, copy_for, folders, give, mark, work

TOTALS = {"ann": "57", "bo": "30", "cy": "40"}


@pytest.fixture(scope="module")
def marked_directory(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("marked"), NO_BONUS + QUESTION)
    room.grade(folders(ann=work(50), bo=work(40), cy=work(30)))
    give(room.out, "lee", "ann", "vague")
    mark(room.out, "--accept-remaining", "--marker", "kim")
    with Server(room.out, "lee") as server:
        server.decide("bo", reason="Copied")
        server.decide("bo", adjust="-20", reason="Copied")
    assert room.column("total") == TOTALS
    return room.folder


@pytest.fixture
def room(marked_directory, tmp_path):
    shutil.copytree(marked_directory, tmp_path, dirs_exist_ok=True)
    return Classroom(tmp_path, NO_BONUS + QUESTION)


def test_a_copy_without_hidden_directories_is_refused_until_it_is_graded_again(room):
    room.out = shutil.copytree(room.out, room.folder / "copy", ignore=shutil.ignore_patterns(".*"))
    assert ".uploads is missing" in room.refusal()
    with pytest.raises(SystemExit, match=r"\.last-run is missing"):
        mark(room.out, "--accept-remaining")
    assert room.grade(room.folder / "download1.zip") == TOTALS
    assert not room.get_open_questions()


def test_a_lost_upload_holds_its_row_and_is_not_marked_blank(room):
    for path in (room.out / ".uploads").iterdir():
        if b"earns 50" in path.read_bytes():
            path.write_bytes(path.read_bytes()[:-1])
    mark(room.out, "--accept-remaining")
    assert room.get_open_questions() == {"ann": ["files-missing", "needs-marker"]}
    assert room.grade(room.folder / "download1.zip") == TOTALS
    assert not room.get_open_questions()


@pytest.mark.parametrize(("lost_bytes", "code"), [(30, "damaged-marks"), (150, "damaged-marks"), (None, "lost-marks")])
def test_a_truncated_file_is_named_and_holds_the_row(room, lost_bytes, code):
    path = room.out / "staff-marks/lee.jsonl"
    content = path.read_bytes()
    path.write_bytes(content[: -(lost_bytes or len(content.splitlines()[-1]) + 1)])
    room.grade()
    assert room.get_open_questions() == {"bo": [code]}
    assert "lee" in room.attention("A line of" if lost_bytes else "Marks or decisions have gone")
    give(room.out, "lee", "cy", "wrong")  # a later save keeps the evidence
    room.grade()
    assert room.get_open_questions() == {"bo": [code]}

    mark(room.out, "--merge", room.save("lee.jsonl", content))
    assert room.column("total")["bo"] == "30"
    assert not room.get_open_questions()


def test_a_file_that_is_truncated_in_transit_holds_the_row(room):
    laptop = copy_for(room, "ray")
    with Server(laptop, "ray") as server:
        server.decide("cy", days_late="1")
    mark(room.out, "--merge", room.save("ray.jsonl", (laptop / "staff-marks/ray.jsonl").read_bytes()[:-30]))
    room.grade()
    assert room.get_open_questions() == {"cy": ["damaged-marks"]}
    room.confirm("damaged-marks")
    assert not room.get_open_questions()


def test_a_line_that_names_nobody_holds_every_row_until_one_response(room):
    (room.out / "staff-marks/ray.jsonl").write_bytes(bytes(100))
    room.grade()
    assert room.get_open_questions() == {name: ["damaged-marks"] for name in TOTALS}
    with Server(room.out) as server:
        server.respond("/", "damaged-marks")
    assert not room.get_open_questions()


def test_a_deleted_directory_of_marks_is_noticed(room):
    shutil.rmtree(room.out / "staff-marks")
    room.grade()
    assert set(room.column("total_is").values()) == {"provisional"}
    mark(room.out, "--accept-remaining")
    assert room.get_open_questions() == {name: ["lost-marks"] for name in TOTALS}


def test_the_files_that_macos_adds_are_ignored(room):
    laptop = copy_for(room, "ray")
    for directory in (room.out, laptop):
        (directory / "staff-marks/._lee.jsonl").write_bytes(b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X \xff")
    assert room.grade() == TOTALS
    assert "0 new changes" in mark(room.out, "--merge", laptop)
    assert not room.get_open_questions()


def test_a_lost_decisions_file_is_refused(room):
    room.decide('ann = { reason = "x", adjust = -5 }')
    room.grade()
    (room.out / "decisions.toml").unlink()
    assert "decisions.toml does not exist" in room.refusal()
    room.decide("")
    assert room.grade() == TOTALS


def test_a_rebuilt_gradebook_holds_every_row(room):
    (room.out / "gradebook.json").unlink()
    assert room.grade(room.folder / "download1.zip") == TOTALS
    assert room.get_open_questions() == {name: ["gradebook-rebuilt"] for name in TOTALS}
    room.confirm("gradebook-rebuilt")
    assert not room.get_open_questions()


def test_an_edit_of_the_decisions_while_marking_is_written(room):
    with Server(room.out) as server:
        assert "lack the latest" not in server.page("/hand-back")
        room.decide('ann = { reason = "x", adjust = -5 }')
        assert "lack the latest" in server.page("/hand-back")
    assert room.column("total")["ann"] == "52"
    with Server(room.out):
        room.decide("")
    assert room.column("total")["ann"] == "57"


def test_a_lost_line_break_loses_no_change(room):
    for path in room.out.glob("staff-marks/*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b""))
    assert room.grade() == TOTALS
    assert not room.get_open_questions()
