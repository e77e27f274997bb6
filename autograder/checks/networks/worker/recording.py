"""Finding which of torch's functions and weights a network's scores depend on, however its layers are wrapped."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from autograder.checks.networks.protocol import Layers

LOWEST_RECURRENT_WEIGHTS = ("weight_hh", "weight_hh_l0", "weight_hh_l0_reverse")


class Recorder(TorchFunctionMode):
    """A function counts only if a gradient later flows back through its result."""

    def __init__(self) -> None:
        super().__init__()
        self.functions: set[str] = set()
        self.weights: list[nn.Parameter] = []

    def __torch_function__(self, function: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        result = function(*args, **(kwargs or {}))
        self.weights += [value for value in _tensors_in(args) if isinstance(value, nn.Parameter)]
        for tensor in _tensors_in(result):
            if tensor.grad_fn:
                tensor.register_hook(partial(self._note, getattr(function, "__name__", "").rstrip("_")))
        return result

    def _note(self, function: str, gradient: Tensor | None) -> None:
        if gradient is not None and gradient.any():
            self.functions.add(function)


def layers_of(network: nn.Module, texts: Tensor, labels: Tensor) -> Layers:
    network.zero_grad()
    with Recorder() as recorder:
        scores = network.train()(texts)
    # A loss that is flat once the task is learnt would give no gradient, so this one is the right scores' sum.
    scores.gather(1, labels[:, None]).sum().backward()

    registered = {id(weight) for weight in network.parameters()}
    used = [module for module in network.modules() if any(map(_has_gradient, module.parameters(recurse=False)))]
    named = [(name, weight) for layer in used for name, weight in layer.named_parameters(recurse=False)]
    recurrent = [weight for name, weight in named if name.startswith("weight_hh")]
    return Layers(
        functions=sorted(recorder.functions),
        embedding_sizes=[layer.embedding_dim for layer in used if isinstance(layer, nn.Embedding)],
        unregistered=any(weight.requires_grad and id(weight) not in registered for weight in recorder.weights),
        recurrences=sum(name in LOWEST_RECURRENT_WEIGHTS for name, _ in named),
        idle_recurrence=not all(map(_has_gradient, recurrent)),
    )


def _has_gradient(weight: nn.Parameter) -> bool:
    return weight.grad is not None and bool(weight.grad.any())


def _tensors_in(value: object) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _tensors_in(item)
