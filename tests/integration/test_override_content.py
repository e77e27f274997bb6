"""A decision or a comment names the content that it was made on. It is open again only if that content changes."""

import pytest
from support.classroom import LATE_POLICY, NO_BONUS, Classroom, answer, network
from support.marking import ANSWER, QUESTION, Server, copy_for, folders, give, mark, sheet, work

ROSTER = "Name,SID\nann,1\nbo,2\n"
REWRITTEN = f"On reflection: {ANSWER}"


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path, NO_BONUS + QUESTION)
    room.grade(folders(ann=work(50), bo=work(40)), roster=ROSTER)
    mark(room.out, "--accept-remaining")
    return room


def resubmit_work(room, files):
    return room.grade(folders(ann=files, bo=work(40)))


@pytest.mark.parametrize("fields", [{"points:nb.binary": "20"}, {"total": "99"}, {"adjust": "3"}])
def test_an_override_from_the_browser_is_held_after_a_resubmission(room, fields):
    with Server(room.out) as server:
        server.decide("ann", reason="Agreed", **fields)
        server.process.kill()  # so that no file is written before the next `grade`
    held = resubmit_work(room, work(70))
    assert room.get_open_questions() == {"ann": ["stale-override"]}
    assert not (room.out / "hand-back/pages/ann (1).html").exists()
    with Server(room.out) as server:
        server.respond(server.student("ann"), "stale-override")
    assert room.column("total") == held
    assert not room.get_open_questions()
    resubmit_work(room, work(80))
    assert room.get_open_questions() == {"ann": ["stale-override"]}


def test_a_questions_points_from_the_browser_are_held_after_the_answer_is_rewritten(room):
    with Server(room.out) as server:
        server.decide("ann", reason="Agreed", **{"points:questions.why": "7"})
        server.process.kill()
    resubmit_work(room, work(50, REWRITTEN))
    assert room.get_open_questions() == {"ann": ["stale-override"]}
    assert room.column("total_is") == {"ann": "provisional", "bo": "final"}


def test_days_late_from_the_browser_are_held_after_a_later_upload(tmp_path):
    room = Classroom(tmp_path, NO_BONUS + LATE_POLICY)
    unchanged = {"bo_102_9002_NaiveBayes.py": answer(40)}
    room.grade(unchanged | {"ann_LATE_101_9001_NaiveBayes.py": answer(50)})
    with Server(room.out) as server:
        server.decide("ann", days_late="1")
        server.process.kill()
    room.grade(unchanged | {"ann_LATE_101_9003_NaiveBayes.py": answer(100)})
    assert room.get_open_questions() == {"ann_101": ["stale-override"]}
    assert room.column("total_is") == {"ann_101": "provisional", "bo_102": "final"}


def test_an_override_that_is_merged_after_a_resubmission_is_held(room):
    laptop = copy_for(room, "lee")
    with Server(laptop, "lee") as server:
        server.decide("ann", total="99", reason="Agreed")
    resubmit_work(room, work(70))
    mark(room.out, "--merge", laptop)
    assert room.get_open_questions() == {"ann": ["stale-override"]}


def test_a_page_that_showed_earlier_work_saves_nothing(room):
    with Server(room.out) as server:
        path = server.student("ann")
        form = server.form(path) | {"decision:total": "99", "decision:reason": "Agreed"}
        resubmit_work(room, work(70))
        assert server.request(path, form)[0] == 400
    assert room.column("total")["ann"] == "80"


@pytest.mark.parametrize("is_graded_first", [False, True])
def test_an_override_in_the_file_is_about_the_work_that_staff_had_seen(room, is_graded_first):
    room.decide('ann = { reason = "Copied.", total = 0 }')
    if is_graded_first:
        room.grade()
    assert resubmit_work(room, work(70))["ann"] == "0"
    assert room.get_open_questions() == {"ann": ["stale-override"]}
    room.decide(
        'ann = { reason = "Copied.", total = 0, comment = "See me.", extension_days = 1 }\n1 = { reason = "Ill.", free_late_days = 1 }'
    )
    room.grade()
    assert room.get_open_questions() == {"ann": ["stale-override"]}
    assert room.confirm("stale-override")["ann"] == "0"
    assert not room.get_open_questions()


def test_a_total_for_no_upload_is_held_when_one_arrives(room):
    room.grade(roster=ROSTER + "cy,3\n")
    room.decide('cy = { reason = "Handed in nothing.", total = 0 }')
    room.grade(folders(ann=work(50), bo=work(40), cy=work(90)))
    assert room.get_open_questions() == {"cy": ["stale-override"]}


