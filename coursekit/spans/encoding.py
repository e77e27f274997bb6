"""A tweet as a transformer reads it: the sentiment as a prompt, and then the text."""

from dataclasses import dataclass
from typing import Any

from coursekit.spans.data import Tweet, with_apostrophes

MAX_TOKENS = 160  # with the prompt; the longest tweet of the data set has 105
TWEET_SEQUENCE = 1  # the tokenizer numbers the prompt 0 and the text 1


@dataclass(frozen=True, kw_only=True)
class Encoded:
    inputs: dict[str, list[int]]  # for the model: input_ids, attention_mask and the like
    offsets: list[tuple[int, int]]  # the (start, end) of each token's characters
    in_tweet: list[bool]  # False for the prompt and the special tokens

    def covers(self, start: int, end: int) -> bool:
        """Whether any token holds a character of text[start:end]. Some characters get none, and long texts are cut."""
        for in_tweet, (token_start, token_end) in zip(self.in_tweet, self.offsets):
            if in_tweet and max(token_start, start) < min(token_end, end):
                return True
        return False


def encode(tokenizer: Any, tweet: Tweet) -> Encoded:
    tokenized = tokenizer(
        tweet.sentiment,
        with_apostrophes(tweet.text),
        truncation="only_second",
        max_length=MAX_TOKENS,
        return_offsets_mapping=True,
        split_special_tokens=True,  # a tweet that says "<s>" means those three characters
    )
    offsets = tokenized.pop("offset_mapping")
    in_tweet = [sequence == TWEET_SEQUENCE for sequence in tokenized.sequence_ids()]
    return Encoded(inputs=dict(tokenized), offsets=offsets, in_tweet=in_tweet)
