"""Taking PyTorch's slow start out of the student's time."""

import torch


def warm_up() -> None:
    """PyTorch imports for seconds when its first optimiser is made."""
    torch.optim.Adam([torch.zeros(1)])
