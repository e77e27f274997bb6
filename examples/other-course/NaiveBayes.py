import collections
import math


class NaiveBayes:
    def __init__(self):
        self.FILTER_STOP_WORDS = False
        self.BOOLEAN_NB = False
        with open("../data/english.stop") as listing:
            self.stopList = set(listing.read().split())
        self.examples = collections.defaultdict(int)
        self.tokens = collections.defaultdict(int)
        self.table = {}

    def filterStopWords(self, words):
        return [token for token in words if token not in self.stopList]

    def train(self, split):
        for example in split.train:
            self.addExample(
                example.klass, self.filterStopWords(example.words) if self.FILTER_STOP_WORDS else example.words
            )

    def addExample(self, klass, words):
        self.examples[klass] += 1
        for token in sorted(set(words)) if self.BOOLEAN_NB else words:
            self.table.setdefault(token, {"pos": 0, "neg": 0})[klass] += 1
            self.tokens[klass] += 1

    def cost(self, klass, words):
        bits = -math.log2(self.examples[klass])
        for token in words:
            seen = self.table[token][klass] if token in self.table else 0
            bits -= math.log2((seen + 1.5) / (self.tokens[klass] + 1.5 * (len(self.table) + 1)))
        return bits

    def classify(self, words):
        words = sorted(set(words)) if self.BOOLEAN_NB else words
        return min(("neg", "pos"), key=lambda klass: self.cost(klass, words))
