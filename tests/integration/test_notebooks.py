"""Notebooks that students have written themselves."""

import random

import pytest
from support.classroom import Classroom, answer
from support.commands import NB, ROOT, TEXTBOOK, edit, finding_ids, reference_files, write_files
from support.marking import ANSWER, QUESTION, Server, folders, mark
from support.notebooks import notebook

from autograder.course.course import Course
from autograder.course.starter import load_starter
from autograder.intake.answers import find_work
from autograder.intake.submission import read_submission
from autograder.pages import text

HEAD, _, REST = TEXTBOOK.partition("class NaiveBayes")
CLASS, _, REST = f"class NaiveBayes{REST}".partition("def analyze_model")
ANALYZE, _, MAIN = f"def analyze_model{REST}".partition("def main")
VALUE_CLASS = "class NaiveBayes:\n    def value(self): return "
TASKS = ("nb.multinomial", "nb.binary", "nb.signal_words")
CLUTTER = [
    "md:# My work",
    "!pip install nltk \\\n  numpy\n%matplotlib inline\nfrom google.colab import drive\ndrive.mount('/content/drive')",
    "%cd /content/drive\nimport os\nos.chdir('/content')\nfiles = !ls\nos.listdir?",
    "%%bash\nunzip data.zip",
    "pip install pandas",
    "import pandas as pd\nfrom sklearn.metrics import *\nwords = pd.read_csv('/content/x.csv')",
    "oops(this is no Python",
]
EXPERIMENTS = [
    "%%time\nnb = NaiveBayes()\nfor split in nb.crossValidationSplits('/content/imdb'):\n    nb.train(split)",
    "label = NaiveBayes().classify(input().split())\nprint(label)",
    f"def main{MAIN}",
    "main()",
    "NaiveBayes().train(1 / 0)",
    "class NaiveBayes(:",
]


def work_in(files, tmp_path, part="nb"):
    course = Course(ROOT)
    entries = read_submission(write_files(tmp_path, files)).entries
    return find_work(course, [load_starter(course, course.parts[part])], entries)


def value_of(tmp_path, *cells):
    """What the answer's class returns, when the file that the notebook stands for is run."""
    code = work_in({"a.ipynb": notebook(*cells)}, tmp_path).files("nb")[NB]
    names = {"__name__": "NaiveBayes"}
    exec(code, names)
    return names["NaiveBayes"]().value()


def test_a_right_answer_among_magics_drafts_and_experiments(judge):
    draft = edit(CLASS, ("count + 1", "count + 1 / 0"))
    cells = [*CLUTTER, HEAD, draft, ANALYZE, EXPERIMENTS[0], CLASS, *EXPERIMENTS]
    picture = {"output_type": "display_data", "data": {"image/png": "A" * 1_500_000}}  # past 16 MB in all
    tasks = judge({"Copy of Untitled3.ipynb": notebook(*cells, outputs=[picture])}, *TASKS, "nb.best")
    assert [tasks[task_id].points for task_id in TASKS] == [30, 20, 10] and tasks["nb.best"].verdict.works
    assert "marks the words after a negation" in tasks["nb.best"].verdict.writeup


@pytest.mark.parametrize("as_file", [False, True])
def test_findings_name_the_cell_and_the_line(judge, as_file):
    wrong = edit(CLASS, ("(total + size)", "total + size")), edit(ANALYZE, ("nb.vocabulary", "nb.vocabulary, 3"))
    if as_file:
        cells = [f"%%writefile NaiveBayes.py\n{HEAD}", *(f"%%writefile -a NaiveBayes.py\n{code}" for code in wrong)]
    else:
        cells = [HEAD, *(f"%%time\n{code}" for code in wrong)]
    tasks = judge({"hw.ipynb": notebook("md:Hello", *cells)}, "nb.multinomial", "nb.signal_words", public_only=True)
    for task, cell in zip(tasks.values(), (3, 4)):
        [finding] = [finding for finding in task.verdict.findings if finding.is_fault]
        assert (finding.file, finding.cell) == ("hw.ipynb", cell)
        assert cells[cell - 2].splitlines()[finding.line - 1].strip() == finding.code
        assert f"hw.ipynb, cell {cell}, line {finding.line}" in text.describe(finding)
        assert "NaiveBayes.py" not in text.describe(finding) and "(line" not in text.describe(finding)


