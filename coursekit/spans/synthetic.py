"""Synthetic tweets with marked spans, for a machine that has no real data."""

import random
from collections.abc import Mapping, Sequence

from coursekit.spans.data import SENTIMENTS, Tweet

CUES = {
    "positive": ("happy", "great", "awesome", "thanks", "lovely", "so excited", "really fun"),
    "negative": ("sad", "awful", "tired", "sorry", "hurts", "not working", "very bored"),
}
FILLER = "the my today again about this work home train weekend morning friend rain just now and with after lunch"


def synthetic_tweets(count: int, draw: random.Random, cues: Mapping[str, Sequence[str]] = CUES) -> list[Tweet]:
    """`count` tweets of filler words. A positive or negative one also holds one of `cues`, which is its span."""
    tweets = []
    for number in range(count):
        sentiment = SENTIMENTS[number % 3]
        phrases = draw.sample(FILLER.split(), draw.randint(4, 10))
        cue = draw.choice(cues.get(sentiment, [""]))
        if cue:
            phrases.insert(draw.randint(0, len(phrases)), cue)
        text = " ".join(phrases)
        tweets.append(Tweet(text=text, sentiment=sentiment, span=cue or text, id=f"synthetic{number}"))
    return tweets
