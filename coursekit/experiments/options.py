"""The options that the `models` and `ablation` commands share. The string under each field is its line in --help."""

from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from coursekit.corpora.layout import Layout
from coursekit.corpora.options import FileOptions
from coursekit.options import Count, Seed

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MAX_SEEDS = 100


@dataclass(frozen=True, kw_only=True)
class DataOptions(FileOptions):
    label_column: str | None = None
    """The header of the column that holds the label."""

    seed: Seed = 0
    """Decides the split and the initial weights."""

    sample: Count | None = None
    """Use at most this many texts in each of the training, development and test sets."""

    @property
    def layout(self) -> Layout:
        return Layout(encoding=self.encoding, text_column=self.text_column, label_column=self.label_column)


@dataclass(frozen=True, kw_only=True)
class TrainingOptions(DataOptions):
    profile: Literal["laptop", "full"] = "laptop"
    """The laptop profile takes minutes, apart from fine-tuning. The full one uses all the data, and needs a GPU."""

    seeds: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=MAX_SEEDS))] = 3
    """How often to train each model, from other initial weights. More seeds give narrower intervals."""

    steps: Count | None = None
    """Stop each run after this many batches."""

    def run_seeds(self, control: bool = False) -> list[int]:
        """The seed of each run of a model. The control has other ones, and so does each other --seed."""
        first = (2 * self.seed + control) * MAX_SEEDS
        return [(first + number) % 2**32 for number in range(self.seeds)]

    def describe(self) -> str:
        """A line for the top of a report."""
        cut = f", each run cut to {self.steps:,} steps" if self.steps else ""
        return f"Profile: {self.profile}{cut}. Seed: {self.seed}. Runs of each model: {self.seeds}."
