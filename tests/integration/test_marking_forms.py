"""What markers type is saved, and what students and staff read is true and complete."""

import re
import shutil

import pytest
from playwright.sync_api import expect
from support.classroom import NO_BONUS, Classroom, answer
from support.commands import NB, ROOT, TEXTBOOK, autograder, grade, make_course, pdf_text, read_csv, write_files
from support.marking import QUESTION, WHY, Server, folders, mark, work

pytestmark = pytest.mark.xdist_group("browser")
OTHER_ANSWERS = [path.read_text() for path in sorted(ROOT.glob("benchmarks/mutants/answers/nb_*.py"))]


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path, NO_BONUS + QUESTION)
    room.grade(folders(ann=work(50), bo=work(40)))
    return room


def read_feedback(room, name):
    return (room.out / name / "feedback.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("key", "points"), [("n", "9"), ("1", "9"), ("Shift+2", "9"), ("f", "10")])
def test_other_points_are_saved_when_the_field_is_left(room, page, key, points):
    with Server(room.out) as server:
        page.goto(server.address)
        page.goto(server.origin + server.answer("ann"))
        page.keyboard.press("p")
        page.keyboard.type("9")
        page.keyboard.press("Escape")
        with page.expect_navigation():
            page.keyboard.press(key)
    assert room.column("questions.why")["ann"] == points


def test_every_edited_rubric_item_is_saved(room, page):
    with Server(room.out) as server:
        server.give("ann", "vague")
        server.give("bo", "wrong")
        page.goto(server.address)
        page.goto(server.origin + WHY)
        page.fill("[aria-label='The points of item 1']", "-1")
        page.fill("[aria-label='The points of item 2']", "-2")
        with page.expect_navigation():
            page.keyboard.press("Enter")
    assert room.column("questions.why") == {"ann": "9", "bo": "8"}


def test_a_positive_item_is_refused_where_the_rubric_counts_down(room):
    with Server(room.out) as server:
        for form in (
            {"text": "Close", "points": "2"},
            {"was:points:vague": "-3", "points:vague": "3", "text:vague": "x"},
        ):
            status, refusal = server.request(f"{WHY}/rubric", form)
            assert status == 400
            assert "counts down" in refusal
    assert not (room.out / "staff-marks").exists()


def test_feedback_adds_up(room):
    room.configure(NO_BONUS + QUESTION + 'rubric.long = { points = -5, text = "Too long" }')
    room.grade()
    with Server(room.out) as server:
        server.give("ann", "vague", points="9")
        for item in ("wrong", "long"):
            server.give("bo", item)
    for name, points in (("ann", 9), ("bo", 0)):
        section = read_feedback(room, name).partition("questions.why")[2]
        assert 10 + sum(map(float, re.findall(r": ([-+]\d+)</p>", section))) == points
        assert room.column("questions.why")[name] == str(points)


@pytest.fixture(scope="module")
def tampering_directory(tmp_path_factory, course):
    """A course and its results, in which ann and bo interfere with the grader and cy's upload cannot be opened."""
    directory = tmp_path_factory.mktemp("tampering")
    tampering = f"import autograder\nautograder.parts\n{TEXTBOOK}"
    write_files(directory / "class", folders(ann={NB: tampering}, bo={NB: tampering + "#"}, cy={"hw.7z": "x"}))
    grade(directory / "class", directory / "out", make_course(directory / "course", NO_BONUS, like=course))
    return directory


@pytest.fixture
def tampering_room(tampering_directory, tmp_path):
    room = Classroom(tmp_path)
    room.course = tampering_directory / "course"
    shutil.copytree(tampering_directory / "out", room.out)
    return room


def test_tampering_has_a_link_and_can_be_confirmed_in_the_browser(tampering_room):
    with Server(tampering_room.out) as server:
        block = server.page("/").partition('data-code="tampering"')[2].partition("data-code=")[0]
        assert set(re.findall(r'href="(/students/\w+)', block)) == {server.student("ann"), server.student("bo")}
        assert "<code>" not in block  # the element that holds a key of decisions.toml
        server.respond("/", "tampering")
    assert tampering_room.get_open_questions() == {"cy": ["unopened"]}
    assert "tampering" not in tampering_room.get_review_codes()


def test_tampering_can_be_confirmed_in_the_file(tampering_room):
    room = tampering_room
    room.decide(f'confirm = ["{room.get_review_ids("tampering")["ann"]}"]')
    autograder("grade", "--out", room.out, "--course", room.course, "--unconfined")
    assert room.get_open_questions() == {"bo": ["tampering"], "cy": ["unopened"]}


def test_feedback_describes_the_grade_that_staff_gave(tampering_room):
    out = tampering_room.out
    assert [row["total_is"] for row in read_csv(out / "grades.csv")] == ["provisional", "provisional", ""]
    with Server(out) as server:
        tasks = ("multinomial", "stopwords", "binary", "signal_words", "best")
        server.decide("ann", reason="Harmless", **{f"points:nb.{task}": "10" for task in tasks})
        server.respond(server.student("bo"), "tampering")
        server.decide("cy", total="60", reason="Read on paper")
    assert [(row["total"], row["total_is"]) for row in read_csv(out / "grades.csv")] == [
        ("50", "final"),
        ("0", "final"),
        ("60", "final"),
    ]
    pages = list(out.glob("hand-back/pages/*"))
    assert len(pages) == 3
    for path in pages:
        assert not re.search("earns nothing|Not graded yet", path.read_text(encoding="utf-8"))
    assert "Staff set the total" in (out / "cy/feedback.html").read_text(encoding="utf-8")


def test_a_referral_stays_visible_when_its_cluster_grows(room):
    copies = {name: {NB: answer(index) + TEXTBOOK} for index, name in enumerate(("cy", "di", "ed"))}
    room.grade(folders(cy=copies["cy"], di=copies["di"]))
    with Server(room.out, "lee") as server:
        server.request(re.search(r'"(/similar/\w+)"', server.page("/similar"))[1], {"verdict": "referred"})
    room.grade(folders(**copies))
    assert room.get_review_codes() >= {"referred", "similar-code"}
    room.confirm("referred")
    assert "Referred for review by lee" in (room.out / "report.html").read_text(encoding="utf-8")
    with Server(room.out) as server:
        clusters = server.page("/similar")
        assert re.findall(r">(cy|di|ed)</a>", clusters.partition("Earlier referrals")[2]) == ["cy", "di"]
        assert "lee referred" in server.page(re.search(r'"(/similar/\w+)"', clusters)[1])


def test_helper_modules_are_shown_and_compared(room):
    thin = "from model import Model\n"
    students = {"cy": {NB: thin + answer(1), "NB/model.py": TEXTBOOK}, "di": {NB: answer(2) + TEXTBOOK}}
    students["ed"] = {NB: thin + answer(3), "NB/model.py": "from core import *", "NB/core.py": OTHER_ANSWERS[0]}
    archive = room.save("last-year", {"zed/NaiveBayes.py": thin + answer(9), "zed/model.py": OTHER_ANSWERS[0]})
    room.grade(folders(**students), "--archive", archive)
    assert set(room.get_review_ids("similar-code")) == {"cy, di", "archive/last-year/zed/model.py, ed"}
    assert "<h2>NB/core.py</h2>" in (room.out / "report.html").read_text(encoding="utf-8")
    with Server(room.out) as server:
        server.comment_on_line("cy", "In the module.", file_number=2)
    assert room.result("cy")["line_comments"][0]["file"] == "NB/model.py"


def test_base_code_never_counts_and_is_remembered(room):
    students = {name: {NB: answer(1) + TEXTBOOK + OTHER_ANSWERS[index]} for index, name in enumerate(("cy", "di"))}
    room.grade(folders(**students))
    assert "similar-code" in room.get_review_codes()
    room.grade(None, "--base-code", room.save("starter.py", TEXTBOOK), room.save("more", {"a.py": "x = 1"}))
    assert "similar-code" not in room.get_review_codes()
    room.grade(folders(ed=students["cy"]))
    assert set(room.get_review_ids("similar-code")) == {"cy, ed"}
    assert "holds no .py file" in room.refusal(None, "--base-code", room.save("notes", {"a.txt": "x"}))


def test_base_code_separates_a_cluster_of_eight_unrelated_answers(room):
    paths = (ROOT / "examples/other-course/NaiveBayes.py", ROOT / "solutions/NB/best_model.py")
    sources = [*OTHER_ANSWERS[:6], *(path.read_text(encoding="utf-8") for path in paths)]
    students = {f"student{index}": {NB: answer(1) + TEXTBOOK + sources[index]} for index in range(8)}
    room.grade(folders(**students))
    assert len(room.get_review_ids("similar-code")) == 1
    room.grade(None, "--base-code", room.save("starter.py", TEXTBOOK))
    assert "similar-code" not in room.get_review_codes()


def test_names_are_found_without_their_accents(room, page):
    names = {"Lukasz": "Łukasz Wójcik", "Soren": "Søren Ågård", "nguyen duc": "Nguyễn Đức", "łukasz": "Łukasz Wójcik"}
    room.grade(folders(**{name: work() for name in names.values()}))
    page.goto((room.out / "report.html").as_uri())
    assert page.locator("#filter").bounding_box()["y"] < 300
    with Server(room.out) as server:
        for words, name in names.items():
            page.fill("#filter", words)
            assert page.locator("#matches a").all_inner_texts() == [name]
            assert page.locator("#submissions tbody th:visible").all_inner_texts() == [name]
            assert name in server.page(server.student(words))


def test_printing_and_going_back_lose_nothing(room, page, tmp_path):
    room.grade(folders(**{f"student{index:03}": work() | {"NB/printed.txt": ""} for index in range(150)}))
    mark(room.out, "--accept-remaining")
    page.goto((room.out / "student000/feedback.html").as_uri())
    page.pdf(path=tmp_path / "feedback.pdf")
    assert "NB/printed.txt" in pdf_text(tmp_path / "feedback.pdf")  # which the stand-in gives as the code's output

    page.goto((room.out / "report.html").as_uri())
    page.pdf(path=tmp_path / "report.pdf")
    assert pdf_text(tmp_path / "report.pdf").count("Status Total Bonus") >= 3

    page.focus("#submissions a:text-is('student100')")
    page.keyboard.press("Enter")
    page.wait_for_selector("h1:visible:text-is('student100')")
    page.go_back()
    expect(page.locator(":focus")).to_have_text("student100")
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("student101")


def test_hidden_names_are_not_given_away_by_files(room):
    room.grade(folders(cy={"zabriskie.7z": "x"}, di={NB: answer(1), "zabriskie.pt": "x"}))
    with Server(room.out) as server:
        paths = ["/", server.student("cy"), server.student("di"), server.answer("cy")]
        server.request("/names", {"hide": "yes"})
        for path in paths:
            assert "zabriskie" not in server.page(path)
