"""The runs of the `models` lab: a baseline, each network, their ensemble, and a fine-tuned transformer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from coursekit.compare.encoder import SentenceEncoder
from coursekit.compare.inputs import CONTROL, ENCODER, LEARNED, Input, variations
from coursekit.compare.learners import Network, on_embeddings, on_encoder
from coursekit.compare.options import CompareOptions
from coursekit.compare.profiles import PROFILES
from coursekit.corpora.labelled import Splits
from coursekit.experiments.baseline import train_baseline
from coursekit.experiments.learners import Learner, transformer_learner, with_options
from coursekit.experiments.runs import Outcome, Runs
from coursekit.text.tokens import tokenize
from coursekit.text.vocabulary import Vocabulary

# The student's ensemble function.
Average = Callable[[list[Tensor]], Tensor]


class Model(NamedTuple):
    name: str
    input_kind: str

    def __str__(self) -> str:
        return f"{self.name}, {self.input_kind}"


BASELINE = Model("logistic regression", "TF-IDF")
ENSEMBLE = Model("ensemble", f"{LEARNED} and {ENCODER}")
TRANSFORMER = Model("transformer", "fine-tuned")
QUICK_NETWORK = "cnn"  # the quickest that sees the order of words


@dataclass(frozen=True)
class Result:
    probabilities: Sequence[ArrayLike]  # for each seed, of shape (test texts, classes)
    outcomes: Sequence[Outcome] = ()  # for each seed, if the model is trained in steps


class Comparison:
    """All the runs of one command. `networks` are those that are written, and `average` is None if it is not."""

    def __init__(
        self, networks: Mapping[str, Network], average: Average | None, splits: Splits, options: CompareOptions
    ) -> None:
        self.networks = networks
        self.average = average
        self.options = options
        self.profile = PROFILES[options.profile]
        self.splits = splits.head(self.profile.limits)
        self.classes = len(splits.train.classes)
        self.results: dict[Model, Result] = {}
        self.learners: dict[Model, Learner] = {}  # that label a file: the first seed's, and trained

    @property
    def varied_network(self) -> str:
        """The one that is trained on every kind of input. To train them all would take an hour."""
        return QUICK_NETWORK if QUICK_NETWORK in self.networks else next(iter(self.networks))

    @property
    def members(self) -> list[Model]:
        """Of the ensemble."""
        return [Model(name, input_kind) for input_kind in (LEARNED, ENCODER) for name in self.networks]

    @cached_property
    def encoder(self) -> SentenceEncoder:
        return SentenceEncoder(self.options.encoder, self.profile.max_tokens, self.options.out / "encoded")

    def run_baseline(self) -> None:
        lower_cased = self.splits.rewrite(str.lower)
        baseline = train_baseline(lower_cased.train.texts, lower_cased.train.labels, tokenize)
        probabilities = baseline.predict_proba(lower_cased.test.texts)
        self.results[BASELINE] = Result([probabilities] * self.options.seeds)  # it is the same for every seed

    def run_networks(self) -> None:
        inputs = variations(self.options, self.splits)
        self.encoder.load(self.splits.texts)
        models = self.members + [Model(self.varied_network, input_kind) for input_kind in inputs]
        runs = Runs(self.options.out, total=len(models) * self.options.seeds)
        for model in models:
            self._run_network(model, inputs.get(model.input_kind, Input()), runs)

        if self.average:
            by_member = [self.results[member].probabilities for member in self.members]
            self.results[ENSEMBLE] = Result([_combine(self.average, of_one_seed) for of_one_seed in zip(*by_member)])

    def run_transformer(self) -> None:
        """Once, since it takes longer than all the other runs together."""
        first_seed, *_ = self.options.run_seeds()
        learner = transformer_learner(
            self.options.transformer,
            classes=self.classes,
            max_tokens=self.profile.max_tokens,
            settings=with_options(self.profile.fine_tuning, self.options, first_seed),
        )
        outcome = Runs(self.options.out, total=1).train_and_test(learner, self.splits, "transformer", keep_weights=True)
        self.results[TRANSFORMER] = Result([outcome.probabilities], [outcome])
        self.learners[TRANSFORMER] = learner

    def predict(self, texts: list[str]) -> dict[str, NDArray]:
        """Probabilities of shape (texts, classes) from the "ensemble", and from the "transformer" if there is one."""
        assert self.average
        self.encoder.load(texts)
        by_member = []
        for member in self.members:
            prepared = [text.lower() for text in texts] if member.input_kind == LEARNED else texts
            by_member.append(self.learners[member].probabilities(prepared))
        probabilities = {ENSEMBLE.name: _combine(self.average, by_member)}
        if TRANSFORMER in self.learners:
            probabilities[TRANSFORMER.name] = self.learners[TRANSFORMER].probabilities(texts)
        return probabilities

    def _run_network(self, model: Model, its_input: Input, runs: Runs) -> None:
        network = self.networks[model.name]
        if model.input_kind == ENCODER:
            splits = self.splits
            build = partial(on_encoder, encoder=self.encoder)
        else:
            splits = self.splits.rewrite(its_input.prepare)
            vocabulary = Vocabulary(splits.train.texts, self.profile.vocabulary_size, self.profile.max_tokens)
            build = partial(on_embeddings, vocabulary=vocabulary, vectors=its_input.vectors)

        outcomes = []
        for seed in self.options.run_seeds(control=model.input_kind == CONTROL):
            learner = build(network, self.classes, with_options(self.profile.networks, self.options, seed))
            is_kept = model in self.members and model not in self.learners
            outcomes.append(runs.train_and_test(learner, splits, name=str(model), keep_weights=is_kept))
            if is_kept:
                self.learners[model] = learner
        self.results[model] = Result([outcome.probabilities for outcome in outcomes], outcomes)


def _combine(average: Average, by_member: Sequence[ArrayLike]) -> NDArray:
    # The student's function takes raw scores. Log-probabilities serve, since their softmax is the probabilities.
    scores = [torch.as_tensor(probabilities).log() for probabilities in by_member]
    return np.asarray(average(scores))
