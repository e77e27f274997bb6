"""What Part 2's checks ask of a worker."""

from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from autograder.sandbox.protocol import Request
from coursekit.emotions.corpus import EncodedTweets

MAIN = "RNN/main.py"
MODELS = "RNN/models.py"

# Grading's set-up, which the handout states. The budget is in epochs, so that no clock decides a grade.
LEARNING_RATE = 0.001
MAX_EPOCHS = 8
WEIGHT_EPOCHS = 2_000_000  # a large network gets fewer epochs: this, over its weights outside the embedding

# The loop is tried on a stand-in network, with so many batches.
TRAIN_BATCHES = 12
DEV_BATCHES = 3
ENDLESS = 250  # epochs, after which a loop is taken never to stop

Batch = list[list[int]]  # the word ids of each tweet


class Output(Struct):
    """What `forward` returned for one batch."""

    type_name: str
    shape: list[int] = []
    values: list[float] | None = None  # flattened; None unless they are all finite floats


class Forward(Request[list[Output]]):
    """Build one network, and run it on each batch in evaluation mode, after setting that batch's seed."""

    embeddings: NDArray[np.float32]
    batches: list[Batch]
    seeds: list[int]


class Layers(Struct, kw_only=True):
    recurrent: int  # stacked recurrent layers that affect the scores
    dense: bool  # a weight matrix follows them
    pooled: bool  # the dense layer reads the top layer's state at most positions
    unregistered: bool  # a weight is missing from parameters(), so that no optimiser would train it
    extra_arguments: list[str]  # of the constructor, beyond the handout's, that have no default


class ReadLayers(Request[Layers]):
    embeddings: NDArray[np.float32]
    batch: Batch


class LoopRecord(Struct, kw_only=True):
    """What `train_model` did with the stand-in. In each list, the training batches come before the development ones."""

    epochs: float
    finished: bool
    returned: str  # "model", or the name of another type
    extra_arguments: list[str]
    dev_batches_seen: int
    backward_passes: int
    steps: int
    times_backpropagated: list[int]  # for each batch
    times_in_a_step: list[int]  # for each batch, how many steps held its gradient
    progress: list[float]  # for each batch, how far the returned model moved towards its labels
    trained_in_eval_mode: bool
    measured_in_train_mode: bool
    restored_live_weights: bool  # it loaded a state_dict() that it had not copied
    printed: list[float] | None  # the first numbers in its output; None if that goes to a log


class RecordLoop(Request[LoopRecord]):
    """Run `train_model` on a stand-in network whose development loss is given."""

    dev_losses: list[list[float]]  # of each development batch: before training, and after each epoch
    offset: float = 0  # added to every loss
    claims_full_size: bool = False  # len() of the training set and its loader are those of the real ones


class Training(Struct, kw_only=True):
    epochs: int
    epochs_allowed: int
    was_stopped: bool
    dev_predictions: list[int]


class Train(Request[Training]):
    """Train the student's network with the student's loop, and keep it."""

    corpus: EncodedTweets
    seed: int


Network = Literal["trained", "untrained"]


class Predict(Request[list[int]]):
    network: Network
    tweets: Batch
