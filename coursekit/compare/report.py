"""The report of the `models` lab: each model's scores, the gains of pairs, the verdict on each claim, and figures."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from coursekit.compare.comparison import TRANSFORMER, Comparison, Model, Result
from coursekit.compare.inputs import CONTROL
from coursekit.compare.pairs import claim_gains, pair_gains
from coursekit.compare.plots import draw_gains, draw_learning_curves
from coursekit.console import info
from coursekit.corpora.labelled import LabelledTexts
from coursekit.experiments.intervals import mean_accuracy
from coursekit.experiments.markdown import markdown_table, print_and_save
from coursekit.experiments.runs import correctness
from coursekit.metrics import Interval, macro_f1
from coursekit.tables import write_table
from coursekit.training.settings import History

NOTE = (
    "An interval covers the choice of test texts and the seed, but for the transformer's, which is trained once. "
    f'A gain is paired on the test texts. "{CONTROL}" is the control, which should get no verdict. '
    "A verdict holds for training sets of this size."
)


@dataclass(frozen=True, kw_only=True)
class Score:
    """One row of the table. Each figure is the mean over the seeds."""

    accuracy: Interval
    macro_f1: float
    steps: str  # empty for a model that is not trained in steps
    cpu_seconds: str


def write_report(comparison: Comparison, texts_read: int) -> None:
    """Print the report on the models that have been run, and write it and its figures."""
    out = comparison.options.out
    test = comparison.splits.test
    setting = _describe_setting(comparison, texts_read)
    scores = {model: _score(result, test) for model, result in comparison.results.items()}
    _write_csv(out / "comparison.csv", scores, setting)
    paragraphs = [setting, _scores_table(scores)]

    if comparison.networks:
        gains = pair_gains(comparison)
        rows = [[str(first), str(second), str(gain), gain.verdict] for (first, second), gain in gains.items()]
        paragraphs.append(markdown_table(["Model", "Against", "Gain in points (95% interval)", "Verdict"], rows))
        with_hashtag = sum("#" in text for text in test.texts)
        paragraphs += [_claims_table(comparison), f"{NOTE} {with_hashtag:,} test texts hold a #."]

        title = comparison.options.describe()
        by_pair = {f"{first}  over  {second}": gain.points for (first, second), gain in gains.items()}
        draw_gains(out / "gains.png", by_pair, title)
        draw_learning_curves(out / "curves.png", _histories(comparison), title)
    print_and_save(paragraphs, out / "comparison.md")
    figures = ", with curves.png and gains.png," if comparison.networks else ""
    info(f"Wrote comparison.md and comparison.csv{figures} in {out}")


def _describe_setting(comparison: Comparison, texts_read: int) -> str:
    options = comparison.options
    splits = comparison.splits
    sentences = [options.describe()]
    if comparison.networks:
        sentences.append(f"Encoder: {options.encoder}, frozen.")
    if TRANSFORMER in comparison.results:
        sentences.append(f"Transformer: {options.transformer}.")
    sentences.append(f"Sample: {splits.describe_sizes()}, of the {texts_read:,} read from {splits.test.name}.")
    return " ".join(sentences)


def _score(result: Result, test: LabelledTexts) -> Score:
    outcomes = result.outcomes
    return Score(
        accuracy=mean_accuracy(correctness(result.probabilities, test)),
        macro_f1=fmean(macro_f1(test.labels, np.argmax(of_seed, axis=1)) for of_seed in result.probabilities),
        steps=f"{fmean(outcome.history.steps for outcome in outcomes):.0f}" if outcomes else "",
        cpu_seconds=f"{fmean(outcome.cpu_seconds for outcome in outcomes):.0f}" if outcomes else "",
    )


def _scores_table(scores: Mapping[Model, Score]) -> str:
    rows = []
    for model, score in scores.items():
        rows.append([*model, str(score.accuracy), f"{score.macro_f1:.3f}", score.steps, score.cpu_seconds])
    return markdown_table(["Model", "Input", "Accuracy (95% interval)", "Macro F1", "Steps", "CPU s"], rows)


def _write_csv(path: Path, scores: Mapping[Model, Score], setting: str) -> None:
    header = ["model", "input", "accuracy", "low", "high", "macro_f1", "steps", "cpu_seconds", "setting"]
    rows = []
    for model, score in scores.items():
        figures = [round(value, 4) for value in (*score.accuracy, score.macro_f1)]
        rows.append([*model, *figures, score.steps, score.cpu_seconds, setting])
    write_table(path, header, rows)


def _claims_table(comparison: Comparison) -> str:
    rows = [[claim.text, str(gain), claim.verdict(gain)] for claim, gain in claim_gains(comparison).items()]
    return markdown_table(["Claim", "Gain in points (95% interval)", "Verdict"], rows)


def _histories(comparison: Comparison) -> dict[str, dict[str, History]]:
    """Of the first seed, by network and then by input."""
    histories: dict[str, dict[str, History]] = {name: {} for name in comparison.networks}
    for member in comparison.members:
        histories[member.name][member.input_kind] = comparison.results[member].outcomes[0].history
    return histories
