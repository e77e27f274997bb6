#import "lib.typ": *

= Lab: does preprocessing help?

An _ablation_ changes one thing and holds the rest fixed. This one trains a Bi-LSTM and BERT, on tweets (Sentiment140;
Go, Bhayani and Huang, 2009) and on true and fake news (ISOT; Ahmed, Traore and Saad, 2017). The _treatments_ are none,
stop words removed, lemmas, and both. Write your answers in `labs/ablation/study.py`.

The design comes from an untitled project report, which is not peer-reviewed and gives no intervals. It claims that both
treatments together lift the Bi-LSTM on tweets from 74% to 78.8%, and BERT from 75% to over 80%, but that on news the
Bi-LSTM falls from 99.7% to just under 99%. Its explanation is _confounding_. A _confounder_ is a cue that goes with the
label without causing it, as an umbrella goes with a wet street. If preprocessing removes such cues, it should hurt where
a model leans on them, and help where they are only noise. You will find out what holds.

Look at the data before you train on it. From `labs/ablation`, with a connection for the data:

```
python study.py look
```

#task("ablation.giveaways")

Write `giveaways(texts, labels, label, count)`, which returns the `count` tokens with the highest score, best first. A
token's score is the share of that label's texts that hold it, less the share of all other texts that do. Lower-case each
text, and split it with the provided `tokenize`.

#aside[
  *Work this by hand.* One label has `sun sea` and `sun sun`. Of the 8 other texts, 2 hold `sun` and none holds `sea`.
  So `sun` scores $2 slash 2 - 2 slash 8 = 0.75$, and `sea` scores $1 slash 2 - 0 = 0.5$.
]

Run `look` again. *Before you turn to this lab's last page,* write down each cue that gives an article's label away and
has nothing to do with its truth. Then think of a rule of one line that would score 99%.

#task("ablation.treatments")

Write `treat(text, remove_stop_words, reduce)`. Lower-case and `tokenize` the text. Remove the provided `STOP_WORDS` if
asked. Then pass each token through `reduce`, unless that is `None`. Punctuation, digits and repeats stay, or the study
would measure their loss too. With stop words removed and lemmas, `The mice were running!` gives
`["mouse", "run", "!"]`.

#task("ablation.bilstm")

Write `BiLSTMClassifier(vocabulary, classes, dense_layers)`. It reads a batch of token ids, padded on the right with 0,
and returns raw scores. It has three steps:

+ random, trainable embeddings of 100 dimensions;
+ an LSTM in each direction. This is provided, as `BiLSTM(width, hidden)` in `coursekit.ablation.layers`. Call it with
  the vectors and each text's length, and it gives `2 * hidden` numbers for each text;
+ `dense_layers` of PyTorch's linear layers, counting the one that gives the scores. Between each and the next come batch
  normalisation, a non-linearity and dropout. The study uses two for news and four for tweets.

In evaluation mode, a text's scores must not depend on its padding or on the rest of its batch.

#pagebreak(weak: true)
#task("ablation.leaks")

All the true articles come from one news agency, and the fake ones from other sites. So whatever marks the publisher is
a confounder, or a _label leak_. How many of these did you find? Write `remove_leaks(article)`, which removes them in
this order, and leaves the rest, and its case, alone:

- the dateline: all up to and including the first `(Reuters) -`, if that starts within the first 400 characters;
- the picture credit: all from `Featured image`, in any case, to the end;
- the word `Reuters` anywhere else, in any case;
- quotes and apostrophes, straight or curly (`' " ‘ ’ “ ”`). Each becomes a space, as most have in the fake articles.

Run `look` once more, to see what still gives the publisher away.

== Run the study

```
python study.py grid --models bilstm --sample 2000   # a quick trial
python study.py grid --models bilstm                 # under ten minutes
python study.py grid                                 # adds BERT
python study.py grid mine.csv --stemming             # your texts; adds stems
python study.py predict news.csv --models bilstm     # label a file of news
```

Stop it at any time: the same command carries on. Fine-tuning BERT says how long it will take. The tables, `study.png`
and `swap.png` go to `output/ablation`. The default profile uses a sample, and a small model of BERT's kind. With a GPU,
`--profile full` has the report's settings.

- *One thing changes.* A long article is first cut to its opening and its end, and only then treated. Otherwise
  removing stop words would also show the model more of it.
- *Negators* such as "not" are stop words. One more treatment removes all the others, and keeps those.
- *Cues are swapped.* The news models are trained with the leaks and without them. Each is then also tested on articles
  that have the other label's cues: a dateline on the fake ones, and a picture credit on the true. A model that reads
  the story does not mind. One that leans on the cues is nearly always wrong.
- *Chance is measured.* Each model is trained with three seeds, and a gain's 95% interval covers both the seed and the
  choice of test texts. If it holds 0, there is _no verdict_. The row `none, other seeds` is the _control_: it changes
  only the seed, and shows what chance alone can do.