@pytest.mark.parametrize(
    ("key", "files", "is_stale"),
    [
        ("questions.why", work(50, REWRITTEN), True),
        ("questions.why", work(70), False),
        ("nb.binary", work(70), True),
        ("nb.binary", work(50, REWRITTEN), False),
        ("nb.binary", work(50) | {"NB/notes.md": "Run it.", "NB/plot.png": b"x"}, False),
        ("nb.binary", work(50) | {"NB/model.py": "x = 1"}, True),
        ("nb.binary", work(50) | network(5), False),
    ],
)
def test_points_lapse_only_with_their_own_item(room, key, files, is_stale):
    with Server(room.out) as server:
        server.decide("ann", reason="Agreed", **{f"points:{key}": "7"})
    resubmit_work(room, files)
    assert ("stale-override" in room.get_review_codes()) == is_stale


def test_days_late_lapse_with_a_later_upload_and_an_extension_does_not(tmp_path):
    room = Classroom(tmp_path, NO_BONUS + LATE_POLICY)
    unchanged = {"bo_102_9002_NaiveBayes.py": answer(40)}
    room.grade(unchanged | {"ann_LATE_101_9001_NaiveBayes.py": answer(50)})
    room.decide("101 = { days_late = 2, extension_days = 1 }")
    assert room.grade()["ann_101"] == "45"
    room.grade(unchanged | {"ann_LATE_101_9003_NaiveBayes.py": answer(100)})
    assert room.get_open_questions() == {"ann_101": ["stale-override"]}
    room.decide("101 = { days_late = 4, extension_days = 1 }")
    assert room.grade()["ann_101"] == "70"
    assert not room.get_open_questions()


def test_points_above_a_new_price_are_held(room):
    with Server(room.out) as server:
        server.decide("ann", reason="Agreed", **{"points:nb.binary": "18"})
    room.configure(f"{NO_BONUS}nb.points.binary = 15\n{QUESTION}")
    room.grade()
    assert room.get_open_questions() == {"ann": ["override-above-maximum"]}


def test_a_line_comment_stays_with_its_file(room):
    feedback = room.out / "ann/feedback.html"
    with Server(room.out) as server:
        server.comment_on_line("ann", "Name this better.")
    resubmit_work(room, work(50, REWRITTEN) | {"NB/ANSWERS.md": sheet(REWRITTEN)})
    assert "Name this better." in feedback.read_text(encoding="utf-8")
    assert "stale-comment" not in room.get_review_codes()
    resubmit_work(room, work(70))
    assert "Name this better." not in feedback.read_text(encoding="utf-8")
    assert "Name this better." in room.attention("Comments that were made")


def test_a_decision_whose_id_leaves_the_roster_holds_the_total(room):
    with Server(room.out) as server:
        server.decide("ann", adjust="-20", reason="Copied")
    for _ in range(2):
        room.grade(roster="Name\nann\nbo\n")
        assert room.get_open_questions() == {"ann": ["detached-decisions"]}
    assert room.grade(roster=ROSTER)["ann"] == "40"
    assert not room.get_open_questions()


def test_a_conflict_can_be_settled_in_the_file(room):
    for marker, amount, item in (("lee", "1", "vague"), ("kim", "2", "wrong")):
        laptop = copy_for(room, marker)
        with Server(laptop, marker) as server:
            server.decide("ann", adjust=amount, reason="Agreed")
        give(laptop, marker, "bo", item)
    mark(room.out, "--merge", room.folder / "lee/results", room.folder / "kim/results")
    assert room.get_open_questions() == {"ann": ["conflict"], "bo": ["conflict"]}
    conflict_id = room.get_review_ids("conflict")["ann"]
    room.decide(
        f'[ann]\nreason = "x"\nadjust = 5\n[bo]\nreason = "x"\npoints.questions.why = 1\nconfirm = ["{conflict_id}"]'
    )
    assert room.grade() == {"ann": "65", "bo": "41"}
    assert not room.get_open_questions()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('confirm = ["stale"]', "'stale' is not an id"),
        ('confirm = ["unmarked:0123456789"]', "does not answer unmarked:0123456789"),
        ('confirm = ["bonus-tie:1"]\ndecline = ["bonus-tie:1"]', "in both"),
        ("confirm = 1", "confirm: Expected `array`"),
    ],
)
def test_a_wrong_response_is_named(room, text, cause):
    room.decide(text)
    assert cause in room.refusal()


def test_a_response_can_be_taken_back(room):
    room.grade(folders(ann=work(50), bo=work(40), cy={"notes.java": ""}))
    with Server(room.out) as server:
        server.respond("/", "no-answer-file")
        item_id = server.page("/attention").partition('name="ids" value="')[2].partition('"')[0]
        assert 'data-code="no-answer-file"' not in server.page("/")
        server.request("/attention", {"ids": item_id, "response": "reopen"})
        assert 'data-code="no-answer-file"' in server.page("/")
        assert server.request("/attention", {"ids": "unmarked:0", "response": "confirm"})[0] == 400
