"""The data of an experiment."""

from coursekit.corpora.labelled import SplitLimits, Splits, split_corpus
from coursekit.corpora.loading import load_corpus
from coursekit.experiments.options import DataOptions


def load_splits(source: str, options: DataOptions) -> tuple[Splits, int]:
    """The splits of a data set or file, cut to --sample, and the number of texts that they were drawn from."""
    corpus = load_corpus(source, options.layout)
    splits = split_corpus(corpus, options.seed)
    limits = SplitLimits(train=options.sample, dev=options.sample, test=options.sample)
    return splits.head(limits), len(corpus)
