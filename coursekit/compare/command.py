"""The `models` command.

The grader imports the answer file, and so this module, but never calls `main`. So the imports wait until it runs.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from coursekit.console import CourseError, is_written, plain_errors, warn

if TYPE_CHECKING:
    from coursekit.compare.comparison import Average
    from coursekit.compare.learners import Network
    from coursekit.compare.options import CompareOptions


def main(networks: Mapping[str, "Network"], average: "Average") -> None:
    """Read the command line, and compare the student's networks. `average` is their ensemble function."""
    from coursekit.compare.options import CompareOptions
    from coursekit.options import new_app, run_app, usage_error

    app = new_app("architectures.py", "Compare architectures for classifying tweets. Run it again to resume.")
    app.default(CompareOptions)
    options: CompareOptions = run_app(app)

    # The choices are not in CompareOptions, because an answer file may add a network.
    chosen = {}
    for name in options.networks or networks:
        if name not in networks:
            usage_error(f"--networks has no choice {name!r}. Choose from {', '.join(networks)}")
        chosen[name] = networks[name]
    with plain_errors():
        _compare(chosen, average, options)


def _compare(networks: Mapping[str, "Network"], average: "Average", options: "CompareOptions") -> None:
    import torch

    from coursekit.experiments.data import load_splits
    from coursekit.experiments.predictions import read_unlabelled, write_predictions

    # The user's files are read first, so that a fault in one shows before transformers takes seconds to import.
    unlabelled = read_unlabelled(options.predict, options.layout) if options.predict else None
    splits, texts_read = load_splits(options.data, options)
    options.out.mkdir(parents=True, exist_ok=True)

    # Students can run this as they go, so what is not written yet is left out.
    written = {name: network for name, network in networks.items() if _is_network_written(network)}
    has_average = is_written(average, [torch.zeros(2, 2), torch.zeros(2, 2)])
    if unlabelled and not (written and has_average):
        raise CourseError("--predict uses the ensemble. Write `average` and at least one network first.")

    from coursekit.compare.comparison import Comparison
    from coursekit.compare.report import write_report

    comparison = Comparison(written, average if has_average else None, splits, options)
    comparison.run_baseline()
    if written:
        comparison.run_networks()
    write_report(comparison, texts_read)
    missing = [name for name in networks if name not in written] + ([] if has_average else ["average"])
    if missing:
        warn(f"Not written yet, and so left out: {', '.join(missing)}")

    if written and not options.no_transformer:
        warn("Now the transformer is fine-tuned. You may stop that at any time, or leave it out with --no-transformer.")
        comparison.run_transformer()
        write_report(comparison, texts_read)
    if unlabelled:
        probabilities = comparison.predict(unlabelled.texts)
        write_predictions(options.out / "predictions.csv", unlabelled, probabilities, splits.test.classes)


def _is_network_written(network: "Network") -> bool:
    """Both its constructor and its `forward`."""
    import torch

    batch, tokens, width, classes = 2, 8, 100, 2
    return is_written(lambda: network(width, classes)(torch.randn(batch, tokens, width), torch.full([batch], tokens)))
