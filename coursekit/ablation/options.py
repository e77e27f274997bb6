"""The options of the `ablation` lab's commands. The string under each field is its line in --help."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from coursekit.experiments.options import DataOptions, TrainingOptions
from coursekit.options import Flag

ModelNames = Annotated[tuple[Literal["bilstm", "bert"], ...], Parameter(consume_multiple=1, show_default=False)]
Sources = Annotated[tuple[str, ...], Parameter(show_default=False)]
BOTH_SETS = ("sentiment140", "isot")


@dataclass(frozen=True, kw_only=True)
class StudyOptions(DataOptions):
    out: Path = Path("output/ablation")
    """The folder for results."""

    keep_leaks: Flag = False
    """Use isot only as it is, and never with its label leaks removed."""


@dataclass(frozen=True, kw_only=True)
class ModelOptions(StudyOptions, TrainingOptions):
    models: ModelNames = ("bilstm", "bert")
    """The models to train. The default is both."""

    encoder: str | None = None
    """BERT's Hugging Face name or folder. The default is all-MiniLM-L6-v2 (laptop) or bert-base-uncased (full)."""


@dataclass(frozen=True)
class LookOptions(StudyOptions):
    """Show the labels, the lengths, some texts, and the words that give a label away."""

    data: Sources = BOTH_SETS
    """sentiment140, isot, or CSV files of texts and labels. The default is sentiment140 and isot."""


@dataclass(frozen=True)
class GridOptions(ModelOptions):
    """Train each model under each treatment. After an interruption, the same command resumes."""

    data: Sources = BOTH_SETS
    """sentiment140, isot, or CSV files of texts and labels. The default is sentiment140 and isot."""

    _: KW_ONLY

    stemming: Flag = False
    """Add Porter stems as a further treatment."""


@dataclass(frozen=True)
class PredictOptions(ModelOptions):
    """Label a file of texts. By default they are news, and the models are trained on isot without its leaks."""

    file: Path
    """A CSV file with a text column. The labels go to predictions.csv in the results."""

    _: KW_ONLY

    train_on: str = "isot"
    """sentiment140, isot, or a CSV file of texts and labels."""
