"""Calling the student's networks and ensemble."""

import torch
from torch import Tensor, nn

from autograder.checks.networks.protocol import CLASSES, MIDPOINT, Outputs
from autograder.checks.networks.worker.observing import sit
from autograder.checks.networks.worker.warm_up import warm_up
from autograder.parts.models.protocol import ANSWER_FILE, Average, Matrix, Observe
from autograder.sandbox.inside import student
from autograder.sandbox.inside.handlers import handles
from autograder.sandbox.protocol import Load

WIDTH = 12


class OnFixedVectors(nn.Module):
    """The student's networks take vectors and lengths. This gives one the vectors of token ids."""

    def __init__(self, class_name: str) -> None:
        super().__init__()
        self.vectors = torch.randn(MIDPOINT + 1, WIDTH)
        self.vectors[0] = 0
        self.vectors[MIDPOINT] = self.vectors[1:3].mean(dim=0)
        self.network = getattr(student.load(ANSWER_FILE), class_name)(WIDTH, CLASSES)

    def forward(self, ids: Tensor) -> Tensor:
        vectors = self.vectors.requires_grad_()[ids]  # as learned embeddings do, so a gradient shows what is used
        return self.network(vectors, ids.count_nonzero(dim=1))


@handles(Load)
def load(request: Load) -> None:
    student.load(ANSWER_FILE)
    warm_up()


@handles(Observe)
def observe_network(request: Observe) -> Outputs:
    return sit(request.exam, lambda: OnFixedVectors(request.class_name))


@handles(Average)
def average(request: Average) -> Matrix:
    scores = [torch.tensor(matrix) for matrix in request.scores]
    probabilities = torch.as_tensor(student.load(ANSWER_FILE).average(scores))
    return probabilities.double().round(decimals=5).tolist()
