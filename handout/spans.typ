#import "lib.typ": *

= Lab: which words carry the sentiment?

Given a tweet and its sentiment, find the _span_ that supports it. In the negative tweet
"the bus is #highlight[late again] today", the span is "late again".
The data is Kaggle's Tweet Sentiment Extraction: 27,481 tweets with marked spans, and 3,534 without.
#if course.synthetic [This course grades on synthetic tweets in their place.]

The score is the _Jaccard_ of your span and the marked one: the words they share over the words in either, in lower case
and split on white space. "so sad today" against "so sad" scores $2 slash 3$. Punctuation stays on its word, so "sad!"
against "sad" scores 0. Returning the whole tweet already scores about 0.58, since that is nearly always right for a
neutral tweet. The provided code therefore returns neutral tweets whole, and asks your models only about the others.

A fixed fifth of the tweets is held out. Choose your settings with `score --dev`, which uses other tweets, and run
`score` when you have finished. Run every command in `labs/spans`. Start by looking at the data:

```
python span_counts.py explore    # draws labels, words and word clouds
```

Which frequent words tell you nothing? Why are the words that occur with one sentiment only of so little use?

#task("spans.counts")

In `span_counts.py`, write these three.

+ `word_weights(tweets)`. For each sentiment $s$ and each word $w$ of the training tweets,
  $ "weight"_s (w) = "share"_s (w) - sum_(t != s) "share"_t (w), $
  where $"share"_s (w)$ is the share of the tweets of sentiment $s$ that hold $w$ at least once. The provided
  `words(text)` splits a tweet. You may leave out stop words, but never a negator such as "not".
+ `best_run(weights)`, which returns the `(start, stop)` with the highest `sum(weights[start:stop])`. Its time must be
  linear in the number of weights. On a tie, return any of the best runs.
+ `CountModel`, which learns from the tweets and then gives a weight to each word of a new one. The provided code takes
  the best run of those weights, or the whole tweet if no run has a sum above 0.

#aside[
  *Work this by hand.* The positive tweets are `good film` and `good`. The neutral ones are `film`, `film`, `good film`
  and `bad`. The one negative tweet is `bad film`. The positive weight of `good` is $2 slash 2 - 1 slash 4 - 0 = 0.75$,
  and that of `film` is $1 slash 2 - 3 slash 4 - 1 = -1.25$.

  The best run of `[-1, 3, -1, 2, -4, 1]` is `(1, 4)`, with a sum of 4: it pays to cross the $-1$, but not the $-4$.
]

The first two earn #points("spans.counts", goal: "functions") points. A Jaccard of #threshold("spans", "jaccard") on
the held-out fifth earns #points("spans.counts", goal: "jaccard") more, and `word_weights` alone is enough for that.
Can you reach the 0.666 that has been claimed for counts? So far you have not used the marked spans at all.

```
python span_counts.py score --dev
python span_counts.py score --dev --lemmas   # loved and loves both count as love
```

`score` remembers each model's result on each tweet, and prints the gain over every model that you scored before. The
gain is _paired_: both models are scored on the same tweets, which gives a far narrower interval than either score has.

== How a transformer reads

*Word pieces.* A fixed vocabulary cannot hold every word, so the tokenizer cuts a rare one into pieces that it knows.
BERT reads "soooo tireddd" as `soo`, `##oo`, `tired`, `##dd`, where `##` continues a word. So a token is not a word,
and a span of tokens must be turned back into characters.

*Attention.* A count model gives "good" one weight, even after "not". A transformer instead rebuilds each token's vector
from those of the others. Three learned matrices turn each vector into a _query_ (what this token looks for), a _key_
(what it offers) and a _value_ (what it passes on). Each token compares its query with every key, and takes a weighted
mean of the values. One such _head_ follows one kind of link. A layer has a dozen side by side, and BERT has 12 layers.

*Masked language models.* BERT (Devlin and others, 2019) and RoBERTa (Liu and others, 2019) were _pretrained_ on
billions of words with no labels. About 15% of the tokens were chosen and most of those hidden, as in "the bus is `[MASK]` again",
and the model learned to guess them from both sides. To guess well it had to learn grammar and meaning. _Fine-tuning_
puts a small new layer on top, and trains on a little labelled data.

