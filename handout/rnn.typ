#import "lib.typ": *

= Part 2: a recurrent emotion classifier

Does a tweet show happiness, sadness or worry, or is it neutral? Word counts lose the order of words. A _recurrent
network_ reads a tweet one word at a time, and carries a state from each word to the next.
#if course.options.rnn.tweets != "" [The tweets in `RNN/data` are this course's own.#if course.credits.rnn != "" [ _Source:_ #course.credits.rnn]] else if course.synthetic [Your tweets are synthetic.] else [The tweets in `RNN/data` were labelled by CrowdFlower's
contributors. Readers often disagree about an emotion, so a macro F1 near 0.5 is a good one.]

The provided `utils.py` splits the tweets 80/10/10 into training, development and test sets. It tokenises them with NLTK,
gives each word an id, and looks up its 100-dimensional GloVe vector. It serves batches of 128 tweets of similar
length, in which the shorter ones are filled on the right with the _padding_ id, 0. Do not import torchtext: it does not
load beside a current PyTorch. From the folder `RNN`:

#table(
  columns: (auto, 1fr),
  [`python main.py` ...], [Does],
  [no option], [trains, prints figures for the development set, and saves the model, two plots and `report.html` in `output/`],
  `--test`, [scores the test set too. Do this once, at the end],
  `"I miss you"`, [labels a tweet with the saved model],
  `--seed 1`, [starts from other random weights],
  `--fresh`, [preprocesses again, as `FRESH_START = True` does],
  `--cpu`, [uses the CPU even if you have a GPU],
)

For background, read the chapter on RNNs and LSTMs in Jurafsky and Martin's
#link("https://web.stanford.edu/~jurafsky/slp3/")[_Speech and Language Processing_]. The vectors are those of Pennington,
Socher and Manning (2014).

== PyTorch in brief

A _tensor_ is an array of numbers. Most mistakes are of shape, so print `x.shape` often. A network is a class that makes
its layers in `__init__`, and applies them in `forward`. This one is not recurrent: it gives two scores for three numbers.

```python
class Tiny(nn.Module):
    def __init__(self):
        super().__init__()
        self.dense = nn.Linear(3, 2)   # a layer kept on self is trained

    def forward(self, x):              # x is (batch, 3)
        return self.dense(x)           # (batch, 2); call it as model(x)
```

#table(
  columns: (auto, 1fr),
  [You will need], [Which],
  `nn.Embedding.from_pretrained(m)`, [turns ids into rows of the matrix `m`. With `freeze=False` they are trained too.],
  [`nn.RNN`, `nn.GRU`, `nn.LSTM`], [take `num_layers`, and need `batch_first=True` for our batches. Each returns two things, of which the first is the top layer's state at every word.],
  `x[rows, places]`, [picks one place from each row, given two tensors of indices.],
  `loss.backward()`, [adds to each weight's gradient: how the loss changes with that weight.],
  `optimizer.step()`, [moves each weight against its gradient.],
  `optimizer.zero_grad()`, [clears the gradients, which would otherwise add up over batches.],
  `loss.item()`, [is the loss as a Python number.],
  [`model.train()`, `model.eval()`], [switch dropout on and off.],
  `with torch.no_grad():`, [saves time and memory where nothing is to be learned.],
)

#task("rnn.model")

In `models.py`, write `RecurrentNetwork.__init__(self, embeddings)` and `forward(self, tweets)`. Grading calls
`RecurrentNetwork(embeddings)` with a float tensor of shape (vocabulary, 100), so any argument that you add needs a
default. `forward` takes ids of shape (batch, length), and returns scores of shape (batch, 4).

#figure({
  set text(size: 9pt)
  let (dx, dy, w, h) = (2.1cm, 1.05cm, 1.35cm, 0.58cm)
  let at(column, row) = (4.3cm + column * dx, 0.3cm + row * dy)
  let node(column, row, body, fill: none, ink: black, width: w) = {
    let (x, y) = at(column, row)
    let stroke = if fill != none { 0.6pt + ink }
    place(dx: x - width / 2, dy: y - h / 2, box(width: width, height: h, radius: 3pt, fill: fill, stroke: stroke,
      align(center + horizon, text(fill: ink, body))))
  }
  let up(column, row, ink) = {
    let (x, y) = at(column, row)
    place(line(start: (x, y - h / 2), end: (x, y - dy + h / 2 + 3pt), stroke: 0.6pt + ink))
    place(dx: x, dy: y - dy + h / 2, polygon(fill: ink, (0pt, 0pt), (-2pt, 4.5pt), (2pt, 4.5pt)))
  }
  let onward(column, row, ink) = {
    let (x, y) = at(column, row)
    place(line(start: (x - dx + w / 2, y), end: (x - w / 2 - 3pt, y), stroke: 0.6pt + ink))
    place(dx: x - w / 2, dy: y, polygon(fill: ink, (0pt, 0pt), (-4.5pt, -2pt), (-4.5pt, 2pt)))
  }
  box(width: 15.5cm, height: 5.9cm, align(left + top, {
    let rows = (
      ([Scores], [(batch, 4)]), ([Dense layer], []), ([Recurrent layer 2], [(batch, length, hidden)]),
      ([Recurrent layer 1], [(batch, length, hidden)]), ([Embedding, from GloVe], [(batch, length, 100)]),
      ([Word ids], [(batch, length)]),
    )
    for (row, (name, shape)) in rows.enumerate() {
      place(dy: at(0, row).at(1) - 3pt, name)
      place(dx: 12cm, dy: at(0, row).at(1) - 3pt, shape)
    }
    for (column, word) in ("i", "miss", "you", "padding").enumerate() {
      let real = column < 3
      let ink = if real { black } else { luma(150) }
      let state = if real { accent.lighten(85%) } else { white }
      node(column, 5, if real { raw(word) } else { word }, ink: ink)
      node(column, 4, $x_#(column + 1)$, fill: if real { luma(240) } else { white }, ink: ink)
      node(column, 3, $h_#(column + 1)$, fill: state, ink: ink)
      node(column, 2, $g_#(column + 1)$, fill: state, ink: ink)
      for row in (5, 4, 3) { up(column, row, ink) }
      if column > 0 { for row in (3, 2) { onward(column, row, ink) } }
    }
    up(2, 2, black)
    node(2, 1, $D g_3 + d$, fill: luma(240), width: 1.9cm)
    up(2, 1, black)
    node(2, 0, [happiness, neutral, sadness, worry], width: 5.5cm)
  }))
})

Word $t$ has the vector $x_t$. A plain recurrent layer starts from $h_0 = 0$, and uses the same weights at every step:
$ h_t = tanh(W x_t + U h_(t-1) + b) $
The second layer reads the first one's states as its input. Its last state goes through a dense layer to give the
scores $s$. You may use plain RNN, LSTM or GRU layers of any size, add dropout, and freeze the embeddings or tune them.
A tweet's scores must not depend on the other tweets in its batch. Leave out the softmax, since the loss applies it.

#aside[
  *Work this by hand.* Take one layer with one number as its state, $W = 1$, $U = 0.5$ and $b = 0$. Let `happy` be $1$,
  `not` be $-2$ and padding be $0$.

  #table(
    columns: 4,
    [Tweet], $h_1$, $h_2$, $h_3$,
    `not happy`, $tanh(-2) = -0.96$, $tanh(1 - 0.48) = 0.48$, [],
    `happy not`, $tanh(1) = 0.76$, $tanh(-2 + 0.38) = -0.92$, [],
    [`not happy`, padded], $-0.96$, $0.48$, $tanh(0 + 0.24) = 0.23$,
  )

  Order changes the last state, and so does padding. Reading the state after the padding costs no points, but the state
  at the last real word usually scores better.
]

