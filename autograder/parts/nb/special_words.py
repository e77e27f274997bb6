"""How does a model treat capitals, punctuation and stop words?

The key's templates are probes with two blanks. They are filled with the special words, and again with ordinary words
or with nothing, and the model's answers are compared with each other. So this works whatever else is wrong with it.
"""

from autograder.findings import Finding
from autograder.parts.nb.examples import all_questions, first_difference
from autograder.parts.nb.key import Suite
from autograder.parts.nb.mistakes import MISTAKES
from autograder.parts.nb.model import StudentModel
from autograder.parts.nb.protocol import POSITIVE, Probe, Trial
from autograder.parts.nb.question_sets import answered_with, only

Filling = tuple[str, str]  # a word for each blank

ORDINARY = ("tango", "waltz")
OTHER_ORDINARY = ("polka", "rumba")
YET_OTHER_ORDINARY = ("samba", "mambo")
NOTHING = ("", "")
WORDS = [("Great", "Awful"), ("loved", "movies"), ("tv", "ok")]  # capitals, endings and short words
NOT_WORDS = [("!", ","), ("movie's", "well-made"), ("10", "90s")]
# What cleaning can make of two tokens: it drops both, drops one, or makes them the same.
CLEANED = [NOTHING, ("tango", ""), ("", "waltz"), ("tango", "tango")]
# The fillings in training and in testing, where a word is dropped or rewritten on one side only.
ONE_SIDED = [(NOTHING, ORDINARY), (ORDINARY, NOTHING), (ORDINARY, OTHER_ORDINARY)]


class Templates:
    """Asks a model the templates, once for each way of filling them."""

    def __init__(self, model: StudentModel, suite: Suite) -> None:
        self.model = model
        self.suite = suite
        self.counter_examples: list[Trial] = []  # one for each finding
        self._answers: dict[tuple[Filling, Filling], str] = {}

    def treats(self, words: Filling, in_training: Filling, in_testing: Filling) -> bool:
        """Whether the model treats `words` as if they were these other fillings."""
        with_words = self._ask(words, words)
        with_others = self._ask(in_training, in_testing)
        differences = sum(one != other for one, other in zip(with_words, with_others))
        return differences <= 1  # other words are summed in another order, which can tip a rare tie

    def treats_as_ordinary(self, words: Filling) -> bool:
        return self.treats(words, ORDINARY, ORDINARY)

    def is_blind_to_spelling(self) -> bool:
        """If one ordinary word is not as good as another, as when a set's order matters, no word is special."""
        return all(map(self.treats_as_ordinary, (OTHER_ORDINARY, YET_OTHER_ORDINARY)))

    def finding(self, mistake_id: str, words: Filling, should_be_as: Filling) -> Finding:
        templates = self.suite.small_templates + self.suite.templates
        probes = _filled(templates, words, words)
        expected = self.model.ask(_filled(templates, should_be_as, should_be_as))
        self._keep_counter_example(words, should_be_as)
        change = "without" if should_be_as == NOTHING else "with ordinary words in place of"
        why = f"(as it says {change} '{words[0]}' and '{words[1]}')"
        return MISTAKES.finding(mistake_id, first_difference(probes, expected, self.model.ask(probes), why))

    def _keep_counter_example(self, words: Filling, should_be_as: Filling) -> None:
        """From the large templates, which have no ties."""
        questions = all_questions(_filled(self.suite.templates, words, words))
        answers = zip(questions, self._ask(should_be_as, should_be_as), self._ask(words, words))
        for (probe, question), expected, given in answers:
            if expected != given:
                right = (answered_with(POSITIVE, expected), only(0))
                self.counter_examples.append(Trial(self.model.mode, [Probe(probe.reviews, [question])], [right]))
                return

    def _ask(self, in_training: Filling, in_testing: Filling) -> str:
        if (in_training, in_testing) not in self._answers:
            probes = _filled(self.suite.templates, in_training, in_testing)
            self._answers[in_training, in_testing] = self.model.ask(probes)
        return self._answers[in_training, in_testing]


def find_special_words(templates: Templates) -> list[Finding]:
    altered = _altered_words(templates)
    stop_words = _stop_words(templates)
    if (altered or stop_words) and not templates.is_blind_to_spelling():
        # Removing stop words is still seen, since that leaves the very same words.
        return stop_words if templates.model.mode == "stop" else []
    return altered + stop_words


def _altered_words(templates: Templates) -> list[Finding]:
    """At most one finding, since one cause, such as stemming on one side, can show in several ways."""
    findings: dict[str, Finding] = {}
    for words in WORDS + NOT_WORDS:
        is_rightly_dropped = templates.model.mode == "stop" and set(words) & set(templates.suite.stop_list)
        if is_rightly_dropped or templates.treats_as_ordinary(words):
            continue
        if words in NOT_WORDS and any(templates.treats(words, cleaned, cleaned) for cleaned in CLEANED):
            finding = MISTAKES.finding("cleans-tokens")
        elif any(templates.treats(words, *sides) for sides in ONE_SIDED):
            finding = templates.finding("preprocessing-differs", words, should_be_as=ORDINARY)
        else:
            finding = templates.finding("alters-words", words, should_be_as=ORDINARY)
        findings.setdefault(finding.id, finding)

    for mistake_id in ("preprocessing-differs", "alters-words", "cleans-tokens"):
        if mistake_id in findings:
            return [findings[mistake_id]]
    return []


def _stop_words(templates: Templates) -> list[Finding]:
    words = templates.suite.stop_words
    if templates.model.mode != "stop":
        if templates.treats_as_ordinary(words):
            return []
        return [templates.finding("drops-stop-words", words, should_be_as=ORDINARY)]

    if templates.treats(words, NOTHING, NOTHING):
        return []
    if templates.treats_as_ordinary(words):
        mistake_id = "flag-no-effect"
    elif templates.treats(words, in_training=NOTHING, in_testing=ORDINARY):
        mistake_id = "stop-words-training-only"
    elif templates.treats(words, in_training=ORDINARY, in_testing=NOTHING):
        mistake_id = "stop-words-testing-only"
    else:
        mistake_id = "stop-words-remain"
    return [templates.finding(mistake_id, words, should_be_as=NOTHING)]


def _filled(templates: list[Probe], in_training: Filling, in_testing: Filling) -> list[Probe]:
    def fill(text: str, filling: Filling) -> str:
        return " ".join(text.format(x=filling[0], y=filling[1]).split())

    probes = []
    for template in templates:
        reviews = [(label, fill(text, in_training)) for label, text in template.reviews]
        probes.append(Probe(reviews, [fill(text, in_testing) for text in template.questions]))
    return probes
