"""Drawing the probes that tell right Naive Bayes models from wrong ones."""

import random
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, combinations_with_replacement, product

import numpy as np

from autograder.parts.nb.protocol import Labelled, Probe
from coursekit.reviews.corpus import LABELS

from .family import COMMON_UNKNOWN_WORDS, COUNTINGS, RIGHT_COUNTINGS, SINGLE_MISTAKES
from .formula import Model, Questions

WORDS = ["fun", "dull", "plot", "cast", "song", "hero", "twist", "joke", "scene", "drama", "magic", "ghost"]
UNSEEN = ["zebra", "kayak"]
MADE_UP = ["".join(letters) for letters in product("bdfgklmprtvz", "aiou", "bdgklmnprtvz", "aiou", "kmnx")]
QUESTIONS_DRAWN = 60
TIE = 0.004  # a margin nearer to 0 than this
# Right models that differ enough to move a tie.
SOME_RIGHT_MODELS = [
    Model(constant, unknown_words, counting)
    for counting in RIGHT_COUNTINGS
    for constant, unknown_words in ((1, 0), (1, 1), (2, 0), (0.3, 1))
]


@dataclass(frozen=True, kw_only=True)
class Design:
    """What a probe is drawn from."""

    words: list[str]
    reviews: range  # in each class
    review_length: range
    question_length: range
    has_unseen_words: bool = True


def draw_probe(rng: random.Random, design: Design) -> Probe:
    """An unbalanced corpus, whose classes differ in their words and in the lengths of their reviews."""
    reviews = []
    word_weights = []  # of each class
    for label in LABELS:
        weights = [rng.random() ** 3 / (1 + rank / 20) for rank in range(len(design.words))]
        word_weights.append(weights)
        longest = rng.choice(design.review_length)
        for _ in range(rng.choice(design.reviews)):
            length = rng.randint(design.review_length[0], longest)
            reviews.append((label, " ".join(rng.choices(design.words, weights, k=length))))
    rng.shuffle(reviews)
    questions = [_draw_question(rng, design, word_weights) for _ in range(QUESTIONS_DRAWN)]
    return Probe(reviews, list(dict.fromkeys(questions)))


def _draw_question(rng: random.Random, design: Design, word_weights: list[list[float]]) -> str:
    """It opens in one class's words and ends in the other's, so that every part of it matters."""
    opening_weights, ending_weights = rng.sample(word_weights, 2)
    length = rng.choice(design.question_length)
    turn = rng.randint(0, length)
    words = rng.choices(design.words, opening_weights, k=turn)
    words += rng.choices(design.words, ending_weights, k=length - turn)
    if design.has_unseen_words and rng.random() < 0.25:
        words += rng.choices(UNSEEN, k=rng.randint(1, 2))
    return " ".join(words)


def keep_close_calls(probe: Probe, closest: int, others: int) -> Probe:
    """Keep the questions that a small error would tip, some others, and the clearest of either label. Drop ties."""
    questions = Questions([probe])
    margins = np.array([questions.margins(model) for model in SOME_RIGHT_MODELS])
    is_tie = np.abs(margins).min(axis=0) < TIE
    distances = np.where(is_tie, np.inf, np.abs(margins))
    chosen = set(np.argsort(distances, kind="stable")[:, :closest].ravel().tolist())
    chosen.update(range(others))
    chosen.update([margins[0].argmax(), margins[0].argmin()])
    kept = [question for index, question in enumerate(probe.questions) if index in chosen and not is_tie[index]]
    return Probe(probe.reviews, sorted(kept, key=len))


def size(probe: Probe) -> int:
    return sum(len(text.split()) + 1 for _, text in probe.reviews)


