#import "lib.typ": *

= Part 1: Naive Bayes

#let options = course.options.nb
#let is-ours = options.corpus == ""
#let is-usual = is-ours and options.held_out == "" and not course.synthetic

Is a #if is-ours [film] review positive or negative? `NB/data/imdb` holds
#if not is-ours [this course's reviews,] else if course.synthetic [synthetic reviews in the layout of Pang and Lee's corpus,] else [the 2,000 reviews of Pang and Lee's corpus,]
in `pos/` and `neg/`. They are lower-cased, and punctuation is spaced out, so a review is a list of tokens and a comma is a word
like any other. Use the tokens as they are given.#if course.credits.nb != "" [ _Source:_ #course.credits.nb]

== The model

We want $P(c | d)$, the probability that the review $d$ has the class $c$. _Bayes' rule_ turns that round:

$ P(c | d) = (P(c) P(d | c)) / P(d) $

$P(d)$ is the same for both classes, so it cannot change which one wins. The _prior_ $P(c)$ is easy to count. The
_likelihood_ $P(d | c)$ is not, since no review is ever seen twice. So Naive Bayes makes the _independence assumption_:
once the class is known, each word is drawn by itself, whatever its place and its neighbours. Then
$P(d | c) = product_i P(w_i | c)$, and each of those can be counted.

#figure({
  set text(size: 9pt)
  let node(x, y, body, fill, width: 1.2cm) = place(dx: x - width / 2, dy: y, box(width: width, height: 0.6cm, radius: 3pt,
    fill: fill, stroke: 0.6pt, align(center + horizon, body)))
  box(width: 14cm, height: 2.7cm, align(left + top, {
    for (index, word) in ("fun", "fun", "fun", "dull").enumerate() {
      let x = 1.6cm + index * 1.9cm
      place(line(start: (4.45cm, 0.6cm), end: (x, 1.45cm), stroke: 0.6pt))
      place(dx: x, dy: 1.6cm, polygon(fill: black, (0pt, 0pt), (-2pt, -4.5pt), (2pt, -4.5pt)))
      node(x, 1.6cm, raw(word), luma(240))
      place(dx: x - 1cm, dy: 2.35cm, box(width: 2cm, align(center, $P(#word | c)$)))
    }
    node(4.45cm, 0cm, [class $c$], accent.lighten(85%), width: 1.6cm)
    place(dx: 9cm, dy: 0.18cm)[First a class is drawn, by $P(c)$.]
    place(dx: 9cm, dy: 1.55cm, box(width: 5cm)[Then each word is, by $P(w | c)$. No arrow joins two words.])
  }))
})

The assumption is false, and it still works well. Training is one pass of counting, a few hundred reviews are enough, and
you can read what each word contributes. Its limits follow from it too. `not good` is to this model only `not` and `good`.
Words that come together, such as a first name and a surname, count as separate evidence, so its probabilities are far
too sure even when its label is right.

== Running it

You measure a model by _10-fold cross-validation_. The reviews are divided into ten _folds_: `cv371_8197.txt` is in fold 3,
by its first digit. Each fold in turn is the test set, for a new model that is trained on the other nine. The result is
the mean of the ten accuracies.#if is-ours and not course.synthetic [ Expect about 0.815 from the plain model#if "nb.binary" in course.tasks [, 0.83 from the binary one]#if "nb.best" in course.tasks [, and
0.85 to 0.88 from a good best model]. Guessing gives 0.5.] From the folder `NB`:

#table(
  columns: (auto, 1fr),
  [`python NaiveBayes.py` ...], [Does],
  [no option], [10-fold cross-validation on `data/imdb`],
  `-f`, [removes stop words],
  ..if "nb.binary" in course.tasks { (`-b`, [is binary. Flags combine, as in `-fb`]) },
  ..if "nb.best" in course.tasks { (`-m`, [uses your best model]) },
  `-e`, [lists the reviews that the model got wrong],
  `--report`, [writes `output/report.html`: each error and the words that decided it, a learning curve, and whether a gain is more than noise],
  `--text "Not bad!"`, [labels a review of your own],
  `--one-process`, [runs the folds one after another, for a debugger],
  `TRAIN TEST`, [trains on one folder and tests on another, or labels one file],
)

#task("nb.multinomial")

Write `addDocument(classifier, words)`, which learns from one review with the label `"pos"` or `"neg"`, and
`classify(words)`, which returns one of those labels. It picks the class $c$ with the larger $P(c) product_i P(w_i | c)$. That product is too small for a float,
so compare its logarithm:

$ "score"(c) = log P(c) + sum_i log P(w_i | c), quad
  P(c) = D_c / D, quad
  P(w | c) = ("count"(w, c) + 1) / (N_c + V) $

Here $D_c$ of the $D$ training reviews have class $c$, and they hold $N_c$ tokens. $V$ is the number of distinct words in
the training reviews of both classes. Adding 1 is _Laplace smoothing_: without it, one unseen word would rule out a
class. You may skip a word that is in neither class, or smooth it too. On a tie, return either label.

