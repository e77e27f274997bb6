"""The key of the logistic regression part: small cases, and Part 1's reviews as features."""

import json
import random
import runpy

from autograder.authoring import Call, Course, Key, Run, key_of, make_cases

HIDDEN_CASES = 8
SCORES = [[1.0], [-2.0, 0.5], [0.0, 3.0, -1.0], [-1000.0, 1000.0, 2.0]]
LOSSES = [  # p, y, w and l2
    [[0.5, 0.25], [1.0, 0.0], [1.0], 0.0],
    [[0.8, 0.4], [1.0, 0.0], [1.0, -2.0], 0.1],
    [[0.9, 0.3, 0.6], [0.0, 1.0, 0.0], [0.5, 3.0], 1.0],
]
GRADIENTS = [  # X, y, p, w and l2
    [[[1.0], [0.0]], [1.0, 0.0], [0.5, 0.25], [1.0], 0.0],
    [[[1.0, 0.0], [1.0, 1.0]], [1.0, 0.0], [0.8, 0.4], [1.0, -2.0], 0.1],
    [[[1.0, 0.0], [1.0, 1.0], [0.0, 1.0]], [0.0, 1.0, 0.0], [0.9, 0.3, 0.6], [0.5, 3.0], 1.0],
]
# For each function, its mistakes as edits of the reference.
MISTAKES = {
    "sigmoid": {
        "sigmoid-mirrored": ("np.exp(-z)", "np.exp(z)"),
        "sigmoid-brackets": ("(1 + np.exp(-z))", "1 + np.exp(-z)"),
    },
    "loss": {
        "loss-sign": ("-np.mean", "np.mean"),
        "loss-summed": ("-np.mean", "-np.sum"),
        "loss-positives-only": (" + (1 - y) * np.log(1 - p)", ""),
        "loss-base": ("np.mean(log_likelihoods)", "np.mean(log_likelihoods) / np.log(2)"),
        "penalty-missing": ("cross_entropy + penalty", "cross_entropy"),
        "penalty-not-halved": ("l2 / 2 *", "l2 *"),
    },
    "gradient": {
        "gradient-sign": ("p - y", "y - p"),
        "gradient-summed": ("errors / len(y)", "errors"),
        "squared-error": ("p - y", "(p - y) * p * (1 - p)"),
        "decay-missing": (" + l2 * w", ""),
        "decay-sign": ("+ l2 * w", "- l2 * w"),
        "decay-doubled": ("l2 * w", "2 * l2 * w"),
        "decay-averaged": ("l2 * w", "l2 * w / len(y)"),
        "bias-summed": ("np.sum(shares)", "np.sum(errors)"),
    },
}


def make_key(course: Course, reference: Run) -> tuple[Key, Key]:
    rng = course.random("logreg")
    public_arguments: dict[str, list] = {
        "sigmoid": [[scores] for scores in SCORES],
        "loss": LOSSES,
        "gradient": GRADIENTS,
    }
    drawn = [_draw_arguments(rng) for _ in range(HIDDEN_CASES)]

    public = Key(data=_features(course))
    hidden = Key(data={"seed": rng.getrandbits(32)})
    for name, mistakes in MISTAKES.items():
        public_calls = [Call(name, arguments, arrays=True) for arguments in public_arguments[name]]
        hidden_calls = [Call(name, arguments[name], arrays=True) for arguments in drawn]
        public.cases[name] = make_cases(reference, public_calls, mistakes)
        hidden.cases[name] = make_cases(reference, hidden_calls)
    return public, hidden


def student_files(course: Course) -> dict[str, bytes]:
    accuracy = key_of(course, "nb").public.accuracy
    return {"LR/data/naive_bayes.json": json.dumps({name: accuracy[name] for name in ("plain", "binary")}).encode()}


def _draw_arguments(rng: random.Random) -> dict[str, list]:
    """For one call of each function."""
    reviews = range(rng.randint(2, 6))
    words = range(rng.randint(2, 5))
    X = [[float(rng.randint(0, 1)) for _ in words] for _ in reviews]
    y = [float(rng.randint(0, 1)) for _ in reviews]
    p = [round(rng.uniform(0.05, 0.95), 2) for _ in reviews]
    w = [round(rng.gauss(0, 2), 2) for _ in words]
    l2 = round(rng.random(), 2)
    return {"sigmoid": [w], "loss": [p, y, w, l2], "gradient": [X, y, p, w, l2]}


def _features(course: Course) -> dict[str, object]:
    """Made by the provided code, so that grading has the students' own features."""
    provided = runpy.run_path(str(course.file("LR/compare.py")))
    naive_bayes = key_of(course, "nb").public
    reviews = [review for fold in naive_bayes.folds for review in fold]
    texts = [review.text.split() for review in reviews]
    vocabulary = provided["choose_vocabulary"](texts)
    return {
        "words": len(vocabulary),
        "word ids": provided["word_ids"](texts, vocabulary),
        "labels": [int(review.label == "pos") for review in reviews],
        "folds": [number for number, fold in enumerate(naive_bayes.folds) for _ in fold],
        "naive bayes": naive_bayes.accuracy["plain"],
    }
