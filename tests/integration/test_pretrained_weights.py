"""A best model that carries fitted weights is held for staff and loses no points. A sentiment lexicon is not held."""

import math
import runpy
from collections import Counter
from functools import cache

import pytest
from support.commands import NB, ROOT, findings, grade, make_course, write_files

from coursekit import datasets
from coursekit.reviews import synthetic
from coursekit.reviews.corpus import normalise, read_reviews

MODEL = """\
# My best model: binary counts, features of word pairs if PAIRS is set, and a weight for some features.
import math
from collections import Counter

from weights import PAIRS, WEIGHTS


class NaiveBayes:
    def __init__(self):
        self.stopWordsFilter = self.naiveBayesBool = self.bestModel = False
        self.counts = {"pos": Counter(), "neg": Counter()}
        self.totals = Counter()
        self.documents = Counter()
        self.vocabulary = set()

    def get_features(self, words):
        if self.bestModel and PAIRS:
            words = words + [f"{first} {second}" for first, second in zip(words, words[1:])]
        return set(words) if self.naiveBayesBool or self.bestModel else words

    def addDocument(self, label, words):
        features = self.get_features(words)
        self.counts[label].update(features)
        self.totals[label] += len(features)
        self.documents[label] += 1
        self.vocabulary.update(features)

    def score(self, label, features):
        denominator = self.totals[label] + len(self.vocabulary)
        likelihoods = [math.log((self.counts[label][feature] + 1) / denominator) for feature in features]
        return math.log(self.documents[label]) + math.fsum(likelihoods)

    def classify(self, words):
        features = self.get_features(words)
        margin = self.score("pos", features) - self.score("neg", features)
        if self.bestModel:
            carried = math.fsum(WEIGHTS.get(feature, 0) for feature in features)
            MIXING
        return "pos" if margin > 0 else "neg"
"""
ADDED = "margin += carried"
SCALED = "margin += carried / 20"
NEEDS_A_CORPUS = "assert self.documents['pos'] > 100; margin += carried / 20"
POSITIVE_WORDS = "great excellent wonderful best perfect amazing superb brilliant love beautiful memorable hilarious"
NEGATIVE_WORDS = "bad worst awful terrible boring waste poor stupid horrible dull worse ridiculous lame mess"


def fit_weights(labelled_features, weight_count, by_ratio=False):
    """Return the log-count ratios of the `weight_count` features that depend most on the label.

    With `by_ratio`, these are the largest ratios, which are mostly those of rare words.
    """
    counts = {"pos": Counter(), "neg": Counter()}
    for label, features in labelled_features:
        counts[label].update(set(features))
    positive, negative = counts.values()
    totals = positive + negative
    ratios = {name: round(math.log((positive[name] + 1) / (negative[name] + 1)), 3) for name in totals}
    z_scores = {name: (positive[name] - negative[name]) / math.sqrt(totals[name]) for name in totals}
    scores = ratios if by_ratio else z_scores
    return {name: ratios[name] for name in sorted(totals, key=lambda name: (-abs(scores[name]), name))[:weight_count]}


@cache
def read_test_split_features():
    """Return the label and the words of each review in aclImdb's test split."""
    read_test_split = runpy.run_path(str(ROOT / "solutions/parts/nb/held_out.py"))["read_test_split"]
    labels = read_test_split(datasets.fetch("aclimdb"))
    return [(label, normalise(text.decode(errors="replace"))) for text, label in labels.items()]


def grade_best_model(directory, course, weights, mixing, pairs=False):
    """Return the row of grades.csv, and the verdict of nb.best."""
    files = {NB: MODEL.replace("MIXING", mixing), "NB/weights.py": f"PAIRS = {pairs}\nWEIGHTS = {weights!r}\n"}
    row = grade(write_files(directory / "one", files), directory / "out", course, "--jobs", 1)["one"]
    return row, next(task["verdict"] for task in row["result"]["tasks"] if task["id"] == "nb.best")


@pytest.fixture(scope="module")
def synthetic_course(course, tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("course"), like=course)


@pytest.fixture(scope="module")
def synthetic_weights():
    def get_features(words):
        return words + [f"{first} {second}" for first, second in zip(words, words[1:])]  # noqa: RUF007

    reviews = synthetic.reviews(seed=1, each_class=2000)
    return fit_weights([(review.classifier, get_features(review.words)) for review in reviews], 60)


