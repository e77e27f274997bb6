"""Part 2 as a student would write it. It stands for both answer files, and the variants are edits of it."""

import copy
import math

import torch
import utils
from torch import Tensor, nn
from torch.utils.data import DataLoader

MAX_EPOCHS = 10
PATIENCE = 2


class RecurrentNetwork(nn.Module):
    def __init__(self, embeddings: Tensor) -> None:
        super().__init__()
        hidden_size = 64
        self.embedding = nn.Embedding.from_pretrained(embeddings, freeze=False)
        self.recurrent = nn.GRU(100, hidden_size, num_layers=2, batch_first=True)
        self.dense = nn.Linear(hidden_size, 4)

    def forward(self, tweets: Tensor) -> Tensor:
        vectors = self.embedding(tweets)
        states, _ = self.recurrent(vectors)
        last_word = (tweets > 0).sum(dim=1) - 1
        last_states = states[torch.arange(len(tweets)), last_word]
        return self.dense(last_states)


def train_model(
    model: nn.Module, loss_fn: nn.Module, optimizer: torch.optim.Adam, train: DataLoader, dev: DataLoader
) -> nn.Module:
    best_loss, best_epoch, best_weights = math.inf, 0, model.state_dict()
    for epoch in range(1, MAX_EPOCHS + 1):
        model.train()
        for tweets, labels in train:
            optimizer.zero_grad()
            loss_fn(model(tweets), labels).backward()
            optimizer.step()
        model.eval()
        with torch.no_grad():
            dev_loss = sum(loss_fn(model(tweets), labels).item() for tweets, labels in dev)
        utils.info(f"Epoch {epoch}: {dev_loss}")
        if dev_loss < best_loss:
            best_loss, best_epoch, best_weights = dev_loss, epoch, copy.deepcopy(model.state_dict())
        elif epoch - best_epoch >= PATIENCE:
            break
    model.load_state_dict(best_weights)
    return model
