"""The command line of main.py."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from coursekit.options import TWEET_TEXT, Flag, Seed, new_app, run_app


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the command line asked for. `read_options` describes each field."""

    tweets: list[str]
    data: Path | None
    glove: Path | None
    out: Path
    seed: int
    fresh: bool
    cpu: bool
    test: bool = False


def read_options() -> Options:
    """Parse the command line. A wrong argument or `-h` ends the program."""
    app = new_app("main.py", "Train the emotion classifier, or label tweets with the saved one.")

    @app.default
    def options(
        *tweets: Annotated[str, TWEET_TEXT],
        data: Path | None = None,
        glove: Path | None = None,
        out: Path = Path("output"),
        seed: Seed = 0,
        fresh: Flag = False,
        cpu: Flag = False,
        test: Flag = False,
    ) -> Options:
        """
        Args:
            tweets: Tweets to label, each in quotes. With none, a model is trained.
            data: A CSV file of labelled tweets. The default is data/crowdflower_data.csv.
            glove: GloVe vectors as .txt, .gz, .zip or .pt, or a folder that has them.
            out: The folder for the model, the report, the plots and the preprocessed tweets.
            seed: The seed of the first weights and of the batches.
            fresh: Preprocess again, as FRESH_START does.
            cpu: Use the CPU even if there is a GPU.
            test: Score the test set too. Do so once, when you have finished tuning.
        """
        return Options(tweets=list(tweets), data=data, glove=glove, out=out, seed=seed, fresh=fresh, cpu=cpu, test=test)

    return run_app(app)
