"""The report of the `look` command: a table and a row of plots for each data set's training texts."""

from pathlib import Path

import numpy as np

from coursekit.ablation.data import Dataset
from coursekit.ablation.labels import Giveaways, LabelSummary, summarise_label
from coursekit.ablation.plots import draw_overview
from coursekit.console import info
from coursekit.corpora.labelled import LabelledTexts
from coursekit.experiments.markdown import markdown_table, print_and_save

MAX_TWEETS = 50_000
MAX_ARTICLES = 5_000
SAMPLES_PER_LABEL = 4
WORDS_AT_EACH_END = 9  # of a sample
HEADER = ["Label", "Texts", "Words: median, 95%, most", "Giveaways (share of its texts / of the others)"]


def write_overview(datasets: list[Dataset], giveaways: Giveaways | None, out: Path) -> None:
    """Print the tables, and write look.md and look.png."""
    paragraphs = []
    summaries_by_dataset = {}
    for dataset in datasets:
        corpus = dataset.splits.train.head(MAX_ARTICLES if dataset.is_news else MAX_TWEETS).rewrite(dataset.whole)
        summaries = [summarise_label(corpus, label, giveaways) for label in sorted(set(corpus.labels))]
        summaries_by_dataset[dataset.name] = summaries
        paragraphs.append(f"{dataset.name}: {len(corpus):,} training texts, of the {dataset.texts_read:,} read.")
        paragraphs.append(markdown_table(HEADER, [_table_row(summary) for summary in summaries]))
        paragraphs.append(markdown_table(["Label", "The start and the end of some texts"], _samples(corpus)))
    draw_overview(out / "look.png", summaries_by_dataset)
    print_and_save(paragraphs, out / "look.md")
    info(f"Wrote look.md and look.png in {out}")


def _table_row(summary: LabelSummary) -> list[str]:
    median, long, longest = np.percentile(summary.lengths, [50, 95, 100])
    giveaways = []
    for giveaway in summary.giveaways:
        giveaways.append(f"{giveaway.token} {giveaway.share_inside:.0%}/{giveaway.share_outside:.0%}")
    return [summary.name, f"{len(summary.lengths):,}", f"{median:.0f}, {long:.0f}, {longest:.0f}", "; ".join(giveaways)]


def _samples(corpus: LabelledTexts) -> list[list[str]]:
    rows = []
    for label, name in enumerate(corpus.classes):
        texts = [text for text, own in zip(corpus.texts, corpus.labels) if own == label]
        for text in texts[:SAMPLES_PER_LABEL]:
            words = [word[:30] for word in text.split()]
            if len(words) > 2 * WORDS_AT_EACH_END:
                words[WORDS_AT_EACH_END:-WORDS_AT_EACH_END] = ["[...]"]
            rows.append([name, " ".join(words)])
    return rows
