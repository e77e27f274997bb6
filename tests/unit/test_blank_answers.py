"""A written answer gets 0 unread only on evidence that nothing was handed in, and full marks only if it is clear."""

import io
import json
import zipfile

import pytest
from PIL import Image
from pillow_heif import register_heif_opener
from support.classroom import NO_BONUS, Classroom, answer, blackboard_attempt
from support.commands import NB, ROOT, autograder, write_files, zipped
from support.marking import ANSWER, QUESTION, Server, folders, give, mark, sheet, work

from autograder.bundles.notebooks import build_notebook
from autograder.course.course import Course
from autograder.course.starter import load_starter
from autograder.intake.answer_sheet import BLANK

SECOND_QUESTION = '[questions.how]\ntitle = "How it fails"\nprompt = "Say how it fails."\npoints = 4\n'
SECOND_HEADING = "## questions.how: How it fails (4 points)"
SECOND_ANSWER = "It fails on sarcasm, since every word of such a review points the other way from its meaning."


def make_picture(picture_format):
    register_heif_opener()
    content = io.BytesIO()
    Image.new("RGB", (300, 200), "white").save(content, picture_format)
    return content.getvalue()


def make_notebook(*cells):
    cells = [{"cell_type": cell_type, "source": source} for cell_type, source in (("code", answer(50)), *cells)]
    return json.dumps({"nbformat": 4, "cells": cells})


TEXT_FILES = {
    "hw1.txt": ANSWER,
    "ANSWERS": ANSWER,
    "NB/hw1.txt": ANSWER,
    "essay.odt": zipped({"content.xml": f"<office:text><text:p>{ANSWER}</text:p></office:text>"}),
    "essay.rtf": rf"{{\rtf1\ansi {ANSWER}\par}}",
    "essay.tex": rf"\section{{Why}} {ANSWER}",
    "essay.html": f"<script>alert(1)</script><p>{ANSWER}</p>",
    "raw.ipynb": make_notebook(("raw", ANSWER)),
    "comments.ipynb": make_notebook(("code", f"# {ANSWER}")),
    "strings.ipynb": make_notebook(("code", f'reply = "{ANSWER}"')),
    "answers.json": json.dumps({"why": ANSWER}),
    "data/hw1.txt": ANSWER,
    "NB/model.py": f'"""Why it works. {ANSWER}"""\nclass Model: pass',
    "answers.py": f'"""{ANSWER}"""',
    NB: f"{answer(50)}\n# Question 1: {ANSWER}\n",
}


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path, NO_BONUS + QUESTION)


def test_any_file_that_may_hold_an_answer_is_shown_and_holds_the_total(room):
    blank = {NB: answer(50), "ANSWERS.md": sheet(BLANK)}
    students = {
        f"student{index:02}": blank | {path: content} for index, (path, content) in enumerate(TEXT_FILES.items())
    }
    room.grade(folders(**students))
    mark(room.out, "--accept-remaining")
    assert room.get_open_questions() == {name: ["needs-marker"] for name in students}
    with Server(room.out) as server:
        for name in students:
            page = server.page(server.answer(name))
            assert ANSWER in page.partition("<h2>NB/NaiveBayes.py")[0], students[name]
            assert "<script>alert" not in page
            server.give(name, "vague")
    assert set(room.column("total").values()) == {"57"}
    assert not room.get_open_questions()


@pytest.mark.parametrize(
    ("path", "picture_format"), [("IMG_1.JPG", "JPEG"), ("NB/scan.png", "PNG"), ("IMG_2.heic", "HEIF")]
)
def test_a_photograph_is_displayed(room, path, picture_format):
    room.grade(folders(ann={NB: answer(50), path: make_picture(picture_format)}, bo=work()))
    mark(room.out, "--accept-remaining")
    assert room.get_open_questions() == {"ann": ["needs-marker"]}
    with Server(room.out) as server:
        pages_path = server.page(server.answer("ann")).partition('data-pages="')[2].partition('"')[0]
        image_path = server.page(pages_path).partition('src="')[2].partition('"')[0]
        assert server.request(image_path)[0] == 200
        assert server.headers["Content-Type"] == "image/png"


def test_a_blank_is_0_where_every_other_file_is_code_or_data(room):
    course = Course(room.course)
    notebook = build_notebook(course, load_starter(course, course.parts["nb"]))
    blank = {NB: answer(50), "ANSWERS.md": sheet(BLANK)}
    students = {
        "nothing": {NB: answer(50)},
        "untouched": blank | {"NB/nb.ipynb": notebook, "requirements.txt": "numpy", "NB/output/report.html": "x"},
        "lexicon": blank | {NB: answer(50) + 'open("lexicon.txt")', "NB/lexicon.txt": "good 1", ".DS_Store": "x"},
        "commented": blank | {"NB/reference.py": (ROOT / "solutions/NB/best_model.py").read_text()},
    }
    room.grade(folders(**students))
    mark(room.out, "--accept-remaining")
    assert room.column("questions.why") == dict.fromkeys(students, "0")
    assert not room.get_open_questions()


@pytest.mark.parametrize("heading", ["## 2. How it fails (4 points)", "## My second answer", ""])
def test_a_changed_heading_holds_both_answers(room, heading):
    room.configure(NO_BONUS + QUESTION + SECOND_QUESTION)
    sheets = {
        name: f"{sheet(BLANK)}\n{line}\n\n{SECOND_ANSWER}\n"
        for name, line in (("ann", heading), ("bo", SECOND_HEADING))
    }
    room.grade(folders(**{name: {NB: answer(50), "ANSWERS.md": text} for name, text in sheets.items()}))
    mark(room.out, "--accept-remaining")
    assert room.get_open_questions() == {"ann": ["needs-marker"]}
    assert room.column("questions.why") == {"ann": "", "bo": "0"}
    assert room.column("questions.how") == {"ann": "", "bo": "4"}
    with Server(room.out) as server:
        assert SECOND_ANSWER in server.page(server.answer("ann", "/questions/questions.how"))


