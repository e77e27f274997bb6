# nb.best: describe your best model's heuristics here, two or more, with what each is worth.
#
#
"""Part 1: Naive Bayes for movie reviews. Run `python NaiveBayes.py -h` to see the options."""

import math
from collections import Counter

from coursekit.reviews.classifier import ReviewClassifier
from coursekit.reviews.command import run


class NaiveBayes(ReviewClassifier):
    """Three flags are set after the object is made, and before it is trained:

    stopWordsFilter  nb.stopwords  the provided `train` and `test` then remove stop words for you
    naiveBayesBool   nb.binary     a word counts once in a document, in training and in testing
    bestModel        nb.best       your own model
    """

    def __init__(self) -> None:
        """Set up what the model will count."""
        super().__init__()
        # Your own attributes go here.

    def addDocument(self, classifier: str, words: list[str]) -> None:
        """Learn from one review. `classifier` is its label, "pos" or "neg"."""
        raise NotImplementedError("write addDocument (nb.multinomial)")

    def classify(self, words: list[str]) -> str:
        """Return "pos" or "neg": the class c with the larger  log P(c) + sum of log P(w | c)  over the words w.

        P(c)     = documents in c / all documents
        P(w | c) = (count of w in c + 1) / (tokens in c + size of the whole vocabulary)
        """
        raise NotImplementedError("write classify (nb.multinomial)")


def analyze_model(nb: NaiveBayes) -> tuple[list[str], list[str]]:
    """Return two lists of ten words, positive first: those with the largest P(word | class) - P(word | other class)."""
    raise NotImplementedError("write analyze_model (nb.signal_words)")


def main() -> None:
    run(NaiveBayes, analyze_model)


if __name__ == "__main__":
    main()
