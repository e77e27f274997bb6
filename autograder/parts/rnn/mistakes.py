"""What students are told about each behaviour that Part 2's checks can recognise."""

from autograder.findings import Catalogue, Finding, Mistake

MISTAKES = Catalogue(
    Mistake(
        "extra-argument",
        "$function requires an argument that the handout does not give it",
        "Give a default to: $names.",
        minor=True,
    ),
    # The network.
    Mistake(
        "wrong-shape",
        "forward does not return four scores for each tweet",
        "The input is (batch, length). Return one tensor, with a row for each tweet.",
    ),
    Mistake(
        "not-scores",
        "forward does not return finite scores",
        "Return real-valued scores, and not class numbers, NaN or infinity.",
    ),
    Mistake("input-ignored", "The scores do not depend on the tweet", "Follow the input through each step of forward."),
    Mistake(
        "glove-not-loaded",
        "The network does not use the GloVe vectors that it is given",
        "Row i of the matrix is word i's vector. from_pretrained returns a new layer; it does not change one.",
    ),
    Mistake(
        "no-recurrence",
        "No recurrent layer is trained by the scores",
        "The words must pass, in order, through an RNN, LSTM or GRU, with nothing detached on the way out.",
    ),
    Mistake(
        "one-layer",
        "Only one recurrent layer affects the scores",
        "Stack two, and take the last state of the upper one. Two directions are not two layers.",
    ),
    Mistake("no-dense-layer", "No dense layer follows the recurrent ones", "See the handout's figure."),
    Mistake(
        "unregistered-layer",
        "A layer is missing from parameters(), so it is never trained",
        "Make every layer in __init__, and keep a list of layers in an nn.ModuleList.",
    ),
    Mistake("state-kept", "The network keeps a state between calls", "Each batch must start from a fresh state."),
    Mistake(
        "random-scores",
        "The scores are random, even after model.eval()",
        "Look for a random first state, or for dropout that is not switched off.",
    ),
    Mistake("across-batch", "A tweet's scores depend on the other tweets in its batch", "$advice"),
    Mistake(
        "padded-words-ignored",
        "A padded tweet's words have no effect",
        "The last position of a short tweet is padding. What does the network hold there?",
    ),
    Mistake(
        "word-ignored",
        "A tweet's $end word has no effect",
        "The dense layer needs the state that has read the whole tweet.",
    ),
    Mistake(
        "pooled-states",
        "The dense layer reads all the states together, and not the last one",
        "A maximum, a mean or attention is another network. See the handout's figure.",
        minor=True,
    ),
    Mistake(
        "reads-padding",
        "Padding changes a tweet's scores",
        "It reads a state after the padding. The state at a tweet's last word usually scores better.",
        kind="note",
    ),
    Mistake(
        "final-softmax",
        "The network ends in a softmax",
        "CrossEntropyLoss applies a softmax itself, and a second one slows learning.",
        kind="note",
    ),
    Mistake(
        "final-relu",
        "The scores go through a ReLU",
        "A score that is cut off at 0 gets no gradient. Return the dense layer's output as it is.",
        kind="note",
    ),
    Mistake("more-layers", "The network has $count recurrent layers", "The handout asks for two.", kind="note"),
    # The training loop.
    Mistake(
        "no-training",
        "train_model does not train the model",
        "Run the model on the batches of train_generator, with gradients on.",
    ),
    Mistake(
        "model-not-returned",
        "train_model returns $returned",
        "Return the model alone, both when training stops early and when it reaches your last epoch.",
        minor=True,
    ),
    Mistake("no-backward", "The loss is never back-propagated", "The optimiser has no gradient."),
    Mistake("no-step", "The optimiser never takes a step", "The weights stay as they began."),
    Mistake(
        "empty-step",
        "The gradient is cleared, or not yet there, when the optimiser steps",
        "Check the order: a step needs the gradient of the batch that has just been run.",
    ),
    Mistake(
        "no-zero-grad",
        "Gradients are not cleared between steps",
        "PyTorch adds each new gradient to the old one, until it is set to zero.",
    ),
    Mistake(
        "batches-skipped",
        "Most training batches get no step of their own",
        "Every minibatch needs its own update. Check the indentation, and any break.",
    ),
    Mistake(
        "nothing-learned",
        "The returned model has not moved towards the training labels",
        "Minimise the loss, and return weights from after training.",
    ),
    Mistake(
        "trains-on-dev",
        "The model is trained on development batches",
        "They are for measuring only. No gradient of theirs may reach the optimiser.",
    ),
    Mistake(
        "stops-while-improving",
        "Training stops while the development loss is still improving",
        "A lower loss is a better one, so the best so far must start above any loss.",
    ),
    Mistake(
        "total-not-reset",
        "Training stops too early, because the development total is never set back to 0",
        "It then grows with every epoch, and so never seems to improve.",
    ),
    Mistake(
        "no-early-stopping",
        "Training $symptom",
        "Total it afresh after each epoch, and compare it with the best so far. Keep patience below your cap.",
    ),
    Mistake(
        "one-dev-batch",
        "Stopping is decided by one development batch, and not by their total",
        "Add up the loss of every development batch.",
        minor=True,
    ),
    Mistake(
        "trains-in-eval-mode",
        "The model is trained in evaluation mode",
        "Dropout is off until model.train() is called again.",
        kind="note",
    ),
    Mistake(
        "dev-in-train-mode",
        "The development loss is measured in training mode",
        "Without model.eval(), dropout makes that loss noisy.",
        kind="note",
    ),
    Mistake(
        "weights-not-copied",
        "The best weights are kept without a copy, so the last ones are returned",
        "state_dict() holds the model's own tensors, which training goes on changing. Use copy.deepcopy.",
        kind="note",
    ),
    Mistake("silent", "The development loss is not printed", "Print it after each epoch.", kind="note"),
    # The score.
    Mistake(
        "development-f1",
        "Macro F1 on the development set is $f1; the reference has $reference",
        "$training",
        kind="note",
    ),
    Mistake(
        "carried-answers",
        "The network knows the held-out labels before it is trained",
        "Hand in code, and no labels or weights.",
    ),
    Mistake(
        "too-good",
        "No honest model scores this",
        "The corpus is public. Read the submission for stored labels or weights.",
        kind="staff",
    ),
    Mistake("held-out-failed", "On held-out tweets: $cause", kind="staff"),
    # Code that cannot be run to the end.
    Mistake("missing-name", "$file has no $name", "Keep the skeleton's names.", kind="error"),
    Mistake("signature", "$call cannot be called", "$advice", kind="error"),
    Mistake("not-a-module", "RecurrentNetwork is not an nn.Module", "Keep the skeleton's base class.", kind="error"),
    Mistake(
        "torchtext",
        "torchtext is not available",
        "It does not load beside a current PyTorch. The provided utils.py reads GloVe and builds the batches.",
        kind="error",
        error_pattern=r"No module named 'torchtext|^\w+Error.*\n(from|import) torchtext",
    ),
)


def extra_arguments(function: str, names: list[str]) -> Finding:
    shown = [name[:40] for name in names[:8] if name.isidentifier()]
    return MISTAKES.finding("extra-argument", function=function, names=", ".join(shown))
