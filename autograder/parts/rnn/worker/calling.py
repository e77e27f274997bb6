"""Calling the student's constructor and training loop as the handout says they are called."""

import inspect
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any

from torch import Tensor, nn

from autograder.parts.rnn.protocol import LEARNING_RATE, MAIN, MODELS
from autograder.sandbox.inside import student
from autograder.sandbox.inside.student import InterfaceError

# A required argument that the handout does not list is a mistake. A likely value, found by its name, lets the
# other checks go on.
LIKELY_VALUES = {
    "patience": 2,
    "epoch|iter": 50,
    "device": "cpu",
    "hidden": 64,
    "layer": 2,
    "class|label|out": 4,
    "emb.*(dim|size)|input": 100,
    "drop|delta|tol": 0.0,
    "cuda|bidir|freeze": False,
    "path|file": "checkpoint.pt",
    "rate|^lr$": LEARNING_RATE,
}
SOME_COUNT = 8


class OutOfEpochs(BaseException):
    """Ends a training loop from outside. It passes through the student's `except Exception`."""


class CrossEntropy(nn.CrossEntropyLoss):
    """With class weights, PyTorch's own takes float32 scores alone. A student's loss may have none, and take any."""

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return super().forward(input.float() if input.is_floating_point() else input, target)


class AnyValue(int):
    """A name may mislead, so a count also serves as text or as a path."""

    def __add__(self, other: Any) -> Any:
        return f"{self}{other}" if isinstance(other, str) else int(self) + other

    def __radd__(self, other: Any) -> Any:
        return f"{other}{self}" if isinstance(other, str) else other + int(self)

    def __fspath__(self) -> str:
        return str(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(str(self), name)


def build_network(embeddings: Tensor) -> nn.Module:
    extra_arguments = extra_network_arguments()
    try:
        network = _defined(MODELS, "RecurrentNetwork")(embeddings.clone(), **extra_arguments)
    except Exception:
        if not extra_arguments:
            raise
        advice = f"Take the embedding matrix first, and give defaults to {', '.join(extra_arguments)}."
        raise InterfaceError("signature", call="RecurrentNetwork(embeddings)", advice=advice) from None
    if not isinstance(network, nn.Module):
        raise InterfaceError("not-a-module")
    return network


def extra_network_arguments() -> dict[str, object]:
    return _extra_arguments(_defined(MODELS, "RecurrentNetwork"), ["embeddings"])


def training_loop() -> tuple[Callable[..., object], dict[str, object]]:
    """The student's `train_model`, and the extra arguments that it requires."""
    with suppress(Exception):
        student.load(MODELS)
    # main.py imports it, but its faults belong to rnn.model.
    models = sys.modules.setdefault("models", ModuleType("models"))
    vars(models).setdefault("RecurrentNetwork", nn.Module)
    loop = _defined(MAIN, "train_model")
    return loop, _extra_arguments(loop, ["model", "loss_fn", "optimizer", "train_generator", "dev_generator"])


def _defined(file: str, name: str) -> Any:
    found = getattr(student.load(file), name, None)
    if not callable(found):
        raise InterfaceError("missing-name", file=file.partition("/")[2], name=name)
    return found


def _extra_arguments(function: Callable[..., Any], given: list[str]) -> dict[str, object]:
    """Values for the arguments that `function` requires beyond those `given`."""
    call = f"{function.__name__}({', '.join(given)})"
    cannot_call = InterfaceError("signature", call=call, advice="Keep these arguments, and give others defaults.")
    signature = inspect.signature(function)
    try:
        bound = signature.bind_partial(*given).arguments
    except TypeError:
        raise cannot_call from None

    values: dict[str, object] = {}
    for name, parameter in signature.parameters.items():
        is_starred = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if name in bound or is_starred or parameter.default is not parameter.empty:
            continue
        likely = [value for pattern, value in LIKELY_VALUES.items() if re.search(pattern, name.lower())]
        value = likely[0] if likely else SOME_COUNT
        values[name] = AnyValue(value) if type(value) is int else value
    return values
