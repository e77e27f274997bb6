"""Training and asking the student's NaiveBayes."""

import pickle
import random
import sys
import time
from functools import partial
from pathlib import Path

from autograder.checks.slips.protocol import Mend
from autograder.parts.nb.protocol import (
    ANSWER_FILE,
    AskProbes,
    Classified,
    Classify,
    CrossValidate,
    FindEdit,
    FoundEdit,
    Number,
    ProbeAnswers,
    Remarks,
    SharedFolds,
    SignalWords,
    Train,
    WatchNumbers,
)
from autograder.parts.nb.worker.classifier import (
    Classifier,
    labelled,
    signal_words_of,
    trained_for_analysis,
    unlabelled,
)
from autograder.sandbox.inside import student
from autograder.sandbox.inside.handlers import handles
from autograder.sandbox.protocol import Load
from coursekit.reviews.corpus import Document

kept: Classifier  # between requests


@handles(Load)
def load(request: Load) -> None:
    student.load(ANSWER_FILE)


@handles(AskProbes)
def ask_probes(request: AskProbes) -> ProbeAnswers:
    reply = ProbeAnswers(answers=[], remarks=Remarks())
    for index, probe in enumerate(request.probes):
        random.seed(0)  # so that a tie which is broken at random falls the same way each time
        training = labelled(probe.reviews, request.interned_labels)
        questions = unlabelled(probe.questions)
        word_lists = [review.words for review in training + questions]
        originals = [words.copy() for words in word_lists]

        module = student.load(ANSWER_FILE, fresh=request.reimport or index == 0)
        classifier = Classifier(module, request.mode, training, reply.remarks)
        reply.answers.append(classifier.classify(questions))
        if word_lists != originals:
            reply.remarks.changes_list = True
    return reply


@handles(SignalWords)
def signal_words(request: SignalWords) -> tuple[list[str], list[str]]:
    module = student.load(ANSWER_FILE, fresh=True)
    return signal_words_of(module, trained_for_analysis(module, request.reviews, request.classify_first))


@handles(Mend)
def mend(request: Mend) -> None:
    from autograder.checks.slips.worker import search  # here, as below, since a right answer never needs it

    search.mend(request.edit)


@handles(FindEdit)
def find_edit(request: FindEdit) -> FoundEdit | None:
    from autograder.parts.nb.worker import trials

    return trials.find_edit(request)


@handles(WatchNumbers)
def watch_numbers(request: WatchNumbers) -> list[Number]:
    from autograder.parts.nb.worker import numbers

    return numbers.watch(request)


@handles(Train)
def train(request: Train) -> float:
    global kept
    training = labelled(request.reviews)
    module = student.load(ANSWER_FILE, fresh=True)
    start = time.process_time()
    kept = Classifier(module, request.mode, training)
    return time.process_time() - start


@handles(Classify)
def classify(request: Classify) -> Classified:
    reviews = unlabelled(request.texts)
    start = time.process_time()
    answers = kept.classify(reviews)
    return Classified(answers, time.process_time() - start)


@handles(CrossValidate)
def cross_validate(request: CrossValidate) -> SharedFolds | None:
    from coursekit.reviews import copying, sharing  # here, since most workers only answer probes

    global kept
    folds = pickle.loads(request.pickled_folds)
    reviews = [[Document(sys.intern(label), words) for label, words in fold] for fold in folds]

    def train_on(training: list[Document]) -> Classifier:
        return Classifier(student.load(ANSWER_FILE, fresh=True), request.mode, training)

    def test_fold(classifier: Classifier, fold: int) -> str:
        return classifier.classify([Document("", reviews[fold][index].words) for index in request.orders[fold]])

    by_forks = sharing.can_fork()
    if by_forks:
        result = sharing.cross_validate(reviews, train_on, test_fold, cores=request.cores, scratch=Path.home())
    else:
        module = student.load(ANSWER_FILE, fresh=True)
        new_model = partial(Classifier, module, request.mode, [])
        result = copying.cross_validate(reviews, module.NaiveBayes, new_model, Classifier.learn, test_fold)
    if result is None:
        return None
    answers, kept = result
    return SharedFolds(answers, by_forks)
