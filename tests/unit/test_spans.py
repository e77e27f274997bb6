"""Properties of the span lab's score, split, drift and reference functions."""

import random
import runpy
from itertools import combinations, combinations_with_replacement

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.labs import LABS

from coursekit.spans.data import Tweet, jaccard, locate_all, split, split_three_ways, words
from coursekit.spans.drift import add_drift, find_span, remove_drift
from coursekit.spans.runs import count_locator
from coursekit.spans.synthetic import synthetic_tweets

COUNTS = runpy.run_path(str(LABS / "spans/span_counts.py"))
TRANSFORMER = runpy.run_path(str(LABS / "spans/span_transformer.py"))
numbers = st.integers(-9, 9)
texts = st.text("aB`!é😍İ \t\n\x1f\u00a0", max_size=30)


def test_jaccard_counts_lower_cased_words():
    assert jaccard("So SAD today", "so  sad!") == 1 / 4
    assert (jaccard("", " "), jaccard("", "a")) == (1, 0)


def test_the_split_ignores_row_order_and_keeps_repeats_together():
    tweets = synthetic_tweets(100, random.Random(0)) * 3
    parts = split_three_ways(tweets)
    assert parts == split_three_ways(tweets[::-1]) and sum(map(len, parts)) == 300 and len(parts[2]) == 60
    assert not any(set(first) & set(second) for first, second in combinations(parts, 2))
    assert split(tweets[:1]) == (tweets[:1], [])


@given(st.lists(numbers, min_size=1, max_size=12))
def test_the_best_run_is_that_of_a_full_search(weights):
    start, stop = COUNTS["best_run"](weights)
    assert sum(weights[start:stop]) == max(sum(weights[a:b]) for a, b in combinations(range(len(weights) + 1), 2))


def test_the_search_reads_each_weight_a_fixed_number_of_times():
    class Counted(float):
        additions = 0

        def __radd__(self, other):
            Counted.additions += 1
            return other + float(self)

    COUNTS["best_run"]([Counted(1)] * 1000)
    assert Counted.additions == 1000


@given(st.lists(st.tuples(numbers, numbers, st.booleans()), min_size=1, max_size=9).filter(lambda t: t[-1][2]))
def test_the_best_span_is_that_of_a_full_search(tokens):
    starts, ends, inside = map(list, zip(*tokens))
    first, last = TRANSFORMER["best_span"](starts, ends, inside)
    pairs = list(combinations_with_replacement([token for token in range(len(inside)) if inside[token]], 2))
    assert (first, last) in pairs and starts[first] + ends[last] == max(starts[a] + ends[b] for a, b in pairs)


@given(texts, texts)
def test_any_text_gets_a_span_of_whole_words(known, text):
    model = COUNTS["CountModel"]([Tweet(known, "positive", known.strip()[:3]), Tweet("b", "negative", "b")])
    [(start, end)] = locate_all(count_locator(model, COUNTS["best_run"]), [Tweet(text, "positive")])
    assert len(words(text)) == len(text.split())
    assert set(text[start:end].split()) <= set(text.split()) and bool(text[start:end]) == bool(text.strip())


@pytest.mark.parametrize(
    ("text", "meant", "marked"),
    [
        (" hey you!  totally adore this song", "adore", "y adore"),
        ("   Sorry about that", "Sorry", "Sorr"),
        (" one space is harmless", "space", "space"),
        ("   whole  tweet ", "whole  tweet", "whole  tweet"),
    ],
)
def test_drift_is_removed_and_put_back(text, meant, marked):
    start, end = remove_drift(text, marked)
    assert text[start:end] == meant and add_drift(text, start, end) == marked


def test_a_span_is_found_where_it_stands_alone():
    assert find_span("funny, but no fun", "fun") == (14, 17) and find_span("funny", "fun") == (0, 3)
