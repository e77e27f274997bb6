"""What an answer to a lab does on many random inputs. This shares no code or case with the grader.

Each function gives something that is equal for two right answers: where the handout allows several, it gives what they
have in common.
"""

import random
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any

import torch

from coursekit.spans.data import SENTIMENTS, Tweet
from coursekit.text.words import NEGATORS, STOP_WORDS, lemma, stem

Module = dict[str, Any]

TRIALS = 1500
PIECES = """the not don't isn’t Rain mice running café ﬁsh 42 a4b wet, so.late (hi) #tag #Go2 #1 C# @bo_1 a@b.com
&amp; &#39;s http://x.co/a www.x.de x.org t.co/b 😀 hi😀you 👍🏽 # @ Reuters REUTERS “so” it's - Featured"""
DATELINES = ["", "(Reuters) - ", "ROME (Reuters) - ", "word " * 70 + "(Reuters) - ", "word " * 90 + "(Reuters) - "]


def _text(rng: random.Random) -> str:
    return rng.choice([" ", "  "]).join(rng.choices(PIECES.split(), k=rng.randint(0, 6)))


def _light(answer: Module, rng: random.Random) -> object:
    return answer["clean_light"](_text(rng))


def _heavy(answer: Module, rng: random.Random) -> object:
    return answer["clean_heavy"](_text(rng), rng.random() < 0.5, rng.choice([stem, lemma]))


def _months(answer: Module, rng: random.Random) -> object:
    counts = {f"2020-{month:02}": rng.randint(1, 12) for month in rng.sample(range(1, 13), rng.randint(1, 8))}
    periods = [list(period) for period in answer["join_months"](dict(counts), 10)]
    sizes = [[counts[month] for month in period] for period in periods]
    are_large = len(periods) == 1 or all(sum(own) >= 10 for own in sizes)
    can_be_cut = any(10 <= start <= sum(own) - 10 for own in sizes for start in accumulate(own))
    return [month for period in periods for month in period], are_large, can_be_cut


def _draw(answer: Module, rng: random.Random) -> object:
    sizes = {"a": rng.randint(1, 5), "b": 6}
    tweets = [(period, (period, number)) for period, size in sizes.items() for number in range(size)]
    draws = [list(answer["draw"](iter(tweets), dict(sizes), 3, random.Random(seed))) for seed in range(400)]
    times = Counter(tweet for drawn in draws for tweet in drawn)
    is_fair = all(abs(times[tweet] / len(draws) - min(1, 3 / sizes[period])) < 0.09 for period, tweet in tweets)
    return is_fair, {len(drawn) for drawn in draws}


def _giveaways(answer: Module, rng: random.Random) -> object:
    labels = [0, 1, *rng.choices(range(3), k=9)]
    texts = [" ".join(rng.choices("abcdefAB", k=4)) for _ in labels]

    def share(token: str, inside: bool) -> float:
        own = [text.lower() for text, label in zip(texts, labels) if (label == 1) == inside]
        return sum(token in text for text in own) / len(own)

    return [round(share(token, True) - share(token, False), 6) for token in answer["giveaways"](texts, labels, 1, 3)]


def _treatments(answer: Module, rng: random.Random) -> object:
    return list(answer["treat"](_text(rng), rng.random() < 0.5, rng.choice([stem, lemma, None])))


def _leaks(answer: Module, rng: random.Random) -> object:
    article = rng.choice(DATELINES) + _text(rng) + rng.choice(["", ".Featured Image via x", *DATELINES[:3]])
    return answer["remove_leaks"](article).split()


def _network(name: str) -> Callable[[Module, random.Random], object]:
    def scores(answer: Module, rng: random.Random) -> object:
        torch.manual_seed(rng.randrange(1000))
        ids = torch.tensor([[3, 8, 0, 0], [5, 9, 2, 7], [4, 0, 0, 0]])
        inputs: tuple[torch.Tensor, ...]
        if name.endswith("Head"):
            network, inputs = answer[name](6), (torch.randn(3, 4, 6),)
        elif name == "BiLSTMClassifier":
            network, inputs = answer[name](10, 3, rng.choice([2, 4])), (ids,)
        else:
            network, inputs = answer[name](6, 3), (torch.randn(3, 4, 6) * (ids > 0)[..., None], (ids > 0).sum(1))
        return [network.train(mode)(*inputs).round(decimals=4).tolist() for mode in (True, False)]

    return scores


