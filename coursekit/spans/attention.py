"""The `attention` command: a pretrained encoder reads a tweet, with the student's attention in place of its own."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface

from coursekit.console import CourseError, info, is_written, warn
from coursekit.spans.data import Tweet
from coursekit.spans.encoding import encode
from coursekit.spans.marked import MarkedTweets
from coursekit.spans.options import OUTPUT, AttentionOptions
from coursekit.spans.plots import draw_attention
from coursekit.spans.recipes import MODELS
from coursekit.training.examples import collate
from coursekit.training.pretrained import load_pretrained

# The student's function: from (queries, keys, values, is_padding) to (outputs, weights).
Attend = Callable[[Tensor, Tensor, Tensor, Tensor], tuple[Tensor, Tensor]]

TOLERANCE = 1e-3


def show_attention(attend: Attend | None, marked: MarkedTweets, options: AttentionOptions) -> None:
    out = options.out or OUTPUT / f"{options.model}_attention.png"
    if out.suffix not in (".png", ".pdf", ".svg"):
        raise CourseError(f"{out} must end in .png, .pdf or .svg.")
    if not options.tweet.strip():
        raise CourseError("the tweet is empty, so there is nothing to draw.")
    [tweet] = marked.fill_in_sentiments([Tweet(options.tweet, options.sentiment or "")])

    source, title = _choose_encoder(options)
    encoder, tokenizer = load_pretrained(source, attn_implementation="eager")  # this kind can report its weights
    inputs = encode(tokenizer, tweet).inputs
    layers = _weights(encoder, inputs)
    if attend and is_written(attend, torch.eye(2), torch.eye(2), torch.eye(2), torch.tensor([False, False])):
        layers = _weights_with(attend, encoder, inputs, expected=layers)
    else:
        warn("This is the library's attention. Once you have written `attend`, the encoder runs on yours.")

    layer = options.layer or len(layers)
    if layer > len(layers):
        raise CourseError(f"--layer {layer}: this model has {len(layers)} layers.")
    tokens = [tokenizer.decode([token_id]).strip() or "␣" for token_id in inputs["input_ids"]]
    draw_attention(out, tokens, layers[layer - 1].numpy(), f"{title}: layer {layer}")
    info(f"Wrote {out}")


def _choose_encoder(options: AttentionOptions) -> tuple[str, str]:
    """Its name or folder, and its title."""
    trained = options.model_folder / "model"
    if trained.is_dir() and not options.encoder:
        return str(trained), f"{options.model}, fine-tuned"
    name = options.encoder or MODELS[options.model].encoder
    return name, f"{name}, not fine-tuned"


def _weights(encoder: Any, inputs: dict[str, list[int]]) -> Tensor:
    """Of shape (layers, heads, from token, to token)."""
    with torch.no_grad():
        return torch.cat(encoder.eval()(**collate([inputs]), output_attentions=True).attentions)


def _weights_with(attend: Attend, encoder: Any, inputs: dict[str, list[int]], expected: Tensor) -> Tensor:
    layers = []

    def every_head(_layer: Any, queries: Tensor, keys: Tensor, values: Tensor, *_: Any, **__: Any) -> tuple[Any, Any]:
        """The library gives tensors of shape (1, heads, tokens, width), and wants (1, tokens, heads, width)."""
        is_padding = torch.zeros(queries.shape[2], dtype=torch.bool)
        outputs, weights = zip(*(attend(*head, is_padding) for head in zip(queries[0], keys[0], values[0])))
        layers.append(torch.stack(weights))
        return torch.stack(outputs, dim=1)[None], None

    AttentionInterface.register("student", every_head)
    encoder.set_attn_implementation("student")
    with torch.no_grad():
        encoder(**collate([inputs]))
    if len(layers) != len(expected):
        warn("This encoder cannot run on another attention than its own.")
        return expected

    weights = torch.stack(layers)
    difference = (weights - expected).abs().max().item()
    agreement = "match the library's" if difference < TOLERANCE else f"are off by up to {difference:.2f}"
    info(f"The encoder ran on your `attend`. The weights of its {len(layers)} layers {agreement}.")
    return weights
