"""Part 1 as gradescope-utils' samples grade it: `python usual_harness.py REVIEWS [HELD_OUT]`, beside the answer."""

import runpy
import sys
import unittest
from typing import Any

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

NaiveBayes = runpy.run_path("NaiveBayes.py")["NaiveBayes"]


def accuracy(flag: str, split: Any) -> float:
    model = NaiveBayes()
    setattr(model, flag, True)
    model.train(split)
    return sum(label == review.classifier for label, review in zip(model.test(split), split.test)) / len(split.test)


class Models(unittest.TestCase):
    @weight(100)
    def test_models(self) -> None:
        for flag in ("plain", "stopWordsFilter", "naiveBayesBool", "bestModel"):
            folds = [accuracy(flag, split) for split in NaiveBayes().crossValidationSplits(sys.argv[1])]
            self.assertGreater(sum(folds) / 10, 0.8)
            if sys.argv[2:]:
                self.assertGreater(accuracy(flag, NaiveBayes().buildSplits(sys.argv[1:])[0]), 0.7)


sys.exit(not JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Models)).wasSuccessful())
