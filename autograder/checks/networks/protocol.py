"""What a worker is given to train a text classifier on and to score, and what it sends back."""

from msgspec import Struct

# Each toy text holds one of the tokens 1 to CLASSES, which is its label, among tokens up to TOKENS - 1.
CLASSES = 3
TOKENS = 10
MIDPOINT = TOKENS  # where the vectors are given, this token's is the mean of those of 1 and 2

Batch = list[list[int]]  # the tokens of each text
Values = list[float]  # of several texts, one after another
Scores = list[list[float]]  # (texts, classes)


class Labelled(Struct, array_like=True):
    texts: Batch
    labels: list[int]


class Exam(Struct):
    training: list[Labelled]  # a batch for each step
    development: Labelled  # training ends early once these are learnt
    test: Batch  # the grader keeps their labels
    batches: list[Batch]  # to score after training
    with_gaps: bool  # whether to look between the dense layers
    forgetful_batch: Batch  # to score last, once the recurrent layers have been made to forget


class Layers(Struct, kw_only=True):
    """What only the worker can see. All of it is about what the scores depend on."""

    functions: list[str]  # of torch
    embedding_sizes: list[int]  # of the embeddings that are trained
    unregistered: bool  # a weight is used, and missing from parameters()
    recurrences: int  # that read the text side by side; those stacked on them do not count
    idle_recurrence: bool  # a recurrent weight has no effect


class Gap(Struct, kw_only=True):
    """What lies between two dense layers. The first one's output is set, and these are the second one's input."""

    in_training: Values
    in_training_again: Values  # with other random numbers
    beside_other_texts: Values  # in training, with the same random numbers
    in_evaluation: tuple[Values, Values, Values]  # for one output, for another, and for their mean


class Outputs(Struct, kw_only=True):
    predictions: list[list[int]]  # for the test texts, at several points of training
    in_training_mode: tuple[Scores, Scores]  # of the development texts, twice
    scores: list[Scores | None]  # of each batch; None where a batch of one text fails
    forgetful_scores: Scores
    gaps: list[Gap]
    layers: Layers
