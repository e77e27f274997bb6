"""A classifier with all that is needed to train it on texts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import torch
from numpy.typing import NDArray
from torch import nn
from transformers import AutoModelForSequenceClassification

from coursekit.batches import PADDING
from coursekit.corpora.labelled import LabelledTexts
from coursekit.experiments.options import TrainingOptions
from coursekit.training.prediction import predict
from coursekit.training.pretrained import load_pretrained, token_ids, weights_fingerprint
from coursekit.training.settings import Settings

# A pretrained model with at most this hidden size needs a higher learning rate than BERT does.
NARROW_HIDDEN_SIZE = 384
NARROW_RATE_FACTOR = 3


@dataclass(kw_only=True)
class Learner:
    model: nn.Module
    encode: Callable[[list[str]], list[list[int]]]  # from texts to the model's input ids
    settings: Settings
    depends_on: object = None  # such as the pretrained weights: a saved run is reused only if this is equal
    pad_id: int = PADDING

    def examples(self, texts: list[str]) -> list[dict[str, Any]]:
        """The model's input for each text."""
        encoded = self.encode(texts)
        if self.settings.pretrained:
            return [{"input_ids": ids, "attention_mask": [1] * len(ids)} for ids in encoded]
        return [{"input_ids": ids} for ids in encoded]

    def labelled_examples(self, corpus: LabelledTexts) -> list[dict[str, Any]]:
        """The model's input and the label, for each text."""
        examples = self.examples(corpus.texts)
        for example, label in zip(examples, corpus.labels):
            example["labels"] = label
        return examples

    def probabilities(self, texts: list[str]) -> NDArray:
        """The model's probabilities, of shape (texts, classes)."""
        logits = predict(self.model, self.examples(texts), pretrained=self.settings.pretrained, pad_id=self.pad_id)
        return torch.stack(logits).softmax(dim=1).numpy()


def with_options(settings: Settings, options: TrainingOptions, seed: int) -> Settings:
    """A profile's settings, with one run's seed and the user's --steps."""
    return replace(settings, seed=seed, max_steps=options.steps or settings.max_steps)


def transformer_learner(name: str, *, classes: int, max_tokens: int, settings: Settings) -> Learner:
    """The pretrained model of this name or folder, with a new classification head."""
    torch.manual_seed(settings.seed)
    model, tokenizer = load_pretrained(
        name, AutoModelForSequenceClassification, num_labels=classes, ignore_mismatched_sizes=True
    )
    if model.config.hidden_size <= NARROW_HIDDEN_SIZE:
        settings = replace(settings, rate=NARROW_RATE_FACTOR * settings.rate)
    return Learner(
        model=model,
        encode=partial(token_ids, tokenizer, max_tokens=max_tokens),
        settings=settings,
        depends_on=(weights_fingerprint(model), max_tokens),
        pad_id=tokenizer.pad_token_id,
    )
