"""What students are told about a text classifier's behaviour. A part puts these in its own catalogue."""

from autograder.findings import Catalogue, Mistake

NETWORK_MISTAKES = Catalogue(
    Mistake(
        "does-not-learn", "The network cannot learn which of three tokens a text holds", "Follow a token to the scores."
    ),
    Mistake(
        "wrong-layer",
        "The scores do not come from the layer that defines this network",
        "Use PyTorch's own, and pass on its result.",
    ),
    Mistake(
        "unregistered", "A layer is never trained", "Make it in __init__, and keep a list of layers in nn.ModuleList."
    ),
    Mistake(
        "noisy", "The scores are random in evaluation mode", "nn.Dropout follows the mode; F.dropout must be told it."
    ),
    Mistake(
        "across-batch", "A text's scores depend on the other texts in its batch", "Check batch_first, and each reshape."
    ),
    Mistake("padding", "A text's scores depend on its padding", "Use each text's length: mask, pack, or index by it."),
    Mistake("tokens-ignored", "A token of a three-token text has no effect", "The last real token is at length - 1."),
    Mistake("no-order", "Reversing a text changes nothing", "This network should see neighbouring tokens."),
    Mistake("short-text", "One text of one token fails", "Pad a convolution, and give squeeze a dimension."),
    Mistake("squashed", "The scores go through a softmax, a sigmoid or a ReLU", "The loss applies softmax itself."),
    Mistake("no-dropout", "There is no dropout in training", "Two passes over one batch gave the same scores."),
    Mistake("linear", "The hidden layers have no non-linearity", "Two linear layers in a row are one linear layer."),
    Mistake("not-the-mean", "A text is not reduced to the mean of its vectors", "A sum grows with the text."),
    Mistake(
        "one-direction",
        "The LSTM reads in one direction only",
        "One LSTM must end at the first token. See `bidirectional`.",
    ),
    Mistake(
        "idle-memory",
        "A direction or a layer is read before it has seen the text, or not at all",
        "At the last position the backward LSTM has read one token. Use the final states of the top layer.",
    ),
    # Code that cannot be run to the end.
    Mistake(
        "shape",
        "The network does not return scores of shape (batch, classes)",
        "For $texts texts and $classes classes it gave $given.",
        kind="error",
    ),
    Mistake(
        "not-finite",
        "Some scores are infinite or not a number",
        "A text shorter than a convolution has no window, so its masked maximum is -inf.",
        kind="error",
    ),
)
