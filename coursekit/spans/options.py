"""The options of the span lab's commands, with a record for each. The string under a field is its line in --help."""

import math
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from coursekit.options import TWEET_TEXT, Count, Flag, Seed
from coursekit.spans.recipes import ModelName

OUTPUT = Path("output/spans")


def _check_above_zero(_type: object, value: float | None) -> None:
    if value is not None and not 0 < value < math.inf:
        raise ValueError("Must be a number above 0.")


AboveZero = Annotated[float | None, Parameter(validator=_check_above_zero)]
Sentiment = Literal["negative", "neutral", "positive"]


@dataclass(frozen=True, kw_only=True)
class DataOptions:
    data: Path | None = None
    """A CSV file of marked tweets, to use in place of train.csv."""

    classifier: str | None = None
    """A transformer to fine-tune for predicting sentiments: a Hugging Face name or a folder. The default is TF-IDF."""


@dataclass(frozen=True, kw_only=True)
class CountOptions(DataOptions):
    lemmas: Flag = False
    """Count each word as its lemma, so that `loved` and `loves` are both `love`."""


@dataclass(frozen=True, kw_only=True)
class ExploreOptions(DataOptions):
    """Draw the label counts, the frequent words and word clouds."""

    out: Path = OUTPUT
    """The folder for the pictures."""


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(DataOptions):
    """Print Jaccard on the held-out fifth, and the gain over each model that was scored before."""

    dev: Flag = False
    """Score the development tweets instead. Use this to choose settings."""

    classify: Flag = False
    """Hide the sentiments, and predict them first."""


@dataclass(frozen=True)
class ExtractOptions(DataOptions):
    """Highlight the span of each tweet that you give or type."""

    tweets: Annotated[tuple[str, ...], TWEET_TEXT] = ()
    """Each in quotes. By default they are read from standard input, one on each line."""

    _: KW_ONLY

    sentiment: Sentiment | None = None
    """The sentiment of the tweets. By default it is predicted."""


@dataclass(frozen=True)
class PredictOptions(DataOptions):
    """Write textID,selected_text for test.csv, or for your own file."""

    file: Path | None = None
    """A CSV file with a text column, and perhaps textID and sentiment. The default is the competition's test.csv."""

    _: KW_ONLY

    out: Path | None = None
    """The CSV file to write. The default is output/spans/MODEL_predictions.csv."""


@dataclass(frozen=True, kw_only=True)
class TransformerOptions(DataOptions):
    model: ModelName = "roberta"
    """Which transformer to use."""

    folder: Path = OUTPUT
    """Where trained models are kept."""

    @property
    def model_folder(self) -> Path:
        return self.folder / self.model


@dataclass(frozen=True, kw_only=True)
class TrainOptions(TransformerOptions):
    """Fine-tune a model. After an interruption, the same command resumes."""

    profile: Literal["laptop", "full"] = "laptop"
    """The full profile has the published settings. The laptop one is about half the work."""

    encoder: str | None = None
    """A Hugging Face name or a folder, in place of the model's usual encoder."""

    epochs: AboveZero = None
    """Passes over the training tweets, in place of the profile's. It may be a fraction."""

    rate: AboveZero = None
    """The highest learning rate, in place of the profile's."""

    max_steps: Count | None = None
    """Stop after this many batches."""

    seed: Seed = 0
    """Decides the head's initial weights and the order of the batches."""

    replace: Flag = False
    """Train even though a trained model is there, and replace it."""


@dataclass(frozen=True)
class AttentionOptions(TransformerOptions):
    """Draw one layer's attention heads for a tweet. Before any training, they are the pretrained encoder's."""

    tweet: Annotated[str, TWEET_TEXT]
    """The text, in quotes."""

    _: KW_ONLY

    sentiment: Sentiment | None = None
    """The sentiment of the tweet. By default it is predicted."""

    encoder: str | None = None
    """Draw this pretrained encoder, and not a trained model: a Hugging Face name or a folder."""

    layer: Count | None = None
    """The layer to draw, counting from 1. The default is the last."""

    out: Path | None = None
    """A .png, .pdf or .svg file. The default is output/spans/MODEL_attention.png."""


@dataclass(frozen=True)
class CountScoreOptions(ScoreOptions, CountOptions):
    """Print Jaccard on the held-out fifth, and the gain over each model that was scored before."""


@dataclass(frozen=True)
class CountExtractOptions(ExtractOptions, CountOptions):
    """Highlight the span of each tweet that you give or type."""


@dataclass(frozen=True)
class CountPredictOptions(PredictOptions, CountOptions):
    """Write textID,selected_text for test.csv, or for your own file."""


@dataclass(frozen=True)
class TransformerScoreOptions(ScoreOptions, TransformerOptions):
    """Print Jaccard on the held-out fifth, and the gain over each model that was scored before."""


@dataclass(frozen=True)
class TransformerExtractOptions(ExtractOptions, TransformerOptions):
    """Highlight the span of each tweet that you give or type."""


@dataclass(frozen=True)
class TransformerPredictOptions(PredictOptions, TransformerOptions):
    """Write textID,selected_text for test.csv, or for your own file."""