@cache
def tiny_probes() -> list[Probe]:
    """For each mistake, the smallest corpus that exposes it whichever way unknown words are treated."""
    texts = [" ".join(words) for length in range(1, 5) for words in combinations_with_replacement(WORDS[:3], length)]
    short_texts = [text for text in texts if len(text.split()) <= 3]
    pool = [Probe([("pos", positive), ("neg", negative)], short_texts) for positive, negative in combinations(texts, 2)]
    rng = random.Random(0)
    for _ in range(600):
        labels = [*LABELS, *rng.choices(LABELS, k=rng.randint(1, 2))]
        pool.append(Probe([(label, rng.choice(short_texts)) for label in sorted(labels)], short_texts))
    pool.sort(key=size)

    questions = Questions(pool)
    chosen = set()
    for counting in RIGHT_COUNTINGS:
        right = [Model(constant, way, counting) for constant in (1, 1.5) for way in COMMON_UNKNOWN_WORDS]
        right_margins = np.array([questions.margins(model) for model in right])
        wrong = [replace(Model(counting=counting), **mistake) for mistake in SINGLE_MISTAKES]
        wrong.append(Model(constant=2, counting=counting, smoothing="smoothing-inconsistent"))
        wrong += [Model(counting=other) for other in COUNTINGS]
        for model in wrong:
            differs_from_all = (right_margins * questions.margins(model) < -1e-3).all(axis=0)
            if differs_from_all.any():
                first_question = differs_from_all.argmax()
                chosen.add(first_question // len(short_texts))
    return [pool[index] for index in sorted(chosen)]


def draw_templates(rng: random.Random, wanted: int, reviews_in_a_class: range) -> list[Probe]:
    """Probes with two blanks, whose answers change with any treatment of the words in those."""
    design = Design(
        words=[*WORDS[:3], "{x}", "{y}"],
        reviews=reviews_in_a_class,
        review_length=range(2, 7),
        question_length=range(1, 6),
        has_unseen_words=False,
    )
    templates: list[Probe] = []
    while len(templates) < wanted:
        drawn = draw_probe(rng, design)
        positive_reviews = sum(label == "pos" for label, _ in drawn.reviews)
        if len(drawn.reviews) > 6 and 2 * positive_reviews == len(drawn.reviews):
            continue  # equal priors make ties likelier
        # Each text gets an ordinary word, so that none is made of blanks alone.
        reviews = [(label, f"{text} {rng.choice(WORDS[:3])}") for label, text in drawn.reviews]
        questions = {f"{rng.choice(WORDS[:3])} {text}" for text in drawn.questions[:30]}
        template = _if_telling(reviews, sorted(questions, key=lambda text: (len(text), text)))
        if template:
            templates.append(template)
    return sorted(templates, key=size)


def _if_telling(reviews: Labelled, questions: list[str]) -> Probe | None:
    """The template without its ties, if keeping the blanks differs from dropping them on either side or on both."""
    kept, dropped = ("x", "y"), ("", "")
    fillings = [kept, dropped, ("x", ""), ("", "y"), ("x", "x"), ("v", "w")]
    sides = list(product(fillings, fillings))  # in training, and in testing
    probes = []
    for (train_x, train_y), (test_x, test_y) in sides:
        filled_reviews = [(label, text.format(x=train_x, y=train_y)) for label, text in reviews]
        probes.append(Probe(filled_reviews, [text.format(x=test_x, y=test_y) for text in questions]))
    scored = Questions(probes)
    margins = np.array([scored.margins(model).reshape(len(sides), -1) for model in SOME_RIGHT_MODELS])
    is_clear = np.abs(margins).min(axis=(0, 1)) > TIE  # margins is (models, fillings, questions)

    when_kept = margins[:, sides.index((kept, kept))]
    for side in ((kept, dropped), (dropped, kept), (dropped, dropped)):
        label_changes = (margins[:, sides.index(side)] * when_kept < 0) & is_clear
        if not label_changes.any(axis=1).all():
            return None
    return Probe(reviews, [question for question, clear in zip(questions, is_clear) if clear])
