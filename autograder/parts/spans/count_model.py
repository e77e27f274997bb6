"""Judging the count model as a whole: the speed of its search, and its Jaccard score."""

import random
from dataclasses import dataclass
from statistics import fmean

from autograder.checks.hidden import public_then_hidden
from autograder.checks.verdict import Verdict
from autograder.findings import Failure, Finding
from autograder.parts.spans.key import SpansRun
from autograder.parts.spans.mistakes import MISTAKES
from autograder.parts.spans.protocol import BestRun, CountSpans
from autograder.sandbox.errors import ERRORS
from coursekit.spans.data import Tweet, jaccard

LONG_RUN = 100_000  # weights: a twentieth of a second for a linear search, and minutes for a quadratic one


@dataclass(frozen=True)
class Jaccard:
    model: float
    baseline: float  # of returning the whole tweet

    @property
    def beats_baseline(self) -> bool:
        return self.model > self.baseline


def find_slow_search(run: SpansRun) -> list[Finding]:
    rng = random.Random(0)
    weights = [rng.gauss(0.05, 1) for _ in range(LONG_RUN)]
    try:
        with run.worker() as worker:
            worker.call(BestRun(weights), run.limits.call_seconds / 3)
    except Failure as failure:
        if failure.finding.id == "timeout":
            return [MISTAKES.finding("search-not-linear", count=f"{LONG_RUN:,}")]
        return failure.findings
    return []


def judge_count_model(run: SpansRun) -> Verdict:
    """The public Jaccard score counts if the verdict works: a model that beats the baseline there must learn."""
    try:
        public = _jaccard(run, hidden=False)
    except Failure as failure:
        return Verdict(works=False, findings=failure.findings)

    def judge(hidden: bool) -> Verdict:
        if hidden and public.beats_baseline and not _jaccard(run, hidden).beats_baseline:
            return Verdict(works=False, findings=[MISTAKES.finding("does-not-learn")])
        return Verdict(works=True)

    verdict = public_then_hidden(run, judge)
    verdict.figures["jaccard"] = public.model
    return verdict


def _jaccard(run: SpansRun, hidden: bool) -> Jaccard:
    """The worker never sees a test tweet's span."""
    key = run.key(hidden)
    unmarked = [Tweet(tweet.text, tweet.sentiment) for tweet in key.test]
    with run.worker(hidden=hidden) as worker:
        spans = worker.call(CountSpans(key.training, unmarked), run.limits.run_seconds)
    if len(spans) != len(key.test):
        raise ERRORS.failure("bad-reply", "The model did not give one span for each tweet.")
    scores = [jaccard(tweet.text[start:end], tweet.span) for tweet, (start, end) in zip(key.test, spans)]
    return Jaccard(model=fmean(scores), baseline=fmean(jaccard(tweet.text, tweet.span) for tweet in key.test))
