"""Changing one thing inside a network, so that the grader can see what depends on it."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from autograder.checks.networks.protocol import Gap, Values

LSTM_GATES = 4
GRU_GATES = 3
WATCHED = 40  # texts of the batch, and units of a layer: enough that a little dropout shows in a narrow layer


@torch.no_grad()
def make_forgetful(network: nn.Module) -> None:
    """Set the recurrent layers so that a state keeps only half of the one before, and so knows only its last tokens."""
    for layer in network.modules():
        if isinstance(layer, nn.LSTM | nn.LSTMCell | nn.GRU | nn.GRUCell):
            gates = LSTM_GATES if isinstance(layer, nn.LSTM | nn.LSTMCell) else GRU_GATES
            for name, weight in layer.named_parameters():
                if "weight_hh" in name:
                    weight.zero_()
                elif "weight_hr" not in name:
                    weight.chunk(gates)[1].zero_()  # in both kinds, the second gate says how much is kept


class SetDenseOutputs(TorchFunctionMode):
    """Gives each dense layer an output that does not depend on its input, and notes its input for the first texts."""

    def __init__(self, share: float, others_seed: int) -> None:
        super().__init__()
        self.share = share
        self.others_seed = others_seed
        self.inputs: list[Values] = []

    def __torch_function__(self, function: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        result = function(*args, **(kwargs or {}))
        if function is not nn.functional.linear:
            return result
        given = args[0] if args else kwargs["input"]
        self.inputs.append(given[..., :WATCHED][:WATCHED].flatten().nan_to_num().tolist())
        output = _random_like(result, self.others_seed)
        one, other = (_random_like(result[:WATCHED], seed) for seed in (0, 1))
        output[:WATCHED] = torch.lerp(one, other, self.share)
        return output


def _random_like(tensor: Tensor, seed: int) -> Tensor:
    """From a generator of its own, so that dropout draws the same numbers whatever is drawn here."""
    return 3 * torch.randn(tensor.shape, generator=torch.Generator().manual_seed(seed), dtype=tensor.dtype)


@torch.no_grad()
def gaps_of(network: nn.Module, texts: Tensor) -> list[Gap]:
    def next_inputs(training: bool, share: float = 0, others_seed: int = 2, dropout_seed: int = 0) -> list[Values]:
        torch.manual_seed(dropout_seed)
        with SetDenseOutputs(share, others_seed) as mode:
            network.train(training)(texts)
        return mode.inputs[1:]  # the first dense layer follows no other

    in_evaluation = zip(*(next_inputs(training=False, share=share) for share in (0, 1, 0.5)))
    in_training = next_inputs(training=True)
    again = next_inputs(training=True, dropout_seed=1)
    beside_others = next_inputs(training=True, others_seed=3)
    gaps = []
    for first, second, beside, (one, other, mean) in zip(in_training, again, beside_others, in_evaluation):
        gaps.append(
            Gap(
                in_training=first, in_training_again=second, beside_other_texts=beside, in_evaluation=(one, other, mean)
            )
        )
    return gaps
