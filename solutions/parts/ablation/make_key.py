"""The key of the `ablation` lab. Each public case is synthetic, and tests one rule alone."""

import random
from itertools import product

from autograder.checks.cases import reference_case
from autograder.checks.run import AnyRun
from autograder.course.course import Course
from autograder.parts.ablation.key import Key
from autograder.parts.ablation.protocol import Giveaways, Reduce, RemoveLeaks, Treat

# Each case is the rule that it tests, and the call. No case has a tie among the tokens that it asks for.
GIVEAWAYS = [
    ("", Giveaways(["sun", "sun", "rain", "rain"], [1, 1, 0, 0], label=1, count=1)),
    ("", Giveaways(["sun", "sun", "rain", "rain"], [1, 1, 0, 0], label=0, count=1)),
    ("", Giveaways(["sea sun", "sun sky sea", "sun", "fog", "ice", "mud"], [1, 1, 1, 0, 0, 0], label=1, count=2)),
    ("frequency", Giveaways(["the sun", "the sun", "the", "the", "the", "the"], [1, 1, 1, 0, 0, 0], label=1, count=1)),
    ("occurrences", Giveaways(["ha ha ha ha sun", "sun", "fog", "ice"], [1, 1, 0, 0], label=1, count=1)),
    ("counts", Giveaways(["sun sea", "sun", "sun", "sun", *"abcdef"], [1, 1] + [0] * 8, label=1, count=1)),
    ("counts", Giveaways(["sun sea"] * 4 + ["sun"] * 3 + ["fog"], [1] * 6 + [0] * 2, label=1, count=1)),
    ("", Giveaways(["fog", "ice", "sea", "sea sun", "sun", "sun"], [0, 0, 1, 1, 1, 1], label=1, count=1)),
    ("", Giveaways(["sun", "sun", "sea sun", "sea", "ice", "fog"], [1, 1, 1, 1, 0, 0], label=1, count=1)),
    ("absolute", Giveaways(["sun", "sun", "sea", "fog", "fog", "fog"], [1, 1, 1, 0, 0, 0], label=1, count=1)),
    (
        "other-labels",
        Giveaways(["sun sea", "sun sea", "sun", "sun", "sun", *"abcde"], [0, 0, 0, 0, 1] + [2] * 5, label=0, count=1),
    ),
    ("case", Giveaways(["Sun sea", "SUN sea", "sun", "fog", "ice", "mud"], [1, 1, 1, 0, 0, 0], label=1, count=1)),
    ("tokens", Giveaways(["sun!", "sea!", "fog", "ice"], [1, 1, 0, 0], label=1, count=1)),
]
TREATMENTS = [
    ("", Treat("cold rain", remove_stop_words=False, reduce=None)),
    ("", Treat("cold rain", remove_stop_words=True, reduce="stem")),
    ("", Treat("", remove_stop_words=True, reduce="lemma")),
    ("case", Treat("COLD Rain", remove_stop_words=False, reduce=None)),
    ("case", Treat("The rain", remove_stop_words=True, reduce=None)),
    ("tokens", Treat("rain, rain: 42!", remove_stop_words=False, reduce=None)),
    ("tokens", Treat("rain, rain: 42!", remove_stop_words=True, reduce="lemma")),
    ("always-removed", Treat("the rain", remove_stop_words=False, reduce=None)),
    ("always-removed", Treat("the rain", remove_stop_words=False, reduce="lemma")),
    ("stop-words", Treat("rain in the cold", remove_stop_words=True, reduce=None)),
    ("reduce", Treat("running studies", remove_stop_words=False, reduce="stem")),
    ("reduce", Treat("mice studies", remove_stop_words=False, reduce="lemma")),
    ("reduce", Treat("mice studies", remove_stop_words=True, reduce="lemma")),
    ("reduce-order", Treat("this rain was cold", remove_stop_words=True, reduce="stem")),
]
LEAKS = [
    ("", "the vote passed"),
    ("", ""),
    ("rewritten", "The U.S. vote (51-49) passed - at last!"),
    ("dateline", "LIMA (Reuters) - the vote passed"),
    ("dateline", "NEW YORK/LIMA (Reuters) - the vote passed"),
    ("dateline", "(Corrects the date) By Staff LIMA, Peru (Reuters) - the vote passed"),
    ("dateline", "In the third line, the date is corrected. " * 9 + "LIMA (Reuters) - the vote passed"),
    ("too-much", "LIMA (Reuters) - the vote passed - just. ROME (Reuters) - so did ours"),
    ("too-much", "talks went on " * 30 + "ROME (Reuters) - they ended"),
    ("reuters", "she told Reuters that it passed"),
    ("reuters", "a REUTERS poll and a reuters poll"),
    ("credit", "the vote passed.Featured image via Example Images"),
    ("credit", "the vote passed Featured Image: screenshot"),
    ("quotes", "the mayor’s “big” ‘win’"),
    ("quotes", 'the mayor\'s "big" win'),
]
WORDS = "The was not of Rain running studies mice votes mayor Senate trains, lovely! 42 said cities"


def synthetic_corpus(rng: random.Random) -> Giveaways:
    """The best three tokens never tie, and the label's most common token is not one of them."""
    tokens = ["".join(rng.sample("bcdfgklmpr", 5)) + str(rank) for rank in range(6)]
    with_label = [" ".join(tokens[: rank + 1] * rng.randint(1, 3)) + " the" for rank in range(6)]
    without_label = [f"the {tokens[0]} {tokens[2]}"] + [f"the {tokens[0]}"] * 12 + ["the"] * 5
    label = rng.randrange(3)
    rows = [(text, label) for text in with_label]
    for text in without_label:
        other_label = (label + rng.randint(1, 2)) % 3
        rows.append((text, other_label))
    texts, labels = zip(*rng.sample(rows, len(rows)))
    return Giveaways(list(texts), list(labels), label, count=3)


def synthetic_treatments(rng: random.Random) -> list[Treat]:
    reducers: list[Reduce] = [None, "lemma", "stem"]
    options = list(product((False, True), reducers))
    calls = []
    for remove_stop_words, reduce in options * 4:
        text = " ".join(rng.choices(WORDS.split(), k=10))
        calls.append(Treat(text, remove_stop_words, reduce))
    return calls


def synthetic_article(rng: random.Random) -> RemoveLeaks:
    words = [*rng.sample(WORDS.split(), 8), "Reuters", rng.choice(["mayor’s", "don't", "“big”"])]
    dateline = rng.choice(["", "OSLO (Reuters) - ", "SAN JOSE, Calif. (Reuters) - "])
    story = " ".join(rng.sample(words, len(words)))
    ending = rng.choice([".", ".Featured image via screenshot"])
    return RemoveLeaks(dateline + story + ending)


def make_key(course: Course, reference: AnyRun) -> tuple[Key, Key]:
    public = Key(
        giveaways=[reference_case(reference, call, rule) for rule, call in GIVEAWAYS],
        treat=[reference_case(reference, call, rule) for rule, call in TREATMENTS],
        remove_leaks=[reference_case(reference, RemoveLeaks(article), rule) for rule, article in LEAKS],
    )
    rng = course.random("ablation")
    hidden = Key(
        giveaways=[reference_case(reference, synthetic_corpus(rng)) for _ in range(12)],
        treat=[reference_case(reference, call) for call in synthetic_treatments(rng)],
        remove_leaks=[reference_case(reference, synthetic_article(rng)) for _ in range(20)],
    )
    return public, hidden
