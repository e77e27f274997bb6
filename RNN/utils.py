"""Provided code for Part 2. Do not change it: grading uses the course's own copy.

It loads the tweets, tokenises them with NLTK, turns tokens into ids, reads GloVe and builds the DataLoaders.
The code of each step is in coursekit/emotions/.
"""

from pathlib import Path

from coursekit.console import info, plain_errors
from coursekit.emotions import harness
from coursekit.emotions.command import Options, read_options
from coursekit.emotions.harness import label_tweets, report_test, save_results, watch_losses
from coursekit.emotions.loaders import Data
from coursekit.emotions.tokens import tokenize
from coursekit.emotions.tweets import LABELS

__all__ = [
    "LABELS",
    "Data",
    "Options",
    "info",
    "label_tweets",
    "load_data",
    "plain_errors",
    "read_options",
    "report_test",
    "save_results",
    "tokenize",
    "watch_losses",
]


def load_data(options: Options, batch_size: int, embedding_dim: int, fresh_start: bool) -> Data:
    """The tweets, ready for training.

    data.train, data.dev, data.test   DataLoaders that yield (tweets, labels), already on data.device
    data.embeddings                   (vocabulary, embedding_dim); row 0 is the padding's
    data.class_weights                (4,), larger for the rarer emotions
    data.words                        the word that each id stands for
    """
    home = Path(__file__).resolve().parent
    return harness.load_data(options, home, batch_size, embedding_dim, fresh_start)
