"""Running the student's network and loop, and reporting what happened. It judges nothing."""

import math
import os
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from autograder.parts.rnn.protocol import (
    Forward,
    Layers,
    LoopRecord,
    Network,
    Output,
    Predict,
    ReadLayers,
    RecordLoop,
    Train,
    Training,
)
from autograder.parts.rnn.worker.budget import train_within_budget
from autograder.parts.rnn.worker.calling import build_network, extra_network_arguments
from autograder.parts.rnn.worker.layers import read_layers
from autograder.parts.rnn.worker.stand_in import record_loop
from autograder.sandbox.inside.handlers import handles
from coursekit.emotions.loaders import prepare, scores_of, seed_everything

MAX_VALUES = 1000  # of one output that are sent back

# Grading is on the CPU. The worker's environment hides CUDA, and nothing but this hides Apple's GPU.
# It is cached as PyTorch's own is, since the optimisers' imports look inside that cache.
vars(torch.backends.mps)["is_available"] = vars(torch.mps)["is_available"] = cache(lambda: False)
# oneDNN keeps an LSTM kernel for each length of batch, which takes over 100 MB and saves little time.
os.environ.update(ONEDNN_PRIMITIVE_CACHE_CAPACITY="0", LRU_CACHE_CAPACITY="1")

kept: dict[Network, nn.Module] = {}  # between requests, so that held-out tweets arrive only after training


def _network_with_noise(embeddings: NDArray[np.float32]) -> nn.Module:
    """A new network with noise on its weights, since a layer that starts at zero would hide every effect."""
    seed_everything(0)
    network = build_network(torch.from_numpy(embeddings))
    for weight in network.parameters():
        if nn.parameter.is_lazy(weight) or weight.dim() == 0 or len(weight) >= len(embeddings):
            continue
        is_bias = weight.dim() == 1
        scale = 0.05 if is_bias else 0.5 / math.sqrt(weight.size(-1))
        weight.data += scale * torch.randn_like(weight)
    network.eval()
    return network


@handles(Forward)
def forward(request: Forward) -> list[Output]:
    network = _network_with_noise(request.embeddings)
    outputs = []
    for batch, seed in zip(request.batches, request.seeds):
        seed_everything(seed)
        with torch.no_grad():
            outputs.append(_described(network(torch.tensor(batch))))
    return outputs


def _described(scores: object) -> Output:
    if not isinstance(scores, Tensor):
        return Output(type(scores).__name__)
    output = Output("Tensor", list(scores.shape))
    if scores.is_floating_point() and scores.isfinite().all():
        output.values = scores.flatten()[:MAX_VALUES].tolist()
    return output


@handles(ReadLayers)
def layers(request: ReadLayers) -> Layers:
    network = _network_with_noise(request.embeddings)
    found = read_layers(network, torch.tensor(request.batch), vocabulary=len(request.embeddings))
    found.extra_arguments = list(extra_network_arguments())
    return found


@handles(RecordLoop)
def loop(request: RecordLoop) -> LoopRecord:
    return record_loop(request)


@handles(Train)
def train(request: Train) -> Training:
    data = prepare(request.corpus, request.seed)
    kept["untrained"] = build_network(data.embeddings)
    kept["trained"], budget = train_within_budget(request.corpus, data, request.seed)
    return Training(
        epochs=budget.epochs_used,
        epochs_allowed=budget.epochs_allowed,
        was_stopped=budget.was_stopped,
        dev_predictions=predict(Predict("trained", request.corpus.dev.ids)),
    )


@handles(Predict)
def predict(request: Predict) -> list[int]:
    return scores_of(kept[request.network], request.tweets).argmax(dim=1).tolist()
