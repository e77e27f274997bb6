"""What students are told about each behaviour that the `cleaning` lab's checks can recognise."""

from autograder.checks.cases import CASE_MISTAKES
from autograder.findings import Catalogue, Mistake

MISTAKES = Catalogue(
    *CASE_MISTAKES,
    Mistake("entities", "HTML entities are not decoded", "Decode them first: &#39; holds a # and is no hashtag."),
    Mistake("links", "A link, or part of one, is left in", "A link runs to the next space."),
    Mistake(
        "bare-links",
        "A link with no http:// is left in",
        "See the docstring's rule for www. and bare domains.",
        caused_by="links",
    ),
    Mistake("not-a-link", "Words joined by a full stop are taken for a link", "People often leave out the space."),
    Mistake("mentions", "A mention, or part of one, is left in", "A handle may hold digits and underscores."),
    Mistake("address", "An e-mail address is cut up", "The @ of a mention follows no letter or digit."),
    Mistake("emoji", "Emoji are left in", "The emoji package knows them all."),
    Mistake(
        "joined-emoji",
        "Pieces of a joined emoji are left in",
        "One emoji may be several code points.",
        caused_by="emoji",
    ),
    Mistake(
        "words-joined",
        "The words on either side of an emoji are run together",
        "Put a space in its place.",
        minor=True,
        caused_by="emoji",
    ),
    Mistake("non-ascii", "Letters or punctuation outside ASCII are lost", "Not everything outside ASCII is an emoji."),
    Mistake(
        "edge-hashtags", "A hashtag at the start or the end is kept", "Those label the tweet, and are not part of it."
    ),
    Mistake(
        "hashtag-run",
        "Only part of a run of hashtags is deleted",
        "Carry on until you meet a word.",
        caused_by="edge-hashtags",
    ),
    Mistake(
        "hashtag-order",
        "A hashtag next to a link or a mention is kept",
        "Find the ends after removing those.",
        caused_by="edge-hashtags",
    ),
    Mistake(
        "inner-hashtag", "A hashtag inside the sentence is mishandled", "It is a word of the sentence: drop only its #."
    ),
    Mistake("not-a-hashtag", "A # that starts no hashtag is removed", "Think of C# and of #1."),
    Mistake("spelling", "Spelling, case or punctuation is changed", "A language model needs them as they were."),
    Mistake("spacing", "The white space is not single spaces", "Split, and join again."),
    Mistake("case", "Capitals change the result", "Lower-case before looking a word up in STOP_WORDS."),
    Mistake(
        "punctuation", "Punctuation is kept, or words are run together", "Punctuation separates words, as a space does."
    ),
    Mistake("numbers", "Digits are kept, or do not part words", "In a regular expression, \\w matches them too."),
    Mistake("apostrophe", "An apostrophe splits a word", "Inside a word it is just dropped, whether it is ' or ’."),
    Mistake("hashtag-words", "A hashtag's word is lost", "The heavy profile keeps them all, at the ends too."),
    Mistake(
        "address-kept", "An e-mail address, or part of one, is left in", "Remove it before punctuation breaks it up."
    ),
    Mistake(
        "nfkd", "Accents or styled letters are not reduced to plain ones", "Apply NFKD, then drop the combining marks."
    ),
    Mistake("stop-words", "Stop words are kept", "Negators go too, unless keep_negators is set."),
    Mistake(
        "negators",
        "keep_negators does not keep just the negators",
        "NEGATORS is a part of STOP_WORDS.",
        caused_by="stop-words",
    ),
    Mistake(
        "stem-order",
        "Words are reduced before stop words are removed",
        "The stem of 'was' is 'wa', which is in no list.",
        caused_by="stop-words",
    ),
    Mistake("reduce", "`reduce` is not applied", "Call the function that is passed in: it may be stem or lemma."),
    Mistake("months-lost", "A month is lost or repeated", "The last months may be too few for a period of their own."),
    Mistake("months-order", "The months are not in calendar order", "A dict keeps the order of the file."),
    Mistake(
        "too-small", "A period has too few tweets", "Keep joining, and join a small last period to the one before."
    ),
    Mistake("needless-join", "Months are joined that need not be", "A period with exactly the quota is large enough."),
    Mistake(
        "draw-count", "The number drawn is not the quota", "One fixed chance for each tweet is right only on average."
    ),
    Mistake("draw-twice", "A tweet is drawn twice", "Draw without replacement."),
    Mistake(
        "draw-biased",
        "Some tweets have a better chance than others",
        "The first tweets of a month are not typical of it.",
        caused_by="draw-twice",
    ),
    Mistake("draw-seed", "The same seed gives another draw", "Use rng, and not the random module."),
    Mistake("draw-memory", "The whole scrape is held in memory", "Decide on each tweet as it passes."),
    # Code that cannot be run to the end.
    Mistake("not-text", "It returns $given, not str", "Join the words by spaces.", kind="error"),
    Mistake("not-tweets", "It yields something other than tweets", "Yield each pair's tweet alone.", kind="error"),
)