def test_a_syntax_error_in_the_only_definition_is_shown(judge):
    [task] = judge({"a.ipynb": notebook(HEAD, edit(CLASS, ("scores = {}", "scores = }")))}, "nb.multinomial").values()
    assert finding_ids(task) == {"syntax"} and task.verdict.findings[0].cell == 2


def test_part_2_in_one_notebook(judge):
    files = reference_files("rnn")
    main = edit(files["RNN/main.py"], ("from models import RecurrentNetwork\n", ""))
    training = "data = utils.load_data()\nmodel = RecurrentNetwork(data.embeddings)\nmodel = train_model(model)"
    training += "\nSIZE, EMBEDDING_DIM = data.embeddings.shape\ntest_model = RecurrentNetwork(data.embeddings)"
    tasks = judge({"rnn.ipynb": notebook(files["RNN/models.py"], main, training)}, "rnn.model", "rnn.training")
    assert [task.points for task in tasks.values()] == [8, 7]


USES = "class NaiveBayes:\n    def value(self):\n        return X"


@pytest.mark.parametrize(
    ("cells", "value"),
    [
        ((USES, "X = 1", "X = 2"), 2),
        (("X = open('typo')", "X = 3", USES), 3),
        (("with open('typo') as file:\n    X = 1", "X = 3; Y = 4", USES), 3),
        (("X = []", "for n in range(2):\n    X.append(n)", "X += [5]", USES), [0, 1, 5]),
        (("X = {}", "def fill():\n    X['a'] = 1", "fill()", USES), {"a": 1}),
        (("def load():\n    global X\n    X = 7", "load()", USES), 7),
        (("def fill(table):\n    table.add(1)", "X = set()\nfill(X)\nprint(X, 1 / 0)", USES), {1}),
        (("X = 1", USES, "for X in (8, 9):\n    NaiveBayes().missing()"), 1),
        (("X = 1", USES, "def value(self):\n    return X + 1\nNaiveBayes.value = value"), 2),
        (("X = 1", USES, "class NaiveBayes(NaiveBayes):\n    def value(self):\n        return super().value() + 5"), 6),
        (("%time X = (7\n% 4)", USES), 3),
        (("!ls\nX = '''a\n%b'''", USES), "a\n%b"),
        (("from math import *", "X = floor(2.5)", USES), 2),
        (("try:\n    import no_such as X\nexcept ImportError:\n    X = 0", USES), 0),
        (("X = 4", USES, "from NaiveBayes import NaiveBayes"), 4),
        (("X = 4", USES, "if __name__ == '__main__':\n    X = 1 / 0"), 4),
        (("X = []", "class NaiveBayes:\n    def value(self):\n        X.append(1)\n        return X", "def go():\n    NaiveBayes().value()", "result = go()"), [1]),
        (("for w in open('typo'):\n    line = w", "X = []", "for w in 'ab':\n    line = w\n    X.append(line)", USES), ["a", "b"]),
        (("def X():\n    pass", "X = 1", USES, "nb = NaiveBayes().missing()", "for X in nb:\n    print(X)"), 1),
        (("X = {1}", USES, "nb = NaiveBayes().missing()", "X.update(nb.words)", "data = open('typo')", "X.intersection(data)"), {1}),
        (("def add_to(cls):\n    return lambda f: setattr(cls, f.__name__, f)", USES, "@add_to(NaiveBayes)\ndef value(self):\n    return 9"), 9),
        (("class NaiveBayes:\n    bestModel = False\n    def value(self):\n        return self.bestModel", "NaiveBayes.bestModel = True"), False),
        ((f"%%writefile NaiveBayes.py\nX = 1\n{USES}", "X = 2", USES), 2),
        (("X = 2", USES, f"%%writefile NaiveBayes.py\nX = 1\n{USES}"), 1),
        (("N = 2", "class NaiveBayes:\n    n = [N for _ in 'ab']\n    def value(self):\n        return self.n", "N = 1 / 0"), [2, 2]),
    ],
)  # fmt: skip
def test_the_answer_has_what_it_would_have_in_the_kernel(tmp_path, cells, value):
    assert value_of(tmp_path, *cells) == value


