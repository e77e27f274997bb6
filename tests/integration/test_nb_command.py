"""`python NaiveBayes.py`, as a student runs it."""

import re
import runpy
import shutil
import sys
from collections import Counter, defaultdict
from typing import ClassVar

import pytest
from scipy.stats import binomtest
from support.commands import NB, ROOT, TEXTBOOK, edit, run, write_files

from coursekit.reviews import copying, synthetic
from coursekit.reviews.classifier import ReviewClassifier, Split, fold_split
from coursekit.reviews.comparing import Comparison
from coursekit.reviews.corpus import Document, into_folds
from coursekit.reviews.deciding import deciding_words

REFERENCE = ROOT / "solutions" / NB


def accuracy(*arguments, program=REFERENCE):
    return float(re.search(r"^\[INFO\]\tAccuracy: (\d\.\d{6})$", run(program, *arguments).stdout, re.MULTILINE)[1])


@pytest.fixture
def reviews(tmp_path):
    corpus = synthetic.reviews(each_class=30)
    files = {f"{review.classifier}/{number}.txt": " ".join(review.words) for number, review in enumerate(corpus)}
    return write_files(tmp_path / "reviews", files)


def test_published_figures(real_data, tmp_path):
    assert (accuracy(), accuracy("-b")) == (0.8165, 0.829)
    assert accuracy("-m") >= 0.9
    assert accuracy("-fbm") >= 0.83
    write_files(tmp_path, {"data/english.stop": (real_data / "stopwords/smart.stop").read_bytes()})
    shutil.copy(REFERENCE.with_name("best_model.py"), tmp_path)
    assert accuracy("-f", program=shutil.copy(REFERENCE, tmp_path)) == 0.811


def test_no_data_at_hand_is_said_plainly():
    lines = run(REFERENCE, "-fb").stdout.splitlines()
    assert all(line.startswith("[INFO]\t") for line in lines)
    assert "Synthetic reviews" in lines[0]
    assert lines[1].endswith("stop words removed (-f), binary counts (-b)")
    assert [line.split()[2] for line in lines[2:12]] == list("0123456789")
    assert [len(line.partition(": ")[2].split()) for line in lines[-2:]] == [10, 10]


def test_skeleton_says_what_to_write_first():
    assert run(ROOT / NB, ok=False).stderr == "Not written yet: write addDocument (nb.multinomial)\n"


def test_two_folders_and_a_file(reviews, tmp_path):
    assert accuracy(reviews, "-m", reviews) > 0.95
    write_files(tmp_path, {"one.txt": "superb witty warm", "other.txt": b"dull \xff flat lazy", "empty.txt": ""})
    assert run(REFERENCE, reviews, tmp_path / "one.txt").stdout.split()[-1] == "pos"
    assert run(REFERENCE, "-b", reviews, tmp_path / "other.txt").stdout.split()[-1] == "neg"
    assert run(REFERENCE, "-m", reviews, tmp_path / "empty.txt").stdout.split()[-1] in ("pos", "neg")


def test_errors_are_listed(reviews):
    wrong = re.findall(r"Wrong: (\S+)", run(REFERENCE, "-e", reviews).stdout)
    assert len(wrong) == round(60 * (1 - accuracy(reviews))) > 0
    assert all((reviews / name).exists() for name in wrong)


def test_stray_files_and_folder_case_change_nothing(reviews):
    before = run(REFERENCE, reviews).stdout
    write_files(reviews, {"pos/.DS_Store": b"\0\xff", "neg/Thumbs.db": b"\xff", "README": "x", "pos/old/1.txt": "dull"})
    (reviews / "neg").rename(reviews / "NEG")
    assert run(REFERENCE, reviews).stdout == run(REFERENCE, reviews, "--one-process").stdout == before


def test_bad_input_gets_one_line(reviews, tmp_path):
    write_files(
        tmp_path, {"half/pos/1.txt": "fun", "half/neg/.DS_Store": "", "few/pos/1": "a", "few/neg/1": "b", "x.zip": "PK"}
    )
    for arguments, cause in [
        (["nowhere"], "nowhere does not exist"),
        ([reviews, "nowhere"], "nowhere does not exist"),
        (["half"], "neg is missing or holds no reviews"),
        (["few"], "at least 10 reviews"),
        (["x.zip"], "corrupt"),
        (["-x"], "Unknown option: -x"),
    ]:
        [line] = run(REFERENCE, *arguments, ok=False, cwd=tmp_path).stderr.splitlines()
        assert cause in line


