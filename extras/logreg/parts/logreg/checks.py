"""The tasks of the logistic regression part. Students get this file, so it holds no answer."""

import random

from autograder.authoring import Goal, Mistake, Run, Verdict, call, judge_cases, own_part

part = own_part(
    "logreg",
    "Logistic regression",
    files=["LR/logreg.py"],
    provided=["LR/compare.py"],
    data_from="nb",
    thresholds=["share_of_naive_bayes"],
    figures={"cv_accuracy": "10-fold accuracy"},
    mistakes=[
        Mistake("sigmoid-mirrored", "The sigmoid falls as the score rises", "Check the sign in the exponent."),
        Mistake("sigmoid-brackets", "Only the 1 is divided", "The whole sum is the denominator."),
        Mistake("loss-sign", "The loss is the log-likelihood itself", "A loss is lower for a better model."),
        Mistake("loss-summed", "The reviews' losses are added up", "Take their mean."),
        Mistake("loss-positives-only", "Negative reviews add nothing to the loss", "Each label has its own term."),
        Mistake("loss-base", "The logarithms are not natural ones", "Use base e.", minor=True),
        Mistake("penalty-missing", "The loss has no penalty for large weights", "It depends on `w` and `l2` too."),
        Mistake("penalty-not-halved", "The penalty is twice what it should be", "See the formula.", minor=True),
        Mistake("gradient-sign", "The reviews' part of the gradient points downhill", "A gradient points uphill."),
        Mistake("gradient-summed", "The reviews' gradients are added up", "The loss is their mean."),
        Mistake("squared-error", "This has the sigmoid's derivative as a factor", "With cross-entropy it cancels."),
        Mistake("decay-missing", "The gradient leaves out the penalty", "Differentiate that term of the loss too."),
        Mistake("decay-sign", "The penalty's gradient has the wrong sign", "A step must shrink the weights."),
        Mistake("decay-doubled", "The penalty's gradient is doubled", "The half cancels the 2.", minor=True),
        Mistake("decay-averaged", "The penalty's gradient is divided by the number of reviews", minor=True),
        Mistake("bias-summed", "The bias's gradient is a sum over the reviews", "The loss is their mean.", minor=True),
        Mistake("not-weights", "`train` does not return w and b", "Return a weight for each word, and one number."),
    ],
)


@part.check("logreg.sigmoid")
def sigmoid(run: Run) -> Verdict:
    """The sigmoid"""
    return judge_cases(run, "sigmoid")


@part.check("logreg.loss")
def loss(run: Run) -> Verdict:
    """The loss"""
    return judge_cases(run, "loss")


@part.check("logreg.gradient")
def gradient(run: Run) -> Verdict:
    """The gradient, by hand"""
    return judge_cases(run, "gradient")


@part.check("logreg.training", builds_on=("logreg.sigmoid", "logreg.gradient"))
def training(run: Run) -> Verdict:
    """Training, against Naive Bayes"""
    import numpy as np  # here, since every command reads this file

    data = run.public.data
    # In grading the columns are shuffled, so weights that were fitted beforehand are of no use.
    columns = np.array(
        random.Random(run.hidden.data["seed"] if run.hidden else 0).sample(range(data["words"]), data["words"])
    )
    X = np.zeros((len(data["labels"]), data["words"]), np.float32)
    for row, word_ids in enumerate(data["word ids"]):
        X[row, columns[word_ids]] = 1
    y = np.array(data["labels"], np.float32)
    fold_of = np.array(data["folds"])

    accuracies = []
    for fold in sorted(set(data["folds"])):
        is_test = fold_of == fold
        answer = call(run, "train", X[~is_test], y[~is_test])  # the test fold never reaches the student's code
        try:
            w, b = answer
            scores = X[is_test] @ np.array(w, np.float32).reshape(data["words"]) + np.array(b, float).item()
        except (TypeError, ValueError, OverflowError):
            return Verdict(works=False, findings=[part.mistakes.finding("not-weights")])
        accuracies.append(np.mean((scores > 0) == y[is_test]))

    accuracy = round(float(np.mean(accuracies)), 6)
    goal = Goal("Does as well as plain Naive Bayes in 10-fold", accuracy, data["naive bayes"], "share_of_naive_bayes")
    return Verdict(works=True, goals={"accuracy": goal}, figures={"cv_accuracy": accuracy})
