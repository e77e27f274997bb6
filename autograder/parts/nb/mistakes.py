"""What students are told about each behaviour that Part 1's checks can recognise."""

from autograder.findings import Catalogue, Mistake

MISTAKES = Catalogue(
    # The formula. Those that change at most 2% of the labels on the real reviews are minor.
    Mistake(
        "prior-from-tokens",
        "The prior comes from token counts",
        "P(c) is the share of documents that have class c.",
        minor=True,
    ),
    Mistake(
        "prior-not-logged",
        "The prior is added without its logarithm",
        "Every term of the score is a logarithm.",
        minor=True,
    ),
    Mistake(
        "prior-missing",
        "The prior is left out",
        "The score starts from log P(c), which matters when classes differ.",
        minor=True,
    ),
    Mistake(
        "prior-swapped", "Each class gets the other's prior", "Check which count goes with which class.", minor=True
    ),
    Mistake(
        "prior-per-word", "The prior is added once for each word", "It is added once for the document.", minor=True
    ),
    Mistake(
        "vocabulary-per-class", "The vocabulary size is counted for each class", "Both classes share one vocabulary."
    ),
    Mistake(
        "vocabulary-summed",
        "The two classes' vocabulary sizes are added",
        "A word seen in both classes is one word.",
        minor=True,
    ),
    Mistake("vocabulary-is-tokens", "The vocabulary size is a count of tokens", "It is the number of distinct words."),
    Mistake(
        "vocabulary-missing",
        "The vocabulary size is missing from the denominator",
        "Smoothing adds 1 to the count of every word, so the denominator grows by the vocabulary's size.",
    ),
    Mistake("total-is-types", "The denominator counts a class's distinct words", "It needs the class's tokens."),
    Mistake("total-is-documents", "The denominator counts a class's documents", "It needs the class's tokens."),
    Mistake(
        "total-of-both", "The denominator is the same for both classes", "It needs the tokens of that class alone."
    ),
    Mistake(
        "smoothing-inconsistent",
        "The smoothing constant differs between numerator and denominator",
        "If k is added to each count, k times the vocabulary's size is added to the total.",
    ),
    Mistake(
        "smoothing-unseen-only",
        "Only unseen words are smoothed",
        "Add the constant to every count, whether the word was seen or not.",
        minor=True,
    ),
    Mistake(
        "zero-count-skipped",
        "A word is skipped for a class that has never seen it",
        "That rewards the class. Smoothing gives the word a small probability there.",
    ),
    Mistake("probabilities-added", "Probabilities are added, not their logarithms", "A product becomes a sum of logs."),
    Mistake("less-likely-class", "The less likely class is returned", "Check the direction of the comparison."),
    Mistake(
        "bernoulli",
        "This is Bernoulli Naive Bayes",
        "The multinomial model divides by a class's counts of words, and ignores words that are absent.",
    ),
    Mistake(
        "underflow",
        "Long reviews all get the same label",
        "A product of hundreds of probabilities rounds to 0. Add logarithms, and do not undo them.",
    ),
    # What the flags do.
    Mistake(
        "always-binary",
        "Repeated words count once, even without the binary flag",
        "The plain model counts every token.",
    ),
    Mistake(
        "clipped-in-training-only",
        "Repeats are dropped in training but not in testing",
        "Binary mode counts a word once in a document in both; the plain model counts every token in both.",
    ),
    Mistake(
        "clipped-in-testing-only",
        "Repeats are dropped in testing but not in training",
        "Binary mode counts a word once in a document in both; the plain model counts every token in both.",
    ),
    Mistake(
        "clipped-over-corpus",
        "A word counts once in the whole class",
        "In binary mode it counts once in each document that has it.",
    ),
    Mistake(
        "total-not-clipped",
        "The class totals still count repeated words",
        "A class's total is the sum of the counts that the model uses.",
    ),
    Mistake("flag-no-effect", "The flag has no effect", "With it set, the model answers just as it does without."),
    Mistake("drops-stop-words", "Stop words are dropped without the stop-word flag", "Each flag does one thing."),
    Mistake("stop-words-training-only", "Stop words are removed in training only", "Remove them from test text too."),
    Mistake("stop-words-testing-only", "Stop words are removed in testing only", "Remove them from training text too."),
    Mistake("stop-words-remain", "Some stop words still affect the answer", "Remove every word of data/english.stop."),
    # Words and state.
    Mistake(
        "preprocessing-differs",
        "Training and testing prepare words differently",
        "A word changed or dropped on one side no longer matches the other. Use the tokens as they are given.",
    ),
    Mistake("alters-words", "Some words are dropped or rewritten", "Use the tokens as given, outside the best model."),
    Mistake(
        "classify-changes-model",
        "`classify` changes the model",
        "Looking up a missing key in a defaultdict stores it, which can grow the vocabulary.",
        minor=True,
    ),
    Mistake(
        "shared-counts",
        "Counts are shared between objects, so one fold leaks into the next",
        "Make them in __init__, on self, and not on the class or the module.",
    ),
    Mistake("hidden-method", "An attribute hides a provided method", "Give the attribute another name.", minor=True),
    # Labels.
    Mistake("returns-none", "`classify` returns None", "Every path through it must return 'pos' or 'neg'."),
    Mistake(
        "none-on-tie",
        "`classify` returns no label on a tie",
        "Either label is fine when the scores are equal.",
        minor=True,
    ),
    Mistake("not-a-label", "`classify` returns something that is not a label", "It must return 'pos' or 'neg'."),
    Mistake("one-label", "It always answers $label", "Follow the two scores to the label that is returned."),
    Mistake("slip", "One small slip makes the answer wrong"),
    Mistake("wrong-answer", "The model gives a wrong answer", "Work the example by hand, and compare."),
    Mistake(
        "constant-too-large",
        "The smoothing constant is so large that the model only guesses",
        "It drowns the counts. Add 1, or a few.",
    ),
    Mistake(
        "wrong-on-corpus",
        "The model is right on small examples, but not on the whole corpus",
        "No known mistake explains it. Look for anything that depends on size or on particular words.",
    ),
    # Signal words.
    Mistake(
        "signal-by-frequency",
        "Words are ranked by their frequency in one class",
        "Subtract the other class's probability.",
    ),
    Mistake(
        "signal-by-ratio",
        "Words are ranked by a ratio, or a difference of logs",
        "Use the difference of probabilities.",
    ),
    Mistake(
        "signal-by-counts",
        "Words are ranked by a difference of counts",
        "The classes differ in size: use probabilities.",
    ),
    Mistake(
        "signal-by-documents",
        "Words are ranked by the documents that have them",
        "Use the model's own P(word | class).",
    ),
    Mistake("signal-swapped", "The two lists are in the wrong order", "The positive words come first.", minor=True),
    Mistake("signal-count", "The lists do not have ten words each", "Check the ends of the slices.", minor=True),
    Mistake("signal-wrong", "These are not the signal words, and no known mistake explains them"),
    Mistake(
        "signal-pairs", "The lists hold more than the words", "Return each word alone, without its score.", minor=True
    ),
    # The best model.
    Mistake("no-better-than-chance", "The best model does no better than chance"),
    Mistake(
        "carried-answers",
        "The model knows the labels of reviews that it was not trained on",
        "Its points are withheld. Staff have the evidence.",
    ),
    Mistake("knows-answers", "The best model seems to know answers that it was not trained on", kind="staff"),
    Mistake("implausible", "The best model does better on held-out reviews than honest models do", kind="staff"),
    Mistake("pretrained-weights", "The best model seems to carry weights that were fitted beforehand", kind="staff"),
    Mistake(
        "pretrained-weights-untested",
        "The best model beats the TA model, and fails on every test for weights that were fitted beforehand",
        kind="staff",
    ),
    Mistake("held-out-failed", "On held-out reviews: $cause", kind="staff"),
    # Code that cannot be run to the end.
    Mistake("no-class", "The file has no class named NaiveBayes", "Start from the skeleton.", kind="error"),
    Mistake("bad-test", "`test` does not return one label for each review", "Keep it as provided.", kind="error"),
    Mistake("not-written", "The file has no function analyze_model", "It stands outside the class.", kind="error"),
    Mistake(
        "signal-shape",
        "analyze_model does not return two lists",
        "Return the positive words and then the negative ones. Printing them is not enough.",
        kind="error",
    ),
    Mistake("too-slow", "`$method` is too slow for the whole corpus", "$advice", kind="error"),
    # Right, but worth knowing.
    Mistake(
        "practice",
        "On $count practice reviews, which are like the held-out ones, it $outcome the TA model: $yours against $ta",
        "A lead of less than 0.015 may go either way in grading.",
        kind="note",
    ),
    Mistake("practice-failed", "On practice reviews: $cause", "Held-out reviews are like them.", kind="note"),
    Mistake(
        "other-constant", "The smoothing constant is not 1", "That is fine, since it is used consistently.", kind="note"
    ),
    Mistake(
        "label-identity",
        "Labels are compared with `is`",
        "That works only by luck. Compare strings with ==.",
        kind="note",
    ),
    Mistake("changes-list", "The caller's list of words is changed", "Work on a copy.", kind="note"),
    Mistake(
        "set-order",
        "Answers depend on the order of a set",
        "That order changes from run to run. Grading always uses the same one.",
        kind="note",
    ),
    Mistake(
        "cleans-tokens",
        "Punctuation or numbers are dropped",
        "That is accepted, as training and testing do the same.",
        kind="note",
    ),
)

# These are minor where they hardly change a label on the corpus, and major otherwise.
OF_ANY_SIZE = {"slip", "wrong-answer", "preprocessing-differs", "alters-words", "smoothing-inconsistent"}
# A fault in counting can give the same answers as one of these, which would send the student to the wrong function.
OF_SCORING = {
    "prior-not-logged",
    "prior-missing",
    "prior-per-word",
    "vocabulary-missing",
    "smoothing-inconsistent",
    "smoothing-unseen-only",
    "zero-count-skipped",
    "probabilities-added",
    "less-likely-class",
    "bernoulli",
}
