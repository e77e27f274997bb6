"""Lab `models`: compare architectures. Run `python architectures.py -h` to use it on labelled texts.

Every network is built as `Network(width, classes)` and called as `network(vectors, lengths)`:

    vectors  (batch, tokens, width)  learned embeddings or the encoder's vectors, then zeros as padding
    lengths  (batch,)                how many of each text's vectors are real; at least 1, and in no order
    returns  (batch, classes)        raw scores, with no softmax

A text's scores must not depend on its padding, or on the other texts in its batch.
"""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from coursekit.compare.command import main

HIDDEN = 64
DROPOUT = 0.4


class DenseNetwork(nn.Module):
    """The mean of a text's vectors, a hidden layer with a non-linearity, dropout, and the scores."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        # BEGIN SOLUTION models.dense
        self.layers = nn.Sequential(
            nn.Linear(width, HIDDEN), nn.ReLU(), nn.Dropout(DROPOUT), nn.Linear(HIDDEN, classes)
        )
        # END SOLUTION

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        # BEGIN SOLUTION models.dense
        mean = vectors.sum(dim=1) / lengths[:, None]  # (batch, width); the padding adds nothing to the sum
        return self.layers(mean)
        # END SOLUTION


class ConvNetwork(nn.Module):
    """A convolution over neighbouring tokens, each filter's largest value in the text, and the scores."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        # BEGIN SOLUTION models.cnn
        self.convolution = nn.Conv1d(width, 2 * HIDDEN, kernel_size=3, padding=1)
        self.dropout = nn.Dropout(DROPOUT)
        self.output = nn.Linear(2 * HIDDEN, classes)
        # END SOLUTION

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        # BEGIN SOLUTION models.cnn
        features = self.convolution(vectors.transpose(1, 2)).relu()  # (batch, filters, tokens)
        is_padding = torch.arange(vectors.shape[1], device=vectors.device) >= lengths[:, None]  # (batch, tokens)
        strongest = features.masked_fill(is_padding[:, None, :], 0).amax(dim=2)  # (batch, filters)
        return self.output(self.dropout(strongest))
        # END SOLUTION


class BiLSTMNetwork(nn.Module):
    """An LSTM in each direction, the state of each when it has read the whole text, and the scores."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        # BEGIN SOLUTION models.bilstm
        self.lstm = nn.LSTM(width, HIDDEN, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(DROPOUT)
        self.output = nn.Linear(2 * HIDDEN, classes)
        # END SOLUTION

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        # BEGIN SOLUTION models.bilstm
        packed = pack_padded_sequence(vectors, lengths.cpu(), batch_first=True, enforce_sorted=False)
        _, (last, _) = self.lstm(packed)  # (directions, batch, hidden)
        both = torch.cat([last[0], last[1]], dim=1)  # (batch, 2 * hidden)
        return self.output(self.dropout(both))
        # END SOLUTION


class GRUNetwork(nn.Module):
    """A GRU, its state after the text's last real token, and the scores."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        # BEGIN SOLUTION models.gru
        self.gru = nn.GRU(width, HIDDEN, batch_first=True)
        self.dropout = nn.Dropout(DROPOUT)
        self.output = nn.Linear(HIDDEN, classes)
        # END SOLUTION

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        # BEGIN SOLUTION models.gru
        states, _ = self.gru(vectors)  # (batch, tokens, hidden)
        last = states[torch.arange(len(states)), lengths - 1]  # (batch, hidden)
        return self.output(self.dropout(last))
        # END SOLUTION


def average(scores: list[Tensor]) -> Tensor:
    """The ensemble: from each model's raw scores (texts, classes), the mean of their probabilities (texts, classes)."""
    # BEGIN SOLUTION models.ensemble
    return torch.stack(scores).softmax(dim=2).mean(dim=0)
    # END SOLUTION


if __name__ == "__main__":
    main({"dense": DenseNetwork, "cnn": ConvNetwork, "bilstm": BiLSTMNetwork, "gru": GRUNetwork}, average)
