"""Turning tokens into ids, for networks that look them up in an embedding table."""

from collections import Counter
from collections.abc import Iterable, Sequence

from coursekit.text.tokens import tokenize

SPECIAL = ("<pad>", "<unk>")  # every vocabulary starts with these, so they have the ids 0 and 1
UNKNOWN = 1


def encode(texts: Iterable[Sequence[str]], words: Sequence[str]) -> list[list[int]]:
    """The ids of each text's tokens. A token's id is its position in `words`, which starts with SPECIAL.

    Any other token gets the id UNKNOWN, and so does a literal "<pad>". A text with no tokens becomes one unknown
    token, because a network cannot read an empty sequence.
    """
    id_of = {word: position for position, word in enumerate(words) if word not in SPECIAL}
    encoded = []
    for tokens in texts:
        ids = [id_of.get(token, UNKNOWN) for token in tokens]
        encoded.append(ids or [UNKNOWN])
    return encoded


class Vocabulary:
    """The `size` most frequent tokens of the training texts. Only a text's first `max_tokens` tokens are read."""

    def __init__(self, texts: Iterable[str], size: int, max_tokens: int) -> None:
        self.max_tokens = max_tokens
        counts: Counter[str] = Counter()
        for text in texts:
            counts.update(self._tokens(text))
        # Tokens seen once are left out, so that the unknown token occurs in training and gets a useful embedding.
        frequent = [token for token, count in counts.most_common(size) if count > 1]
        self.words = [*SPECIAL, *frequent]

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, texts: Iterable[str]) -> list[list[int]]:
        """The token ids of each text."""
        return encode(map(self._tokens, texts), self.words)

    def _tokens(self, text: str) -> list[str]:
        return tokenize(text)[: self.max_tokens]
