"""The figures of the span lab: an overview of the data, and a layer's attention heads."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from coursekit.console import warn
from coursekit.plots import figure
from coursekit.spans.data import SENTIMENTS, Tweet
from coursekit.spans.word_counts import WordCounts, frequent_words, unique_words

COLOURS = {"negative": "#c2452d", "neutral": "#6b7280", "positive": "#1f78a8"}
TOP_WORDS = 15
MAX_DRAWN_TOKENS = 48
HEADS_PER_ROW = 4


def draw_overview(tweets: Sequence[Tweet], folder: Path) -> list[Path]:
    """Draw figures of the training tweets in `folder`, and return their paths. The word clouds need `wordcloud`."""
    labels_path = folder / "labels.png"
    frequent_path = folder / "frequent_words.png"
    unique_path = folder / "unique_words.png"
    clouds_path = folder / "word_clouds.png"
    counts = frequent_words(tweets)
    _draw_labels(labels_path, Counter(tweet.sentiment for tweet in tweets))
    _draw_words(frequent_path, counts, "The most frequent words, without stop words (negators are kept)")
    _draw_words(unique_path, unique_words(counts), "Words that occur with one sentiment only")
    paths = [labels_path, frequent_path, unique_path]
    try:
        _draw_clouds(clouds_path, counts)
    except ImportError as error:
        warn(f"warning: {clouds_path.name} was not drawn, because the package wordcloud cannot be imported: {error}")
        return paths
    return [*paths, clouds_path]


def _draw_labels(path: Path, sizes: Counter[str]) -> None:
    heights = [sizes[sentiment] for sentiment in SENTIMENTS]
    colours = [COLOURS[sentiment] for sentiment in SENTIMENTS]
    captions = [f"{height:,} ({height / sizes.total():.0%})" for height in heights]
    with figure(path) as canvas:
        axes = canvas.subplots()
        bars = axes.bar(SENTIMENTS, heights, color=colours)
        axes.bar_label(bars, captions)
        axes.margins(y=0.08)
        axes.set(ylabel="Tweets", title=f"Labels of the {sizes.total():,} training tweets")


def _draw_words(path: Path, counts: WordCounts, title: str) -> None:
    with figure(path, (11, 4.6)) as canvas:
        canvas.suptitle(title)
        for axes, sentiment in zip(canvas.subplots(1, 3, sharex=True), SENTIMENTS):
            top = counts[sentiment].most_common(TOP_WORDS)
            top.reverse()  # bars are drawn from the bottom up
            axes.barh(range(len(top)), [count for _, count in top], color=COLOURS[sentiment])
            axes.set_yticks(range(len(top)), [word[:20] for word, _ in top])
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            axes.set(title=sentiment, xlabel="Tweets that hold the word")


def _draw_clouds(path: Path, counts: WordCounts) -> None:
    with figure(path, (12, 4.6)) as canvas:
        for axes, sentiment in zip(canvas.subplots(1, 3), SENTIMENTS):
            axes.set_title(sentiment)
            axes.set_axis_off()
            if counts[sentiment]:
                axes.imshow(_word_cloud(counts[sentiment], COLOURS[sentiment]))


def _word_cloud(word_counts: Counter[str], colour: str) -> NDArray:
    from wordcloud import WordCloud  # an optional dependency

    cloud = WordCloud(
        width=500, height=500, margin=10, max_words=60, max_font_size=90, background_color="white", random_state=0
    )
    cloud.generate_from_frequencies(word_counts)
    return cloud.recolor(color_func=lambda *_, **__: colour).to_array()


def draw_attention(path: Path, tokens: Sequence[str], heads: NDArray, title: str) -> None:
    """`heads` has the shape (heads, from token, to token). A long text shows its first tokens."""
    if len(tokens) > MAX_DRAWN_TOKENS:
        title += f", first {MAX_DRAWN_TOKENS} of {len(tokens)} tokens"
        tokens = tokens[:MAX_DRAWN_TOKENS]
        heads = heads[:, :MAX_DRAWN_TOKENS, :MAX_DRAWN_TOKENS]
    rows = math.ceil(len(heads) / HEADS_PER_ROW)
    panel_inches = max(2.8, 1 + 0.11 * len(tokens))
    with figure(path, (HEADS_PER_ROW * panel_inches + 1, rows * panel_inches + 0.5)) as canvas:
        canvas.suptitle(f"{title}\nEach row shows where one token attends")
        for number, weights in enumerate(heads, start=1):
            axes = canvas.add_subplot(rows, HEADS_PER_ROW, number)
            image = axes.imshow(weights, cmap="Blues", vmin=0, vmax=1)
            axes.set_xticks(range(len(tokens)), tokens, rotation=90, fontsize=7)
            axes.set_yticks(range(len(tokens)), tokens, fontsize=7)
            axes.set_title(f"Head {number}", fontsize=9)
        canvas.colorbar(image, ax=canvas.axes, shrink=0.5, label="Attention weight")
