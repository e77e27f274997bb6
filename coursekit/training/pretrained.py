"""Pretrained models and their tokenizers."""

from typing import Any

import torch
import transformers

from coursekit.console import CourseError
from coursekit.files import digest

TOKENIZE_AT_ONCE = 1000  # texts


def load_pretrained(name: str, auto_class: Any = transformers.AutoModel, **options: Any) -> tuple[Any, Any]:
    """The model and the tokenizer of a Hugging Face name or a folder. `options` go to `auto_class.from_pretrained`."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = auto_class.from_pretrained(name, dtype=torch.float32, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        first_line = str(error).strip().partition("\n")[0]
        raise CourseError(
            f"the model {name} could not be downloaded or read. Check its name and the connection, "
            f"or name a folder that holds it. ({first_line})"
        ) from error
    return model, tokenizer


def token_ids(tokenizer: Any, texts: list[str], max_tokens: int) -> list[list[int]]:
    """The ids of each text, cut to `max_tokens` or to the model's own limit."""
    limit = min(max_tokens, tokenizer.model_max_length)
    ids = []
    # The tokenizer returns much more than the ids, so a whole corpus at once would take too much memory.
    for start in range(0, len(texts), TOKENIZE_AT_ONCE):
        encoded = tokenizer(texts[start : start + TOKENIZE_AT_ONCE], truncation=True, max_length=limit)
        ids.extend(encoded["input_ids"])
    return ids


def weights_fingerprint(model: Any) -> str:
    """A short hash of a sample of the weights. It tells two pretrained models apart even if they have the same name."""
    samples = []
    for name, weights in model.base_model.named_parameters():
        # A pooler that the saved model lacks is filled at random, and would change the hash on each load.
        if not name.startswith("pooler"):
            samples.append(weights.detach().flatten()[:16].tolist())
    return digest(*samples)
