# My best model uses binary counts, marks the words after a negation, and adds bigrams.
"""A right answer as a typical student writes it. The variants in variants.toml are edits of this file."""

import math
from collections import Counter
from pathlib import Path

from coursekit.reviews.classifier import ReviewClassifier
from coursekit.reviews.command import run


class NaiveBayes(ReviewClassifier):
    folder = Path(__file__).parent

    def __init__(self) -> None:
        super().__init__()
        self.counts: dict[str, Counter] = {"pos": Counter(), "neg": Counter()}
        self.totals = {"pos": 0, "neg": 0}
        self.docs = {"pos": 0, "neg": 0}
        self.vocabulary: set[str] = set()

    def features(self, words: list[str]) -> list[str]:
        if self.bestModel:
            marked, negated = [], False
            for word in words:
                negated = negated and word not in ".,!?;:"
                marked.append("NOT_" + word if negated else word)
                negated = negated or word in ("not", "no", "never") or word.endswith("n't")
            return list(set(marked) | {f"{first} {second}" for first, second in zip(words, words[1:])})
        return list(set(words)) if self.naiveBayesBool else words

    def addDocument(self, classifier: str, words: list[str]) -> None:
        training = self.features(words)
        self.docs[classifier] += 1
        for word in training:
            self.counts[classifier][word] += 1
            self.totals[classifier] += 1
            self.vocabulary.add(word)

    def classify(self, words: list[str]) -> str:
        testing = self.features(words)
        scores = {}
        for label in ("pos", "neg"):
            prior = self.docs[label] / sum(self.docs.values())
            total = self.totals[label]
            size = len(self.vocabulary)
            score = math.log(prior)
            for word in testing:
                count = self.counts[label][word]
                score += math.log((count + 1) / (total + size))
            scores[label] = score
        return "pos" if scores["pos"] >= scores["neg"] else "neg"


def analyze_model(nb: NaiveBayes) -> tuple[list[str], list[str]]:
    def top(own: str, other: str) -> list[str]:
        def lean(word: str) -> float:
            return nb.counts[own][word] / nb.totals[own] - nb.counts[other][word] / nb.totals[other]

        return sorted(nb.vocabulary, key=lean, reverse=True)[:10]

    return top("pos", "neg"), top("neg", "pos")


def main() -> None:
    run(NaiveBayes, analyze_model)


if __name__ == "__main__":
    main()
