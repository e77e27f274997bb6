"""The options of the `models` command. The string under each field is its line in --help."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from coursekit.experiments.options import MINILM, TrainingOptions
from coursekit.options import Flag


@dataclass(frozen=True)
class CompareOptions(TrainingOptions):
    data: str = "sentiment140"
    """sentiment140, or a CSV file of texts and labels."""

    _: KW_ONLY

    out: Path = Path("output/models")
    """The folder for results."""

    predict: Path | None = None
    """A CSV file of texts to label. The labels go to predictions.csv in the results."""

    networks: Annotated[tuple[str, ...], Parameter(consume_multiple=1, show_default=False)] = ()
    """One or more of dense, cnn, bilstm and gru. The default is all of them."""

    encoder: str = MINILM
    """The frozen sentence encoder: a Hugging Face name or a folder."""

    glove: Path | None = None
    """A file of 100-dimensional GloVe vectors. The default is the course's copy, if it has been fetched."""

    cleaners: Path | None = None
    """The cleaning lab's answer file, whose cleaners are then measured. The default is ../cleaning/cleaning.py."""

    transformer: str = "FacebookAI/roberta-base"
    """The model to fine-tune: a Hugging Face name or a folder."""

    no_transformer: Flag = False
    """Skip the fine-tuning, which takes most of the time."""
