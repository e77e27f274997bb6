"""Training a text classifier on the grader's toy task, and scoring its batches of token ids."""

import copy
from collections.abc import Callable

import torch
from torch import Tensor, nn

from autograder.checks.networks.protocol import CLASSES, Batch, Exam, Outputs, Scores
from autograder.checks.networks.worker.interventions import gaps_of, make_forgetful
from autograder.checks.networks.worker.recording import layers_of
from autograder.sandbox.inside.student import InterfaceError
from coursekit.batches import pad

STEPS_BETWEEN_MEASURES = 20
LEARNT = 0.9  # accuracy


def sit(exam: Exam, build: Callable[[], nn.Module]) -> Outputs:
    torch.manual_seed(0)
    network = build()
    texts = pad(exam.development.texts)
    _require_scores(network.train()(texts), len(texts))
    predictions = _train(network, exam)

    with torch.no_grad():
        network.eval()
        of_batches = [_scores_of(network, batch) for batch in exam.batches]
        network.train()
        in_training_mode = (network(texts).nan_to_num().tolist(), network(texts).nan_to_num().tolist())
    layers = layers_of(network, texts, torch.tensor(exam.development.labels))

    weights = copy.deepcopy(network.state_dict())
    gaps = gaps_of(network, texts) if exam.with_gaps else []
    network.load_state_dict(weights)  # batch normalisation has learnt from the outputs that were set
    make_forgetful(network)
    with torch.no_grad():
        forgetful_scores = network.eval()(pad(exam.forgetful_batch)).nan_to_num().tolist()
    return Outputs(
        predictions=predictions,
        in_training_mode=in_training_mode,
        scores=of_batches,
        forgetful_scores=forgetful_scores,
        gaps=gaps,
        layers=layers,
    )


def _require_scores(scores: object, texts: int) -> None:
    if not isinstance(scores, Tensor) or scores.shape != (texts, CLASSES):
        given = tuple(scores.shape) if isinstance(scores, Tensor) else type(scores).__name__
        raise InterfaceError("shape", texts=texts, classes=CLASSES, given=given)
    if not scores.isfinite().all():
        raise InterfaceError("not-finite")


def _train(network: nn.Module, exam: Exam) -> list[list[int]]:
    """The predictions for the test texts, each time that it is measured."""
    optimizer = torch.optim.Adam(network.parameters(), lr=0.005)
    predictions = []
    for step, batch in enumerate(exam.training, start=1):
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(network.train()(pad(batch.texts)), torch.tensor(batch.labels))
        loss.backward()
        optimizer.step()
        if step % STEPS_BETWEEN_MEASURES == 0:
            predictions.append(_predict(network, exam.test).tolist())
            is_right = _predict(network, exam.development.texts) == torch.tensor(exam.development.labels)
            if is_right.float().mean() > LEARNT:
                break
    return predictions


def _predict(network: nn.Module, texts: Batch) -> Tensor:
    with torch.no_grad():
        return network.eval()(pad(texts)).argmax(dim=1)


def _scores_of(network: nn.Module, batch: Batch) -> Scores | None:
    if len(batch) > 1:
        return network(pad(batch)).nan_to_num().tolist()
    try:
        scores = network(pad(batch))
    except (RuntimeError, IndexError, ValueError):
        return None
    return scores.tolist() if scores.shape == (1, CLASSES) and scores.isfinite().all() else None
