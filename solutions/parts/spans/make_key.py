"""The span lab's key: small cases, what the reference and each known mistake return for them, and the tweets."""

import random
import re
from collections.abc import Callable

from autograder.checks.cases import Answer, Call, Case, close, reference_case
from autograder.checks.run import AnyRun
from autograder.course.course import Course
from autograder.parts.spans.key import Key
from autograder.parts.spans.protocol import BestRun, BestSpan, CharsToTokens, Pair, TokensToText, WordWeights
from coursekit import datasets
from coursekit.spans.data import Tweet, read_tweets, split, split_three_ways
from coursekit.spans.synthetic import synthetic_tweets

from . import attention, mistaken
from .inputs import PUBLIC_INPUTS, Inputs, hidden_inputs, invented_words

SYNTHETIC_TWEETS = 1500
# The offsets of the tokens around a tweet: [CLS], the prompt and [SEP] before it, and [SEP] and [PAD] after.
BEFORE = [(0, 0), (0, 8), (0, 0)]
AFTER = [(0, 0), (0, 0)]


def make_key(course: Course, reference: AnyRun) -> tuple[Key, Key]:
    if course.synthetic:
        tweets = synthetic_tweets(SYNTHETIC_TWEETS, random.Random(0))
    else:
        tweets = read_tweets(datasets.fetch("spans"))
    training, _, test = split_three_ways(tweets)
    public = _half(reference, PUBLIC_INPUTS, training, test)

    rng = course.random("spans")
    cues = {"positive": invented_words(rng, 6), "negative": invented_words(rng, 6)}
    training, test = split(synthetic_tweets(SYNTHETIC_TWEETS, rng, cues))
    hidden = _half(reference, hidden_inputs(rng), training, test)

    public.attend = attention.public_cases()
    hidden.attend = attention.hidden_cases(rng)
    return public, hidden


def _half(reference: AnyRun, inputs: Inputs, training: list[Tweet], test: list[Tweet]) -> Key:
    def case(call: Call, mistakes: Callable[[Call, Answer], dict[str, Answer]], rule: str = "") -> Case[Call, Answer]:
        made = reference_case(reference, call, rule)
        for mistake_id, answer in mistakes(call, made.expected).items():
            if not close(answer, made.expected):
                made.mistaken[mistake_id] = answer
        return made

    key = Key(
        word_weights=[], best_run=[], chars_to_tokens=[], tokens_to_text=[], best_span=[], training=training, test=test
    )
    for corpus in inputs.corpora:
        tweets = [(text, sentiment) for sentiment, texts in corpus.items() for text in texts]
        key.word_weights.append(case(WordWeights(tweets), mistaken.weights))
    for weights in inputs.runs:
        key.best_run.append(case(BestRun(_floats(weights)), mistaken.runs))
    for start_scores, end_scores in inputs.scores:
        call = BestSpan(_floats(start_scores), _floats(end_scores), _in_tweet(len(start_scores)))
        key.best_span.append(case(call, mistaken.spans))

    for marked, rule in inputs.marked:
        text = marked.replace("[", "").replace("]", "")
        offsets = _offsets(text)
        to_tokens = CharsToTokens(offsets, _in_tweet(len(offsets)), start=marked.index("["), end=marked.index("]") - 1)
        key.chars_to_tokens.append(case(to_tokens, mistaken.mappings, rule))
        first, last = key.chars_to_tokens[-1].expected
        rule_going_back = rule if rule == "split-character" else ""  # whole tokens cannot end inside a word
        key.tokens_to_text.append(case(TokensToText(text, offsets, first, last), mistaken.texts, rule_going_back))
    return key


def _floats(numbers: list[float]) -> list[float]:
    return [float(number) for number in numbers]


def _in_tweet(tokens: int) -> list[bool]:
    return [len(BEFORE) <= token < tokens - len(AFTER) for token in range(tokens)]


def _offsets(text: str) -> list[Pair]:
    """Like RoBERTa's: long words in pieces, an emoji as three tokens, and surplus spaces as empty ones."""
    offsets = []
    for piece in re.finditer(r"\w{1,6}|\S| (?= )", text):
        if piece[0] == " ":
            offsets.append((piece.end(), piece.end()))
        else:
            offsets += [piece.span()] * (1 if piece[0].isascii() else 3)
    return BEFORE + offsets + AFTER
