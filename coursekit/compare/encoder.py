"""A frozen sentence encoder. Encoding is slow, so the vectors are saved, a thousand texts at a time."""

import shutil
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from coursekit.console import CourseError, progress
from coursekit.files import digest
from coursekit.training.prediction import predict
from coursekit.training.pretrained import load_pretrained, token_ids, weights_fingerprint

SHARD = 1000  # texts that are encoded, and then saved
BYTES_PER_NUMBER = 2


class HiddenStates(nn.Module):
    """A pretrained model that returns only its last layer's states, of shape (batch, tokens, width)."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, **batch: Tensor) -> Tensor:
        return self.model(**batch).last_hidden_state


class SentenceEncoder:
    """Takes the place of a vocabulary and its embedding table: `encode` gives ids, and `look_up` their vectors.

    An id is a row of `table`, which has a row for each token of the texts that were last given to `load`. The table
    stays in its file, since that of a large corpus would not fit in memory.
    """

    def __init__(self, name: str, max_tokens: int, folder: Path) -> None:
        model, self.tokenizer = load_pretrained(name)
        self.hidden_states = HiddenStates(model)
        self.max_tokens = max_tokens
        self.folder = folder
        self.width: int = model.config.hidden_size
        self.fingerprint = digest(weights_fingerprint(model), max_tokens)

    def load(self, texts: list[str]) -> None:
        """Make the table of these texts. Whatever part of it an earlier command has saved is not encoded again."""
        distinct = list(dict.fromkeys(texts))
        ids = token_ids(self.tokenizer, distinct, self.max_tokens)
        first_rows = list(accumulate(map(len, ids), initial=1))  # row 0 is the padding
        path = self.folder / f"{digest(self.fingerprint, *ids)}.float16"
        self._complete(path, ids, first_rows)
        self.table = np.memmap(path, np.float16, "r", shape=(first_rows[-1], self.width))
        self.rows_of = {text: range(*rows) for text, rows in zip(distinct, pairwise(first_rows))}

    def encode(self, texts: list[str]) -> list[list[int]]:
        """The rows of `table` that hold each text's vectors."""
        return [list(self.rows_of[text]) for text in texts]

    def look_up(self, rows: Tensor) -> Tensor:
        """From rows of shape (batch, tokens) to vectors of shape (batch, tokens, width)."""
        vectors = self.table[rows.cpu().numpy()]
        return torch.from_numpy(vectors).to(rows.device, torch.float32)

    def _complete(self, path: Path, ids: list[list[int]], first_rows: list[int]) -> None:
        row_size = BYTES_PER_NUMBER * self.width
        self.folder.mkdir(parents=True, exist_ok=True)
        path.touch()
        saved_size = path.stat().st_size
        needed_size = first_rows[-1] * row_size - saved_size
        if needed_size > shutil.disk_usage(self.folder).free:
            raise CourseError(f"the encoder's vectors need {needed_size / 1e9:.1f} GB more in {self.folder}.")

        with path.open("r+b") as file:
            for start in progress(range(0, len(ids), SHARD), "Encoding, in thousands"):
                stop = min(start + SHARD, len(ids))
                if first_rows[stop] * row_size > saved_size:
                    file.seek(first_rows[start] * row_size)  # the row of padding is skipped, and so is all zeros
                    file.write(self._compute_vectors(ids[start:stop]).tobytes())

    def _compute_vectors(self, shard_ids: list[list[int]]) -> NDArray:
        """The vectors of all the texts, one after another, of shape (rows, width)."""
        examples = [{"input_ids": ids, "attention_mask": [1] * len(ids)} for ids in shard_ids]
        outputs = predict(self.hidden_states, examples, pretrained=True, pad_id=self.tokenizer.pad_token_id)
        vectors = [padded_states[: len(ids)] for ids, padded_states in zip(shard_ids, outputs)]
        return torch.cat(vectors).half().numpy()