@pytest.mark.parametrize("seed", range(20))
def test_random_cells_give_the_value_that_running_them_all_gives(tmp_path, seed):
    rng = random.Random(seed)
    forms = [
        "{a} = [{n}]",
        "{a} = {b} + [{n}]",
        "{a}.append({n})",
        "{a} += [len({b})]",
        "def f():\n    return {a} + [{n}]",
    ]
    forms += ["{a} = f()", "if len({b}) > 2:\n    {a} = [{n}]", "def g():\n    {a}.append({n})", "g()", "{a}[0] = {n}"]
    cells = ["X = [0]\nY = [0]\nZ = [0]", "def f():\n    return [0]\ndef g():\n    pass"]
    cells += [rng.choice(forms).format(a=rng.choice("XYZ"), b=rng.choice("XYZ"), n=n) for n in range(14)]
    cells.insert(rng.randrange(len(cells)), USES)
    names = {}
    exec("\n".join(cells), names)
    assert value_of(tmp_path, *cells) == names["X"]


def test_a_file_comes_before_a_notebook_and_a_skeleton_after(tmp_path):
    in_notebook = {"NB/mine.ipynb": notebook(HEAD, CLASS)}
    both = work_in({NB: TEXTBOOK} | in_notebook, tmp_path / "both")
    assert both.files("nb") == {NB: TEXTBOOK.encode()} and both.guesses
    released = edit(
        (ROOT / NB).read_text(), ("    def __init__", "    folder = Path(__file__).parent\n\n    def __init__")
    )
    with_skeleton = work_in({NB: released} | in_notebook, tmp_path / "skeleton")
    assert b"math.log(prior)" in with_skeleton.files("nb")[NB] and not with_skeleton.guesses


def test_a_scratch_notebook_is_no_rival(tmp_path):
    work = work_in({"hw.ipynb": notebook(HEAD, CLASS), "scratch.ipynb": notebook(ANALYZE)}, tmp_path)
    assert b"class NaiveBayes" in work.files("nb")[NB]


def test_a_class_of_notebooks(tmp_path):
    room = Classroom(tmp_path, QUESTION)
    uploads = {
        "ann": {"hw.ipynb": notebook(answer(50), f"md:## questions.why\n{ANSWER}")},
        "bo": {"hw.ipynb": notebook("md:## Imports and so on", answer(60))},
        "cut": {"hw.ipynb": notebook(answer(70))[:-20]},
        "other": {"hw.ipynb": notebook("print(1)")},
        "two": {"a.ipynb": notebook(answer(10)), "b.ipynb": notebook(answer(20))},
    }
    room.grade(folders(**uploads))
    assert list(room.column("status").values()) == ["ok", "ok", "unopened", "no_files", "choose"]
    assert "is not a notebook" in room.attention("Ungraded: the upload") and "defines none" in room.attention(
        "No answer"
    )
    room.decide('[two]\nfiles = ["b.ipynb"]')
    assert room.grade()["two"] == "20"
    mark(room.out, "--accept-remaining")
    assert [room.column("questions.why")[name] for name in ("ann", "bo")] == ["10", ""]
    with Server(room.out) as server:
        page = server.page(server.answer("bo"))
    assert "Imports and so on" in page and "earns 60" in page and "cell_type" not in page


@pytest.mark.parametrize(
    "cells",
    [
        ["x = " + "1+" * 100_000 + "1"],
        ["(" * 50_000],
        ["!a\n" * 5000],
        ["x" * 600_000],
        ["\0"],
        ["x = 1"] * 6000,
        [" " * 400_000 + "x(\ny"],
        [f"def f{n + 1}(): f{n}()\nf{n + 1}()" for n in range(4000)],
    ],
    ids=["deep", "open", "magics", "long", "null", "many", "spaces", "calls"],
)
def test_odd_cells_crash_nothing(tmp_path, cells):
    work = work_in({"a.ipynb": notebook(*cells, answer(1))}, tmp_path)
    assert NB in work.files("nb") or "past the limit" in work.unopened


@pytest.mark.parametrize(
    "cells",
    [
        ["SIZE = 7", "class NaiveBayes[T]:\n    size = SIZE\n    def value(self): return self.size", "SIZE = 8"],
        ["def first[T](items: list[T], index=0) -> T: return items[index]", f"{VALUE_CLASS}first([7])"],
        [
            "type Count = int",
            "type Counts = dict[str, Count]",
            f"{VALUE_CLASS}Counts.__value__.__args__[1].__value__(7)",
        ],
        ['SIZES = {"a": 7}', VALUE_CLASS + 'int(f"{SIZES["a"]}")'],
        ["PAIR = (1, 7)", "match PAIR:\n    case (_, SIZE): pass", f"{VALUE_CLASS}SIZE"],
    ],
)
def test_current_syntax_is_followed_across_cells(tmp_path, cells):
    assert value_of(tmp_path, *cells) == 7
