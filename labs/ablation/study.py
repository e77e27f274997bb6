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
    raise NotImplementedError("write giveaways (ablation.giveaways)")


def treat(text: str, remove_stop_words: bool, reduce: Callable[[str], str] | None) -> list[str]:
    """The lower-cased tokens of `text`, without STOP_WORDS if asked, and then through `reduce` if there is one.

    Nothing else may change, or the study would measure that too. Use `tokenize`.

    >>> treat("The mice were running!", True, lemma)
    ['mouse', 'run', '!']
    """
    raise NotImplementedError("write treat (ablation.treatments)")


def remove_leaks(article: str) -> str:
    """Remove what shows an article's publisher and not its truth. Leave the rest, and its case, as it is.

    Look for the leaks yourself first, with `python study.py look`. The lab's last page in the handout lists them.
    """
    raise NotImplementedError("write remove_leaks (ablation.leaks)")


class BiLSTMClassifier(nn.Module):
    """The study's classifier: random embeddings of EMBEDDING dimensions, the provided BiLSTM, and dense layers.

    `BiLSTM(width, hidden)` is called with the vectors and the lengths, and gives (batch, 2 * hidden).
    There are `dense_layers` dense layers, counting the one that gives the scores. Between each and the next come
    batch normalisation, a non-linearity and dropout.
    """

    def __init__(self, vocabulary: int, classes: int, dense_layers: int) -> None:
        super().__init__()
        raise NotImplementedError("write __init__ (ablation.bilstm)")

    def forward(self, input_ids: Tensor) -> Tensor:
        """From (batch, tokens) ids, padded on the right with 0, to (batch, classes) raw scores.

        Every text has a token. In evaluation mode its scores must not depend on its padding.
        """
        raise NotImplementedError("write forward (ablation.bilstm)")


if __name__ == "__main__":
    main(giveaways, treat, remove_leaks, BiLSTMClassifier)
