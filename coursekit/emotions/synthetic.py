"""A small synthetic set of tweets and vectors, for a machine that has no real data."""

import random

import numpy as np

from coursekit.emotions.glove import Vectors
from coursekit.emotions.tweets import LABELS, Tweet

# The words that show each emotion.
CUES = {
    "happiness": "happy great awesome yay glad lovely excited wonderful",
    "neutral": "reading watching heading listening update schedule posted checking",
    "sadness": "sad miss crying lonely lost gloomy hurts heartbroken",
    "worry": "worried nervous afraid stressed anxious scared deadline uneasy",
}
FILLER = "<user> i the my so today again about this that work home train weekend morning friend rain just now . ! ,"
NOISE = 0.25  # the share of labels that are drawn at random, so that no model can be always right


def synthetic_tweets(count: int = 3000, seed: int = 0) -> list[Tweet]:
    """Tweets that each have two cues to one emotion, among a few filler words."""
    rng = random.Random(seed)
    tweets = []
    for _ in range(count):
        emotion = rng.choice(LABELS)
        filler = rng.choices(FILLER.split(), k=rng.randint(2, 7))
        cues = rng.sample(CUES[emotion].split(), 2)
        tokens = filler + cues
        rng.shuffle(tokens)
        label = rng.choice(LABELS) if rng.random() < NOISE else emotion
        tweets.append(Tweet(tokens=tokens, label=LABELS.index(label), text=" ".join(tokens)))
    return tweets


def synthetic_vectors(dimensions: int) -> Vectors:
    """A vector for each word of the synthetic tweets. As in GloVe, words of similar meaning lie close together."""
    rng = np.random.default_rng(0)
    vectors: Vectors = {}
    for similar_words in (*CUES.values(), FILLER):
        centre = rng.normal(0, 0.4, dimensions)
        for word in similar_words.split():
            vectors[word] = rng.normal(centre, 0.3).astype(np.float32)
    return vectors
