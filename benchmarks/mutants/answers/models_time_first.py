from torch import nn


class RecurrentNetwork(nn.Module):
    def __init__(self, embeddings):
        super().__init__()
        self.table = nn.Embedding.from_pretrained(embeddings)
        self.lower = nn.RNN(100, 20)
        self.upper = nn.RNN(20, 20)
        self.head = nn.Linear(20, 4)

    def forward(self, tweets):
        steps = self.table(tweets).transpose(0, 1)
        first, _ = self.lower(steps)
        second, _ = self.upper(first)
        return self.head(second[-1])
