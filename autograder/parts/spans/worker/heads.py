"""Training a head a little, and scoring the grader's states with it."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from autograder.parts.spans.protocol import HeadOutputs
from autograder.sandbox.inside.student import InterfaceError

STEPS = 30


def score_batches(build: Callable[[int], nn.Module], arrays: list[NDArray[np.float32]]) -> HeadOutputs:
    torch.manual_seed(0)
    batches = [torch.from_numpy(array) for array in arrays]
    first = batches[0]
    hidden_size = first.size(-1)
    head = build(hidden_size).eval()
    for states in (torch.randn(3, 12, hidden_size), torch.randn(1, 5, hidden_size), first):
        _require_shape(head, states)

    untrained = head(first).nan_to_num().tolist()
    _train(head, first)
    return HeadOutputs(untrained, [head(states).nan_to_num().tolist() for states in batches])


def _require_shape(head: nn.Module, states: Tensor) -> None:
    scores = head(states)
    if not isinstance(scores, Tensor) or scores.shape != (*states.shape[:2], 2):
        given = tuple(scores.shape) if isinstance(scores, Tensor) else f"a {type(scores).__name__}"
        raise InterfaceError("head-shape", head=type(head).__name__, states=tuple(states.shape), given=given)


def _train(head: nn.Module, states: Tensor) -> None:
    """Pull the scores towards large values of both signs."""
    weights = [weight for weight in head.parameters() if weight.requires_grad]
    if not weights or not head(states).requires_grad:
        return
    targets = 5 * torch.randn(*states.shape[:2], 2).sign()
    optimizer = torch.optim.Adam(weights, lr=0.003)
    for _ in range(STEPS):
        optimizer.zero_grad()
        nn.functional.mse_loss(head(states), targets).backward()
        optimizer.step()
