"""The span lab's reference functions, with the tokenizer of a pretrained model."""

import runpy

import pytest
from support.labs import LABS, smallest_model

from coursekit.spans.data import Tweet
from coursekit.spans.drift import find_span
from coursekit.spans.encoding import encode
from coursekit.training.pretrained import load_pretrained

TRANSFORMER = runpy.run_path(str(LABS / "spans/span_transformer.py"))


@pytest.mark.parametrize(
    ("text", "span", "covered"),
    [("gonna miss  you", "onna miss  you", "gonna miss  you"), ("I don`t 😍 it", "don`t 😍", "don`t 😍")],
)
def test_spans_survive_a_real_tokenizer(text, span, covered):
    _, tokenizer = load_pretrained(smallest_model())
    encoded = encode(tokenizer, Tweet(text, "negative"))
    tokens = TRANSFORMER["chars_to_tokens"](encoded.offsets, encoded.in_tweet, *find_span(text, span))
    assert TRANSFORMER["tokens_to_text"](text, encoded.offsets, *tokens) == covered
