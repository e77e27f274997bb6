"""The `cleaning` command.

The grader imports the answer file, and so this module, but never calls `main`. So the imports wait until it runs.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coursekit.cleaning.scrape import Cleaner, Draw, JoinMonths


def main(clean_light: "Cleaner", clean_heavy: Callable[..., str], join_months: "JoinMonths", draw: "Draw") -> None:
    """Read the command line, and clean the scrape that it names with the student's four functions."""
    from coursekit.cleaning.look import look_at_scrape
    from coursekit.cleaning.options import CleaningOptions
    from coursekit.cleaning.scrape import clean_scrape
    from coursekit.cleaning.synthetic import write_synthetic_scrape
    from coursekit.console import plain_errors
    from coursekit.options import new_app, run_app
    from coursekit.text.words import lemma, stem

    app = new_app("cleaning.py", "Clean a scrape of tweets, and draw the same number for each month.")
    app.default(CleaningOptions)
    options: CleaningOptions = run_app(app)

    reduce = lemma if options.lemmas else stem
    heavy = partial(clean_heavy, keep_negators=options.keep_negators, reduce=reduce)
    cleaners: dict[str, Cleaner] = {"light": clean_light, "heavy": heavy}
    with plain_errors():
        if not options.scrape:
            write_synthetic_scrape(options.scrape_file)
        if options.look:
            look_at_scrape(options, cleaners)
        else:
            clean_scrape(options, clean=cleaners[options.profile], join_months=join_months, draw=draw)
