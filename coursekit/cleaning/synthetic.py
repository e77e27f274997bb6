"""A synthetic scrape to practise on. It is as messy as a real one, and comes from a fixed seed."""

import csv
import random
from datetime import datetime, timedelta
from pathlib import Path

from coursekit.files import replacing

HEADER = ["id", "date", "user", "location", "language", "url", "text"]
FIRST_ID = 1_000_000
# One month is flooded by a story, and some are too quiet to fill a quota.
TWEETS_BY_MONTH = {
    (2019, 10): 1400,
    (2019, 11): 350,
    (2019, 12): 900,
    (2020, 1): 1700,
    (2020, 2): 1100,
    (2020, 3): 12_000,
    (2020, 4): 2300,
    (2020, 5): 250,
}
QUOTA = 1000  # that suits those sizes
FLOODED_MONTH = (2020, 3)
DATE_FORMATS = ("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%SZ", "%a %b %d %H:%M:%S +0000 %Y")

THINGS = ("the train", "my exam", "this café", "the new album", "our team", "the weather", "my C# code", "Monday")
FLOOD_THINGS = ("the lockdown", "the lockdown queue", "this lockdown haircut")
OPINIONS = (
    "{} is sooo good",
    "I don't like {} at all",
    "I don’t think {} was bad",
    "{} is NOT what I ordered",
    "can't wait for {}!!!",
    "{} &amp; tea, what more do u need &lt;3",
    "never again. {} took 3 hours",
    "it&#39;s official: {} is #1",
    "so tired.going home to {}",
    '"{}", she said,\nand left',
    "{} was a naïve idea, but we’ll see",
    "ｌｏｖｅ {}",
)
TAGS = ("#fail", "#happy", "#MondayMood", "#news", "#tbt", "#2020goals")
EMOJI = ("😀", "😢", "👍🏽", "❤\ufe0f", "🇳🇿", "👨\u200d👩\u200d👧")
LINKS = ("https://example.com/{}", "http://example.org/a?id={}", "www.example.net", "example.org", "example.net/{}")
PLACES = ("", "", "London", "Auckland, NZ", "the moon 🌙", "Zürich")


def write_synthetic_scrape(path: Path) -> None:
    rng = random.Random(0)
    rows: list[list[object]] = []
    for (year, month), size in TWEETS_BY_MONTH.items():
        for _ in range(size):
            moment = datetime(year, month, 1) + timedelta(seconds=rng.randrange(28 * 24 * 3600))
            text = _tweet(rng, is_flooded=(year, month) == FLOODED_MONTH)
            tweet_id = FIRST_ID + len(rows)
            date = moment.strftime(rng.choice(DATE_FORMATS))
            rows.append([tweet_id, date, _user(rng), rng.choice(PLACES), "en", f"https://example.com/{tweet_id}", text])
    rng.shuffle(rows)  # a scrape is seldom in order
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HEADER, *rows])


def _tweet(rng: random.Random, is_flooded: bool) -> str:
    def sometimes(chance: float, text: str) -> str:
        return text if rng.random() < chance else ""

    thing = rng.choice(FLOOD_THINGS if is_flooded and rng.random() < 0.8 else THINGS)
    if rng.random() < 0.15:
        *start, last_word = thing.split()
        thing = " ".join([*start, f"#{last_word}"])
    pieces = [
        sometimes(0.35, f"@{_user(rng)}"),
        sometimes(0.1, rng.choice(TAGS)),
        sometimes(0.97, rng.choice(OPINIONS).format(thing)) + sometimes(0.25, rng.choice(EMOJI)),
        sometimes(0.03, f"mail {_user(rng)}@example.com"),
        sometimes(0.3, " ".join(rng.sample(TAGS, rng.randint(1, 3)))),
        sometimes(0.25, rng.choice(LINKS).format(rng.randrange(10**6))),
    ]
    return rng.choice([" ", " ", "  "]).join(filter(None, pieces))


def _user(rng: random.Random) -> str:
    return f"user_{rng.randrange(5000)}"
