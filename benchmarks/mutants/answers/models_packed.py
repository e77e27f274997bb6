from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence


class RecurrentNetwork(nn.Module):
    def __init__(self, embeddings):
        super().__init__()
        width = 16  # free
        rows, size = embeddings.shape
        self.words = nn.Embedding(rows, size)
        self.words.weight.data.copy_(embeddings)
        self.lstm = nn.LSTM(size, width, 2, batch_first=True)
        self.drop = nn.Dropout(0.3)  # free
        self.dense = nn.Linear(width, 4)

    def forward(self, tweets):
        lengths = (tweets > 0).sum(1)
        vectors = self.drop(self.words(tweets))
        packed = pack_padded_sequence(vectors, lengths, batch_first=True, enforce_sorted=False)
        _, (hidden, cell) = self.lstm(packed)
        return self.dense(hidden[-1])
