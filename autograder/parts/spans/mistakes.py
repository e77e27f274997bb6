"""What students are told about each behaviour that the `spans` lab's checks can recognise."""

from dataclasses import replace

from autograder.checks.cases import CASE_MISTAKES
from autograder.findings import Catalogue, Mistake

FUNCTIONS = ("word_weights", "best_run", "chars_to_tokens", "tokens_to_text", "best_span")

MISTAKES = Catalogue(
    *CASE_MISTAKES,
    *(replace(mistake, id=f"{mistake.id}-{function}") for mistake in CASE_MISTAKES for function in FUNCTIONS),
    Mistake(
        "weights-count-repeats", "A word counts each time it occurs in a tweet", "A share is of tweets, not of tokens."
    ),
    Mistake(
        "weights-not-shares", "The weights are counts, not shares", "Divide by the number of tweets of that sentiment."
    ),
    Mistake(
        "weights-share-of-all", "Counts are divided by the number of all tweets", "Each sentiment has its own number."
    ),
    Mistake(
        "weights-no-contrast",
        "The other sentiments' shares are not subtracted",
        "A word common everywhere weighs little.",
    ),
    Mistake("weights-ignore-neutral", "The neutral tweets' share is not subtracted", "Both other sentiments count."),
    Mistake("weights-others-averaged", "The other two shares are pooled or averaged", "Subtract each of them in full."),
    Mistake(
        "weights-missing-words",
        "A word has no weight for a sentiment that it never occurs with",
        "Such a word is strong evidence against that sentiment, so its weight there is negative.",
    ),
    Mistake(
        "negator-dropped", "A negator has no weight", 'Stop word lists often hold "not", "no" and "never". Keep them.'
    ),
    Mistake(
        "run-end-off-by-one",
        "The run's end is off by one",
        "`stop` is the position after the last word, as in a slice.",
    ),
    Mistake("run-stops-at-dip", "A run never crosses a negative weight", "A small loss may join two larger gains."),
    Mistake(
        "run-start-lost", "The start belongs to a later run than the end", "Record both when a better run is found."
    ),
    Mistake("attention-unscaled", "The scores are not scaled", "Large scores would leave the softmax all but one-hot."),
    Mistake("attention-wrong-scale", "The scores are scaled wrongly", "Divide by the square root of a key's width."),
    Mistake("attention-wrong-axis", "The softmax runs down the columns", "Each query's row should add up to 1."),
    Mistake("attention-transposed", "Queries and keys are exchanged", "Row i holds query i's score for each key."),
    Mistake(
        "attention-padding",
        "The padding is not kept out rightly",
        "Set its columns to minus infinity before the softmax. A score of 0 still gets a weight.",
    ),
    Mistake("attention-swapped", "The weights are returned first", "Return the outputs, and then the weights."),
    Mistake("end-before-start", "The span ends before it starts", "Choose the two together, and not each on its own."),
    Mistake(
        "end-off-by-one",
        "The span's last token is off by one",
        "`last` is itself in the span. The character at `end` is not, and nor is the one at a token's second offset.",
    ),
    Mistake(
        "start-off-by-one",
        "The span's first token is off by one",
        "The character at a token's second offset is not in it.",
    ),
    Mistake(
        "text-end-off-by-one",
        "The text's end is off by one token or character",
        "Token `last` is in the span, and its second offset is already one past its last character.",
    ),
    Mistake(
        "prompt-or-padding",
        "The span is taken from the prompt or the padding",
        "Only tokens for which `in_tweet` is true may be chosen. The others have offsets and scores too.",
    ),
    Mistake("inside-word", "A token that is only partly in the span is left out", "One shared character is enough."),
    Mistake(
        "split-character",
        "A character that takes several tokens is mishandled",
        "An emoji's tokens share their offsets.",
    ),
    Mistake(
        "lost-white-space",
        "White space is lost or changed",
        "Tokens do not hold the spaces between them. The text does.",
    ),
    Mistake("one-token-span", "A span of one token is never chosen", "`first` may equal `last`."),
    Mistake(
        "greedy-span",
        "One end is fixed before the other is chosen",
        "The best pair need not hold the best start or end.",
    ),
    Mistake("scores-multiplied", "The two scores are multiplied", "They are logits and may be negative. Add them."),
    Mistake(
        "head-does-not-learn",
        "The head has no weights that training changes",
        "Keep layers as attributes, in __init__.",
    ),
    Mistake(
        "head-not-repeatable",
        "The head's scores change from call to call in evaluation mode",
        "Make layers in __init__, and use nn.Dropout, which knows the mode.",
    ),
    Mistake(
        "head-squashed", "The head's scores pass through a softmax or another activation", "Return the raw scores."
    ),
    Mistake("head-one-score", "The start and end scores are the same", "Each needs weights of its own."),
    Mistake(
        "head-mixes-tweets", "One tweet's scores depend on another's", "nn.Conv1d reads (batch, channels, tokens)."
    ),
    Mistake(
        "head-scrambles-tokens",
        "The head does not treat each position alike",
        "`view` and `reshape` do not swap two dimensions; `transpose` does.",
    ),
    Mistake(
        "head-wrong-reach",
        "The head reads the wrong tokens",
        "DenseHead reads each token alone. ConvHead reads it with its neighbours, so its kernel is wider than 1.",
    ),
    Mistake(
        "search-not-linear",
        "best_run is not linear: $count weights took too long",
        "Pass over the weights once, without trying each start.",
    ),
    Mistake(
        "does-not-learn",
        "On tweets with other words, the model does no better than the whole tweet",
        "Take the weights from the tweets given.",
    ),
    # Code that cannot be run to the end.
    Mistake("not-a-pair", "$function does not return two whole numbers", "It gave $given.", kind="error"),
    Mistake(
        "attention-not-a-number",
        "Some weights are not a number",
        "Look at the mask. A whole row of minus infinity gives NaN, and so does 0 times infinity.",
        kind="error",
    ),
    Mistake(
        "not-two-matrices",
        "attend does not return two tensors of two dimensions each",
        "Return the outputs and the weights.",
        kind="error",
    ),
    Mistake("not-text", "tokens_to_text does not return a string", "It gave $given.", kind="error"),
    Mistake(
        "head-shape",
        "$head does not return the shape (batch, tokens, 2)",
        "For states of shape $states it gave $given. A convolution needs padding.",
        kind="error",
    ),
)