#task("spans.attention")

In `span_transformer.py`, write `attend(queries, keys, values, is_padding)`, which is one head (Vaswani and others,
2017). $Q$, $K$ and $V$ have a row for each token, and $d$ is the width of a key:
$ "weights" = "softmax"((Q K^top) / sqrt(d)), quad "outputs" = "weights" dot V. $
The softmax runs along each row. No token may attend to padding, so those columns get a weight of 0, and each row still
adds up to 1. Return the outputs and the weights.

#aside[
  *Work this by hand.* With $d = 4$, a query $(1, 1, 1, 1)$ meets the keys $(1, 1, 0, 0)$ and $(0, 0, 0, 0)$. The scores
  are $2 slash 2 = 1$ and $0$, so the weights are 0.73 and 0.27. If the values are 10 and 0, the output is 7.3.
]

This downloads RoBERTa (500 MB), runs it on your function in place of its own, and draws a layer's heads:

```
python span_transformer.py attention "the bus is not late" --layer 1
```

#task("spans.transformer")

A pretrained encoder reads the sentiment as a _prompt_, and then the tweet. A small output layer, which is also called a _head_, gives each token two scores:
one for being the span's first token, and one for being its last. The marks are in characters and the model works in
tokens, so each token comes with the _offsets_ `(a, b)` of its characters, `text[a:b]`. For the negative tweet
#raw("So\u{a0}\u{a0}sad!"), which has two spaces:

#block(breakable: false, text(size: 9.5pt, table(
  columns: (auto,) + (1fr,) * 8,
  align: center,
  [position], ..range(8).map(str),
  [token], ..("[CLS]", "negative", "[SEP]", "so", "sad", "!", "[SEP]", "[PAD]").map(raw),
  [offsets], [(0, 0)], [(0, 8)], [(0, 0)], [(0, 2)], [(4, 7)], [(7, 8)], [(0, 0)], [(0, 0)],
  `in_tweet`, [no], [no], [no], [yes], [yes], [yes], [no], [no],
)))

In `span_transformer.py`, write these five. A span of tokens `(first, last)` includes both.

#table(
  columns: (auto, 1fr),
  [Write], [What it gives],
  `chars_to_tokens`, [The tweet's first and last tokens that share a character with `text[start:end]`. A mark may begin
    inside a word, and an emoji may take several tokens with the same offsets.],
  `tokens_to_text`, [The text that the tokens cover, with its capitals and white space as they were typed.],
  `best_span`, [The tweet's tokens `first <= last` with the highest start score plus end score. Never the prompt or the
    padding, however high they score.],
  `DenseHead`, [For BERT: each token's two scores, from its own state alone.],
  `ConvHead`, [For RoBERTa: a 1-D convolution along the tokens, so that the scores also see the neighbours.],
)

A head maps `(batch, tokens, hidden_size)` to `(batch, tokens, 2)`, and returns raw scores, with no softmax.
`nn.Conv1d` expects `(batch, channels, tokens)`. The layers inside are yours to choose.

The grader tests these five on small cases, and trains no encoder. At least three must work for the task to earn
points. Training is where you see what they can do:

```
python span_transformer.py train --model roberta   # or bert, or roberta-large
python span_transformer.py score --model roberta
python span_transformer.py extract                 # type a tweet
python span_transformer.py predict                 # spans for test.csv
```

`train` says how long it will take: on a laptop, from half an hour to two hours. If you stop it, the same command carries
on from the last checkpoint. Try #box[`--max-steps 5 --folder output/trial`] first. With a GPU, use
#box[`--profile full`]: three epochs at a rate of $3 times 10^(-5)$. After training, `attention` draws the trained model.

`score`, `extract` and `predict` work for both files. Given no sentiment, they classify the tweet first, by logistic
regression. `score --classify` measures that whole chain. To classify with a transformer, which is fine-tuned once:

```
python span_counts.py score --classify --classifier FacebookAI/roberta-base
```

The scores that have been claimed are 0.666 for counts, 0.602 for BERT and 0.6865 for RoBERTa. They come from "Getting
Sentimental To A Degree", a project write-up by Sayyed, Nesfeder, Gilmore, Chauhan and Epili, which is not peer-reviewed.
