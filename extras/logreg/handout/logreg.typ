#import "lib.typ": *

= Logistic regression

Naive Bayes is _generative_: it models how each class writes, and counts every word as separate evidence. Logistic
regression is _discriminative_: it learns a weight for each word from its own errors, so two words that always come
together share their credit. Write it in `LR/logreg.py`, with NumPy. It uses the reviews in `NB/data/imdb`, and their ten
folds.

The provided `compare.py` turns a review into a vector $x$ over the commonest words, with $x_j = 1$ if word $j$ is in it.
Its label $y$ is 1 if it is positive, and 0 if not. With weights $w$ and a bias $b$, the model gives it the _score_
$z = w dot x + b$, and calls it positive if $z > 0$. The matrix `X` has a row for each of $n$ reviews.

#task("logreg.sigmoid")

Write `sigmoid(z)`, which turns each score into the probability that the review is positive. A score of $plus.minus 1000$
must not give NaN.

$ p = sigma(z) = 1 / (1 + e^(-z)) $

#task("logreg.loss")

Write `loss(p, y, w, l2)`. It is the mean _cross-entropy_, with natural logarithms, plus a penalty that keeps the weights
small. `l2` is $lambda$. The bias has no penalty, and each $p_i$ lies strictly between 0 and 1.

$ L = -1/n sum_i [y_i ln p_i + (1 - y_i) ln (1 - p_i)] + lambda / 2 sum_j w_j^2 $

#task("logreg.gradient")

Work out $partial L slash partial w_j$ and $partial L slash partial b$ on paper, and write
`gradient(X, y, p, w, l2)`, which returns the two. Use the chain rule through $z_i$, and
$sigma'(z) = sigma(z) (1 - sigma(z))$. Most of it cancels.

#aside[
  *Check this by hand.* Two reviews have $x = (1, 0)$ and $(1, 1)$, the labels 1 and 0, and the probabilities 0.8 and 0.4.
  With $w = (1, -2)$ and $lambda = 0.1$, the loss is $0.367 + 0.25 = 0.617$. The gradient is $(0.2, 0)$ for $w$, and $0.1$
  for $b$.

  To test a gradient of your own, add $10^(-5)$ to one weight, work out $p$ again, and divide the change of the loss by
  $10^(-5)$.
]

#task("logreg.training")

Write `train(X, y)`, which returns $w$ and $b$. Start from zeros, and step _against_ the gradient again and again:
$w <- w - eta thin partial L slash partial w$. Steps on small shuffled batches learn much faster than steps on all the
reviews. You choose the learning rate $eta$, the penalty and the number of passes. Seed any random numbers.

Run `python compare.py` in the folder `LR`. You earn the points if your 10-fold accuracy
#let share = threshold("logreg", "share_of_naive_bayes")
reaches #if share != 1 [#percent(share) of] that of plain Naive Bayes, which it prints too. This task runs your other
functions, so a mistake in them can cost these points too. Where does the gain come from, if there is one? The words with the largest weights are a
clue.
