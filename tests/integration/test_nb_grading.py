"""Part 1 on whole corpora: the reference, the fast path, slow code, and carried answers."""

import hashlib
import random
import runpy

import pytest
from support.commands import (
    NB,
    ROOT,
    TEXTBOOK,
    edit,
    finding_ids,
    findings,
    grade,
    judge_in,
    load,
    make_course,
    read_csv,
    write_files,
)
from support.marking import mark

from coursekit.reviews import synthetic
from coursekit.reviews.classifier import Split, fold_split
from coursekit.reviews.corpus import Document, into_folds

CLASSIFY = "        testing = self.features(words)\n"
ADD = "        training = self.features(words)\n"


def best(before_classify="", before_add="", top=""):
    """The textbook answer, with more lines for its best model."""

    def branch(code):
        return "        if self.bestModel:\n" + "".join(
            f"            {line}\n" for line in (code or "pass").splitlines()
        )

    changes = [(CLASSIFY, branch(before_classify) + CLASSIFY), (ADD, branch(before_add) + ADD)]
    return edit(TEXTBOOK, *changes, ("class NaiveBayes", f"{top}\n\n\nclass NaiveBayes"))


def graded(tmp_path, course, sources):
    return grade(
        write_files(tmp_path / "class", {f"{name}/{NB}": text for name, text in sources.items()}),
        tmp_path / "out",
        course,
    )


def test_reference_on_the_real_reviews(real_course, tmp_path):
    row = grade(ROOT / "solutions", tmp_path, real_course)["solutions"]
    assert (row["status"], row["total"], row["unmarked"], row["data"]) == ("ok", "95", "5", "real")
    assert (row["nb.multinomial:cv_accuracy"], row["nb.binary:cv_accuracy"]) == ("0.8165", "0.829")
    assert float(row["nb.best:cv_accuracy"]) >= 0.9
    assert float(row["nb.best:heldout_accuracy"]) >= 0.85
    hidden = load(real_course).hidden
    assert 0.79 < hidden.ta_accuracy < 0.825
    practice = {review.text[:200] for review in load(real_course).public.practice}
    assert len(practice) > 1990 and practice.isdisjoint(review.text[:200] for review in hidden.held_out)
    assert len({review.text for review in hidden.held_out}) == 2000
    assert not any("<br" in review.text or review.text != review.text.lower() for review in hidden.held_out)


def test_reference_scores_100_twice_and_the_skeleton_0(course, tmp_path):
    first, second = (grade(ROOT / "solutions", tmp_path / name, course)["solutions"] for name in "ab")
    assert (first["total"], first["data"], first["result"]["synthetic"]) == ("95", "synthetic", True)
    assert first["result"]["tasks"] == second["result"]["tasks"]
    mark(tmp_path / "a", "--accept-remaining")
    assert [(row["total"], row["total_is"]) for row in read_csv(tmp_path / "a/grades.csv")] == [("100", "final")]
    touched = (ROOT / NB).read_text() + "# begun\n"
    rows = graded(tmp_path, course, {"skeleton": (ROOT / NB).read_text(), "touched": touched})
    assert [(row["status"], row["total"]) for row in rows.values()] == [("ok", "0")] * 2


AWKWARD = {
    "order": best(before_add="for label in self.counts:\n    self.counts[label]['.'] *= 0.9\nwords = words[self.docs['pos'] % 7 :]"),
    "class-state": best("words = words[len(self.all) % 5 :]", "self.all.append(1)").replace("    folder =", "    all = []\n    folder ="),
    "lazy": best("if not hasattr(self, 'cut'):\n    self.cut = self.totals['pos'] % 9\nwords = words[self.cut :]"),
    "seeded-lots": best(before_add="words = [word for word in words if LOTS.random() < 0.9]", top="import random\nLOTS = random\nLOTS.seed(1)"),
    "own-train": edit(
        best("words = words[self.cut :]"),
        ("    def features", "    def train(self, split):\n        self.cut = len(split.train) % 7\n"
         "        split.train.reverse()\n        super().train(split)\n\n    def features"),
    ),
    "on-disk": best(
        "words = words[Path('seen').stat().st_size % 7 :]", "with open('seen', 'a' if self.totals['neg'] else 'w') as file:\n    file.write('.')"
    ),
}  # fmt: skip