#aside[
  *Work this by hand.* Train on three reviews, and classify `fun fun fun dull`.

  #table(
    columns: 7,
    align: (left, left, center, center, center, center, center),
    [Class], [Reviews], $P(c)$, $N_c$, $P("fun" | c)$, $P("dull" | c)$, [score],
    [pos], `fun fun cast`, $1 slash 3$, $3$, $3 slash 7$, $1 slash 7$, $-5.59$,
    [neg], [`dull plot`, and `dull fun`], $2 slash 3$, $4$, $2 slash 8$, $3 slash 8$, $-5.55$,
  )

  The vocabulary is `fun`, `cast`, `dull` and `plot`, so $V = 4$. The positive score is
  $ln 1/3 + 3 ln 3/7 + ln 1/7$. The answer is `neg`, narrowly: without the prior it would be `pos`.
]

Keep counts on `self`, since each fold makes a new object. Do not let `classify` change them. Work out totals once,
and not for every word: the ten folds should take seconds.

#task("nb.stopwords")

This task needs no code: it is right once the first task is. When `stopWordsFilter` is set, the provided `train` and `test` remove the common words in `data/english.stop` before
they call your methods. Run `-f`. Does accuracy rise? Look at the list, and think about why.

#task("nb.binary")

When `naiveBayesBool` is set, a word counts at most once in a review, both in training and in testing. The formula is
unchanged, and $N_c$ is the sum of the new counts. In the example, the positive review becomes `fun cast`, the test
review becomes `fun dull`, and the scores are $-3.99$ and $-2.77$. This is not Bernoulli Naive Bayes, which also scores
the words that are absent.

#task("nb.signal_words")

Write `analyze_model(nb)`. Given a trained model, it returns two lists of ten words, the positive one first. A class's
words are those with the largest $P(w | c) - P(w | "the other class")$. Compare what you see with and without
`-f`#if "nb.binary" in course.tasks [ and `-b`].

#task("nb.best")

When `bestModel` is set, do your best. Grading sets that flag alone, so switch on any other that you want. The model need
not be strictly Naive Bayes.

#table(
  columns: (1fr, auto),
  align: (left, right),
  [Goal], [Points],
  [It beats your own plain #if "nb.binary" in course.tasks [and binary models] else [model] in 10-fold], [#points("nb.best", goal: "beats_own")],
  [It reaches #percent(threshold("nb", "cv_accuracy")) in 10-fold], [#points("nb.best", goal: "cv_accuracy")],
  [Trained on the whole corpus, it beats the TA model on held-out reviews], [#points("nb.best", goal: "beats_ta")],
  [A comment at the top of your file describes two or more heuristics. Staff read it.], [#points("nb.best", goal: "description")],
)

#if course.competition.points > 0 and course.competition.figure == "nb.best:heldout_accuracy" [
  The top #percent(course.competition.top_share) of the class on the held-out reviews, ties included, earn
  #course.competition.points more.
]
The held-out reviews are #if is-usual [by other writers and are shorter] else [not in your folder], so prefer ideas that hold for any review. The TA model is binary
Naive Bayes with a smoothing constant of #options.ta_smoothing#if (not is-ours or options.held_out != "") and options.ta_smoothing != 1 [, or of 1 if that does better].#if options.ta_smoothing >= 5 and is-usual [ It gets about 80% of them right. A stop list will
not beat it, and with a constant of 1 even two of the ideas below often fail. Negation or word pairs, with a constant that
you have tuned, usually succeed.]#if options.practice != "" or (is-ours and options.held_out == "") [ Cross-validation can rank
models wrongly for such reviews, so `autograder check` also scores you and the TA model on practice reviews like them.]
Read your model's errors with `-m --report`, and try one idea at a time.

/ Negation: In `not very good .`, mark `very` and `good` as new words, up to the next punctuation.
/ Contrast: What follows `but` tends to be the writer's real opinion.
/ Intensifiers: The word after `very` or `utterly` may deserve more weight.
/ N-grams: Pairs such as `waste of` and `well worth` say more than their words.
/ Feature selection: Rare features, and those common in both classes, are mostly noise.
/ Smoothing: Another constant than 1 may do better, if the denominator matches.
/ Weights: Reviewers often keep their verdict for the end.

A sentiment word list is allowed. Stored labels of reviews, or weights fitted to them beforehand, are not.

== Reading

- Bo Pang, Lillian Lee and Shivakumar Vaithyanathan (2002). _Thumbs up? Sentiment Classification using Machine Learning
  Techniques._ Proceedings of EMNLP.
- Bo Pang and Lillian Lee (2004). _A Sentimental Education: Sentiment Analysis Using Subjectivity Summarization Based on
  Minimum Cuts._ Proceedings of the ACL.#if is-ours [ The source of the corpus.]
- Daniel Jurafsky and James H. Martin. _Speech and Language Processing_, third edition, on Naive Bayes and sentiment
  classification: #link("https://web.stanford.edu/~jurafsky/slp3/").
