"""What students are told about each behaviour that the `models` lab's checks can recognise."""

from autograder.checks.cases import CASE_MISTAKES
from autograder.checks.networks.mistakes import NETWORK_MISTAKES
from autograder.findings import Catalogue, Mistake

MISTAKES = Catalogue(
    *CASE_MISTAKES,
    *NETWORK_MISTAKES,
    Mistake(
        "not-the-largest",
        "A filter's values are not reduced to their largest",
        "Take it over every position. With a mean or a sum, repeating a token changes the scores.",
    ),
    Mistake(
        "pooled-states",
        "The scores use the states in the middle of the text",
        "Use only a state that has read the whole text, and not a mean or a maximum of all of them.",
    ),
    Mistake("no-hidden-layer", "There is no hidden layer", "One linear layer makes it, and another the scores."),
    Mistake("wrong-end", "The GRU reads the text backwards", "Its last step should be the text's last real token."),
    Mistake(
        "mean-of-scores",
        "Scores are averaged, not probabilities",
        "One overconfident model then outweighs all the others.",
    ),
    Mistake("no-softmax", "The scores never become probabilities", "Apply softmax to each model's scores."),
    Mistake("softmax-over-texts", "The softmax runs over the texts", "Each text's classes should add up to 1."),
    Mistake("sum", "The probabilities are added, not averaged", "Each text's classes should add up to 1."),
    Mistake("vote", "The models vote", "A vote forgets how sure each model is."),
)