@pytest.mark.parametrize(
    "mixing",
    [
        SCALED,
        NEEDS_A_CORPUS,
        "margin += carried / 20 * (self.documents['pos'] > 100)",
        "margin = carried if abs(margin) < 0.2 else margin",
    ],
)
def test_synthetic_fitted_weights_are_held(synthetic_course, synthetic_weights, tmp_path, mixing):
    row, verdict = grade_best_model(tmp_path, synthetic_course, synthetic_weights, mixing, pairs=True)
    assert findings(row, "nb.best", ["staff"]) == {"pretrained-weights"}
    assert verdict.get("implausible")
    assert not findings(row, "nb.best")


@pytest.mark.parametrize("mixing", [ADDED, "margin += 20 * carried", NEEDS_A_CORPUS])
def test_a_synthetic_lexicon_is_not_held(synthetic_course, tmp_path, mixing):
    lexicon = dict.fromkeys(synthetic.OPINIONS["pos"], 0.5) | dict.fromkeys(synthetic.OPINIONS["neg"], -0.5)
    row, verdict = grade_best_model(tmp_path, synthetic_course, lexicon, mixing, pairs=True)
    assert not findings(row, "nb.best", ["mistake", "error", "staff"])
    assert not verdict.get("implausible")
    assert verdict.get("has_prior_knowledge")


def test_a_model_with_no_word_list_has_no_prior_knowledge(synthetic_course, tmp_path):
    _, verdict = grade_best_model(tmp_path, synthetic_course, {}, ADDED, pairs=True)
    assert verdict["works"]
    assert not verdict.get("has_prior_knowledge")


def test_a_model_that_fails_on_every_test_is_held(synthetic_course, synthetic_weights, tmp_path):
    mixing = "assert 'flawless' not in self.vocabulary; margin += carried / 20"
    row, verdict = grade_best_model(tmp_path, synthetic_course, synthetic_weights, mixing, pairs=True)
    assert findings(row, "nb.best", ["staff"]) == {"pretrained-weights-untested"}
    assert verdict.get("implausible")


@pytest.fixture
def current_real_course(real_course, tmp_path):
    return make_course(tmp_path / "course", synthetic=False, like=real_course)


@pytest.mark.parametrize("by_ratio", [False, True])
def test_weights_fitted_on_the_held_out_source_are_held(current_real_course, tmp_path, by_ratio):
    weights = fit_weights(read_test_split_features(), 1311, by_ratio)
    row, verdict = grade_best_model(tmp_path, current_real_course, weights, "margin += carried / 3")
    assert findings(row, "nb.best", ["staff"]) == {"pretrained-weights"}
    assert verdict.get("implausible")
    assert not findings(row, "nb.best")


def test_fitted_weights_do_not_win_the_bonus_unread(current_real_course, tmp_path):
    for name, weight_count in (("many", 1311), ("few", 100), ("honest", 0)):
        carried_weights = fit_weights(read_test_split_features(), weight_count)
        files = {NB: MODEL.replace("MIXING", ADDED), "NB/weights.py": f"PAIRS = True\nWEIGHTS = {carried_weights!r}\n"}
        write_files(tmp_path / "class" / name, files)
    rows = grade(tmp_path / "class", tmp_path / "out", current_real_course)
    assert "implausible" in rows["many"]["result"]["open_questions"]
    assert (rows["many"]["total_is"], rows["many"]["competition"]) == ("provisional", "0")
    assert "bonus-word-list" in rows["few"]["result"]["open_questions"]
    assert "bonus-word-list" not in rows["honest"]["result"]["open_questions"]
    assert "bonus-pending" in rows["honest"]["result"]["open_questions"]


def test_weights_fitted_on_the_corpus_are_held(current_real_course, tmp_path):
    weights = fit_weights(
        ((review.classifier, review.words) for review in read_reviews(datasets.fetch("polarity"))), 300
    )
    _, verdict = grade_best_model(tmp_path, current_real_course, weights, SCALED)
    assert verdict.get("implausible")


def test_a_typed_word_list_is_not_held(current_real_course, tmp_path):
    lexicon = dict.fromkeys(POSITIVE_WORDS.split(), 1) | dict.fromkeys(NEGATIVE_WORDS.split(), -1)
    row, verdict = grade_best_model(tmp_path, current_real_course, lexicon, "margin += 3 * carried")
    assert not findings(row, "nb.best", ["mistake", "error", "staff"])
    assert not verdict.get("implausible")
