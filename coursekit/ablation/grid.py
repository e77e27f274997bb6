"""The grid: runs of each model on each data set under each treatment, with all else held fixed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import torch
from numpy.typing import NDArray
from torch import nn

from coursekit.ablation.data import Dataset
from coursekit.ablation.options import ModelOptions
from coursekit.ablation.profiles import PROFILES, Plan
from coursekit.ablation.treatments import CONTROL, TREATMENTS, Treat
from coursekit.corpora.labelled import Splits
from coursekit.experiments.learners import Learner, transformer_learner, with_options
from coursekit.experiments.runs import Outcome, Runs, correctness
from coursekit.text.vocabulary import Vocabulary

# The student's class, called with (vocabulary size, classes, dense layers).
Classifier = Callable[[int, int, int], nn.Module]

BILSTM = "Bi-LSTM"
BERT = "BERT"
MODELS = {"bilstm": BILSTM, "bert": BERT}  # as --models spells them, and as the report does
VOCABULARY_SIZE = 3000
MAX_TOKENS = 1024  # more than any window holds, so that no treatment changes where a text is cut


class Cell(NamedTuple):
    """The names that identify one row of the study."""

    data: str
    model: str
    treatment: str


@dataclass(frozen=True, kw_only=True)
class CellResult:
    correct: NDArray  # (seeds, test texts)
    correct_when_swapped: NDArray | None  # the same, with the cues swapped
    outcomes: list[Outcome]  # of each seed


class Grid:
    def __init__(self, datasets: list[Dataset], treat: Treat, bilstm: Classifier, options: ModelOptions) -> None:
        self.datasets = datasets
        self.treat = treat
        self.bilstm = bilstm
        self.options = options
        self.profile = PROFILES[options.profile]
        self.encoder = options.encoder or self.profile.encoder
        self.models = [model for option, model in MODELS.items() if option in options.models]
        self.treatments = dict(TREATMENTS)
        self.results: dict[Cell, CellResult] = {}

    def plan(self, dataset: Dataset) -> Plan:
        return self.profile.news if dataset.is_news else self.profile.tweets

    def splits(self, dataset: Dataset) -> Splits:
        """As much of the data set as the profile uses."""
        return dataset.splits.head(self.plan(dataset).limits)

    def window(self, dataset: Dataset, model: str) -> int:
        plan = self.plan(dataset)
        return plan.bert_tokens if model == BERT else plan.bilstm_tokens

    def run(self, model: str) -> None:
        """Train and test one model in every cell. Runs that an earlier command saved are read back."""
        runs = Runs(self.options.out, total=len(self.datasets) * len(self.treatments) * self.options.seeds)
        for dataset in self.datasets:
            untreated = self.untreated_splits(dataset, model)
            for treatment in self.treatments:
                cell = Cell(data=dataset.name, model=model, treatment=treatment)
                self.results[cell] = self._run_cell(dataset, cell, untreated, runs)

    def _run_cell(self, dataset: Dataset, cell: Cell, untreated: Splits, runs: Runs) -> CellResult:
        splits = self.apply_treatment(cell, untreated)
        seeds = self.options.run_seeds(control=cell.treatment == CONTROL)
        outcomes = []
        for learner in self.learners(dataset, cell.model, splits, seeds):
            outcomes.append(runs.train_and_test(learner, splits, name="; ".join(cell)))

        correct = correctness([outcome.probabilities for outcome in outcomes], splits.test)
        size = len(self.splits(dataset).test)
        when_swapped = correct[:, size:] if dataset.remove_leaks else None
        return CellResult(correct=correct[:, :size], correct_when_swapped=when_swapped, outcomes=outcomes)

    def treated(self, text: str, dataset: Dataset, cell: Cell) -> str:
        """A text as the cell's model gets it."""
        as_read = dataset.as_read(text, self.window(dataset, cell.model))
        return self.treatments[cell.treatment].apply(as_read, self.treat)

    def apply_treatment(self, cell: Cell, untreated: Splits) -> Splits:
        return untreated.rewrite(partial(self.treatments[cell.treatment].apply, treat=self.treat))

    def untreated_splits(self, dataset: Dataset, model: str) -> Splits:
        """What the model reads. For ISOT, the test texts are followed by the same texts with their cues swapped."""
        tokens = self.window(dataset, model)
        original = self.splits(dataset)
        splits = original.rewrite(partial(dataset.as_read, tokens=tokens))
        swapped = dataset.with_swapped_cues(original.test, tokens)
        if not swapped:
            return splits
        both = replace(splits.test, texts=splits.test.texts + swapped, labels=2 * splits.test.labels)
        return replace(splits, test=both)

    def learners(self, dataset: Dataset, model: str, splits: Splits, seeds: list[int]) -> Iterator[Learner]:
        """One for each seed. Each is built when it is asked for, so that they are not all in memory."""
        plan = self.plan(dataset)
        classes = len(splits.train.classes)
        if model == BERT:
            for seed in seeds:
                settings = with_options(plan.bert, self.options, seed)
                yield transformer_learner(self.encoder, classes=classes, max_tokens=MAX_TOKENS, settings=settings)
            return

        vocabulary = Vocabulary(splits.train.texts, VOCABULARY_SIZE, MAX_TOKENS)
        for seed in seeds:
            torch.manual_seed(seed)
            yield Learner(
                model=self.bilstm(len(vocabulary), classes, plan.dense_layers),
                encode=vocabulary.encode,
                settings=with_options(plan.bilstm, self.options, seed),
            )
