"""Running a model on examples.

A model is called with a batch's fields as keywords, without "labels". It returns logits, or an object with `.logits`.
Dimension 0 of the logits is the batch, and dimension 1 holds the choices.
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from coursekit.batches import PADDING, SimilarLengths, best_device
from coursekit.console import progress
from coursekit.training.examples import Example, collate, token_counts
from coursekit.training.precision import has_bfloat16


def predict(
    model: nn.Module,
    examples: Sequence[Example],
    pretrained: bool = False,
    batch_size: int = 64,
    pad_id: int = PADDING,
) -> list[Tensor]:
    """The model's output for each example, in the order given. An output with a row per token includes the padding."""
    device = best_device()
    model.to(device)
    model.eval()
    outputs: dict[int, Tensor] = {}
    batches = SimilarLengths(token_counts(examples), batch_size)
    with torch.no_grad():
        for rows in progress(batches, "Predicting"):
            batch = collate([examples[row] for row in rows], pad_id)
            batch = {name: values.to(device) for name, values in batch.items()}
            logits = compute_logits(model, batch, pretrained).cpu()
            outputs.update(zip(rows, logits))
    return [outputs[row] for row in range(len(examples))]


def compute_logits(model: nn.Module, batch: Mapping[str, Tensor], pretrained: bool) -> Tensor:
    """The model's logits for one batch, as float32. A pretrained model runs in bfloat16 if the hardware has it."""
    inputs = {name: values for name, values in batch.items() if name != "labels"}
    device = next(iter(inputs.values())).device
    use_bfloat16 = pretrained and has_bfloat16(device)
    autocast_device = "cuda" if device.type == "cuda" else "cpu"
    with torch.autocast(autocast_device, torch.bfloat16, enabled=use_bfloat16):
        output = model(**inputs)
    logits = getattr(output, "logits", output)
    return logits.float()
