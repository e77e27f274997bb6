"""A whole term from an installed wheel, by the commands and the files in the docs, as they are written."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import tomlkit
from support.commands import NB, ROOT, TEXTBOOK, edit, read_csv, reviews_csv, write_files, zipped

from autograder.cli import app
from autograder.course.toml_files import merged
from coursekit.reviews import synthetic

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LR = "LR/logreg.py"


class Reader:
    """Does what a page says, one block of it after another."""

    def __init__(self, page, folder, programs=None):
        self.blocks = BLOCK.findall((ROOT / page).read_text(encoding="utf-8"))
        self.folder = folder
        self.environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self.environment["SLURM_ARRAY_TASK_ID"] = "1"
        self.environment["PATH"] = f"{programs or Path(sys.executable).parent}:{os.environ['PATH']}"

    def through(self, words):
        """Up to the block that has these words. Returns what that one printed."""
        while True:
            language, text = self.blocks.pop(0)
            printed = self.follow(language, text)
            if words in text:
                return printed

    def pass_over(self, words):
        assert words in self.blocks.pop(0)[1]

    def follow(self, language, text):
        # On a wrong answer these two end with status 1, and a reader goes on.
        text = re.sub(r"(?m)^((\S+ -m )?autograder check|pytest)[^#;\n]*", r"\g<0> || [ $? = 1 ] ", text)
        if language == "toml":
            settings = self.folder / "course.toml"
            settings.write_text(
                tomlkit.dumps(merged(tomlkit.parse(settings.read_text()).unwrap(), tomlkit.parse(text).unwrap()))
            )
        elif language != "sh":
            heading, _, content = text.partition("\n")
            write_files(self.folder, {heading.split()[1]: content})
        else:
            done = subprocess.run(
                ["bash", "-ec", f"{text}\npwd"], cwd=self.folder, env=self.environment, capture_output=True, text=True
            )
            assert done.returncode == 0, text + done.stdout + done.stderr
            self.folder = Path(done.stdout.splitlines()[-1])
            return done.stdout
        return ""


def totals(folder):
    return {row["students"]: (row["total"], row["max_total"]) for row in read_csv(folder / "grades.csv")}


@pytest.mark.skipif(sys.platform != "linux", reason="it grades with confinement")
@pytest.mark.xdist_group("installed")
def test_a_term(installed, tmp_path):
    staff = Reader("docs/instructors.md", tmp_path, installed.parent)
    staff.pass_over("pip install .")  # the fixture has
    assert re.match(r"\d+\.\d+\.\d+\n", staff.through("autograder init"))
    course = staff.folder
    private = synthetic.reviews(2)
    write_files(
        course,
        {
            "data/reviews.csv": reviews_csv(synthetic.reviews(1)),
            "data/private.csv": reviews_csv(private),
            ".course/secret": "for tests",
        },
    )
    report = staff.through("autograder baselines")
    assert "400 reviews in the corpus, and 400 held out" in report and "thresholds = { cv_accuracy = 0." in report
    assert "rnn" not in report and "logreg.gradient" in report

    author = Reader("docs/own-parts.md", course, installed.parent)
    author.through("test_empty_review")
    assert "autograder points to 87." in staff.through("autograder release")
    with zipfile.ZipFile(course / "hw1.zip") as bundle:
        assert not [name for name in bundle.namelist() if "logreg" in name or "gradescope_tests" in name]
        everything = b" ".join(map(bundle.read, bundle.namelist()))
    assert not [review for review in private if " ".join(review.words).encode() in everything]
    assert b"Reviews collected for this course." in everything and b"private.csv" not in everything
    assert "gradescope_tests/test_extra.py" in zipfile.ZipFile(course / "hw1-gradescope.zip").namelist()

    assert "for 92 in all" in Reader("docs/gradescope.md", course, installed.parent).through("gradescope")

    # A student sets up, answers with one minor mistake, checks and packs.
    home = tmp_path / "student"
    shutil.unpack_archive(course / "hw1.zip", home)
    assert "nb.signal_words" not in (home / NB).read_text()
    answer = edit(TEXTBOOK[: TEXTBOOK.index("def analyze_model")], ("math.log(prior)", "prior"))
    skeleton = (home / NB).read_text()
    answer += skeleton[skeleton.index("def analyze_model") :]
    write_files(home, {NB: answer})
    student = Reader("docs/students.md", home)
    checked = student.through("autograder check")
    assert "The prior is added without its logarithm" in checked and "signal_words" not in checked
    assert "of the 75 points" in checked

    # Staff add a word of the probes to the stop list, and drop a file. The student's work is untouched.
    stop_list = course / "NB/data/english.stop"
    stop_list.write_text(stop_list.read_text() + "plot\n")
    staff.through("--update")
    with (home / "keys/contents.txt").open("a") as contents:
        contents.write("\nNB/data/dropped.txt")
    write_files(
        home, {"NB/data/dropped.txt": "", "NB/notes.txt": "mine", "update.zip": (course / "update.zip").read_bytes()}
    )
    student.folder = home
    student.through("update.zip")
    assert (home / NB).read_text() == answer and (home / "NB/notes.txt").exists()
    assert "plot\n" in (home / "NB/data/english.stop").read_text() and not (home / "NB/data/dropped.txt").exists()

    # The second assignment's bundle stands alone.
    second = tmp_path / "second"
    shutil.unpack_archive(course / "hw2.zip", second)
    reference = (course / "solutions" / LR).read_text()
    write_files(second, {LR: edit(reference, (" + l2 * w", ""))})
    student.folder = second
    student.environment["PYTHONPATH"] = str(second)
    checked = student.follow(
        "sh", "../student/.venv/bin/python -m autograder check; ../student/.venv/bin/python LR/compare.py"
    )
    assert "The gradient leaves out the penalty" in checked and "16 of the 20" in checked
    assert "Naive Bayes, plain, on the same folds" in checked and not (second / NB).exists()

    classes = {
        "hw1-submissions.zip": zipped(
            {
                "Ann Lee.zip": (home / "NB/submission.zip").read_bytes(),
                f"Bo Wu/{NB}": "import sklearn\nclass NaiveBayes(sklearn.Model): pass",
            }
        ),
        "hw2-submissions.zip": zipped({f"Ann Lee/{LR}": (second / LR).read_text(), f"Bo Wu/{LR}": reference}),
        "roster.csv": "Name,Email\nAnn Lee,ann@example.edu\nBo Wu,bo@example.edu\n",
    }
    write_files(course, classes)
    assert "imports sklearn, which this part does not allow" in staff.through("--roster")
    ann, _ = read_csv(course / "hw1-results/grades.csv")
    assert (ann["nb.multinomial"], ann["nb.test_empty_review"], "nb.signal_words" in ann) == ("24", "2", False)
    assert totals(course / "hw1-results") == {"Ann Lee": (ann["total"], "92"), "Bo Wu": ("0", "92")}
    assert totals(course / "hw2-results") == {"Ann Lee": ("16", "20"), "Bo Wu": ("20", "20")}
    assert "Homework 2" in (course / "hw2-results/Bo Wu/feedback.html").read_text()

    write_files(course, {"hw1-results/decisions.toml": '["Bo Wu"]\nreason = "Agreed"\npoints.nb.test_empty_review = 1'})
    staff.pass_over("autograder mark")  # it serves until it is stopped
    staff.follow("sh", "autograder mark hw1-results --accept-remaining")
    assert len(list(course.glob("hw1-results/hand-back/pages/*.html"))) == 2
    assert "Code was run for 0" in staff.through("grade --out hw1-results")
    assert totals(course / "hw1-results")["Bo Wu"] == ("1", "92")
    staff.pass_over("--container")  # test_container.py has it
    staff.through("--merge")
    author.through("hw3.zip")
    assert "ngrams/ngrams.py" in zipfile.ZipFile(course / "hw3.zip").namelist()

    staff.through("--from")
    assert not staff.blocks and not author.blocks and not student.blocks
    next_year = staff.folder
    assert not [path for path in next_year.iterdir() if path.suffix in (".zip", ".csv") or "results" in path.name]
    assert "due" not in (next_year / "course.toml").read_text()
    staff.follow(
        "sh", "autograder release --assignment hw3 --out again.zip && autograder handout --assignment hw1 --out hw1.pdf"
    )
    assert (next_year / ".course/secret").read_text().strip() != "for tests"
    assert (next_year / "data/private.csv").exists() and (next_year / "parts/logreg/checks.py").exists()


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_every_other_command_in_the_docs_is_understood(page):
    """Those that need a download, a platform or an hour are parsed, and not run."""
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        for line in text.splitlines():
            if language == "sh" and line.startswith("autograder ") and "--version" not in line:
                command, _, _ = app.parse_args(shlex.split(line, comments=True)[1:], exit_on_error=False)
                assert command.__name__ == line.split()[1]
