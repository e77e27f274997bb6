"""The key of the `cleaning` lab. Each public tweet is synthetic, and tests one rule alone."""

import random

from autograder.checks.cases import Case, reference_case, stated_cases
from autograder.checks.run import AnyRun
from autograder.course.course import Course
from autograder.parts.cleaning.key import Key
from autograder.parts.cleaning.protocol import CleanHeavy, CleanLight, Draw, JoinMonths, Measured, Reduce

# Emoji of several code points.
FAMILY = "👨\u200d👩\u200d👧"
THUMB = "👍🏽"
FLAG = "🇳🇿"
KEYCAP = "1\ufe0f\u20e3"
HEART = "❤\ufe0f"

# Each case is the rule that it tests, and the tweet or the call.
LIGHT = [
    ("", "good morning"),
    ("", ""),
    ("spelling", "Sooo HAPPY, u know?! It's 2 good :)"),
    ("spacing", " one  two\nthree "),
    ("entities", "salt &amp; pepper &lt;3"),
    ("entities", "it&#39;s late"),
    ("links", "see http://t.co/a1B now"),
    ("links", "read https://example.org/a-b?c=1&d=2 today"),
    ("bare-links", "go to www.example.co.uk now"),
    ("bare-links", "look bit.ly/x1 here"),
    ("bare-links", "it is on example.com today"),
    ("bare-links", "see example.org and example.net now"),
    ("bare-links", "see example.edu and example.gov now"),
    ("bare-links", "look tiny.cc/x1 and youtu.be/x2 here"),
    ("not-a-link", "so tired.going home at 5.30"),
    ("mentions", "@ann hello"),
    ("mentions", "thanks @Bo_99 and @cy for this"),
    ("address", "write to ann@example.com today"),
    ("address", "meet me @ noon"),
    ("emoji", "great 😀 day 😢"),
    ("words-joined", "great😀day"),
    ("joined-emoji", f"we {FAMILY} all {THUMB} went {HEART} home"),
    ("joined-emoji", f"team {FLAG} came {KEYCAP} today"),
    ("non-ascii", "un café à Zürich… 東京"),
    ("edge-hashtags", "rain again #sad"),
    ("edge-hashtags", "#news rain again"),
    ("hashtag-run", "#uk #news rain again #sad #wet #fb"),
    ("hashtag-order", "@ann #news rain again #sad http://t.co/a1"),
    ("inner-hashtag", "the #rain is back"),
    ("inner-hashtag", "the #cold #rain is back"),
    ("not-a-hashtag", "my C# code is #1 today"),
]
# Unless the case is about them, these words are their own stems and no stop words.
HEAVY = [
    ("", "cold rain"),
    ("", ""),
    ("case", "COLD Rain"),
    ("spacing", " cold  wet\nrain "),
    ("entities", "salt &amp; milk"),
    ("links", "cold http://t.co/ab rain"),
    ("bare-links", "cold bit.ly/xy rain www.example.org"),
    ("bare-links", "cold example.net rain example.gov youtu.be/xy"),
    ("mentions", "@ann cold @bo_cy rain"),
    ("address-kept", "mail ann@example.com soon"),
    ("emoji", f"cold 😀 rain {FAMILY}"),
    ("words-joined", "cold😀rain"),
    ("punctuation", "cold, wet rain!"),
    ("punctuation", "cold...wet/dark snow_storm"),
    ("numbers", "room 101 cold 24"),
    ("numbers", "cold4rain"),
    ("apostrophe", "ten o'clock"),
    ("apostrophe", "ten o’clock"),
    ("hashtag-words", "#cold wet #dark rain #storm"),
    ("nfkd", "jalapeño ﬁsh ｍｉｌｋ"),
    ("stop-words", "the rain in a storm"),
    ("stop-words", "not cold"),
    ("case", "The rain"),
    ("stem-order", "this was very cold"),
]
HEAVY_WITH_OPTIONS = [
    ("negators", CleanHeavy("not cold never wet", keep_negators=True)),
    ("negators", CleanHeavy("the rain", keep_negators=True)),
    ("reduce", CleanHeavy("running studies", reduce="stem")),
    ("reduce", CleanHeavy("mice studies", reduce="lemma")),
]
STATED_LIGHT = [Case(CleanLight("see example.info/page now"), "see now", rule="bare-links")]
# For a quota of 10. Most need no hard choice, so that one mistake leaves evidence that the rest works.
MONTHS = [[12], [12, 15], [3, 12, 15], [4, 8, 12], [2, 3, 4, 5, 20], [6, 6, 6, 6], [12, 15, 3], [10, 10, 10], [2, 3]]
UNSORTED = {"2020-02": 15, "2019-12": 3, "2020-01": 8, "2019-11": 12}
DRAWS = [
    ("draw-count", Draw({"Jan": 40}, 10, "number drawn")),
    ("draw-count", Draw({"Jan": 90, "Feb": 300}, 50, "number drawn")),
    ("draw-count", Draw({"Jan": 4, "Feb": 60}, 20, "number drawn")),
    ("draw-biased", Draw({"Jan": 5}, 2, "chance of each tweet")),
    ("draw-biased", Draw({"Jan": 4, "Feb": 8}, 2, "chance of each tweet")),
    ("draw-twice", Draw({"Jan": 60}, 50, "number drawn twice")),
    ("draw-seed", Draw({"Jan": 200}, 20, "same seed, same draw")),
    ("draw-memory", Draw({"Jan": 5000}, 5, "holds most of the scrape")),
]
WORDS = "The was not never I Rain running studies coffee MONDAY friends, lovely! really trains café 42 late."


