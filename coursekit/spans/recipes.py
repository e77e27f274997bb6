"""The settings of a fine-tuning run."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

ModelName = Literal["bert", "roberta", "roberta-large"]


# A trained model is saved with its recipe, so the names of the fields must stay.
class Recipe(Struct, frozen=True):
    encoder: str  # a Hugging Face name or a folder
    head: str  # "dense" or "conv"
    batch_size: int
    rate: float = 3e-5  # the highest learning rate
    epochs: float = 3
    frozen_share: float = 0  # of the layers, from the lowest up; the embeddings freeze with them
    max_steps: int | None = None
    seed: int = 0
    drift: bool = True  # whether the training marks have the fault that drift.py describes
    profile: str = "full"

    def __str__(self) -> str:
        steps = f", at most {self.max_steps} steps" if self.max_steps else ""
        training = f"{self.profile} profile, epochs {self.epochs:g}{steps}, rate {self.rate:g}, seed {self.seed}"
        return f"{self.encoder}, {self.head} head, {training}"


# The published settings.
MODELS: dict[ModelName, Recipe] = {
    "bert": Recipe(encoder="google-bert/bert-base-uncased", head="dense", batch_size=64),
    "roberta": Recipe(encoder="FacebookAI/roberta-base", head="conv", batch_size=32),
    "roberta-large": Recipe(encoder="FacebookAI/roberta-large", head="conv", batch_size=32),
}


def for_laptop(recipe: Recipe) -> Recipe:
    """The recipe with about half the work: fewer epochs at a higher rate, and the lowest third of the layers frozen."""
    return replace(recipe, profile="laptop", batch_size=32, rate=recipe.rate * 2, epochs=2, frozen_share=1 / 3)