def test_a_classifier_that_returns_nothing_is_told_so(tmp_path):
    write_files(tmp_path, {"NaiveBayes.py": edit(TEXTBOOK, ('return "pos" if', '"pos" if'))})
    assert "classify returned None" in run(tmp_path / "NaiveBayes.py", ok=False).stderr


def test_help_lists_every_option():
    words = run(ROOT / NB, "-h").stdout.split()
    assert {"-f", "-b", "-m", "-e", "--errors", "--one-process", "TRAIN", "TEST"} <= set(words)


def test_importing_the_skeleton_imports_nothing_slow():
    modules = run("-c", "import sys, NaiveBayes; print(*sys.modules)", cwd=ROOT / "NB").stdout.split()
    assert not {"cyclopts", "numpy"} & set(modules)


@pytest.mark.parametrize(("binary", "scores"), [(False, [-5.59, -5.55]), (True, [-3.99, -2.77])])
def test_the_reference_gives_the_scores_of_the_handouts_example(monkeypatch, binary, scores):
    monkeypatch.syspath_prepend(REFERENCE.parent)
    model = runpy.run_path(str(REFERENCE))["NaiveBayes"]()
    model.naiveBayesBool = binary
    model.addDocument("pos", ["fun", "fun", "cast"])
    assert model.classify(["dull"]) == "pos"  # the only class so far
    model.addDocument("neg", ["dull", "plot"])
    model.addDocument("neg", ["dull", "fun"])
    words = ["fun", "dull"] if binary else ["fun", "fun", "fun", "dull"]
    assert [model.score("pos", words), model.score("neg", words)] == pytest.approx(scores, abs=0.005)
    assert model.classify(words) == "neg"


