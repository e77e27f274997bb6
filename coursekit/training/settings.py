"""What a training run is given, and what it reports."""

from dataclasses import dataclass, field


# Saved runs and checkpoints are found by a hash of this record's repr. Renaming the class or a field orphans them.
@dataclass(frozen=True)
class Settings:
    rate: float  # the learning rate
    epochs: float
    batch_size: int
    pretrained: bool = False  # True: warm-up, linear decay, weight decay and bfloat16. False: plain Adam in float32.
    patience: int | None = None  # stop after this many epochs with no lower development loss, and restore the best
    max_steps: int | None = None  # stop after this many batches, if the epochs have not ended by then
    group_by_length: bool = True  # faster, but batch normalisation then sees one length at a time
    seed: int = 0


@dataclass
class History:
    """The lists have a value for each epoch. The development lists are empty when there was no development set."""

    train_loss: list[float] = field(default_factory=list)
    train_accuracy: list[float] = field(default_factory=list)
    dev_loss: list[float] = field(default_factory=list)
    dev_accuracy: list[float] = field(default_factory=list)
    steps: int = 0
