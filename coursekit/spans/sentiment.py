"""Predicting the sentiment of a tweet that has none: with TF-IDF and logistic regression, or with a transformer."""

from collections.abc import Callable, Sequence
from pathlib import Path

from coursekit.console import CourseError
from coursekit.corpora.labelled import LabelledTexts, Splits
from coursekit.experiments.baseline import train_baseline
from coursekit.spans.data import SENTIMENTS, Tweet, with_apostrophes, words
from coursekit.spans.encoding import MAX_TOKENS

Classifier = Callable[[Sequence[str]], list[str]]


def train_classifier(tweets: Sequence[Tweet], transformer: str | None, folder: Path) -> Classifier:
    """A function from texts to their sentiments. A named `transformer` is fine-tuned once, and saved in `folder`."""
    sentiments = [tweet.sentiment for tweet in tweets]
    if len(set(sentiments)) < 2:
        raise CourseError("to predict a sentiment, the training tweets must have at least two different ones.")
    if transformer:
        return _fine_tuned(transformer, tweets, folder)
    baseline = train_baseline([tweet.text for tweet in tweets], sentiments, words)

    def classify(texts: Sequence[str]) -> list[str]:
        return [str(sentiment) for sentiment in baseline.predict(texts)]

    return classify


def _fine_tuned(transformer: str, tweets: Sequence[Tweet], folder: Path) -> Classifier:
    from coursekit.experiments.learners import transformer_learner  # it takes seconds to import
    from coursekit.experiments.runs import Runs
    from coursekit.training.settings import Settings

    texts = [with_apostrophes(tweet.text) for tweet in tweets]
    labels = [SENTIMENTS.index(tweet.sentiment) for tweet in tweets]
    training = LabelledTexts(name="tweets", texts=texts, labels=labels, classes=list(SENTIMENTS))
    settings = Settings(rate=3e-5, epochs=1, batch_size=32, pretrained=True)
    learner = transformer_learner(transformer, classes=len(SENTIMENTS), max_tokens=MAX_TOKENS, settings=settings)
    # Only the weights are wanted. `score --classify` tests them.
    splits = Splits(train=training, dev=training.head(0), test=training.head(1))
    Runs(folder, total=1).train_and_test(learner, splits, "the classifier of sentiment", keep_weights=True)

    def classify(texts: Sequence[str]) -> list[str]:
        probabilities = learner.probabilities([with_apostrophes(text) for text in texts])
        return [SENTIMENTS[label] for label in probabilities.argmax(axis=1)]

    return classify
