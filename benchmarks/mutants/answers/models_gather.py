import torch
from torch import nn


class RecurrentNetwork(nn.Module):
    def __init__(self, embeddings):
        super().__init__()
        hidden = 24  # free
        self.embed = nn.Embedding.from_pretrained(embeddings, freeze=True)
        self.gru = nn.GRU(embeddings.size(1), hidden, num_layers=2, batch_first=True)
        self.out = nn.Linear(hidden, 4)

    def forward(self, tweets):
        states, _ = self.gru(self.embed(tweets))
        ends = (tweets != 0).sum(dim=1) - 1
        last = states[torch.arange(tweets.size(0)), ends]
        return self.out(last)
