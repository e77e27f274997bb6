"""Part 1's tasks."""

from functools import partial

from autograder.checks.part import Part
from autograder.checks.run import answer_loads
from autograder.checks.verdict import WRITEUP_GOAL, Verdict
from autograder.parts.nb.best import begin_best_model, judge_best_model, preview_best_model
from autograder.parts.nb.diagnosis import plain_diagnosis
from autograder.parts.nb.key import HiddenKey, NBRun, Options, PublicKey
from autograder.parts.nb.mistakes import MISTAKES
from autograder.parts.nb.protocol import ANSWER_FILE, FLAGS
from autograder.parts.nb.signal_words import judge_signal_words, preview_signal_words
from autograder.parts.nb.textbook import judge_textbook_model, preview_textbook_model

STOP_LIST = "NB/data/english.stop"
PLAIN = ("nb.multinomial",)

part = Part(
    name="nb",
    title="Part 1: Naive Bayes",
    files=(ANSWER_FILE,),
    provided=(STOP_LIST,),
    copies={"data/english.stop": STOP_LIST},  # other courses' files read ../data/english.stop
    flags=tuple(flag for names in FLAGS.values() for flag in names),
    datasets=("polarity", "aclimdb"),
    own_data={"corpus": ("polarity", "aclimdb"), "held_out": ("aclimdb",), "practice": ()},
    data_size=lambda key: key.size,
    thresholds=("cv_accuracy",),
    options=Options,
    figures={"cv_accuracy": "10-fold accuracy", "heldout_accuracy": "Held-out accuracy"},
    mistakes=MISTAKES,
    public_key=PublicKey,
    hidden_key=HiddenKey,
)


@part.check("nb.multinomial", needs=[answer_loads], preview=partial(preview_textbook_model, mode="plain"))
def multinomial(run: NBRun) -> Verdict:
    """Multinomial Naive Bayes"""
    return judge_textbook_model(run, "plain")


@part.check(
    "nb.stopwords",
    needs=[answer_loads, plain_diagnosis],
    preview=partial(preview_textbook_model, mode="stop"),
    builds_on=PLAIN,
)
def stopwords(run: NBRun) -> Verdict:
    """Without stop words"""
    return judge_textbook_model(run, "stop")


@part.check(
    "nb.binary",
    needs=[answer_loads, plain_diagnosis],
    preview=partial(preview_textbook_model, mode="binary"),
    builds_on=PLAIN,
)
def binary(run: NBRun) -> Verdict:
    """Binary Naive Bayes"""
    return judge_textbook_model(run, "binary")


@part.check("nb.signal_words", needs=[answer_loads, plain_diagnosis], preview=preview_signal_words, builds_on=PLAIN)
def signal_words(run: NBRun) -> Verdict:
    """Signal words"""
    return judge_signal_words(run)


@part.check(
    "nb.best",
    needs=[answer_loads],
    preview=preview_best_model,
    head_start=begin_best_model,
    goals=("beats_own", "cv_accuracy", "beats_ta", WRITEUP_GOAL),
    builds_on=PLAIN,
)
def best(run: NBRun) -> Verdict:
    """Your best model"""
    return judge_best_model(run)
