"""The provided half of the `NaiveBayes` class."""

import sys
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from coursekit.console import CourseError
from coursekit.reviews.corpus import FOLDS, Document, copies, into_folds, read_reviews, tokens, training_order


class Split:
    """The reviews to train on, and those to test on."""

    def __init__(self, train: list[Document] | None = None, test: list[Document] | None = None) -> None:
        self.train = [] if train is None else train
        self.test = [] if test is None else test


def fold_split(folds: list[list[Document]], fold: int) -> Split:
    """The split that tests on one fold and trains on the others. It holds copies of the reviews."""
    training_reviews = []
    for other_fold in training_order(fold):
        training_reviews += copies(folds[other_fold])
    return Split(train=training_reviews, test=copies(folds[fold]))


class ReviewClassifier:
    """Reads reviews, splits them, and feeds them to a subclass's `addDocument` and `classify`."""

    TrainSplit = Split
    Document = Document

    folder = Path()  # where the answer file is
    numFolds = FOLDS
    stopWordsFilter = False
    naiveBayesBool = False
    bestModel = False

    def __init_subclass__(cls) -> None:
        file = getattr(sys.modules.get(cls.__module__), "__file__", None)  # a notebook has none
        if file and "folder" not in vars(cls):
            cls.folder = Path(file).parent

    def addDocument(self, classifier: str, words: list[str]) -> None:
        raise NotImplementedError("write addDocument (nb.multinomial)")

    def classify(self, words: list[str]) -> str:
        raise NotImplementedError("write classify (nb.multinomial)")

    def train(self, split: Split) -> None:
        """Call `addDocument` for each of the split's training reviews."""
        for review in split.train:
            self.addDocument(review.classifier, _words_to_use(self, review))

    def test(self, split: Split) -> list[str]:
        """The label that `classify` gives to each of the split's test reviews."""
        return [self.classify(_words_to_use(self, review)) for review in split.test]

    @cached_property
    def stopList(self) -> set[str]:
        """The words in data/english.stop."""
        beside_answer = self.folder / "data/english.stop"
        beside_skeleton = self.folder / "../../NB/data/english.stop"  # as seen from solutions/NB
        for path in (beside_answer, beside_skeleton):
            if path.is_file():
                return set(self.readFile(path))
        raise CourseError(f"{beside_answer} is missing.")

    def filterStopWords(self, words: Iterable[str]) -> list[str]:
        """The words that are not in `stopList`."""
        stop_words = self.stopList
        return [word for word in words if word not in stop_words]

    def readFile(self, name: str | Path) -> list[str]:
        """The tokens of a text file."""
        return tokens(Path(name).read_bytes())

    def trainSplit(self, trainDir: str | Path) -> Split:
        """A split that trains on every review in the folder."""
        return Split(train=read_reviews(Path(trainDir)))

    def crossValidationSplits(self, trainDir: str | Path) -> list[Split]:
        """Ten splits of the folder's reviews, each of which tests on one fold."""
        folds = into_folds(read_reviews(Path(trainDir)))
        return [fold_split(folds, fold) for fold in range(FOLDS)]

    def buildSplits(self, args: Sequence[str | Path]) -> list[Split]:
        """Ten splits for one folder. For two, one split that trains on the first and tests on the second."""
        if len(args) == 1:
            return self.crossValidationSplits(args[0])
        training_reviews = read_reviews(Path(args[0]))
        test_reviews = read_reviews(Path(args[1]))
        return [Split(train=training_reviews, test=test_reviews)]


def _words_to_use(model: ReviewClassifier, review: Document) -> list[str]:
    """The review's words, without stop words if the model's flag is set."""
    # This is not a method, so that a student's attribute of the same name cannot hide it.
    if model.stopWordsFilter:
        return model.filterStopWords(review.words)
    return review.words
