"""A student's loop in the bundle: `check`, `pytest`, `pack` and the notebook."""

import shutil
import zipfile

import nbformat
import pytest
from support.commands import NB, TEXTBOOK, autograder, edit, reference_files, run, write_files
from support.notebooks import filled_in, run_all
from support.pythons import run_uv_pip

pytestmark = pytest.mark.xdist_group("quick loop")
NO_LOGARITHM = edit(
    TEXTBOOK,
    ("math.log(prior)", "prior"),
    ("        scores = {}\n", '        print("asked", words)\n        scores = {}\n'),
)


@pytest.fixture(scope="module")
def released(course, tmp_path_factory):
    path = tmp_path_factory.mktemp("released") / "students.zip"
    autograder("release", "--course", course, "--out", path)
    return path


@pytest.fixture
def home(released, tmp_path):
    shutil.unpack_archive(released, tmp_path / "home")
    return tmp_path / "home"


def test_one_task_quickly_and_not_twice(home, python):
    def check(*options, ok=True):
        return autograder("check", *options, python=python, cwd=home, ok=ok)

    write_files(home, {NB: TEXTBOOK})
    quick = check("--only", "nb.binary", "--quick").stdout
    assert "1 of 1 passed" in quick and "nb.multinomial" not in quick and "accuracy" not in quick
    first, again = (check("--only", "NB.Binary").stdout for _ in range(2))
    assert "20/20" in first and "has not changed" not in first and "20/20" in again and "has not changed" in again
    assert "The tasks are nb.multinomial" in check("--only", "nb.bnary", ok=False).stderr
    assert "no small examples" in check("--only", "rnn.score", "--quick", ok=False).stderr

    write_files(home, {NB: NO_LOGARITHM})
    assert "builds on nb.multinomial" in check("--only", "nb.binary", "--quick", ok=False).stdout
    printed = check("--only", "nb.multinomial", ok=False).stdout
    assert printed.index("A small change at line") < printed.index("Expected:") < printed.index("24/30")
    assert printed.count("Expected:") == 1 and "pytest -k nb.multinomial" in printed


def test_pytest_replays_a_failure_alone_in_the_students_code(home, python):
    def pytest_(*options, ok=False, typed="", folder=home):
        return run("-m", "pytest", "-p", "no:xdist", *options, python=python, cwd=folder, ok=ok, input=typed).stdout

    write_files(home, {NB: TEXTBOOK})
    assert "2 passed" in pytest_("-k", "binary", ok=True, folder=home / "NB")

    write_files(home, {NB: NO_LOGARITHM})
    printed = pytest_("-k", "nb.binary", "-x", "--pdb", typed="p sorted(scores)\nq\n")
    assert printed.count("\nasked [") == 1 and "without its logarithm" in printed
    assert f"{home / NB}(" in printed and "-> prior = " in printed and "(Pdb) ['neg', 'pos']" in printed

    write_files(home, {NB: edit(NO_LOGARITHM, ("scores = {}", "scores = {}; breakpoint()"))})
    printed = pytest_("-k", "small and multinomial", typed="c\nc\n")
    assert printed.count("(Pdb)") == 1 and "without its logarithm" in printed

    files = reference_files("rnn")
    write_files(
        home,
        files | {"RNN/models.py": edit(files["RNN/models.py"], ("super().__init__()", "super().__init__(); 1 / 0"))},
    )
    printed = pytest_("-k", "rnn.model")
    assert ">       super().__init__(); 1 / 0" in printed and "ZeroDivisionError" in printed


def test_pack_warns_of_zeros_and_leaves_out_what_was_provided(home, python):
    write_files(home, {NB: edit(TEXTBOOK, ("scores = {}", "scores = }")), "NB/data/mine.txt": "good"})
    with (home / "keys/contents.txt").open("a") as contents:  # a synthetic course has no such file
        contents.write("\nNB/data/given.csv")
    write_files(home, {"NB/data/given.csv": "sentiment,content"})
    warnings = autograder("pack", python=python, cwd=home).stderr
    assert "nb.best would score 0. Python cannot read the file (NaiveBayes.py, line 42)" in warnings
    assert set(zipfile.ZipFile(home / "submission.zip").namelist()) == {
        NB,
        "NB/data/mine.txt",
        "RNN/main.py",
        "RNN/models.py",
    }

    write_files(home, {NB: edit(TEXTBOOK, ("marked, negated = [], False", "marked = []"))})
    assert "warning: nb.best would score 0" in autograder("pack", "--only", "nb", python=python, cwd=home).stderr


def test_the_blank_notebook_runs_and_the_last_run_of_a_cell_counts(home, python):
    skeleton = (home / NB).read_text()
    path = filled_in(home, "nb", {NB: skeleton})
    right = TEXTBOOK.partition("def analyze_model")[0].replace("folder = Path(__file__).parent", "")
    quick = 'notebook.check("nb.multinomial", quick=True)'
    cells = [
        right.replace("math.log(prior)", "prior"),
        quick,
        right,
        quick,
        "main()",
        skeleton.partition("if __name__")[0],
    ]
    *_, ran, checked, _, _, wrong, _, mended, by_itself, _ = run_all(path, python, more_cells=cells)
    assert "Not written yet" in ran and "Total: 0 of" in checked
    assert "nb.ipynb, cell 8, line" in wrong and "1 of 1 passed" in mended and "Accuracy" in by_itself


def test_the_notebook_works_after_its_first_cell_upgrades_a_loaded_chardet(home, python, tmp_path):
    """Colab has chardet 5.2.0, and `requests` imports it."""
    old_packages = tmp_path / "old-packages"
    run_uv_pip("install", "--no-deps", "--target", old_packages, "chardet==5.2.0")
    path = filled_in(
        home, "nb", {NB: edit(TEXTBOOK, ("math.log(prior)", "prior"), ("scores = {}", "scores = {}  # naïve"))}
    )
    notebook = nbformat.read(path, 4)
    first_cell = f"import sys; sys.path.insert(0, {str(old_packages)!r}); import chardet; del sys.path[0]; print(chardet.__version__)"
    answer_cells = [cell for cell in notebook.cells if not cell.source.startswith(("with notebook.", "notebook."))]
    notebook.cells = [nbformat.v4.new_code_cell(first_cell), *answer_cells]
    del notebook.cells[0]["id"]  # the bundle's notebook is of format 4.4, which has no cell ids
    nbformat.write(notebook, path)
    write_files(home, {"ANSWERS.md": "Naïve Bayes assumes independence."})

    commands = ['notebook.check("nb.multinomial", quick=True)', 'notebook.pack("nb")']
    loaded_version, *_, checked, packed = run_all(path, python, more_cells=commands)
    assert loaded_version == "5.2.0\n"
    assert "without its logarithm" in checked
    assert "Wrote submission.zip" in packed
    assert "# naïve" in zipfile.ZipFile(home / "NB/submission.zip").read(NB).decode()
