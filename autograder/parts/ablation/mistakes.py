"""What students are told about each behaviour that the `ablation` lab's checks can recognise."""

from autograder.checks.cases import CASE_MISTAKES
from autograder.checks.networks.mistakes import NETWORK_MISTAKES
from autograder.findings import Catalogue, Mistake

MISTAKES = Catalogue(
    *CASE_MISTAKES,
    *NETWORK_MISTAKES,
    Mistake(
        "frequency", "Tokens are ranked by how common they are in the label", "Take away the share of the other texts."
    ),
    Mistake("occurrences", "A token counts each time it occurs", "Count the texts that hold it."),
    Mistake(
        "counts",
        "The ranking is wrong when the labels differ in size",
        "The score is a difference of two shares.",
        caused_by="frequency",
    ),
    Mistake("absolute", "Another label's giveaways are included", "The sign of the score matters."),
    Mistake("other-labels", "Not every other label is counted", "There may be more than two."),
    Mistake("case", "Capitals change the result", "Lower-case the text first."),
    Mistake(
        "tokens", "Punctuation, digits or repeats are lost, or stuck to words", "Use tokenize, and keep all it gives."
    ),
    Mistake("always-removed", "Stop words are removed when that was not asked for", "The runs would all be alike."),
    Mistake("stop-words", "Stop words are kept", "Removing items from a list while looping over it skips some."),
    Mistake("reduce", "`reduce` is not applied to every token", "Call the function that is passed in."),
    Mistake(
        "reduce-order",
        "Tokens are reduced before stop words are removed",
        "The stem of 'was' is 'wa', which is in no list.",
        caused_by="stop-words",
    ),
    Mistake(
        "dateline",
        "The dateline, or part of it, is left in",
        "The city gives the publisher away too, and a long correction may come before it.",
    ),
    Mistake(
        "too-much",
        "Part of the story is removed",
        "Only the first '(Reuters) -' ends a dateline, and only near the start.",
        caused_by="dateline",
    ),
    Mistake("reuters", "'Reuters' is left in the story", "Remove the word everywhere, in any case."),
    Mistake("credit", "The picture credit is left in", "It may follow a full stop with no space, in any case."),
    Mistake(
        "quotes",
        "Quotes or apostrophes are not turned into spaces",
        "Curly ones mark true articles, straight ones fake.",
    ),
    Mistake(
        "rewritten",
        "The rest of the article is changed",
        "The runs with and without leaks must differ in nothing else.",
    ),
    Mistake("dense-layers", "The number of dense layers is not `dense_layers`", "Count the one that gives the scores."),
    Mistake(
        "no-batch-norm", "Batch normalisation is missing between dense layers", "Each needs its own nn.BatchNorm1d."
    ),
    Mistake("no-dropout", "Dropout is missing between dense layers", "It belongs in every gap between two of them."),
    Mistake("linear", "A non-linearity is missing between dense layers", "Two linear layers in a row are one."),
    Mistake("embedding", "The embeddings are not trained, or not of 100 dimensions", "Use nn.Embedding and EMBEDDING."),
    # Code that cannot be run to the end.
    Mistake("not-tokens", "It returns one string", "Return the list of tokens.", kind="error"),
    Mistake("not-text", "It returns $given, not str", "Return the article.", kind="error"),
)
