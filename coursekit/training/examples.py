"""Examples, and batches of them.

An example is a dict, such as `{"input_ids": [5, 9, 2], "labels": 1}`. A batch has a tensor for each key.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from coursekit.batches import PADDING, pad

Example = Mapping[str, Any]


def collate(examples: Sequence[Example], pad_id: int = PADDING) -> dict[str, Tensor]:
    """One batch. Lists are padded on the right to the longest; arrays and single numbers are stacked."""
    batch = {}
    for name, first_value in examples[0].items():
        column = [example[name] for example in examples]
        if isinstance(first_value, list | tuple):
            filler = pad_id if name == "input_ids" else 0
            batch[name] = pad(column, filler)
        else:
            batch[name] = torch.as_tensor(np.stack(column))
    return batch


def token_counts(examples: Sequence[Example]) -> list[int]:
    """The number of tokens in each example. One with no tokens counts as 1."""
    return [max(1, len(example.get("input_ids", ()))) for example in examples]