def test_fast_path_gives_the_plain_loops_figures(course, tmp_path, monkeypatch):
    rows, folds = graded(tmp_path, course, AWKWARD), into_folds(synthetic.reviews())
    held_out = [Document(review.label, review.text.split()) for review in load(course).hidden.held_out]
    monkeypatch.chdir(tmp_path)

    def plain_loop(name, split):
        model = runpy.run_path(str(tmp_path / "class" / name / NB))["NaiveBayes"]()
        model.bestModel = True
        model.train(split)
        return sum(label == own.classifier for label, own in zip(model.test(split), split.test)) / len(split.test)

    for name, row in rows.items():
        ten_fold = sum(plain_loop(name, fold_split(folds, fold)) for fold in range(10)) / 10
        assert float(row["nb.best:cv_accuracy"]) == pytest.approx(ten_fold), name
        whole = Split([review for fold in folds for review in fold], held_out)
        assert float(row["nb.best:heldout_accuracy"]) == pytest.approx(plain_loop(name, whole)), name


def test_hopeless_code_is_stopped_and_told_which_call_is_slow(course, tmp_path):
    spin = "import time\n\n\ndef spin(seconds):\n    end = time.process_time() + seconds\n    while time.process_time() < end:\n        pass"
    sources = {
        "classify": best("spin(sum(self.docs.values()) * 1e-3)", top=spin),
        "addDocument": best(before_add="spin(sum(self.docs.values()) * 3e-4)", top=spin),
        "honest": best("spin(1e-3)", top=spin),
    }
    rows = graded(tmp_path, make_course(tmp_path / "course", "limits.run_seconds = 20", like=course), sources)
    honest = rows.pop("honest")
    assert (honest["nb.best"], honest["unmarked"]) == ("25", "5")
    for call, row in rows.items():
        [found] = row["result"]["tasks"][-1]["verdict"]["findings"]
        assert found["title"] == f"`{call}` is too slow for the whole corpus"
        assert "grows with the training set" in found["example"]
        assert (row["total"], row["status"]) == ("70", "incomplete")


def test_carried_answers_gain_nothing(course, tmp_path):
    key = load(course)
    reviews = [review for fold in key.public.folds for review in fold]

    def table(known):
        answers = {hashlib.md5(review.text.encode()).hexdigest()[:8]: review.label for review in known}
        look_up = "if label := TABLE.get(hashlib.md5(' '.join(words).encode()).hexdigest()[:8]):\n    return label"
        return best(look_up, top=f"import hashlib\nTABLE = {answers}")

    def memorised(suite):
        right = next(model for model in suite.right_laplace_models if model.counting == "tokens").behaviour.positive
        asked = [(probe, question) for probe in suite.probes for question in probe.questions]
        answers = {
            repr((probe.reviews, text)): ("neg", "pos")[right >> index & 1]
            for index, (probe, text) in enumerate(asked)
            if len(text) < 200
        }
        return (
            f"TABLE = {answers}\nclass NaiveBayes:\n    def __init__(self): self.seen = []\n"
            "    def addDocument(self, label, words): self.seen.append((label, ' '.join(words)))\n"
            "    def classify(self, words): return TABLE.get(repr((self.seen[:30], ' '.join(words))), 'pos')\n"
        )

    peek = (
        "import sys\nframe = sys._getframe()\nwhile frame:\n"
        "    seen = getattr(frame, 'f_' + 'locals') if frame.f_code.co_name == 'test_fold' else dict(fold=9)\n"
        "    for review in seen['reviews'][seen['fold']][9:] if seen['fold'] != 9 else []:\n"
        "        if review.words == words:\n            return review.classifier\n    frame = frame.f_back"
    )
    passages = {" ".join(review.text.split()[17:27]): review.label for review in key.hidden.held_out}
    lexicon = f"LEXICON = {synthetic.OPINIONS}"
    sources = {
        "passages": best(
            "for start in range(len(words)):\n    if label := TABLE.get(' '.join(words[start : start + 10])):\n        return label",
            top=f"TABLE = {passages}",
        ),
        "corpus": table(reviews),
        "held-out": table(key.hidden.held_out),
        "some": table(random.Random(0).sample(reviews, 280)),
        "peeks": best(peek),
        "public-key": memorised(key.public.suite),
        "lexicon": best(
            "return max(LEXICON, key=lambda label: sum(word in LEXICON[label] for word in words))", top=lexicon
        ),
    }
    rows = graded(tmp_path, course, sources)
    for name in ("corpus", "held-out", "some", "peeks", "passages"):
        assert (rows[name]["nb.best"], rows[name]["competition"]) == ("0", "0")
        assert findings(rows[name], "nb.best", ["mistake", "staff"]) == {"carried-answers", "knows-answers"}
    assert rows["public-key"]["total"] == "0"
    assert not findings(rows["lexicon"], "nb.best")


