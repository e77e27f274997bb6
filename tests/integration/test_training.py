"""The labs' training module, on models small enough to train in a moment."""

import os
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import torch
from support.commands import ROOT, run
from torch import nn

from coursekit.console import CourseError
from coursekit.training import precision, progress, trainer
from coursekit.training.examples import collate
from coursekit.training.loop import train
from coursekit.training.prediction import predict
from coursekit.training.pretrained import load_pretrained
from coursekit.training.settings import Settings


class Bag(nn.Module):
    """Raises KeyboardInterrupt in place of training batch number `stop_at`."""

    def __init__(self, stop_at=None):
        super().__init__()
        torch.manual_seed(0)
        self.embedding = nn.EmbeddingBag(20, 8, padding_idx=0)
        self.top = nn.Sequential(nn.BatchNorm1d(8), nn.Dropout(0.2), nn.Linear(8, 2))
        self.stop_at, self.batches = stop_at, 0

    def forward(self, input_ids):
        self.batches += self.training
        if self.batches == self.stop_at:
            raise KeyboardInterrupt
        return self.top(self.embedding(input_ids))


def examples(count, flipped=False, seed=0):
    """Ids below 10 mean label 0, and the others label 1."""
    draw = random.Random(seed)
    return [
        {"input_ids": draw.choices(range(10, 20) if row % 2 else range(1, 10), k=draw.randint(1, 9))}
        | {"labels": (row + flipped) % 2}
        for row in range(count)
    ]


def same_weights(first, second):
    return all(torch.equal(a, b) for a, b in zip(first.state_dict().values(), second.state_dict().values()))


@pytest.mark.parametrize("grouped", [True, False])
def test_learns_with_batch_norm_when_one_example_is_left_over(grouped, capsys):
    model, dev = Bag(), examples(40, seed=1)
    history = train(model, examples(65), Settings(0.05, 4, 16, group_by_length=grouped), dev)
    assert len(history.train_loss) == len(history.dev_loss) == 4
    assert history.train_loss[-1] < history.train_loss[0] and history.dev_accuracy[-1] == 1
    assert history.train_accuracy[0] < history.train_accuracy[-1] > 0.9
    assert [int(logits.argmax()) for logits in predict(model, dev, batch_size=7)] == [row["labels"] for row in dev]
    assert capsys.readouterr().out == ""


def test_early_stopping_restores_the_best_weights():
    model, dev = Bag(), examples(40, flipped=True)
    history = train(model, examples(64), Settings(0.05, 20, 16, patience=2), dev)
    assert len(history.dev_loss) == np.argmin(history.dev_loss) + 3
    loss = nn.functional.cross_entropy(torch.stack(predict(model, dev)), collate(dev)["labels"])
    assert float(loss) == pytest.approx(min(history.dev_loss), abs=1e-4)


@pytest.mark.parametrize("patience", [None, 3])
@pytest.mark.parametrize("stop_at", [8, 11])
def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path, monkeypatch, patience, stop_at):
    monkeypatch.setattr(trainer, "CHECKPOINT_STEPS", 3)
    settings, data, dev = Settings(0.05, 6, 16, patience=patience), examples(64), examples(10, flipped=True)
    unbroken, resumed = Bag(), Bag()
    expected = train(unbroken, data, settings, dev)
    with pytest.raises(KeyboardInterrupt):
        train(Bag(stop_at), data, settings, dev, tmp_path)
    (next(tmp_path.iterdir()) / "checkpoint-99").mkdir()  # as if cut short while saving
    history = train(resumed, data, settings, dev, tmp_path)
    assert resumed.batches < unbroken.batches
    assert same_weights(resumed, unbroken) and history.dev_loss == expected.dev_loss
    assert not list(tmp_path.iterdir())


def test_other_examples_do_not_resume_an_old_run(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "CHECKPOINT_STEPS", 3)
    with pytest.raises(KeyboardInterrupt):
        train(Bag(stop_at=5), examples(64), Settings(0.05, 2, 16), checkpoints=tmp_path)
    train(model := Bag(), examples(64, flipped=True), Settings(0.05, 2, 16), checkpoints=tmp_path)
    assert model.batches == 8


@pytest.mark.parametrize(("cap", "steps"), [(3, 3), (100, 8)])
def test_max_steps_only_ever_shortens_a_run(cap, steps):
    history = train(Bag(), examples(64), Settings(0.05, 2, 16, patience=1, max_steps=cap), examples(8))
    assert history.steps == steps and history.dev_loss and history.train_loss


def test_fine_tuning_says_how_long_it_will_take(monkeypatch, capsys):
    monkeypatch.setattr(progress, "TIMED_SECONDS", 0)
    train(Bag(), examples(64), Settings(0.05, 2, 16, pretrained=True))
    assert capsys.readouterr().err.count("will take a minute or so") == 1
    assert [progress.in_words(seconds) for seconds in (600, 11_000)] == ["about 10 minutes", "about 3 hours"]


def test_ids_are_padded_and_vectors_stacked():
    rows = [{"input_ids": [5] * n, "attention_mask": [1] * n, "vector": np.full(2, 0.5, "float32")} for n in (1, 2)]
    batch = {name: values.tolist() for name, values in collate(rows, pad_id=9).items()}
    assert batch == {"input_ids": [[5, 9], [5, 5]], "attention_mask": [[1, 0], [1, 1]], "vector": [[0.5, 0.5]] * 2}


@pytest.mark.parametrize(("flags", "expected"), [("avx2 avx512_bf16 sse", True), ("avx2 sse", False), (None, False)])
def test_bfloat16_is_detected_on_a_torch_that_cannot_list_capabilities(tmp_path, monkeypatch, flags, expected):
    monkeypatch.delattr(torch.cpu, "get_capabilities", raising=False)
    monkeypatch.setattr(precision, "CPU_INFO", tmp_path / "cpuinfo")
    if flags:
        precision.CPU_INFO.write_text(f"flags\t: {flags}\n")
    uncached = precision.has_bfloat16.__wrapped__
    assert uncached(torch.device("cpu")) is expected


def test_too_little_data_is_named():
    with pytest.raises(CourseError, match="at least 2 examples"):
        train(Bag(), examples(1), Settings(0.05, 1, 16))
    with pytest.raises(CourseError, match="development examples"):
        train(Bag(), examples(9), Settings(0.05, 1, 16, patience=1))


def test_a_folder_with_no_model_is_named_in_one_line(tmp_path):
    with pytest.raises(CourseError, match="could not be downloaded or read") as caught:
        load_pretrained(str(tmp_path))
    assert "\n" not in str(caught.value)


def test_a_failed_download_is_named_in_one_line(tmp_path):
    class NoModels(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

        do_HEAD = do_GET

    (tmp_path / "tweets.csv").write_text("text,sentiment,selected_text\nso sad,negative,sad\n")
    with HTTPServer(("127.0.0.1", 0), NoModels) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": "hub", "HF_HUB_CACHE": "hub"}
        command = ROOT / "solutions/labs/spans/span_transformer.py", "train", "--data", "tweets.csv"
        done = run(*command, ok=False, cwd=tmp_path, env=os.environ | settings | {"no_proxy": "127.0.0.1"})
        hub.shutdown()
    assert done.stderr.startswith("error: the model FacebookAI/roberta-base could not be downloaded")
    assert done.stderr.count("\n") == 1
