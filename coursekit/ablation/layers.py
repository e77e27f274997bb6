"""The layer that reads a text in the study's classifier."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """An LSTM in each direction, and the mean of each one's states. A cue then counts wherever in the text it lies."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.left_to_right = nn.LSTM(width, hidden, batch_first=True)
        self.right_to_left = nn.LSTM(width, hidden, batch_first=True)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """From (batch, tokens, width) vectors and each text's number of real ones, to (batch, 2 * hidden)."""
        lengths = lengths.to(vectors.device)[:, None]  # (batch, 1)
        from_the_end = lengths - 1 - torch.arange(vectors.shape[1], device=vectors.device)  # (batch, tokens)
        # Each text is turned round, and its padding stays behind it.
        backwards = vectors.take_along_dim(from_the_end.clamp(min=0)[:, :, None], dim=1)

        forward_states, _ = self.left_to_right(vectors)  # (batch, tokens, hidden)
        backward_states, _ = self.right_to_left(backwards)
        states = torch.cat([forward_states, backward_states], dim=2)
        shares = (from_the_end >= 0) / lengths  # (batch, tokens); 0 for the padding
        return torch.einsum("bt,bth->bh", shares, states)
