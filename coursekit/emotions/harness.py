"""The steps of main.py around the student's code: loading data, recording losses, testing, saving and labelling."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor, nn

from coursekit.batches import best_device
from coursekit.console import CourseError, info
from coursekit.emotions.command import Options, read_options
from coursekit.emotions.loaders import Data, prepare, scores_of
from coursekit.emotions.plots import save_confusion_matrix, save_loss_curves
from coursekit.emotions.sources import find_glove, find_tweets, load_corpus
from coursekit.emotions.tokens import tokenize
from coursekit.emotions.tweets import LABELS
from coursekit.files import replacing
from coursekit.metrics import accuracy, bootstrap, macro_f1
from coursekit.text.vocabulary import encode

# Students' copies of utils.py import these names from this module, so each must stay here.
__all__ = ["Options", "label_tweets", "load_data", "read_options", "report_test", "save_results", "watch_losses"]

MODEL_FILE = "model.pt"
CACHE_FILE = "corpus.msgpack"

# The loss of every batch, by set ("Training" or "Development") and then by epoch.
Losses = dict[str, dict[int, list[float]]]


def load_data(options: Options, home: Path, batch_size: int, dimensions: int, fresh_start: bool) -> Data:
    """Find the tweets and the vectors, preprocess them, and build the loaders.

    `home` is the folder of utils.py. Its `data/` and `.vector_cache/` are searched after those of the working folder.
    """
    options.out.mkdir(parents=True, exist_ok=True)  # so that a bad folder is found before training, not after
    tweet_file = options.data or find_tweets(home)
    glove_file = find_glove(options.glove, home, dimensions)
    cache_file = options.out / CACHE_FILE
    corpus = load_corpus(tweet_file, glove_file, dimensions, cache_file, fresh_start or options.fresh)

    device = torch.device("cpu") if options.cpu else best_device()
    info(
        f"{len(corpus.train.ids):,} training, {len(corpus.dev.ids):,} development and {len(corpus.test.ids):,} test "
        f"tweets; {len(corpus.words):,} words; on {device}"
    )
    return prepare(corpus, options.seed, batch_size, device)


def watch_losses(loss_fn: nn.Module, data: Data) -> Losses:
    """Return a record that fills as `loss_fn` is called, so that a training loop needs no code for the curves."""
    losses: Losses = defaultdict(lambda: defaultdict(list))

    def record(module: nn.Module, inputs: object, loss: Tensor) -> None:
        epoch = data.train.passes
        if data.dev.running:
            losses["Development"][epoch].append(loss.mean().item())
        elif data.train.running:
            losses["Training"][epoch].append(loss.mean().item())

    if isinstance(loss_fn, nn.Module):  # a plain function takes no hook, so it gets no curves
        loss_fn.register_forward_hook(record)
    return losses


def report_test(model: nn.Module, loss_fn: nn.Module, batches: Iterable[tuple[Tensor, Tensor]]) -> float:
    """Print the model's total loss, accuracy and macro F1 on the batches, and return the F1."""
    _require_model(model)
    total_loss = 0.0
    gold = []
    predicted = []
    model.eval()
    with torch.no_grad():
        for tweets, labels in batches:
            scores = model(tweets).reshape(len(labels), -1)  # (batch, 4)
            total_loss += loss_fn(scores, labels).item()
            gold += labels.tolist()
            predicted += scores.argmax(dim=1).tolist()

    f1 = bootstrap(gold, predicted, statistic=macro_f1)
    info(f"Test loss: {total_loss:.4f}")
    info(f"Test accuracy: {accuracy(gold, predicted):.4f}")
    info(f"Test macro F1: {f1.value:.4f} (95% interval {f1.low:.3f} to {f1.high:.3f})")
    return f1.value


def _require_model(model: object) -> None:
    if not isinstance(model, nn.Module):
        raise CourseError(f"train_model must return the model, but it returned {model!r:.40}.")


def save_results(model: nn.Module, data: Data, losses: Losses, out: Path) -> None:
    """Print the model's figures, and save it with a page about it and two plots in the folder `out`.

    They are for the development set, unless the test set has been used already.
    """
    from coursekit.emotions.report import report  # here, since grading never needs it

    _require_model(model)
    model_file = out / MODEL_FILE
    with replacing(model_file) as draft:
        torch.save({"weights": model.state_dict(), "words": data.words, "embeddings": data.embeddings}, draft)

    set_name, examples = ("Test", data.test.examples) if data.test.passes else ("Development", data.dev.examples)
    page = out / "report.html"
    predicted = report(page, model, data, examples, set_name)
    confusion_file = out / "confusion.png"
    save_confusion_matrix(confusion_file, examples.labels, predicted, f"{set_name} tweets")

    saved_files = [model_file, page, confusion_file]
    if losses:
        curves_file = out / "losses.png"
        save_loss_curves(curves_file, _mean_losses(losses))
        saved_files.append(curves_file)
    info(f"Saved {', '.join(map(str, saved_files))}")


def _mean_losses(losses: Losses) -> dict[str, list[float]]:
    """For each set, the mean loss of a batch in each epoch."""
    means: dict[str, list[float]] = {}
    for name, epochs in losses.items():
        means[name] = []
        for epoch, batch_losses in epochs.items():
            if epoch > 0:  # a loop may also measure the model before it trains
                means[name].append(fmean(batch_losses))
    return means


def label_tweets(network: Callable[[Tensor], nn.Module], texts: Sequence[str], out: Path) -> None:
    """Print each text's likeliest emotion and the probability of each, by the model saved in the folder `out`."""
    model, words = _load_model(network, out / MODEL_FILE)
    ids = encode([tokenize(text) for text in texts], words)
    for probabilities in scores_of(model, ids).softmax(dim=1).tolist():
        ranked = sorted(zip(probabilities, LABELS), reverse=True)
        _, likeliest = ranked[0]
        details = ", ".join(f"{label} {probability:.2f}" for probability, label in ranked)
        info(f"{likeliest} ({details})")


def _load_model(network: Callable[[Tensor], nn.Module], path: Path) -> tuple[nn.Module, list[str]]:
    """The model that `save_results` saved, and the word that each id stands for."""
    if not path.exists():
        raise CourseError(f"there is no {path} yet. Run `python main.py` first, to train a model.")
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
        words = saved["words"]
        weights = saved["weights"]
        embeddings = saved["embeddings"]
    except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, TypeError) as error:
        raise CourseError(f"{path} is damaged, or was not saved by main.py. Train again.") from error

    model = network(embeddings)
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        raise CourseError(
            f"{path} does not fit RecurrentNetwork(embeddings). "
            "Make the sizes that you train with the constructor's defaults, and train again."
        ) from error
    return model, words
