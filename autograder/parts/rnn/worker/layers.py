"""Reading a network's layers from its autograd graph, so that any way of writing them counts alike.

A weight matrix is recurrent when it is applied to something that it helped to compute.
"""

import re
import warnings
from collections import defaultdict
from graphlib import TopologicalSorter
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.graph import Node
from torch.nn.modules.module import register_module_forward_hook
from torch.nn.utils.rnn import PackedSequence

from autograder.parts.rnn.protocol import Layers

PRODUCT = re.compile(r"(Add|Badd)?(b?mm|mv)|Convolution|Linear|Matmul", re.IGNORECASE)  # names of autograd nodes

Graph = dict[Node, list[Node]]  # the inputs of each node


def read_layers(network: nn.Module, tweets: Tensor, vocabulary: int) -> Layers:
    states: list[Tensor] = []  # of each recurrent module, at every position
    heights: dict[nn.Module, int] = {}

    def keep_states(module: nn.Module, inputs: object, outputs: Any) -> None:
        if isinstance(module, nn.RNNBase):
            heights[module] = module.num_layers
            sequence = outputs[0]
            states.append(sequence.data if isinstance(sequence, PackedSequence) else sequence)

    network.requires_grad_()
    # oneDNN would fuse a whole layer into one node. Setting its flags warns of Intel GPUs.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with torch.backends.mkldnn.flags(enabled=False), register_module_forward_hook(keep_states):
            scores = network(tweets)
    if scores.grad_fn is None:
        return Layers(recurrent=0, dense=False, pooled=False, unregistered=False, extra_arguments=[])

    pooled = bool(states) and _reads_most_positions(scores, states[-1], tweets)
    graph = _graph_of(scores.grad_fn)
    matrices = _matrices_with_effect(graph, scores, vocabulary)
    fed_by = _matrices_feeding(graph, set(matrices))
    recurrent = [matrix for matrix in matrices if matrix in fed_by[matrix]]
    before_last_state = set().union(*(fed_by[matrix] for matrix in recurrent))
    registered = {id(weight) for weight in network.parameters()}
    height = _stack_height(recurrent, fed_by)
    return Layers(
        recurrent=height,
        dense=any(matrix not in before_last_state for matrix in matrices),
        pooled=pooled and height <= sum(heights.values()),  # or else a layer written by hand reads those states
        unregistered=any(id(weight) not in registered for weight in matrices.values()),
        extra_arguments=[],
    )


def _reads_most_positions(scores: Tensor, states: Tensor, tweets: Tensor) -> bool:
    """The last state is one position of a tweet, or two if the layer reads both ways."""
    is_one_step = states.numel() < tweets.count_nonzero() * states.size(-1)  # the module is called word by word
    if is_one_step or not states.requires_grad:
        return False
    [gradient] = torch.autograd.grad(scores, states, torch.randn_like(scores), retain_graph=True, allow_unused=True)
    return gradient is not None and int(gradient.any(dim=-1).sum()) > 2 * len(tweets)


def _graph_of(output: Node) -> Graph:
    graph: Graph = {}
    unvisited = [output]
    while unvisited:
        node = unvisited.pop()
        if node not in graph:
            graph[node] = [source for source, _ in node.next_functions if source is not None]
            unvisited += graph[node]
    return graph


def _matrices_with_effect(graph: Graph, scores: Tensor, vocabulary: int) -> dict[Node, Tensor]:
    """The weight matrices that change the scores, other than the embedding, by their leaves in the graph."""
    weights: dict[Node, Any] = {node: getattr(node, "variable", None) for node in graph}
    weights = {node: weight for node, weight in weights.items() if isinstance(weight, nn.Parameter)}
    gradients = torch.autograd.grad(scores, list(weights.values()), torch.randn_like(scores), allow_unused=True)
    matrices = {}
    for (node, weight), gradient in zip(weights.items(), gradients):
        is_matrix = weight.squeeze().dim() > 1
        if is_matrix and len(weight) < vocabulary and gradient is not None and gradient.any():
            matrices[node] = weight
    return matrices


def _matrices_feeding(graph: Graph, matrices: set[Node]) -> dict[Node, set[Node]]:
    """For each matrix, the matrices that went into what it is multiplied with."""
    upstream: dict[Node, set[Node]] = {}  # the matrices that each node depends on
    still_weights: set[Node] = set()  # nodes that only transpose, slice or join weights
    fed_by: dict[Node, set[Node]] = defaultdict(set)
    for node in TopologicalSorter(graph).static_order():
        sources = graph[node]
        upstream[node] = {node} & matrices
        for source in sources:
            upstream[node] |= upstream[source]

        if not PRODUCT.match(node.name()):
            if all(source in still_weights for source in sources if upstream[source]):
                still_weights.add(node)
            continue
        for weight in still_weights.intersection(sources):
            other_factors = [upstream[source] for source in sources if source is not weight]
            for matrix in upstream[weight]:
                fed_by[matrix].update(*other_factors)
    return fed_by


def _stack_height(recurrent: list[Node], fed_by: dict[Node, set[Node]]) -> int:
    """One matrix is below another if it feeds it, and is not fed by it. Those of one layer feed each other."""
    heights: dict[Node, int] = {}
    for matrix in sorted(recurrent, key=lambda matrix: len(fed_by[matrix])):
        below = [other for other in heights if other in fed_by[matrix] and matrix not in fed_by[other]]
        heights[matrix] = 1 + max((heights[other] for other in below), default=0)
    return max(heights.values(), default=0)
