import torch
from torch import nn

SIZE = 12  # free


class RecurrentNetwork(nn.Module):
    def __init__(self, embeddings):
        super().__init__()
        self.glove = nn.Embedding.from_pretrained(embeddings)
        self.one = nn.GRUCell(100, SIZE)
        self.two = nn.GRUCell(SIZE, SIZE)
        self.scores = nn.Linear(SIZE, 4)

    def forward(self, tweets):
        h = torch.zeros(len(tweets), SIZE)
        g = torch.zeros(len(tweets), SIZE)
        for t in range(tweets.shape[1]):
            h = self.one(self.glove(tweets[:, t]), h)
            g = self.two(h, g)
        return self.scores(g)
