"""The Trainer of the transformers library, set up for the labs' models and settings."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader
from transformers import EarlyStoppingCallback, EvalPrediction, Trainer, TrainerCallback, TrainingArguments

from coursekit.batches import SimilarLengths
from coursekit.training.examples import Example, collate, token_counts
from coursekit.training.prediction import compute_logits
from coursekit.training.settings import Settings

CHECKPOINT_STEPS = 100  # between checkpoints, unless early stopping saves one after each epoch
NO_STEP_LIMIT = -1  # as TrainingArguments spells it

FINE_TUNING = {"lr_scheduler_type": "linear", "warmup_steps": 0.06, "weight_decay": 0.01, "max_grad_norm": 1}
PLAIN_ADAM = {"lr_scheduler_type": "constant", "warmup_steps": 0, "weight_decay": 0, "max_grad_norm": 0}


class EpochBatches(SimilarLengths):
    """Batches that depend only on the seed and the epoch, so that a resumed run gets the same ones."""

    def __init__(self, lengths: Sequence[int], batch_size: int, seed: int) -> None:
        super().__init__(lengths, batch_size, seed)
        self.seed = seed

    def set_epoch(self, epoch: int) -> None:
        """The Trainer calls this before each epoch."""
        self.random = np.random.default_rng([self.seed, epoch])


class LabTrainer(Trainer):
    """A Trainer that groups examples by length, and computes the loss for a model that returns only logits."""

    train_dataset: Any

    def __init__(
        self,
        model: nn.Module,
        settings: Settings,
        *,
        examples: Sequence[Example],
        dev: Sequence[Example],
        pad_id: int,
        folder: Path,
        resumable: bool,
    ) -> None:
        if len(examples) % settings.batch_size == 1:
            examples = [*examples, examples[0]]  # batch normalisation cannot train on a batch of one
        # With equal lengths, the batches are plainly random.
        lengths = token_counts(examples) if settings.group_by_length else [1] * len(examples)
        self.batches = EpochBatches(lengths, settings.batch_size, settings.seed)
        self.pretrained = settings.pretrained
        self.batch_accuracies: list[Tensor] = []  # in training, since the last epoch ended

        shortest_first = np.argsort(token_counts(dev), kind="stable").tolist()  # for less padding
        sorted_dev = [dev[row] for row in shortest_first]
        callbacks: list[TrainerCallback] = []
        if settings.patience:
            callbacks.append(EarlyStoppingCallback(settings.patience))
        arguments = _training_arguments(
            settings, folder, steps_per_epoch=len(self.batches), has_dev=bool(dev), resumable=resumable
        )
        super().__init__(
            model,
            arguments,
            data_collator=partial(collate, pad_id=pad_id),
            train_dataset=examples,
            eval_dataset=sorted_dev or None,
            preprocess_logits_for_metrics=_best_choices,
            compute_metrics=_accuracy,
            callbacks=callbacks,
        )

    def get_train_dataloader(self) -> DataLoader:
        # The loader gets a separate generator. Drawing from torch's global one would change dropout after a resume.
        loader = DataLoader(
            self.train_dataset, batch_sampler=self.batches, collate_fn=self.data_collator, generator=torch.Generator()
        )
        return self.accelerator.prepare(loader)

    def compute_loss(self, model: nn.Module, inputs: Any, return_outputs: bool = False, *_: Any, **__: Any) -> Any:
        logits = compute_logits(model, inputs, self.pretrained)
        loss = nn.functional.cross_entropy(logits, inputs["labels"])
        if model.training:
            self.batch_accuracies.append((logits.argmax(dim=1) == inputs["labels"]).float().mean())
        if return_outputs:
            return loss, {"logits": logits}
        return loss

    def log(self, logs: dict[str, float], *arguments: Any, **options: Any) -> None:
        if "loss" in logs and self.batch_accuracies:
            logs["accuracy"] = torch.stack(self.batch_accuracies).mean().item()
            self.batch_accuracies = []
        super().log(logs, *arguments, **options)


def _training_arguments(
    settings: Settings, folder: Path, *, steps_per_epoch: int, has_dev: bool, resumable: bool
) -> TrainingArguments:
    # The Trainer lets max_steps override the epochs. Here it may only shorten a run.
    max_steps = NO_STEP_LIMIT
    if settings.max_steps and settings.max_steps < settings.epochs * steps_per_epoch:
        max_steps = settings.max_steps

    if settings.patience:
        save_strategy = "epoch"  # the best epoch is restored from its checkpoint
    elif resumable:
        save_strategy = "steps"
    else:
        save_strategy = "no"

    schedule: dict[str, Any] = FINE_TUNING if settings.pretrained else PLAIN_ADAM
    return TrainingArguments(
        output_dir=str(folder),
        learning_rate=settings.rate,
        num_train_epochs=settings.epochs,
        max_steps=max_steps,
        per_device_train_batch_size=settings.batch_size,
        per_device_eval_batch_size=settings.batch_size,
        optim="adamw_torch_fused",
        logging_strategy="epoch",
        eval_strategy="epoch" if has_dev else "no",
        save_strategy=save_strategy,
        save_steps=CHECKPOINT_STEPS,
        save_total_limit=2,
        load_best_model_at_end=bool(settings.patience),
        metric_for_best_model="loss" if settings.patience else None,
        restore_callback_states_from_checkpoint=True,
        label_names=["labels"],
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        disable_tqdm=True,
        report_to="none",
        seed=settings.seed,
        **schedule,
    )


def _best_choices(logits: Tensor, _labels: Tensor) -> Tensor:
    return logits.argmax(dim=1)


def _accuracy(evaluation: EvalPrediction) -> dict[str, float]:
    is_correct = evaluation.predictions == evaluation.label_ids
    return {"accuracy": float(np.mean(is_correct))}