@pytest.mark.parametrize("copy", ["ANSWERS old.md", "ANSWERS - Copy.md", "ANSWERS (1).md", "A.md", "old/ANSWERS.md"])
def test_the_sheet_with_the_handouts_name_is_used(room, copy):
    room.grade(folders(ann=work() | {copy: sheet("An earlier attempt.")}, bo=work()))
    with Server(room.out) as server:
        assert f'id="answer">{ANSWER}<' in server.page(server.answer("ann"))


@pytest.mark.parametrize(
    "files",
    [
        {"ANSWERS.md": sheet("I could not finish.")},
        {"ANSWERS.md": sheet("Negators are lost. TODO: quote a sentence")},
        {"ANSWERS.md": sheet("TODO 重复的词对评论的情感没有提供多少信息")},
        {"ANSWERS.md": sheet("I could not finish."), "report.pdf": "%PDF"},
        {"README.md": "To run it, open a terminal in this directory, install the requirements, and start the file."},
        {"output/answers.png": "synthetic"},
    ],
)
def test_a_very_short_answer_is_left_for_a_marker(room, files):
    room.grade(folders(ann={NB: answer(50)} | files, bo=work()))
    mark(room.out, "--accept-remaining")
    assert room.get_open_questions() == {"ann": ["needs-marker"]}
    room.decide('ann = { reason = "Read it.", points.questions.why = 2 }')
    assert room.grade() == {"ann": "52", "bo": "60"}
    assert not room.get_open_questions()


@pytest.mark.parametrize("added", [{"photo.jpg": b"synthetic"}, {"report.pdf": bytes(17 << 20)}])
def test_a_0_for_a_blank_lapses_when_a_file_arrives(room, added):
    students = {"ann": {NB: answer(50)}, "bo": work()}
    room.grade(folders(**students))
    mark(room.out, "--accept-remaining")
    room.grade(folders(**students | {"ann": students["ann"] | added}))
    assert room.get_open_questions() == {"ann": ["needs-marker"]}


def test_pack_hands_in_a_photograph(course, tmp_path):
    directory = write_files(tmp_path / "work", {NB: answer(1), "by_hand.jpg": b"synthetic"})
    autograder("pack", directory, "--out", tmp_path / "a.zip", "--course", course, "--only", "nb")
    assert "by_hand.jpg" in zipfile.ZipFile(tmp_path / "a.zip").namelist()


def test_text_that_was_typed_into_blackboard_is_shown(room):
    files = {"NaiveBayes.py": answer(50)}
    nothing = "There are no student comments for this assignment."
    room.grade(
        blackboard_attempt("Ann", "ann", files, comment=ANSWER) | blackboard_attempt("Bo", "bo", files, comment=nothing)
    )
    mark(room.out, "--accept-remaining")
    assert room.get_open_questions() == {"ann": ["needs-marker"]}
    with Server(room.out) as server:
        assert ANSWER in server.page(server.answer("Ann"))


def test_an_unlabelled_comment_counts_if_it_is_in_the_words_of_the_question(room):
    room.configure(NO_BONUS + "questions.stop_words.enabled = true")
    comment = "# Accuracy hardly changes, since the list has negators and words of contrast, which bear on sentiment."
    reference = {f"NB/{path.name}": path.read_text() for path in ROOT.glob("solutions/NB/*.py")}
    reference[NB] += "# earns 50"
    room.grade(folders(ann={NB: f"{answer(50)}def f():\n    {comment}\n    pass"}, bo=reference))
    mark(room.out, "--accept-remaining")
    assert room.column("questions.stop_words") == {"ann": "", "bo": "0"}


@pytest.mark.parametrize("files", [{"ANSWERS.md": f"## 1. Binarising\n{ANSWER}"}, {"writeup.md": ANSWER}])
def test_a_mark_lapses_when_a_later_upload_has_writing_in_which_no_answer_is_found(room, files):
    room.grade(folders(ann=work(50, "I could not finish."), bo=work()))
    give(room.out, "lee", "ann", "@none")
    room.grade(folders(ann={NB: answer(50)} | files, bo=work()))
    mark(room.out, "--accept-remaining")
    assert room.get_open_questions() == {"ann": ["needs-marker"]}
    with Server(room.out) as server:
        assert ANSWER in server.page(server.answer("ann")).partition("Their other uploads")[0]


@pytest.mark.parametrize(
    ("added", "questions"), [("run.log", {}), ("RNN/loss.png", {}), ("extra.png", {"ann": ["needs-marker"]})]
)
def test_a_deduction_is_never_replaced_unread(room, added, questions):
    room.configure(NO_BONUS + QUESTION.replace("points = 10", 'points = 10\npart = "nb"'))
    room.grade(folders(ann=work(), bo=work()))
    with Server(room.out) as server:
        server.give("ann", "wrong", comment="Not the cause.")
    room.grade(folders(ann=work() | {added: "synthetic"}, bo=work()))
    mark(room.out, "--accept-remaining")
    assert room.get_open_questions() == questions
    with Server(room.out) as server:
        assert "Not the cause." in server.page(server.answer("ann"))