# Sharing refuses to fork beside torch, which other tests import, so this runs in a process of its own.
SHARING = """
from pathlib import Path
from coursekit.reviews import sharing, synthetic
from coursekit.reviews.classifier import fold_split
from coursekit.reviews.corpus import into_folds

folds = into_folds(synthetic.reviews(each_class=10))

def train(reviews):
    model = []
    {before}
    try:
        for review in reviews:
            model.append(review.name)
    except BaseException:
        pass
    return model

def test(model, fold):
    {testing}
    return model

result = sharing.cross_validate(folds, train, test, cores={cores}, scratch=Path.cwd())
orders = [train(fold_split(folds, fold).train) for fold in range(10)]
final_order = train(review for fold in folds for review in fold)
print(None if result is None else result == (orders, final_order))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="training is shared on Linux only")
@pytest.mark.parametrize("cores", [1, 4])
@pytest.mark.parametrize(
    ("before", "testing", "printed"),
    [
        ("", "", "True"),
        ("reviews = list(reviews)[:]", "", "True"),
        ("log = open(__import__('os').devnull)", "", "None"),
        ("", "Path('state').touch()", "None"),
        ("", "assert fold != 3", "None"),
    ],
    ids=["plain", "reads-all-at-once", "holds-a-file", "writes-a-file", "one-fold-fails"],
)
def test_shared_training_matches_the_plain_loop_or_gives_none(tmp_path, cores, before, testing, printed):
    script = SHARING.format(before=before, testing=testing, cores=cores)
    assert run("-c", script, cwd=tmp_path).stdout.split() == [printed]


class Recording(ReviewClassifier):
    def __init__(self):
        self.seen = defaultdict(lambda: defaultdict(list))

    def addDocument(self, classifier, words):
        self.seen["reviews"]["all"].append(" ".join(words))

    def reviews(self):
        return self.seen["reviews"]["all"]


class OnTheClass(Recording):
    totals: ClassVar = Counter()

    def addDocument(self, classifier, words):
        self.totals[classifier] += 1


class WithAClosure(Recording):
    def __init__(self):
        super().__init__()
        self.size = lambda: len(self.seen)


class WithADefault(Recording):
    def __init__(self):
        super().__init__()
        self.size = lambda seen=self.seen: len(seen)


class WithABoundFactory(Recording):
    def __init__(self):
        super().__init__()
        self.ids = defaultdict()
        self.ids.default_factory = self.ids.__len__


class CachesOnTheClass(Recording):
    cache: ClassVar = []

    def reviews(self):
        self.cache.append(1)


class WithItsOwnTrain(Recording):
    def train(self, split):
        super().train(split)


@pytest.mark.parametrize(
    "model_class",
    [Recording, OnTheClass, WithAClosure, WithADefault, WithABoundFactory, CachesOnTheClass, WithItsOwnTrain],
)
def test_sharing_by_copies_matches_the_plain_loop_or_gives_none(model_class):
    def learn(model, reviews):
        model.train(Split(train=reviews))
        return model

    def test(model, fold):
        return model.reviews()

    folds = into_folds(synthetic.reviews(each_class=10))
    shared = copying.cross_validate(folds, model_class, model_class, learn, test)
    if model_class is not Recording:
        assert shared is None
        return
    assert shared[0] == [test(learn(Recording(), fold_split(folds, fold).train), fold) for fold in range(10)]
    assert len(test(shared[1], 0)) == 20


def test_a_review_typed_by_hand_is_prepared_as_the_corpus_was(tmp_path):
    files = {
        f"train/{label}/{n}.txt": f"{word} !" for n in range(3) for label, word in (("pos", "great"), ("neg", "dull"))
    }
    files |= {"train/pos/more.txt": "great", "mine.txt": "DULL!", "test/pos/a.txt": "Great!", "test/neg/a.txt": "Dull."}
    write_files(tmp_path, files)
    for arguments, expected in (
        (["mine.txt"], "Label: neg"),
        (["--text", "So Dull!"], "Label: neg"),
        (["test"], "Accuracy: 1.0"),
    ):
        assert expected in run(REFERENCE, "train", *arguments, cwd=tmp_path).stdout


def test_the_report_explains_each_error_by_the_models_own_labels(tmp_path, page):
    reviews = synthetic.reviews(each_class=60)
    reviews[0].classifier = {"pos": "neg", "neg": "pos"}[reviews[0].classifier]
    write_files(tmp_path, {f"r/{own.classifier}/{own.name}": " ".join([*own.words, "<script>"]) for own in reviews})
    printed = run(REFERENCE, "r", "-b", "--report", "--against", "b", cwd=tmp_path).stdout
    accuracy = float(re.search(r"\tAccuracy: (\S+)", printed)[1])
    assert (
        "The two models give the same labels" in printed
        and "--against" in run(REFERENCE, "--against", "x", ok=False).stderr
    )

    page.goto((tmp_path / "output/report.html").as_uri())
    counts = [int(cell) for cell in page.locator(".confusion td").all_inner_texts()]
    assert sum(counts) == 120 and (counts[0] + counts[3]) / 120 == pytest.approx(accuracy, abs=0.01)
    assert page.locator("details > p").count() == counts[1] + counts[2] > 0 and page.locator("circle").count() == 5
    assert page.locator("summary mark").count() and not page.locator("script").count()
    assert "This is not a boring film." in page.inner_text("main")


def test_the_report_needs_no_binary_model_and_no_model_for_short_text(tmp_path):
    short = "        words[-12]\n        assert not self.naiveBayesBool or self.not_written()\n        testing ="
    stub = "    def not_written(self):\n        raise NotImplementedError\n\n    def features"
    write_files(tmp_path, {NB: edit(TEXTBOOK, ("        testing =", short), ("    def features", stub))})
    assert "it is not written yet" in run(tmp_path / NB, "--report", cwd=tmp_path).stdout
    assert ">error" in (tmp_path / "output/report.html").read_text(encoding="utf-8")


def test_the_deciding_words_are_the_fewest_that_mend_the_label():
    review = Document("pos", list("abcdefgh"))
    for needed in range(1, 8):
        found = deciding_words(
            review, list("abcdefg"), lambda words, needed=needed: "pos" if len(words) <= 8 - needed else "neg"
        )
        assert found == (list("abcdefg")[:needed], True)
    assert not deciding_words(review, ["a", "b", "c"], lambda words: "neg").mends


@pytest.mark.parametrize(("ours", "theirs"), [(81, 56), (5, 5), (0, 6), (3, 0), (900, 1000)])
def test_the_comparison_is_the_exact_sign_test(ours, theirs):
    assert Comparison(2000, ours, theirs).p_value == pytest.approx(binomtest(ours, ours + theirs).pvalue)
