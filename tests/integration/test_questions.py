"""Written questions, from course.toml to the students' bundle and back."""

import shutil
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.classroom import Classroom, answer
from support.commands import NB, ROOT, TEXTBOOK, autograder, edit, make_course, pdf_text, stub, write_files
from support.marking import QUESTION, folders, pdf, sheet

from autograder.course.course import Course
from autograder.course.questions import Question
from autograder.intake.answer_sheet import BLANK, blank_sheet, read_answers
from coursekit.console import CourseError

QUESTIONS = [
    Question(f"questions.{name}", title, "First line.\n\n`Second` line.", 2, "", "", {})
    for name, title in (("why", "Why it works"), ("why_not", "Why not"))
]


def test_questions_reach_the_student_and_their_answers_do_not(course, tmp_path):
    settings = f"{QUESTION}\n[questions.by_hand]\nenabled = true\n[questions.macro_f1]\nenabled = true\n"
    own = make_course(tmp_path / "course", settings.replace("helps.", "helps, #[$ *here*."), like=course)
    autograder("release", "--only", "nb", "--out", tmp_path / "students.zip", cwd=own)
    with zipfile.ZipFile(tmp_path / "students.zip") as bundle:
        everything = b" ".join(map(bundle.read, bundle.namelist()))
    assert not [word for word in (b"MODEL ANSWER", b"Too vague", b"-5.61", b"commonest of the") if word in everything]

    home = tmp_path / "student"
    shutil.unpack_archive(tmp_path / "students.zip", home)
    blank = (home / "ANSWERS.md").read_text(encoding="utf-8")
    write_files(home, {NB: stub(), "ANSWERS.md": blank.replace(BLANK, "It is neg.", 1)})
    checked = autograder("check", cwd=home / "NB", ok=False).stdout
    assert "A written answer (5 points)\n" in checked and "A written answer (10 points): none was found" in checked
    assert "no answer to questions.why" in autograder("pack", cwd=home).stderr
    write_files(home, {"mine.pdf": pdf("Because.")})
    assert "no answer" not in autograder("pack", cwd=home).stderr
    assert set(zipfile.ZipFile(home / "submission.zip").namelist()) == {NB, "ANSWERS.md", "mine.pdf"}

    handout = pdf_text(home / "handout.pdf")
    assert "Say why -b helps, #[$ *here*." in handout and "Total 115" in handout and "MODEL" not in handout


def test_the_offered_questions_are_off_and_each_can_be_switched_on(tmp_path):
    default = Course(ROOT)
    assert not default.questions_for(default.select())
    settings = "".join(f"questions.{name}.enabled = true\n" for name in default.question_tables)
    questions = Course(make_course(tmp_path, settings)).questions.values()
    assert len(questions) == 9 and all(question.rubric and question.model_answer for question in questions)

    course = Course(make_course(tmp_path, '[questions.by_hand]\nprompt = "Ours"\npoints = 1'))
    [own] = course.questions_for(course.select())
    assert (own.prompt, own.rubric, own.model_answer) == ("Ours", {}, "")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("[questions.a]\npoints = 1", "questions.a: missing required field `prompt`"),
        ('[questions.a]\nprompt = "?"\npoints = 1\npart = "mb"', "no part 'mb'"),
        ('[questions."a b"]\nprompt = "?"\npoints = 1', "only letters"),
        ('[questions.a]\nprompt = "?"\npoints = 1\nrubric.x.text = "y"', "questions.a.rubric.x: missing"),
        (f'assignments = {{ a = {{ title = "A", parts = ["nb"] }}, b = {{ title = "B", parts = ["rnn"] }} }}{QUESTION}', "set `part`"),
    ],
)  # fmt: skip
def test_a_slip_in_a_question_is_named(tmp_path, settings, message):
    with pytest.raises(CourseError, match=message):
        Course(make_course(tmp_path, settings))


@given(st.lists(st.text("ab #>*-\né", max_size=40).map(lambda text: f"x{text}x"), min_size=2, max_size=2))
def test_what_is_written_in_the_blanks_is_read_back(answers):
    text = blank_sheet(QUESTIONS)
    assert read_answers(text, QUESTIONS).answers == {}
    for own in answers:
        text = text.replace(BLANK, own, 1)
    read = read_answers(text, QUESTIONS)
    assert [own.split("\n")[0] for own in read.answers.values()] == [own.split("\n")[0] for own in answers]
    assert all(own.endswith("x") for own in read.answers.values()) and not read.other_texts


@pytest.mark.parametrize(
    "heading", ["# questions.why", "**Questions.Why**", "1. questions.why:", "### Why it works", "## why"]
)
def test_a_heading_may_be_rewritten(heading):
    text = f"{heading}\nBecause.\nquestions.why\\_not\n> First line.\n\n> A quotation.\n"
    assert read_answers(text, QUESTIONS).answers == {"questions.why": "Because.", "questions.why_not": "> A quotation."}


def test_an_answer_may_begin_on_the_headings_line():
    text = "questions.why: Because.\n## questions.why_not: An earlier title (2 points) No reason.\n"
    assert read_answers(text, QUESTIONS).answers == {"questions.why": "Because.", "questions.why_not": "No reason."}


def test_answers_are_found_however_they_are_saved(tmp_path):
    room = Classroom(tmp_path, QUESTION)
    text = sheet("Répétitions say little.")
    saved = {
        "utf16": {"ANSWERS.md": text.encode("utf-16")},
        "windows": {"answers.md.txt": text.replace("\n", "\r\n").encode("cp1252")},
        "renamed": {"NB/Answers (1).MD": text.encode("utf-8-sig"), "skeletons/ANSWERS.md": sheet(BLANK)},
        "readme": {"README.txt": text},
    }
    room.grade(folders(**{name: {NB: answer(50)} | files for name, files in saved.items()}))
    assert (room.out / "report.html").read_text(encoding="utf-8").count("<pre>Répétitions say little.</pre>") == 4


def test_a_description_is_found_in_a_method_or_a_helper(judge):
    heading, _, code = TEXTBOOK.partition("\n")
    bare = code.partition("\n")[2]
    in_method = edit(bare, ("        if self.bestModel:\n", f"        {heading}\n        if self.bestModel:\n"))
    for files in ({NB: in_method}, {NB: bare, "NB/ideas.py": heading}):
        task = judge(files, "nb.best", public_only=True)["nb.best"]
        assert "marks the words after a negation" in task.verdict.writeup and task.unmarked == 5
