"""How often the preprocessing study gives a verdict on its control, which changes nothing but the seed.

    python benchmarks/seed_control.py [sentiment140|isot] [--sample N] [--trials N]

Each trial has its own --seed, and so its own split and weights.
"""

import argparse
import multiprocessing
import runpy
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import torch

from coursekit.ablation.data import load_datasets
from coursekit.ablation.grid import BILSTM, Grid
from coursekit.ablation.options import GridOptions
from coursekit.ablation.treatments import BASELINE, CONTROL, TREATMENTS
from coursekit.experiments.intervals import NO_VERDICT, Gain, paired_gain

REFERENCE = Path(__file__).resolve().parents[1] / "solutions/labs/ablation/study.py"


def trial(source: str, sample: int | None, seed: int) -> Gain:
    torch.set_num_threads(1)
    answer = runpy.run_path(str(REFERENCE))
    with tempfile.TemporaryDirectory() as out:
        options = GridOptions(seed=seed, sample=sample, out=Path(out))
        *_, dataset = load_datasets([source], options, answer["remove_leaks"])
        grid = Grid([dataset], answer["treat"], answer["BiLSTMClassifier"], options)
        grid.treatments = {name: TREATMENTS[name] for name in (BASELINE, CONTROL)}
        grid.run(BILSTM)
    baseline, control = grid.results.values()
    return paired_gain(control.correct, baseline.correct, grid.splits(dataset))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", default="sentiment140")
    parser.add_argument("--sample", type=int)
    parser.add_argument("--trials", type=int, default=20)
    options = parser.parse_args()

    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        gains = list(pool.map(partial(trial, options.source, options.sample), range(options.trials)))
    for gain in gains:
        print(gain, gain.verdict)
    print(f"No verdict in {sum(gain.verdict.startswith(NO_VERDICT) for gain in gains)} of {len(gains)} trials.")


if __name__ == "__main__":
    main()