#task("rnn.training")

In `main.py`, write `train_model(model, loss_fn, optimizer, train_generator, dev_generator)`. Each generator yields
`(tweets, labels)`, already on the model's device. The _cross-entropy_ loss of a tweet with the label $y$ is

$ L = -log P(y), quad P(y) = exp(s_y) / (sum_c exp(s_c)) $

An _epoch_ is one pass over the training batches. For each batch, back-propagate its loss and let the optimiser take a
step. After each epoch, print the total loss of the development batches, which must never be trained on. When that
total no longer improves, the model has begun to memorise: stop, and return the model. This is _early stopping_.

You may stop at the first epoch that does not improve, or wait a few more (_patience_). You may also set a greatest
number of epochs, if it is large enough that early stopping can come first. Return either the last weights or the best. Your loop is checked on a stand-in for the network, so a mistake in `models.py`
costs nothing here#if "rnn.model" in course.tasks [, and a mistake here costs nothing in `rnn.model`].

#task("rnn.score")

Finish `main()`: create the model, the loss and the optimiser. The provided code prints the _macro F1_. That is
the mean over the four emotions of $2 P R slash (P + R)$, where the precision $P$ is the share of the tweets given that
emotion which have it, and the recall $R$ is the share of the tweets which have it that are given it. Tune on the
development set, and keep the test set for the end.

Grading never runs `main()`. It trains your network with your `train_model`, on a CPU and with a fixed seed, like this:

#table(
  columns: (auto, 1fr),
  [Setting], [In grading],
  [Loss], [`nn.CrossEntropyLoss`, with `data.class_weights` as its weights],
  [Optimiser], [Adam, with a learning rate of 0.001],
  [Epochs], [At most 8. A network with over 250,000 weights, not counting the embedding, gets fewer: 4 for 500,000,
    2 for a million, and never less than 1. If your loop wants more it is stopped, at no cost, and the epoch with the lowest
    development loss is scored.],
  [Time], [#course.limits.run_seconds seconds of processor time. With 64 or 128 hidden units you will need far less.],
)

It then labels tweets that are not in your file. You earn the points if your macro F1 on them is at least
#percent(threshold("rnn", "share_of_reference_f1")) of the staff network's, trained on the same tweets and vectors.
#if course.options.rnn.tweets == "" and not course.synthetic [That network has about 0.5, so you must reach about #calc.round(0.5 * threshold("rnn", "share_of_reference_f1"), digits: 2). Always giving the commonest emotion has 0.12,
and TF-IDF with logistic regression 0.48.]
`autograder check` runs the same training, and shows your development F1 beside the staff's. Hand in code only: a network
that brings labels with it earns nothing here.
