"""The options of the `cleaning` command. The string under each field is its line in --help."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from coursekit.cleaning import synthetic
from coursekit.cleaning.dates import DateOrder
from coursekit.corpora.layout import Layout
from coursekit.corpora.options import FileOptions
from coursekit.options import Count, Flag, Seed, usage_error

SYNTHETIC_SCRAPE = Path("output/synthetic_scrape.csv")
QUOTA = 150_000


@dataclass(frozen=True)
class CleaningOptions(FileOptions):
    scrape: Path | None = None
    """A CSV file with a text column and a date column. The default is a synthetic scrape, which is made for you."""

    _: KW_ONLY

    look: Flag = False
    """Only show each month's number of tweets, and some tweets before and after cleaning."""

    date_column: str | None = None
    """The header of the column that holds the date."""

    date_order: DateOrder | None = None
    """How to read a date such as 01/02/2020."""

    out: Path | None = None
    """A .txt file with a tweet on each line, or a .csv file. The default is output/cleaned.txt."""

    profile: Literal["light", "heavy"] = "light"
    """Light cleaning is for language models, and heavy cleaning for classifiers."""

    keep_negators: Flag = False
    """With --profile heavy: keep not, never, don't and the like."""

    lemmas: Flag = False
    """With --profile heavy: reduce words to lemmas, in place of Porter stems."""

    per_month: Count | None = None
    """How many tweets to draw for each month. The default is 150,000, and 1,000 for the synthetic scrape."""

    all: Flag = False
    """Keep every tweet. The file then needs no date column."""

    keep: Annotated[tuple[str, ...], Parameter(show_default=False)] = ()
    """The header of a column to copy too, into a .csv file. Repeat the option for more columns."""

    seed: Seed = 0
    """The same seed draws the same tweets."""

    def __post_init__(self) -> None:
        if self.profile == "light" and not self.look and (self.keep_negators or self.lemmas):
            usage_error("--keep-negators and --lemmas need --profile heavy")
        if self.keep and self.output_file.suffix.lower() != ".csv":
            usage_error("--keep needs an --out file that ends in .csv")

    @property
    def scrape_file(self) -> Path:
        return self.scrape or SYNTHETIC_SCRAPE

    @property
    def quota(self) -> int:
        return self.per_month or (QUOTA if self.scrape else synthetic.QUOTA)

    @property
    def output_file(self) -> Path:
        if self.out:
            return self.out
        return Path("output/cleaned.csv" if self.keep else "output/cleaned.txt")

    @property
    def layout(self) -> Layout:
        return Layout(encoding=self.encoding, text_column=self.text_column, date_column=self.date_column)
