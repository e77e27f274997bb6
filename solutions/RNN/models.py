"""Part 2: the network that scores a tweet for each of four emotions."""

import torch
from torch import Tensor, nn

PADDING = 0  # the id that fills a short tweet to the width of its batch
EMOTIONS = 4


class RecurrentNetwork(nn.Module):
    """GloVe embeddings, two stacked recurrent layers, the last state, a dense layer, four scores."""

    def __init__(self, embeddings: Tensor) -> None:
        """`embeddings` is the (vocabulary, dimensions) GloVe matrix. Any argument that you add needs a default."""
        super().__init__()
        # BEGIN SOLUTION rnn.model
        hidden_size = 64
        self.embedding = nn.Embedding.from_pretrained(embeddings, freeze=False, padding_idx=PADDING)
        self.dropout = nn.Dropout(0.5)
        self.recurrent = nn.GRU(embeddings.size(1), hidden_size, num_layers=2, batch_first=True)
        self.dense = nn.Linear(hidden_size, EMOTIONS)
        # END SOLUTION

    def forward(self, tweets: Tensor) -> Tensor:
        """From (batch, length) word ids, padded on the right, to (batch, 4) scores with no softmax."""
        # BEGIN SOLUTION rnn.model
        vectors = self.embedding(tweets)  # (batch, length, dimensions)
        states, _ = self.recurrent(self.dropout(vectors))  # (batch, length, hidden), from the second layer

        # A short tweet's last state is the one at its last word, before the padding.
        lengths = (tweets != PADDING).sum(dim=1)  # (batch,)
        rows = torch.arange(len(tweets))  # (batch,)
        last_states = states[rows, lengths - 1]  # (batch, hidden)
        return self.dense(last_states)  # (batch, 4)
        # END SOLUTION
