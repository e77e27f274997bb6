"""Labelling the user's own file with the study's models."""

import numpy as np

from coursekit.ablation.data import Dataset
from coursekit.ablation.grid import MODELS, Cell, Grid
from coursekit.ablation.treatments import BASELINE
from coursekit.console import info
from coursekit.experiments.predictions import UnlabelledFile, write_predictions
from coursekit.experiments.runs import Runs


def label_file(grid: Grid, dataset: Dataset, unlabelled: UnlabelledFile) -> None:
    """Write predictions.csv. Each model has no treatment, and its probabilities are the mean over its seeds."""
    options = grid.options
    runs = Runs(options.out, total=len(grid.models) * options.seeds)
    probabilities = {}
    for column, model in MODELS.items():
        if model not in grid.models:
            continue
        cell = Cell(data=dataset.name, model=model, treatment=BASELINE)
        splits = grid.apply_treatment(cell, grid.untreated_splits(dataset, model))
        texts = [grid.treated(text, dataset, cell) for text in unlabelled.texts]
        by_seed = []
        for learner in grid.learners(dataset, model, splits, options.run_seeds()):
            runs.train_and_test(learner, splits, name="; ".join(cell), keep_weights=True)
            by_seed.append(learner.probabilities(texts))
        probabilities[column] = np.mean(by_seed, axis=0)

    info(f"The labels are those of models that were trained on {dataset.name}")
    write_predictions(options.out / "predictions.csv", unlabelled, probabilities, dataset.splits.train.classes)
