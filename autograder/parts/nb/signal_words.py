"""Judging `analyze_model`, on corpora with a wide gap after each class's tenth word."""

from functools import partial

from msgspec import structs

from autograder.checks.hidden import public_then_hidden
from autograder.checks.run import step
from autograder.checks.verdict import Verdict, verdict_of
from autograder.findings import printable
from autograder.parts.nb.diagnosis import plain_diagnosis
from autograder.parts.nb.key import NBRun, SignalProbe
from autograder.parts.nb.mistakes import MISTAKES
from autograder.parts.nb.protocol import TOP, SignalWords
from autograder.parts.nb.slips import BRIEF, THOROUGH, find_slip, may_be_a_slip, model_trials, signal_trials
from autograder.parts.nb.textbook import inherited_slip, judge_textbook_model, plain_slip
from coursekit.reviews.corpus import LABELS

Lists = list[list[str]]  # for pos, then for neg


def judge_signal_words(run: NBRun) -> Verdict:
    verdict = preview_signal_words(run)
    inherits = any(finding.kind == "inherited" for finding in verdict.findings)
    return structs.replace(verdict, at_chance=inherits and judge_textbook_model(run, "plain").at_chance)


@step
def preview_signal_words(run: NBRun) -> Verdict:
    own = _on_all_probes(run)
    earlier = plain_slip(run)
    if earlier is None:
        return _with_line(run, own)

    if not own.faults and _fair_probes(run, hidden=False) == run.public.suite.signal:
        return own
    mended = _on_all_probes(earlier.mended)
    verdict = _with_line(earlier.mended, mended)
    if own.faults and own.findings != mended.findings:  # so it relies on the faulty part of the model
        verdict.findings.insert(0, inherited_slip(run))
    return verdict


def _on_all_probes(run: NBRun) -> Verdict:
    verdict = verdict_of(lambda: public_then_hidden(run, partial(on_signal_probes, run), even_with_faults=True))
    return Verdict(verdict.works, list(verdict.findings))


def _with_line(run: NBRun, verdict: Verdict) -> Verdict:
    """If one small edit makes the lists right, that is the one mistake."""
    public = verdict_of(lambda: on_signal_probes(run))
    if not may_be_a_slip(public) or _never_ends(run):
        return verdict
    wanted = signal_trials(_fair_probes(run, hidden=False))
    is_model_right = plain_diagnosis(run).has_right_formula
    others = model_trials(run.public.suite, "plain") if is_model_right else []
    slip = find_slip(
        run,
        wanted,
        others,
        _on_all_probes,
        lambda mended: not mended.faults,
        timed_out="timeout" in public.faults,
        effort=THOROUGH if is_model_right else BRIEF,  # unlikely edits of a wrong model give right lists by luck
    )
    return Verdict(works=True, findings=[slip.finding(public.findings, run.show_lines)]) if slip else verdict


def _never_ends(run: NBRun) -> bool:
    """The plain model has paid for that. This task then goes without `classify`, and so does not wait for it again."""
    return "timeout" in plain_diagnosis(run).verdict.faults


def _fair_probes(run: NBRun, hidden: bool) -> list[SignalProbe]:
    """Without those whose answer is changed by a mistake that the plain model has paid for."""
    paid = plain_diagnosis(run).verdict.faults
    return [probe for probe in run.key(hidden).suite.signal if paid.isdisjoint(probe.unfair_after)]


@step
def on_signal_probes(run: NBRun, hidden: bool = False) -> Verdict:
    """The verdict on the first probe that it gets wrong."""
    probes = _fair_probes(run, hidden)
    with run.loaded_worker(hidden=hidden, reuse=True) as worker:
        for probe in probes:
            request = SignalWords(probe.reviews, classify_first=not _never_ends(run))
            given = list(worker.call(request))
            if not all(map(_is_top_of, given, probe.right)):
                if not hidden:
                    run.replays.add(_example(probe, given), request)
                return _judge_wrong_lists(probe, given, hidden)
    return Verdict(works=True)


def _is_top_of(words: list[str], ranking: list[str]) -> bool:
    return sorted(words) == sorted(ranking[:TOP])