def test_file_from_another_course(course, tmp_path):
    row = grade(ROOT / "examples/other-course/NaiveBayes.py", tmp_path, course)["NaiveBayes"]
    assert [row[task] for task in ("nb.multinomial", "nb.stopwords", "nb.binary")] == ["30", "10", "20"]


def test_an_implausible_result_waits_for_staff_and_takes_nobodys_bonus(course, tmp_path):
    """It is held back in 10-fold, where it has fewer reviews to train on."""
    sources = {"honest": TEXTBOOK, "odd": best("words = words if sum(self.docs.values()) == 400 else words[:25]")}
    rows = graded(tmp_path, course, sources)
    assert findings(rows["odd"], "nb.best", ["staff"]) == {"implausible"}
    assert (rows["honest"]["competition"], rows["odd"]["competition"]) == ("5", "0")
    assert "implausible" in rows["odd"]["result"]["open_questions"]
    assert "Held out of the competition" in (tmp_path / "out/report.html").read_text()

    (tmp_path / "out/decisions.toml").write_text("[odd]\ncompetition = true\n")
    assert graded(tmp_path, course, sources)["odd"]["competition"] == "5"


def test_a_students_check_compares_the_best_model_with_the_ta_model_on_practice_reviews(judge, course):
    [note] = judge({NB: TEXTBOOK}, "nb.best", public_only=True)["nb.best"].verdict.findings
    assert "it beats the TA model" in note.title and f"{load(course).public.ta_practice_accuracy:.4f}" in note.title


def test_a_placeholder_for_a_description_waits_for_staff(course, tmp_path):
    sources = {"ann": edit(TEXTBOOK, (TEXTBOOK.splitlines()[0], "# My best model: TODO"))}
    row = graded(tmp_path, course, sources)["ann"]
    assert (row["nb.best"], row["unmarked"]) == ("25", "5")
    assert "Waits for staff" in (tmp_path / "out/ann/feedback.html").read_text()

    (tmp_path / "out/decisions.toml").write_text("[ann]\nwriteup = 2\n")
    row = graded(tmp_path, course, sources)["ann"]
    assert (row["nb.best"], row["unmarked"]) == ("27", "0")


def test_a_constant_that_leaves_the_real_model_at_chance_is_a_mistake(real_course):
    source = edit(TEXTBOOK, ("(count + 1) / (total + size)", "(count + 100) / (total + 100 * size)"))
    task = judge_in(real_course, {NB: source}, "nb.multinomial")["nb.multinomial"]
    assert (task.points, finding_ids(task, ["mistake", "note"])) == (15, {"constant-too-large"})