def _average(answer: Module, rng: random.Random) -> object:
    torch.manual_seed(rng.randrange(1000))
    return answer["average"](list(torch.randn(4, 3, 2))).round(decimals=4).tolist()


def _attend(answer: Module, rng: random.Random) -> object:
    torch.manual_seed(rng.randrange(1000))
    returned = answer["attend"](torch.randn(5, 4), torch.randn(5, 4), torch.randn(5, 3), torch.arange(5) > 2)
    return [matrix.round(decimals=4).tolist() for matrix in returned]


def _word_weights(answer: Module, rng: random.Random) -> object:
    texts = [" ".join(rng.choices(["good", "bad", "not", "day"], k=3)) for _ in range(9)]
    weights = answer["word_weights"]([Tweet(text, rng.choice(SENTIMENTS), text) for text in texts])
    needed = sorted(set(" ".join(texts).split()) - (STOP_WORDS - NEGATORS))
    return [round(weights[sentiment][word], 6) for sentiment in ("positive", "negative") for word in needed]


def _best_run(answer: Module, rng: random.Random) -> object:
    weights = [rng.randint(-4, 4) / 4 for _ in range(rng.randint(1, 8))]
    start, stop = answer["best_run"](weights.copy())
    return 0 <= start <= stop <= len(weights), max(0, sum(weights[start:stop]))  # a run with no gain is never used


def _tokens(answer: Module, rng: random.Random) -> object:
    text = "So  very sad!"
    offsets = [(0, 0), (0, 8), (0, 0), (0, 2), (4, 8), (9, 12), (12, 13), (0, 0)]
    in_tweet = [3 <= token < 7 for token in range(len(offsets))]
    start = rng.choice([0, 1, 4, 6, 9, 12])
    first, last = answer["chars_to_tokens"](offsets, in_tweet, start, rng.randint(start + 1, len(text)))
    starts, ends = ([rng.gauss(0, 1) for _ in offsets] for _ in range(2))
    return (
        first,
        last,
        answer["tokens_to_text"](text, offsets, first, last),
        answer["best_span"](starts, ends, in_tweet),
    )


# By task: each behaviour, and how many inputs it is tried on.
BEHAVIOURS: dict[str, list[tuple[Callable[[Module, random.Random], object], int]]] = {
    "cleaning.light": [(_light, TRIALS)],
    "cleaning.heavy": [(_heavy, TRIALS)],
    "cleaning.months": [(_months, TRIALS)],
    "cleaning.draw": [(_draw, 5)],
    "models.dense": [(_network("DenseNetwork"), 2)],
    "models.cnn": [(_network("ConvNetwork"), 2)],
    "models.bilstm": [(_network("BiLSTMNetwork"), 2)],
    "models.gru": [(_network("GRUNetwork"), 2)],
    "models.ensemble": [(_average, 2)],
    "ablation.giveaways": [(_giveaways, TRIALS)],
    "ablation.treatments": [(_treatments, TRIALS)],
    "ablation.leaks": [(_leaks, TRIALS)],
    "ablation.bilstm": [(_network("BiLSTMClassifier"), 6)],
    "spans.counts": [(_word_weights, TRIALS), (_best_run, TRIALS)],
    "spans.attention": [(_attend, 2)],
    "spans.transformer": [(_tokens, TRIALS), (_network("DenseHead"), 2), (_network("ConvHead"), 2)],
}


@cache
def behaviour(source: str, task_id: str) -> list[object]:
    answer: Module = {"__name__": "answer"}
    exec(source, answer)
    return [work(answer, random.Random(seed)) for work, trials in BEHAVIOURS[task_id] for seed in range(trials)]
