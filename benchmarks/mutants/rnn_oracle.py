"""Whether a mutant of an answer to Part 2 is right, by the handout. This shares no code with the grader."""

import copy
import io
from contextlib import redirect_stdout
from typing import Any

import torch
from torch import Tensor, nn

TRAIN_BATCHES = 5
MOST_EPOCHS = 300
TWEETS = torch.tensor([[5, 9, 2, 7], [3, 8, 0, 0], [4, 6, 1, 0], [9, 2, 2, 3], [7, 0, 0, 0]])


def _defined(source: str, name: str) -> Any:
    module: dict[str, Any] = {"__name__": "answer"}
    exec(source, module)
    return module[name]


def network_is_right(source: str, original: str, line: int) -> bool:
    """It scores as the original does, or only a size or a rate that the handout leaves free has changed."""
    scores = _scores(source)
    if scores.shape != (len(TWEETS), 4):
        return False
    return "# free" in original.splitlines()[line - 1] or torch.allclose(scores, _scores(original), atol=1e-6)


def _scores(source: str) -> Tensor:
    torch.manual_seed(1)
    network = _defined(source, "RecurrentNetwork")(torch.randn(10, 100))
    network(TWEETS).sum().backward()
    return network.eval()(TWEETS)


def loop_is_right(source: str) -> bool:
    """It takes plain steps, goes on while the development total falls, and stops at the same wait after it rises."""
    early, late = (_epochs_taken(source, best_epoch) for best_epoch in (3, 7))
    return early > 3 and late == early + 4


def _epochs_taken(source: str, best_epoch: int) -> int:
    """0 if its steps are not those of plain training, or it returns no weights from the end of an epoch."""
    torch.manual_seed(2)
    train = [(torch.randn(6, 3), torch.randint(4, (6,))) for _ in range(TRAIN_BATCHES)]
    dev = [(torch.randn(6, 3), torch.randint(4, (6,))) for _ in range(3)]
    model = nn.Linear(3, 4)
    twin = copy.deepcopy(model)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    steps: list[Tensor] = []
    optimizer.register_step_post_hook(lambda *_: steps.append(model.weight.detach().clone()))
    calls = 0

    def loss_fn(scores: Tensor, labels: Tensor) -> Tensor:
        nonlocal calls
        calls += 1
        if calls > MOST_EPOCHS * (len(train) + len(dev)):
            raise TimeoutError
        loss = nn.functional.cross_entropy(scores, labels)
        position = [index for index, (_, own) in enumerate(dev) if own is labels]
        if not position:
            return loss
        # Each batch alone goes the wrong way in some epochs, and only their total is lowest in the best one.
        epoch = len(steps) / TRAIN_BATCHES
        wobble = 0.5 * ((position[0] + int(epoch)) % 3 - 1)
        return loss - loss.detach() + 2 + 0.1 * abs(epoch - best_epoch) + wobble

    with redirect_stdout(io.StringIO()):
        returned = _defined(source, "train_model")(model, loss_fn, optimizer, train, dev)

    plain = torch.optim.SGD(twin.parameters(), lr=0.1)
    for number, weights in enumerate(steps):
        inputs, labels = train[number % TRAIN_BATCHES]
        plain.zero_grad()
        nn.functional.cross_entropy(twin(inputs), labels).backward()
        plain.step()
        if not torch.allclose(twin.weight, weights, atol=1e-5):
            return 0
    ends = steps[TRAIN_BATCHES - 1 :: TRAIN_BATCHES]
    is_returned = isinstance(returned, nn.Linear) and any(torch.equal(returned.weight, weights) for weights in ends)
    return len(ends) if is_returned else 0
