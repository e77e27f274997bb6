"""A pretrained encoder with the student's head on top: training it, extracting spans, saving and loading."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from coursekit.console import CourseError, warn
from coursekit.files import digest
from coursekit.spans.data import Tweet, needs_model, whole_text
from coursekit.spans.drift import find_span, remove_drift
from coursekit.spans.encoding import MAX_TOKENS, Encoded, encode
from coursekit.spans.recipes import Recipe
from coursekit.training.examples import Example
from coursekit.training.loop import train
from coursekit.training.prediction import predict
from coursekit.training.pretrained import load_pretrained
from coursekit.training.settings import History, Settings

PADDING_SCORE = -1e4  # so low that a padding token is never chosen


class Answers(NamedTuple):
    """What the student wrote."""

    chars_to_tokens: Callable[..., tuple[int, int]]
    tokens_to_text: Callable[..., str]
    best_span: Callable[..., tuple[int, int]]
    dense_head: Callable[[int], nn.Module]
    conv_head: Callable[[int], nn.Module]


class SpanModel(nn.Module):
    """The encoder at `source`, a Hugging Face name or a folder, with a new head of the kind that `recipe` names."""

    def __init__(self, source: str, recipe: Recipe, answers: Answers) -> None:
        super().__init__()
        self.encoder, self.tokenizer = load_pretrained(source)
        if not self.tokenizer.is_fast or self.tokenizer.pad_token_id is None:
            raise CourseError(f"{source} is not an encoder like BERT: its tokenizer lacks offsets or padding.")
        head_class = answers.conv_head if recipe.head == "conv" else answers.dense_head
        self.head = head_class(self.encoder.config.hidden_size)
        self.recipe = recipe
        self.answers = answers

    def forward(self, attention_mask: Tensor, **inputs: Tensor) -> Tensor:
        """Each token's score as the start and as the end of the span, of shape (batch, tokens, 2)."""
        states = self.encoder(attention_mask=attention_mask, **inputs).last_hidden_state  # (batch, tokens, hidden)
        is_padding = attention_mask.unsqueeze(-1) == 0  # (batch, tokens, 1)
        # A convolution reads the padding. Unless that is zero, a tweet's scores would depend on its batch.
        states = states.masked_fill(is_padding, 0)
        return self.head(states).masked_fill(is_padding, PADDING_SCORE)

    def fit(self, tweets: Sequence[Tweet], checkpoints: Path) -> History:
        """Fine-tune on marked tweets. An interrupted run resumes from the folder `checkpoints`."""
        recipe = self.recipe
        if recipe.frozen_share:
            self._freeze(layers=round(recipe.frozen_share * self.encoder.config.num_hidden_layers))
        settings = Settings(
            rate=recipe.rate,
            epochs=recipe.epochs,
            batch_size=recipe.batch_size,
            pretrained=True,
            max_steps=recipe.max_steps,
            seed=recipe.seed,
        )
        # `train` cannot tell two encoders apart if they have the same layers and tokens, so each recipe gets a folder.
        recipe_folder = checkpoints / digest(recipe)
        examples = self._examples(tweets)
        return train(self, examples, settings, checkpoints=recipe_folder, pad_id=self.tokenizer.pad_token_id)

    def _examples(self, tweets: Sequence[Tweet]) -> list[Example]:
        """An example for each tweet that can be learned from. Its labels are the span's first and last tokens."""
        find_mark = remove_drift if self.recipe.drift else find_span
        examples: list[Example] = []
        for tweet in filter(needs_model, tweets):
            encoded = encode(self.tokenizer, tweet)
            start, end = find_mark(tweet.text, tweet.span)
            if not encoded.covers(start, end):
                continue
            labels = self.answers.chars_to_tokens(encoded.offsets, encoded.in_tweet, start, end)
            if not 0 <= labels[0] <= labels[1] < len(encoded.offsets):
                raise CourseError(f"chars_to_tokens returned {labels} for {tweet.span!r} in {tweet.text!r}.")
            examples.append({**encoded.inputs, "labels": list(labels)})
        return examples

    def _freeze(self, layers: int) -> None:
        """Stop training the embeddings and the lowest `layers` layers, which shortens the backward pass."""
        frozen_parts = ["embeddings."]
        for number in range(layers):
            frozen_parts.append(f".layer.{number}.")
        for name, weights in self.encoder.named_parameters():
            is_frozen = any(part in name for part in frozen_parts)
            weights.requires_grad_(not is_frozen)

    def locate(self, tweets: Sequence[Tweet]) -> list[tuple[int, int]]:
        """The (start, end) of each tweet's predicted span, in characters."""
        encodings = [encode(self.tokenizer, tweet) for tweet in tweets]
        cut = sum(len(encoded.offsets) == MAX_TOKENS for encoded in encodings)
        if cut:
            warn(f"{cut:,} of the texts filled all {MAX_TOKENS} tokens. Their spans come from those tokens alone.")
        inputs = [encoded.inputs for encoded in encodings]
        outputs = predict(self, inputs, pretrained=True, pad_id=self.tokenizer.pad_token_id)
        spans = []
        for tweet, encoded, scores in zip(tweets, encodings, outputs):
            spans.append(self._decode(tweet.text, encoded, scores))
        return spans

    def _decode(self, text: str, encoded: Encoded, scores: Tensor) -> tuple[int, int]:
        """From one tweet's scores, of shape (tokens with padding, 2), to the (start, end) of its span."""
        if not encoded.covers(0, len(text)):
            return whole_text(text)
        token_count = len(encoded.offsets)
        start_scores, end_scores = scores[:token_count].T.tolist()
        first, last = self.answers.best_span(start_scores, end_scores, encoded.in_tweet)
        span = self.answers.tokens_to_text(text, encoded.offsets, first, last).strip()
        if not span:  # the tokens were white space
            return whole_text(text)
        first_token_start = encoded.offsets[first][0]
        start = text.find(span, first_token_start)
        if start < 0:
            raise CourseError(f"tokens_to_text returned {span!r}, which is not that part of {text!r}.")
        return start, start + len(span)

    def save(self, folder: Path) -> None:
        """Write `folder`/model, which `load` reads with no network. An earlier model stays until this one is whole."""
        draft = folder / "model.part"
        final = folder / "model"
        self.encoder.save_pretrained(draft)
        self.tokenizer.save_pretrained(draft)
        save_file(self.head.state_dict(), draft / "head.safetensors")
        (draft / "recipe.json").write_bytes(msgspec.json.encode(self.recipe))
        shutil.rmtree(final, ignore_errors=True)
        draft.rename(final)

    @classmethod
    def load(cls, folder: Path, answers: Answers) -> "SpanModel":
        """The model that `save` wrote in `folder`."""
        saved = folder / "model"
        recipe_file = saved / "recipe.json"
        if not recipe_file.is_file():
            raise CourseError(f"{folder} holds no trained model. Run the `train` command first.")
        recipe = msgspec.json.decode(recipe_file.read_bytes(), type=Recipe)
        model = cls(str(saved), recipe, answers)
        try:
            model.head.load_state_dict(load_file(saved / "head.safetensors"))
        except RuntimeError as error:
            raise CourseError(f"the head has other layers than when {folder} was trained. Train it again.") from error
        return model
