"""The classifier that any network should beat."""

from collections.abc import Callable, Sequence
from typing import Any


def train_baseline(texts: Sequence[str], labels: Sequence[object], tokenize: Callable[[str], list[str]]) -> Any:
    """TF-IDF and logistic regression, as a trained pipeline of scikit-learn."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    pipeline = make_pipeline(TfidfVectorizer(analyzer=tokenize), LogisticRegression(max_iter=300))
    return pipeline.fit(texts, labels)
