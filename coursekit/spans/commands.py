"""The commands of the span lab's two answer files.

The grader imports the answer files, and so this module, but runs no command. So the imports wait until one runs.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from coursekit.console import info, plain_errors

if TYPE_CHECKING:
    from coursekit.spans.attention import Attend
    from coursekit.spans.data import Extractor
    from coursekit.spans.marked import MarkedTweets
    from coursekit.spans.options import ExtractOptions, PredictOptions, ScoreOptions
    from coursekit.spans.runs import BestRun


def counts_command(count_model: Callable[..., Any], best_run: "BestRun") -> None:
    """Read the command line of span_counts.py, and run the command with the student's model class and search."""
    from coursekit.options import new_app, run_app
    from coursekit.spans.data import Extractor
    from coursekit.spans.lemmas import lemmatised, with_lemmas
    from coursekit.spans.marked import MarkedTweets
    from coursekit.spans.options import CountExtractOptions, CountPredictOptions, CountScoreOptions, ExploreOptions
    from coursekit.spans.runs import count_locator

    app = new_app("span_counts.py", "Sentiment spans from word counts.")
    app.command(ExploreOptions, name="explore")
    app.command(CountScoreOptions, name="score")
    app.command(CountExtractOptions, name="extract")
    app.command(CountPredictOptions, name="predict")
    options = run_app(app)

    with plain_errors():
        marked = MarkedTweets(options)
        if isinstance(options, ExploreOptions):
            from coursekit.spans.plots import draw_overview

            for path in draw_overview(marked.training, options.out):
                info(f"Wrote {path}")
            return
        if options.lemmas:
            model = count_model([with_lemmas(tweet) for tweet in marked.training])
            locate = count_locator(model, best_run, spell=lemmatised)
            extractor = Extractor(locate=locate, name="counts_lemmas", title="Count model on lemmas", drift=False)
        else:
            locate = count_locator(count_model(marked.training), best_run)
            extractor = Extractor(locate=locate, name="counts", title="Count model", drift=False)
        _use_model(extractor, marked, options)


def transformer_command(
    chars_to_tokens: Callable[..., tuple[int, int]],
    tokens_to_text: Callable[..., str],
    best_span: Callable[..., tuple[int, int]],
    dense_head: Callable[[int], Any],
    conv_head: Callable[[int], Any],
    attend: "Attend | None" = None,
) -> None:
    """Read the command line of span_transformer.py, and run the command with the student's functions and heads."""
    from coursekit.options import new_app, run_app
    from coursekit.spans.options import (
        AttentionOptions,
        TrainOptions,
        TransformerExtractOptions,
        TransformerPredictOptions,
        TransformerScoreOptions,
    )

    app = new_app("span_transformer.py", "Sentiment spans from a fine-tuned transformer.")
    app.command(TrainOptions, name="train")
    app.command(AttentionOptions, name="attention")
    app.command(TransformerScoreOptions, name="score")
    app.command(TransformerExtractOptions, name="extract")
    app.command(TransformerPredictOptions, name="predict")
    options = run_app(app)

    with plain_errors():
        from coursekit.spans.attention import show_attention
        from coursekit.spans.data import Extractor
        from coursekit.spans.fine_tuning import fine_tune
        from coursekit.spans.marked import MarkedTweets
        from coursekit.spans.transformer import Answers, SpanModel

        marked = MarkedTweets(options)
        if isinstance(options, AttentionOptions):
            show_attention(attend, marked, options)
            return
        answers = Answers(
            chars_to_tokens=chars_to_tokens,
            tokens_to_text=tokens_to_text,
            best_span=best_span,
            dense_head=dense_head,
            conv_head=conv_head,
        )
        if isinstance(options, TrainOptions):
            fine_tune(answers, marked, options)
            return
        model = SpanModel.load(options.model_folder, answers)
        recipe = model.recipe
        extractor = Extractor(locate=model.locate, name=options.model, title=str(recipe), drift=recipe.drift)
        _use_model(extractor, marked, options)


def _use_model(
    extractor: "Extractor", marked: "MarkedTweets", options: "ScoreOptions | ExtractOptions | PredictOptions"
) -> None:
    """Run one of the three commands that both answer files have."""
    from coursekit.spans.highlighting import highlight, typed_lines
    from coursekit.spans.options import OUTPUT, ExtractOptions, PredictOptions
    from coursekit.spans.predictions import write_predictions

    if isinstance(options, ExtractOptions):
        texts = options.tweets or typed_lines()
        highlight(extractor.locate, marked, texts, options.sentiment or "")
    elif isinstance(options, PredictOptions):
        out = options.out or OUTPUT / f"{extractor.name}_predictions.csv"
        write_predictions(extractor, marked, options.file, out)
    else:
        from coursekit.spans.scoring import score_model

        score_model(extractor, marked, dev=options.dev, classify=options.classify)
