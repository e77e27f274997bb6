"""A student's network, with the step before it that turns texts into vectors."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from coursekit.batches import PADDING
from coursekit.compare.encoder import SentenceEncoder
from coursekit.experiments.learners import Learner
from coursekit.glove import DIMENSIONS, Vectors
from coursekit.text.vocabulary import Vocabulary
from coursekit.training.settings import Settings

# The student's class, called with (width, classes).
Network = Callable[[int, int], nn.Module]

INITIAL_SCALE = 0.1  # a rare word gets too few updates to outweigh initial values of PyTorch's usual size


class Embedded(nn.Module):
    def __init__(self, look_up: Callable[[Tensor], Tensor], network: nn.Module) -> None:
        super().__init__()
        self.look_up = look_up
        self.network = network

    def forward(self, input_ids: Tensor) -> Tensor:
        vectors = self.look_up(input_ids)  # (batch, tokens, width)
        lengths = (input_ids != PADDING).sum(dim=1)  # (batch,)
        return self.network(vectors, lengths)


def on_encoder(network: Network, classes: int, settings: Settings, encoder: SentenceEncoder) -> Learner:
    torch.manual_seed(settings.seed)
    model = Embedded(encoder.look_up, network(encoder.width, classes))
    return Learner(model=model, encode=encoder.encode, settings=settings, depends_on=encoder.fingerprint)


def on_embeddings(
    network: Network, classes: int, settings: Settings, vocabulary: Vocabulary, vectors: Vectors | None
) -> Learner:
    """The embeddings are trained. A word starts from its entry in `vectors`, if it has one."""
    torch.manual_seed(settings.seed)
    weights = INITIAL_SCALE * torch.randn(len(vocabulary), DIMENSIONS)
    for row, word in enumerate(vocabulary.words):
        if vectors and word in vectors:
            weights[row] = torch.from_numpy(vectors[word])
    weights[PADDING] = 0
    embedding = nn.Embedding.from_pretrained(weights, freeze=False, padding_idx=PADDING)
    model = Embedded(embedding, network(DIMENSIONS, classes))
    return Learner(model=model, encode=vocabulary.encode, settings=settings, depends_on=len(vectors or ()))
