"""Lab `ablation`: does preprocessing help? Run `python study.py -h` to use it on labelled texts."""

import re
from collections import Counter
from collections.abc import Callable

from torch import Tensor, nn

from coursekit.ablation.command import main
from coursekit.ablation.layers import BiLSTM
from coursekit.cleaning.words import STOP_WORDS
from coursekit.compare.tokens import tokenize

EMBEDDING = 100
HIDDEN = 64
DROPOUT = 0.3


def giveaways(texts: list[str], labels: list[int], label: int, count: int) -> list[str]:
    """The `count` tokens that best give `label` away, best first.

    A token's score is the share of that label's texts that hold it, less the share of all other texts that do.
    Use `tokenize`, on lower-cased text.
    """
    # BEGIN SOLUTION ablation.giveaways
    inside: Counter[str] = Counter()
    outside: Counter[str] = Counter()
    for text, text_label in zip(texts, labels):
        tokens = set(tokenize(text.lower()))
        if text_label == label:
            inside.update(tokens)
        else:
            outside.update(tokens)
    size = labels.count(label)

    def score(token: str) -> float:
        return inside[token] / size - outside[token] / (len(labels) - size)

    return sorted(sorted(inside | outside), key=score, reverse=True)[:count]  # ties go in alphabetical order
    # END SOLUTION


def treat(text: str, remove_stop_words: bool, reduce: Callable[[str], str] | None) -> list[str]:
    """The lower-cased tokens of `text`, without STOP_WORDS if asked, and then through `reduce` if there is one.

    Nothing else may change, or the study would measure that too. Use `tokenize`.

    >>> treat("The mice were running!", True, lemma)
    ['mouse', 'run', '!']
    """
    # BEGIN SOLUTION ablation.treatments
    tokens = tokenize(text.lower())
    if remove_stop_words:
        tokens = [token for token in tokens if token not in STOP_WORDS]
    return [reduce(token) for token in tokens] if reduce else tokens
    # END SOLUTION


def remove_leaks(article: str) -> str:
    """Remove what shows an article's publisher and not its truth. Leave the rest, and its case, as it is.

    Look for the leaks yourself first, with `python study.py look`. The lab's last page in the handout lists them.
    """
    # BEGIN SOLUTION ablation.leaks
    article = re.sub(r"\A.{0,399}?\(Reuters\) -", "", article, flags=re.DOTALL)  # the dateline
    article = re.sub(r"featured image.*", "", article, flags=re.IGNORECASE | re.DOTALL)  # the picture credit
    article = re.sub(r"\breuters\b", "", article, flags=re.IGNORECASE)
    return re.sub("['\"‘’“”]", " ", article)
    # END SOLUTION


class BiLSTMClassifier(nn.Module):
    """The study's classifier: random embeddings of EMBEDDING dimensions, the provided BiLSTM, and dense layers.

    `BiLSTM(width, hidden)` is called with the vectors and the lengths, and gives (batch, 2 * hidden).
    There are `dense_layers` dense layers, counting the one that gives the scores. Between each and the next come
    batch normalisation, a non-linearity and dropout.
    """

    def __init__(self, vocabulary: int, classes: int, dense_layers: int) -> None:
        super().__init__()
        # BEGIN SOLUTION ablation.bilstm
        self.embedding = nn.Embedding(vocabulary, EMBEDDING, padding_idx=0)
        self.bilstm = BiLSTM(EMBEDDING, HIDDEN)
        self.dense = nn.Sequential()
        width = 2 * HIDDEN
        for _ in range(dense_layers - 1):
            self.dense.extend([nn.Linear(width, HIDDEN), nn.BatchNorm1d(HIDDEN), nn.ReLU(), nn.Dropout(DROPOUT)])
            width = HIDDEN
        self.dense.append(nn.Linear(width, classes))
        # END SOLUTION

    def forward(self, input_ids: Tensor) -> Tensor:
        """From (batch, tokens) ids, padded on the right with 0, to (batch, classes) raw scores.

        Every text has a token. In evaluation mode its scores must not depend on its padding.
        """
        # BEGIN SOLUTION ablation.bilstm
        lengths = (input_ids != 0).sum(dim=1)
        vectors = self.embedding(input_ids)  # (batch, tokens, embedding)
        texts = self.bilstm(vectors, lengths)  # (batch, 2 * hidden)
        return self.dense(texts)
        # END SOLUTION


if __name__ == "__main__":
    main(giveaways, treat, remove_leaks, BiLSTMClassifier)