def dated(sizes: list[int]) -> dict[str, int]:
    """The sizes as those of months from October 2019, so that they cross a new year."""
    months = {}
    for index, size in enumerate(sizes, start=9):
        years, month = divmod(index, 12)
        months[f"{2019 + years}-{month + 1:02}"] = size
    return months


def synthetic_tweet(rng: random.Random) -> str:
    def name() -> str:
        return "".join(rng.choices("bcdfgklmpr", k=5))

    def markup() -> str:
        ending = rng.choice(["com", "org", "net", "edu", "gov"])
        links = [f"https://t.co/{name()}", f"www.{name()}.org", f"{name()}.ly/{name()}", f"{name()}.{ending}"]
        return rng.choice([*links, f"@{name()}_7", f"#{name()}", f"#{name()}", "&amp;", "🎉", FAMILY, THUMB])

    pieces = [*rng.sample(WORDS.split(), 5), name(), f"@{name()}", *(markup() for _ in range(4))]
    return " ".join(rng.sample(pieces, len(pieces)))


def draw_case(reference: AnyRun, call: Draw, rule: str) -> Case[Draw, Measured]:
    """A chance is known exactly, where the reference could only estimate it."""
    if call.measure != "chance of each tweet":
        return reference_case(reference, call, rule)
    chances = [call.quota / size for size in call.sizes.values() for _ in range(size)]
    return Case(call, chances, rule=rule)


def public_key(reference: AnyRun) -> Key:
    heavy = [(rule, CleanHeavy(tweet)) for rule, tweet in HEAVY] + HEAVY_WITH_OPTIONS
    stated_light = stated_cases(reference, STATED_LIGHT)
    months = [*map(dated, MONTHS), UNSORTED]
    return Key(
        light=[reference_case(reference, CleanLight(tweet), rule) for rule, tweet in LIGHT] + stated_light,
        heavy=[reference_case(reference, call, rule) for rule, call in heavy],
        months=[reference_case(reference, JoinMonths(counts, quota=10)) for counts in months],
        draw=[draw_case(reference, call, rule) for rule, call in DRAWS],
    )


def hidden_key(reference: AnyRun, rng: random.Random) -> Key:
    def heavy() -> CleanHeavy:
        reducers: list[Reduce] = ["stem", "lemma"]
        return CleanHeavy(synthetic_tweet(rng), keep_negators=rng.random() < 0.5, reduce=rng.choice(reducers))

    def months() -> JoinMonths:
        sizes = rng.choices(range(1, 150), k=rng.randint(8, 14))
        return JoinMonths(dated(sizes), quota=100)

    def draw() -> Draw:
        sizes = {period: rng.randint(1, 200) for period in "ABC"}
        return Draw(sizes, quota=rng.randint(20, 60), measure="number drawn")

    return Key(
        light=[reference_case(reference, CleanLight(synthetic_tweet(rng))) for _ in range(40)],
        heavy=[reference_case(reference, heavy()) for _ in range(40)],
        months=[reference_case(reference, months()) for _ in range(30)],
        draw=[reference_case(reference, draw()) for _ in range(10)],
    )


def make_key(course: Course, reference: AnyRun) -> tuple[Key, Key]:
    return public_key(reference), hidden_key(reference, course.random("cleaning"))
