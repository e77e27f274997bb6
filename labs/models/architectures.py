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
        raise NotImplementedError("write __init__ (models.dense)")

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        raise NotImplementedError("write forward (models.dense)")


class ConvNetwork(nn.Module):
    """A convolution over neighbouring tokens, each filter's largest value in the text, and the scores."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        raise NotImplementedError("write __init__ (models.cnn)")

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        raise NotImplementedError("write forward (models.cnn)")


class BiLSTMNetwork(nn.Module):
    """An LSTM in each direction, the state of each when it has read the whole text, and the scores."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        raise NotImplementedError("write __init__ (models.bilstm)")

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        raise NotImplementedError("write forward (models.bilstm)")


class GRUNetwork(nn.Module):
    """A GRU, its state after the text's last real token, and the scores."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        raise NotImplementedError("write __init__ (models.gru)")

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        raise NotImplementedError("write forward (models.gru)")


def average(scores: list[Tensor]) -> Tensor:
    """The ensemble: from each model's raw scores (texts, classes), the mean of their probabilities (texts, classes)."""
    raise NotImplementedError("write average (models.ensemble)")


if __name__ == "__main__":
    main({"dense": DenseNetwork, "cnn": ConvNetwork, "bilstm": BiLSTMNetwork, "gru": GRUNetwork}, average)
