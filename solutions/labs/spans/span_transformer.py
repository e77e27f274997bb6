"""Attention, and a pretrained encoder that points at a span's first and last tokens.

The encoder reads the sentiment as a prompt, then the tweet, then any padding. For "negative" and "So  sad!":

    token      [CLS]   negative  [SEP]   so      sad     !       [SEP]   [PAD]
    offsets    (0, 0)  (0, 8)    (0, 0)  (0, 2)  (4, 7)  (7, 8)  (0, 0)  (0, 0)
    in_tweet   False   False     False   True    True    True    False   False

A token's offsets (a, b) cover the characters text[a:b]. The prompt's offsets count within the prompt.
A span of tokens (first, last) includes both. Run `python span_transformer.py -h` for the commands.
"""

import math

from torch import Tensor, nn

from coursekit.spans.commands import transformer_command

Offsets = list[tuple[int, int]]


def attend(queries: Tensor, keys: Tensor, values: Tensor, is_padding: Tensor) -> tuple[Tensor, Tensor]:
    """One head of scaled dot-product attention, over one text. Returns the outputs and the weights.

    queries, keys  (tokens, key width)
    values         (tokens, value width)
    is_padding     (tokens,)              True for a token that nothing may attend to; at least one is False
    outputs        (tokens, value width)
    weights        (tokens, tokens)       row i says where token i attends, and adds up to 1
    """
    # BEGIN SOLUTION spans.attention
    key_width = keys.shape[1]
    scores = queries @ keys.T / math.sqrt(key_width)  # (from token, to token)
    scores = scores.masked_fill(is_padding[None, :], -math.inf)
    weights = scores.softmax(dim=1)
    return weights @ values, weights
    # END SOLUTION


def chars_to_tokens(offsets: Offsets, in_tweet: list[bool], start: int, end: int) -> tuple[int, int]:
    """The first and last of the tweet's tokens that share a character with text[start:end]. There is at least one.

    Above, characters 0 to 7 give (3, 4). Characters 5 to 7 begin inside a word, and give (4, 4).
    """
    # BEGIN SOLUTION spans.transformer
    touched = [token for token, (a, b) in enumerate(offsets) if in_tweet[token] and a < end and b > start]
    return touched[0], touched[-1]
    # END SOLUTION


def tokens_to_text(text: str, offsets: Offsets, first: int, last: int) -> str:
    """The part of `text` that the tokens cover, exactly as it was typed. Above, (3, 4) gives "So  sad"."""
    # BEGIN SOLUTION spans.transformer
    return text[offsets[first][0] : offsets[last][1]]
    # END SOLUTION


def best_span(start_scores: list[float], end_scores: list[float], in_tweet: list[bool]) -> tuple[int, int]:
    """The tweet's tokens first <= last with the highest start_scores[first] + end_scores[last].

    The tweet has at least one token. Scores may be negative.
    """
    # BEGIN SOLUTION spans.transformer
    first = in_tweet.index(True)
    candidates = []
    for last in range(first, len(in_tweet)):
        if in_tweet[last]:
            # The best span that ends here begins at the best start so far.
            if start_scores[last] > start_scores[first]:
                first = last
            candidates.append((first, last))
    return max(candidates, key=lambda span: start_scores[span[0]] + end_scores[span[1]])
    # END SOLUTION


class DenseHead(nn.Module):
    """BERT's head: a start score and an end score for each token, from that token's state alone."""

    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        # BEGIN SOLUTION spans.transformer
        self.scores = nn.Linear(hidden_size, 2)
        # END SOLUTION

    def forward(self, states: Tensor) -> Tensor:
        """(batch, tokens, hidden_size) -> (batch, tokens, 2), with no softmax."""
        # BEGIN SOLUTION spans.transformer
        return self.scores(states)
        # END SOLUTION


class ConvHead(nn.Module):
    """RoBERTa's head: a 1-D convolution along the tokens, so that each token's scores also see its neighbours."""

    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        # BEGIN SOLUTION spans.transformer
        self.dropout = nn.Dropout(0.1)
        self.convolution = nn.Conv1d(hidden_size, 128, kernel_size=3, padding="same")
        self.scores = nn.Linear(128, 2)
        # END SOLUTION

    def forward(self, states: Tensor) -> Tensor:
        """(batch, tokens, hidden_size) -> (batch, tokens, 2), with no softmax."""
        # BEGIN SOLUTION spans.transformer
        channels = self.dropout(states).transpose(1, 2)  # (batch, hidden_size, tokens)
        features = self.convolution(channels).transpose(1, 2)  # (batch, tokens, 128)
        return self.scores(nn.functional.leaky_relu(features))
        # END SOLUTION


if __name__ == "__main__":
    transformer_command(chars_to_tokens, tokens_to_text, best_span, DenseHead, ConvHead, attend)
