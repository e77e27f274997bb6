# BEGIN SOLUTION
# STUB: # nb.best: describe your best model's heuristics here, two or more, with what each is worth.
# STUB: #
# STUB: #
# The best model, in best_model.py, is NBSVM (Wang and Manning, 2012). Each heuristic adds to the one before, and all
# were chosen by cross-validation on the polarity set. The figures are 10-fold accuracy.
#
#   binary Naive Bayes, on hashed words                                0.828
#   negation: words after "not" are new words, until the clause ends   0.832
#   bigrams                                                            0.857
#   later words weigh more, since the verdict comes last               0.870
#   a linear classifier learns a weight for each log-count ratio       0.901
#   those weights are interpolated with Naive Bayes' equal weights     0.904
# END SOLUTION
"""Part 1: Naive Bayes for movie reviews. Run `python NaiveBayes.py -h` to see the options."""

import math
from collections import Counter

# BEGIN SOLUTION
from best_model import NBSVM

# END SOLUTION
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
        # BEGIN SOLUTION
        # STUB: # Your own attributes go here.
        # The comments give the handout's name for each count.
        self.review_counts = {"pos": 0, "neg": 0}  # D_c
        self.token_counts = {"pos": 0, "neg": 0}  # N_c
        self.word_counts: dict[str, Counter[str]] = {"pos": Counter(), "neg": Counter()}  # count(w, c)
        self.vocabulary: set[str] = set()  # V is its size
        self.nbsvm = NBSVM()
        # END SOLUTION

    def addDocument(self, classifier: str, words: list[str]) -> None:
        """Learn from one review. `classifier` is its label, "pos" or "neg"."""
        # BEGIN SOLUTION nb.multinomial
        if self.bestModel:
            self.nbsvm.add_review(classifier, words)
            return
        if self.naiveBayesBool:
            words = without_repeats(words)

        self.review_counts[classifier] += 1
        self.token_counts[classifier] += len(words)
        self.word_counts[classifier].update(words)
        self.vocabulary.update(words)
        # END SOLUTION

    def classify(self, words: list[str]) -> str:
        """Return "pos" or "neg": the class c with the larger  log P(c) + sum of log P(w | c)  over the words w.

        P(c)     = documents in c / all documents
        P(w | c) = (count of w in c + 1) / (tokens in c + size of the whole vocabulary)
        """
        # BEGIN SOLUTION nb.multinomial
        if self.bestModel:
            return self.nbsvm.classify(words)
        if self.naiveBayesBool:
            words = without_repeats(words)

        positive_score = self.score("pos", words)
        negative_score = self.score("neg", words)
        return "pos" if positive_score >= negative_score else "neg"
        # END SOLUTION

    # BEGIN SOLUTION
    def score(self, label: str, words: list[str]) -> float:
        """log P(c) + the sum of log P(w | c) over the words, for the class c that `label` names."""
        prior = self.prior(label)
        if prior == 0:  # training had no review of this class
            return -math.inf
        likelihoods = self.likelihoods(label, words)
        log_likelihoods = map(math.log, likelihoods)
        return math.log(prior) + sum(log_likelihoods)

    def prior(self, label: str) -> float:
        """P(c) = D_c / D"""
        all_reviews = self.review_counts["pos"] + self.review_counts["neg"]
        return self.review_counts[label] / all_reviews

    def likelihoods(self, label: str, words: list[str]) -> list[float]:
        """P(w | c) = (count(w, c) + 1) / (N_c + V), for each of the words."""
        counts = self.word_counts[label]
        denominator = self.token_counts[label] + len(self.vocabulary)
        # Adding 1 is Laplace smoothing. Without it, one word that the class has never had would rule the class out.
        return [(counts.get(word, 0) + 1) / denominator for word in words]

    # END SOLUTION


# BEGIN SOLUTION
def without_repeats(words: list[str]) -> list[str]:
    """Each word once. Unlike a set, a dict keeps their order, so a sum over them rounds the same way in every run."""
    return list(dict.fromkeys(words))


# END SOLUTION
def analyze_model(nb: NaiveBayes) -> tuple[list[str], list[str]]:
    """Return two lists of ten words, positive first: those with the largest P(word | class) - P(word | other class)."""
    # BEGIN SOLUTION nb.signal_words
    words = sorted(nb.vocabulary)  # sorted, so that words which tie are ranked the same way in every run
    positive_likelihoods = nb.likelihoods("pos", words)
    negative_likelihoods = nb.likelihoods("neg", words)

    difference = {}
    for word, positive, negative in zip(words, positive_likelihoods, negative_likelihoods):
        difference[word] = positive - negative

    most_negative_first = sorted(words, key=lambda word: difference[word])
    most_positive_first = most_negative_first[::-1]
    return most_positive_first[:10], most_negative_first[:10]
    # END SOLUTION


def main() -> None:
    run(NaiveBayes, analyze_model)


if __name__ == "__main__":
    main()
