"""The `ablation` lab's commands: `look`, `grid` and `predict`.

The grader imports the answer file, and so this module, but never calls `main`. So the imports wait until it runs.
"""

from typing import TYPE_CHECKING

from coursekit.console import is_written, plain_errors, warn

if TYPE_CHECKING:
    from coursekit.ablation.data import Rewrite
    from coursekit.ablation.grid import Classifier
    from coursekit.ablation.labels import Giveaways
    from coursekit.ablation.options import GridOptions, LookOptions, PredictOptions
    from coursekit.ablation.treatments import Treat


def main(giveaways: "Giveaways", treat: "Treat", remove_leaks: "Rewrite", bilstm: "Classifier") -> None:
    """Read the command line, and run the command with the student's three functions and their classifier."""
    from coursekit.ablation.options import GridOptions, LookOptions, PredictOptions
    from coursekit.options import new_app, run_app

    app = new_app("study.py", "Does removing stop words, or lemmatising, help a classifier?")
    app.command(LookOptions, name="look")
    app.command(GridOptions, name="grid")
    app.command(PredictOptions, name="predict")
    options: LookOptions | GridOptions | PredictOptions = run_app(app)

    leak_remover = None if options.keep_leaks else remove_leaks
    with plain_errors():
        if isinstance(options, LookOptions):
            _look(giveaways, leak_remover, options)
        elif isinstance(options, GridOptions):
            _grid(treat, leak_remover, bilstm, options)
        else:
            _predict(treat, leak_remover, bilstm, options)


def _look(giveaways: "Giveaways", remove_leaks: "Rewrite | None", options: "LookOptions") -> None:
    """This comes first in the handout, so it shows what it can with the functions that are written so far."""
    from coursekit.ablation.data import load_datasets
    from coursekit.ablation.overview import write_overview

    has_giveaways = is_written(giveaways, ["sun", "rain"], [0, 1], 0, 1)
    has_leak_remover = remove_leaks is not None and is_written(remove_leaks, "the vote passed")
    datasets = load_datasets(options.data, options, remove_leaks if has_leak_remover else None)
    write_overview(datasets, giveaways if has_giveaways else None, options.out)
    if not has_giveaways:
        warn("Write giveaways, and this will also show the words that give each label away.")


def _grid(treat: "Treat", remove_leaks: "Rewrite | None", bilstm: "Classifier", options: "GridOptions") -> None:
    from coursekit.ablation.data import load_datasets

    # The user's files are read first, so that a fault in one shows before transformers takes seconds to import.
    datasets = load_datasets(options.data, options, remove_leaks)

    from coursekit.ablation.grid import BERT, Grid
    from coursekit.ablation.report import write_report
    from coursekit.ablation.treatments import STEMMING

    grid = Grid(datasets, treat, bilstm, options)
    if options.stemming:
        grid.treatments |= STEMMING
    for model in grid.models:  # each gets a report at once, since BERT's runs take far longer
        if model == BERT:
            warn("Now BERT is fine-tuned. You may stop that at any time, or leave it out with --models bilstm.")
        grid.run(model)
        write_report(grid)


def _predict(treat: "Treat", remove_leaks: "Rewrite | None", bilstm: "Classifier", options: "PredictOptions") -> None:
    from coursekit.ablation.data import load_datasets
    from coursekit.experiments.predictions import read_unlabelled

    unlabelled = read_unlabelled(options.file, options.layout)
    *_, dataset = load_datasets([options.train_on], options, remove_leaks)

    from coursekit.ablation.grid import Grid
    from coursekit.ablation.predictions import label_file

    label_file(Grid([dataset], treat, bilstm, options), dataset, unlabelled)
