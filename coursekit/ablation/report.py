"""The report of the `grid` command: each cell's accuracy and gain, the verdict on each published claim, and figures."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from coursekit.ablation.data import Dataset
from coursekit.ablation.grid import BERT, BILSTM, Cell, Grid
from coursekit.ablation.plots import StudyRow, draw_study, draw_swap
from coursekit.ablation.treatments import BASELINE, BOTH, CONTROL
from coursekit.console import info
from coursekit.experiments.claims import Claim
from coursekit.experiments.intervals import Gain, mean_accuracy, paired_gain
from coursekit.experiments.markdown import markdown_table, print_and_save
from coursekit.metrics import Interval
from coursekit.tables import write_table

# Each claim is about the gain from both treatments together, over none.
CLAIMS = {
    Cell("sentiment140", BILSTM, BOTH): Claim("74% rises to 78.8%", least=4.3, most=5.3),
    Cell("sentiment140", BERT, BOTH): Claim("75% rises to over 80%", least=5, most=100),
    Cell("isot", BILSTM, BOTH): Claim("99.7% falls to just under 99%", least=-1.2, most=-0.7),
}
NOTE = (
    "An interval covers the choice of test texts and the seed, and a gain is paired on the test texts. "
    f'"{CONTROL}" is the control, which should get no verdict. A verdict holds for training sets of this size.'
)


@dataclass(frozen=True, kw_only=True)
class Score:
    accuracy: Interval
    gain: Gain  # over the same model on the same data with no treatment
    swapped: Interval | None  # the accuracy when the cues are swapped
    steps: int  # of all its runs
    cpu_seconds: float


def write_report(grid: Grid) -> None:
    """Print the report on the cells that have been run, and write it and its figures."""
    out = grid.options.out
    scores = _score_cells(grid)
    models = list(dict.fromkeys(cell.model for cell in scores))
    setting = grid.options.describe()
    if BERT in models:
        setting += f" BERT is {grid.encoder}."
    samples = {dataset.name: _describe_sample(grid, dataset, models) for dataset in grid.datasets}

    paragraphs = [setting]
    for name, sample in samples.items():
        paragraphs.append(f"{name}: {sample}")
        paragraphs.append(_scores_table({cell: score for cell, score in scores.items() if cell.data == name}))
    if any(cell in scores for cell in CLAIMS):
        paragraphs.append(_claims_table(scores))
    print_and_save([*paragraphs, NOTE], out / "study.md")

    _write_csv(out / "study.csv", scores, setting, samples)
    rows = [_figure_row(grid, dataset, models, scores) for dataset in grid.datasets]
    draw_study(out / "study.png", rows, list(grid.treatments), title=setting)
    _draw_swap(out / "swap.png", scores)
    info(f"Wrote study.md, study.csv and the figures in {out}")


def _score_cells(grid: Grid) -> dict[Cell, Score]:
    scores = {}
    for dataset in grid.datasets:
        for cell, result in grid.results.items():
            if cell.data != dataset.name:
                continue
            baseline = grid.results[cell._replace(treatment=BASELINE)]
            when_swapped = result.correct_when_swapped
            scores[cell] = Score(
                accuracy=mean_accuracy(result.correct),
                gain=paired_gain(result.correct, baseline.correct, grid.splits(dataset)),
                swapped=None if when_swapped is None else mean_accuracy(when_swapped),
                steps=sum(outcome.history.steps for outcome in result.outcomes),
                cpu_seconds=sum(outcome.cpu_seconds for outcome in result.outcomes),
            )
    return scores


def _describe_sample(grid: Grid, dataset: Dataset, models: list[str]) -> str:
    bert = grid.plan(dataset).bert
    bert_steps = grid.options.steps or bert.max_steps
    readings = []
    for model in models:
        reading = f"{model} reads {grid.window(dataset, model)} tokens"
        if model == BERT and bert_steps:
            reading += f", for at most {bert_steps} batches of {bert.batch_size}"
        readings.append(reading)
    return f"{grid.splits(dataset).describe_sizes()}, of the {dataset.texts_read:,} read. {'; '.join(readings)}."


def _scores_table(scores: Mapping[Cell, Score]) -> str:
    """Of one data set."""
    header = ["Model", "Treatment", "Accuracy (95% interval)", "Gain over none, in points", "Verdict"]
    if any(score.swapped for score in scores.values()):
        header.append("Accuracy, cues swapped")
    rows = []
    for cell, score in scores.items():
        gain = ["", ""] if cell.treatment == BASELINE else [str(score.gain), score.gain.verdict]
        row = [cell.model, cell.treatment, str(score.accuracy), *gain]
        if score.swapped:
            row.append(str(score.swapped))
        rows.append(row)
    return markdown_table(header, rows)


def _claims_table(scores: Mapping[Cell, Score]) -> str:
    rows = []
    for cell, claim in CLAIMS.items():
        if cell in scores:
            gain = scores[cell].gain
            rows.append([cell.data, cell.model, claim.text, str(gain), claim.verdict(gain)])
    return markdown_table(["Data", "Model", "Claimed, with both treatments", "Gain", "Verdict"], rows)


def _write_csv(path: Path, scores: Mapping[Cell, Score], setting: str, samples: Mapping[str, str]) -> None:
    header = ["data", "model", "treatment", "accuracy", "low", "high", "gain", "gain_low", "gain_high"]
    header += ["steps", "cpu_seconds", "setting", "verdict", "swapped_accuracy"]
    rows = []
    for cell, score in scores.items():
        is_baseline = cell.treatment == BASELINE
        gain = (0, 0, 0) if is_baseline else score.gain.points
        figures = [round(value, 4) for value in (*score.accuracy, *gain)]
        description = f"{setting} Sample: {samples[cell.data]}"
        verdict = "" if is_baseline else score.gain.verdict
        swapped = round(score.swapped.value, 4) if score.swapped else ""
        rows.append([*cell, *figures, score.steps, round(score.cpu_seconds), description, verdict, swapped])
    write_table(path, header, rows)


def _figure_row(grid: Grid, dataset: Dataset, models: list[str], scores: Mapping[Cell, Score]) -> StudyRow:
    accuracies = {}
    gains = {}
    for model in models:
        baseline, *treated = [scores[Cell(dataset.name, model, treatment)] for treatment in grid.treatments]
        accuracies[model] = [score.accuracy for score in (baseline, *treated)]
        gains[model] = [Interval(0, 0, 0), *(score.gain.points for score in treated)]
    test_size = len(grid.splits(dataset).test)
    return StudyRow(title=f"{dataset.name}: {test_size:,} test texts", accuracies=accuracies, gains=gains)


def _draw_swap(path: Path, scores: Mapping[Cell, Score]) -> None:
    as_they_are = {}
    swapped = {}
    for cell, score in scores.items():
        if cell.treatment == BASELINE and score.swapped:
            name = f"{cell.model} on {cell.data}"
            as_they_are[name] = score.accuracy
            swapped[name] = score.swapped
    if swapped:
        draw_swap(path, {"The test texts as they are": as_they_are, "With the cues swapped": swapped})
    else:
        path.unlink(missing_ok=True)  # an earlier run's would not belong to this report