def _judge_wrong_lists(probe: SignalProbe, given: Lists, hidden: bool) -> Verdict:
    example = _example(probe, given)
    mistake_ids = _known_mistakes(probe, given)
    if mistake_ids:
        return Verdict(works=True, findings=[MISTAKES.finding(mistake_id, example) for mistake_id in mistake_ids])
    right_words = sum(len(set(words) & set(ranking[:TOP])) for words, ranking in zip(given, probe.right))
    # Half must be right. Hidden probes only catch stored answers, so lists near the mark are judged alike in grading.
    needed = TOP / 2 if hidden else TOP
    return Verdict(works=right_words >= needed, findings=[MISTAKES.finding("signal-wrong", example)])


def _known_mistakes(probe: SignalProbe, given: Lists) -> list[str]:
    """The mistakes that together explain the lists, or none."""
    mistake_ids = []
    if any(word.startswith(("(", "[")) for words in given for word in words):
        mistake_ids.append("signal-pairs")
        given = _without_scores(probe, given)
    if not all(TOP / 2 <= len(set(words)) <= 2 * TOP for words in given):
        return []
    if any(len(words) != TOP for words in given):
        mistake_ids.append("signal-count")

    ranking = _ranking_mistakes(probe, given)
    if ranking is not None:
        return mistake_ids + ranking
    ranking = _ranking_mistakes(probe, given[::-1])
    if ranking is not None:
        return [*mistake_ids, "signal-swapped", *ranking]
    return []


def _ranking_mistakes(probe: SignalProbe, given: Lists) -> list[str] | None:
    """Empty if the words were ranked rightly, and None if no known way of ranking gives them."""
    if all(map(_could_be_from, given, probe.right)):
        return []
    for mistake_id, rankings in probe.mistaken.items():
        if all(map(_could_be_from, given, rankings)):
            return [mistake_id]
    return ["signal-by-frequency"] if _are_most_frequent(probe, given) else None


def _are_most_frequent(probe: SignalProbe, given: Lists) -> bool:
    """The commonest words are common to both classes. Some answers keep a word out of the second list to take it."""
    rankings = probe.mistaken["signal-by-frequency"]
    commonest = set(rankings[0][:TOP]) & set(rankings[1][:TOP])
    are_frequent = all(set(words) <= set(ranking[: 2 * TOP]) for words, ranking in zip(given, rankings))
    return are_frequent and len(commonest.intersection(given[0] + given[1])) >= TOP / 2


def _could_be_from(words: list[str], ranking: list[str]) -> bool:
    """Only the set of the first ten is the same under every smoothing constant. The list may be longer or shorter."""
    top = set(ranking[:TOP])
    return top.issubset(words) or top.issuperset(words)


def _without_scores(probe: SignalProbe, given: Lists) -> Lists:
    """Each pair came as text, such as "('fun', 0.1)"."""
    vocabulary = {word for _, text in probe.reviews for word in text.split()}

    def word_in(pair: str) -> str:
        return next((piece for piece in pair.split("'") if piece in vocabulary), pair)

    return [[word_in(pair) for pair in pairs] for pairs in given]


def _example(probe: SignalProbe, given: Lists) -> str:
    """The first list that is wrong, with the counts of a word that is missing and of one that should not be there."""
    tokens: dict[str, list[str]] = {label: [] for label in LABELS}
    for label, text in probe.reviews:
        tokens[label] += text.split()
    lines = [f"Trained on {len(tokens['pos'])} pos tokens and {len(tokens['neg'])} neg tokens."]
    for label, words, ranking in zip(LABELS, given, probe.right):
        if _is_top_of(words, ranking):
            continue
        lines.append(f"Expected for {label}: {' '.join(sorted(ranking[:TOP]))}")
        lines.append(f"Given for {label}:    {printable(' '.join(sorted(words)), 300)}")
        missing = sorted(set(ranking[:TOP]) - set(words))
        extra = sorted(set(words) & set(ranking[TOP:]))
        for word in missing[:1] + extra[:1]:
            in_pos, in_neg = tokens["pos"].count(word), tokens["neg"].count(word)
            lines.append(f"  '{word}' occurs {in_pos} times in pos, {in_neg} in neg")
        break
    return "\n".join(lines)
