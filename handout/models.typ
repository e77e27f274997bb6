#import "lib.typ": *

= Lab: comparing architectures

Is a tweet positive or negative? You will write four networks in `labs/models/architectures.py`, and compare them on
Sentiment140 (Go, Bhayani and Huang, 2009). Each reads a sequence of vectors: either embeddings that it learns, or those
of a frozen, pretrained sentence encoder. The provided code splits the data 80/5/15: it trains on the first part, stops when
the loss on the second no longer falls, restores the best weights, and tests on the third. Start with the score to beat,
that of logistic regression. From `labs/models`, with a connection for the data:

```
python architectures.py --sample 2000 --networks dense --no-transformer
```

Run it again when you have written the first network. Whatever is not written yet is left out.

Each network is built as `Network(width, classes)` and called as `network(vectors, lengths)`.

#table(
  columns: (auto, auto, 1fr),
  [Tensor], [Shape], [Holds],
  `vectors`, [(batch, tokens, width)], [Each text's vectors, and then zeros as padding],
  `lengths`, [(batch)], [How many are real: at least 1, and in no order],
  [result], [(batch, classes)], [Raw scores. The loss applies the softmax],
)

Use PyTorch's layers, and choose their sizes yourself. In evaluation mode, *a text's scores must not depend on its
padding or on the rest of its batch*. The checks train each network for a moment on a toy task, and then probe it.

#task("models.dense")

`DenseNetwork` takes the mean of a text's real vectors. Then come a hidden layer with a non-linearity, dropout, and the
scores. On the encoder's vectors, that mean is the _sentence vector_.

#task("models.cnn")

`ConvNetwork` slides filters over neighbouring tokens, and keeps only each filter's largest value in the text. A filter still
gives its bias over the padding, so mask that before you take the maximum. A text of one token must work.

#task("models.bilstm")

`BiLSTMNetwork` runs an LSTM in each direction, and scores only the two states that have read the whole text. The backward
one ends at the _first_ token. Read about `pack_padded_sequence`.

#task("models.gru")

`GRUNetwork` scores a GRU's state after the text's last real token, and no earlier state.

#task("models.ensemble")

Write `average(scores)`. It gets each model's raw scores, and returns the mean of their probabilities.

#aside[
  *Work this by hand.* Three models score a tweet $(9, 0)$, $(0, 2)$ and $(0, 2)$. Their probabilities for the first
  class are 1.00, 0.12 and 0.12, with a mean of 0.41, so the second class wins. The mean of the scores, $(3, 1.33)$,
  would have let one sure model overrule two.
]

== Run the comparison

```
python architectures.py --no-transformer              # under ten minutes
python architectures.py                               # adds a fine-tuned RoBERTa
python architectures.py mine.csv --predict new.csv    # your own texts
```

Stop it at any time: the same command carries on. Fine-tuning says how long it will take. The tables and two figures go
to `output/models`. `curves.png` has each network's loss and accuracy, and `gains.png` compares the models in pairs.

The CNN is also trained on other inputs, each of which changes one thing: case is kept, hashtags are deleted, or the
embeddings start from GloVe (after `autograder data glove`)#if has("cleaning") [, or the tweets pass through your
cleaners from `labs/cleaning/cleaning.py`].

#aside[
  *How to read a gain.* Two runs of one network differ by chance, so each is trained with three seeds. A gain's 95%
  interval covers both the seed and the choice of test tweets. If it holds 0, there is _no verdict_, which does not mean
  that there is no difference. The row `learned, other seeds` is the _control_: it changes only the seed, and shows what
  chance alone can do.
]

The report tests three claims: that lower-casing adds 1 to 3 points, that a sentence encoder adds about 2, and that
keeping hashtags helps. They come from tFUSE, a hackathon entry on Devpost, which is not peer-reviewed. Your runs use a
sample of its data, and so they test the claims at that size.
