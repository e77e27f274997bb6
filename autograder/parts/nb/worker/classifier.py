"""The student's model, under the names of our skeleton or those of other courses."""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from types import ModuleType
from typing import Any

from autograder.parts.nb.protocol import FLAGS, NEGATIVE, NO_LABEL, POSITIVE, Labelled, Mode, Remarks
from autograder.sandbox.inside.student import InterfaceError
from coursekit.reviews.classifier import Split
from coursekit.reviews.corpus import Document, split_words

MAX_SIGNAL_WORDS = 100  # that are sent back; `analyze_model` may return an endless iterator


class Classifier:
    """A trained NaiveBayes. The file's own `train` and `test` are used; where it lacks one, this does that job."""

    def __init__(
        self, module: ModuleType, mode: Mode, training: list[Document], remarks: Remarks | None = None
    ) -> None:
        if not hasattr(module, "NaiveBayes"):
            raise InterfaceError("no-class")
        self.mode = mode
        self.remarks = remarks or Remarks()
        self.model = module.NaiveBayes()
        for flag in FLAGS[mode]:
            with suppress(AttributeError):
                setattr(self.model, flag, True)
        self.learn(training)

    def learn(self, reviews: list[Document]) -> None:
        train = self._method("train")
        if train:
            train(Split(train=reviews))
            return
        add = self.model.addExample if hasattr(self.model, "addExample") else self.model.addDocument
        for review in reviews:
            add(review.classifier, self._words(review))

    def classify(self, reviews: list[Document]) -> str:
        """A letter for each review."""
        test = self._method("test")
        if test:
            returned = test(Split(test=reviews.copy()))
        else:
            returned = [self.model.classify(self._words(review)) for review in reviews]
        labels = list(islice(returned, len(reviews) + 1)) if isinstance(returned, Iterable) else []
        if len(labels) != len(reviews):
            raise InterfaceError("bad-test")

        answers = "".join(map(_letter, labels))
        if NO_LABEL in answers:
            self.remarks.not_a_label = repr(labels[answers.index(NO_LABEL)])[:60]
        return answers

    def _method(self, name: str) -> Callable[[Split], Any] | None:
        """The file's own `train` or `test`, even where an attribute hides it."""
        function = getattr(type(self.model), name, None)
        if not callable(function):
            return None
        if callable(getattr(self.model, name)):
            return getattr(self.model, name)
        self.remarks.hidden_method = name
        return function.__get__(self.model)

    def _words(self, review: Document) -> list[str]:
        if self.mode == "stop" and hasattr(self.model, "filterStopWords"):
            return self.model.filterStopWords(review.words)
        return review.words


def _letter(label: object) -> str:
    if not isinstance(label, str) or label not in ("pos", "neg"):
        return NO_LABEL
    return POSITIVE if label[0] == POSITIVE else NEGATIVE


def labelled(reviews: Labelled, interned: bool = True) -> list[Document]:
    documents = []
    for label, text in reviews:
        label = sys.intern(label) if interned else "".join(list(label))
        documents.append(Document(label, split_words(text)))
    return documents


def unlabelled(texts: list[str]) -> list[Document]:
    return [Document("", split_words(text)) for text in texts]


def trained_for_analysis(module: ModuleType, reviews: Labelled, classify_first: bool = True) -> Classifier:
    classifier = Classifier(module, "plain", labelled(reviews))
    _, first_text = reviews[0]
    if classify_first:
        with suppress(Exception):  # a fault of `classify` belongs to another task
            classifier.classify(unlabelled([first_text]))
    return classifier


def signal_words_of(module: ModuleType, classifier: Classifier) -> tuple[list[str], list[str]]:
    if not hasattr(module, "analyze_model"):
        raise InterfaceError("not-written")
    returned = module.analyze_model(classifier.model)
    lists = list(islice(returned, 3)) if isinstance(returned, Iterable) else []
    if len(lists) != 2 or any(isinstance(words, str) or not isinstance(words, Iterable) for words in lists):
        raise InterfaceError("signal-shape")
    positive, negative = lists
    return _as_text(positive), _as_text(negative)


def _as_text(words: Iterable[object]) -> list[str]:
    return [str(word)[:60] for word in islice(words, MAX_SIGNAL_WORDS)]
