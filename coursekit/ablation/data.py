"""The study's data sets."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from statistics import median

from coursekit.ablation.window import window
from coursekit.console import CourseError
from coursekit.corpora.labelled import LabelledTexts, Splits
from coursekit.experiments.data import load_splits
from coursekit.experiments.options import DataOptions

Rewrite = Callable[[str], str]

ISOT_WITHOUT_LEAKS = "isot, leaks removed"
LONG_TEXT = 64  # words; a file whose median text is longer gets the settings for news
# For each label, an article as the other label's publishers would have framed it.
OTHER_FRAME = {"fake": "WASHINGTON (Reuters) - {}", "true": "{} Featured image via Getty Images"}


@dataclass(frozen=True, kw_only=True)
class Dataset:
    name: str
    splits: Splits  # with the texts as they were read
    texts_read: int  # the splits may hold only a sample of them
    is_news: bool
    remove_leaks: Rewrite | None = None  # the student's function, if this is ISOT and it has been written
    keeps_leaks: bool = True

    def whole(self, text: str) -> str:
        """A text as this data set has it."""
        return self.remove_leaks(text) if self.remove_leaks and not self.keeps_leaks else text

    def as_read(self, text: str, tokens: int) -> str:
        """What a model reads. The window comes first, so that a text without its leaks shows no more of its story."""
        return self.whole(window(text, tokens))

    def with_swapped_cues(self, test: LabelledTexts, tokens: int) -> list[str]:
        """What a model reads of each text, when its leaks point to the wrong label. Empty for other data than ISOT."""
        if not self.remove_leaks:
            return []
        swapped = []
        for text, label in zip(test.texts, test.labels):
            story = self.remove_leaks(window(text, tokens))
            swapped.append(OTHER_FRAME[test.classes[label]].format(story))
        return swapped


def load_datasets(sources: Iterable[str], options: DataOptions, remove_leaks: Rewrite | None) -> list[Dataset]:
    """The data sets that the user named. Given `remove_leaks`, ISOT is followed by a copy without its leaks."""
    datasets = []
    for source in dict.fromkeys(sources):
        splits, texts_read = load_splits(source, options)
        is_news = source == "isot" or _has_long_texts(splits)
        dataset = Dataset(name=splits.train.name, splits=splits, texts_read=texts_read, is_news=is_news)
        if source == "isot" and remove_leaks:
            datasets.append(replace(dataset, remove_leaks=remove_leaks))
            datasets.append(replace(dataset, remove_leaks=remove_leaks, keeps_leaks=False, name=ISOT_WITHOUT_LEAKS))
        else:
            datasets.append(dataset)

    names = {dataset.name for dataset in datasets}
    if len(names) < len(datasets):
        raise CourseError("two of the files have the same name, and the table could not tell them apart. Rename one.")
    return datasets


def _has_long_texts(splits: Splits) -> bool:
    lengths = [len(text.split()) for text in splits.train.texts[:1000]]
    return median(lengths) > LONG_TEXT
