"""The command line of NaiveBayes.py.

Every answer imports this module, and grading imports an answer many times. So what only a run of the command needs is
imported inside the function that uses it.
"""

import gc
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

from coursekit.console import info, plain_errors
from coursekit.decoding import decoded
from coursekit.reviews import synthetic
from coursekit.reviews.classifier import ReviewClassifier
from coursekit.reviews.corpus import Document, copies, into_folds, is_lower_case, normalise, read_reviews, split_words
from coursekit.reviews.evaluation import (
    AnalyzeModel,
    Recipe,
    cross_validate,
    predict,
    predict_fold,
    print_accuracy,
    print_signal_words,
)

REPORT = Path("output/report.html")


class Options(NamedTuple):
    """What the command line asked for. `read_options` describes each field."""

    train: Path | None
    test: Path | None
    remove_stop_words: bool
    binary: bool
    best_model: bool
    list_errors: bool
    one_process: bool
    text: str | None
    report: bool
    against: str


def read_options() -> Options:
    """Parse the command line. A wrong argument or `-h` ends the program."""
    from cyclopts import Parameter

    from coursekit.options import Flag, new_app, run_app, usage_error

    app = new_app("NaiveBayes.py", "Label movie reviews with Naive Bayes. The flags combine, as in -fb.")

    @app.default
    def options(
        train: Path | None = None,
        test: Path | None = None,
        /,
        *,
        remove_stop_words: Annotated[Flag, Parameter(name="-f")] = False,
        binary: Annotated[Flag, Parameter(name="-b")] = False,
        best_model: Annotated[Flag, Parameter(name="-m")] = False,
        list_errors: Annotated[Flag, Parameter(name=["--errors", "-e"])] = False,
        text: str | None = None,
        report: Flag = False,
        against: Annotated[str, Parameter(show_default=False)] = "",
        one_process: Flag = False,
    ) -> Options:
        """
        Args:
            train: A folder with pos/ and neg/. The default is data/imdb.
            test: A folder to test on, or a file to label. The default is 10-fold cross-validation.
            remove_stop_words: Remove stop words.
            binary: Count a word once in each review.
            best_model: Use the best model.
            list_errors: List the reviews that the model got wrong.
            text: A review to label, in quotes.
            report: Write output/report.html, a page about the model: its errors, and the words that decided them.
            against: The flags of the model that the report compares it with, such as b or fb, or else plain.
            one_process: Run the folds one after another, for a debugger.
        """
        against = against.lstrip("-")
        if against != "plain" and not set(against) <= set("fbm"):
            usage_error(f"--against takes letters from fbm, or the word plain, and not {against!r}.")
        if sum(map(bool, (report or against, test, text is not None))) > 1:
            usage_error("Choose one of --report, --text and a second path.")
        return Options(
            train=train,
            test=test,
            remove_stop_words=remove_stop_words,
            binary=binary,
            best_model=best_model,
            list_errors=list_errors,
            one_process=one_process,
            text=text,
            report=report or bool(against),
            against=against,
        )

    return run_app(app)


def run(model_class: type[ReviewClassifier], analyze_model: AnalyzeModel) -> None:
    """Do what the command line asks, with the student's class and `analyze_model`."""
    with plain_errors():
        # Modules and reviews last until the program ends, so the garbage collector need not keep searching them.
        gc.disable()
        options = read_options()
        reviews = training_reviews(options.train, model_class.folder)
        gc.freeze()
        gc.enable()

        recipe = Recipe(model_class, options.remove_stop_words, options.binary, options.best_model)
        info(f"Model: {recipe.name}")
        text = decoded(options.test.read_bytes()) if options.test and options.test.is_file() else options.text
        if text is not None:
            review = Document(words=normalise(text) if is_lower_case(reviews) else split_words(text))
            [label] = predict(recipe.train(reviews), [review])
            info(f"Label: {label}")
            return

        if options.test:
            test_sets = [prepared_like(reviews, read_reviews(options.test))]
            model = recipe.train(copies(reviews))
            predictions = [predict(model, test_sets[0])]
        else:
            test_sets = into_folds(reviews)
            predictions, model = in_folds(test_sets, recipe, options)
        print_accuracy(test_sets, predictions, options.list_errors)

        if options.best_model:
            # `analyze_model` reads the counts of ordinary Naive Bayes, which the best model need not keep.
            model = recipe._replace(best_model=False).train(reviews)
        print_signal_words(analyze_model, model, reviews[0])


def in_folds(folds: list[list[Document]], recipe: Recipe, options: Options) -> tuple[list[list[str]], ReviewClassifier]:
    """The predicted labels of each fold, and a model trained on all folds."""
    if not options.report:
        return cross_validate(folds, recipe, partial(predict_fold, folds), options.one_process)

    from coursekit.reviews.report import report

    flags = options.against or ("b" if recipe == Recipe(recipe.model_class) else "plain")
    rival = Recipe(recipe.model_class, remove_stop_words="f" in flags, binary="b" in flags, best_model="m" in flags)
    tested = report(REPORT, folds, recipe, rival, options.one_process)
    info(f"Wrote {REPORT.resolve()}")
    return tested.labels, tested.model


def prepared_like(training: list[Document], reviews: list[Document]) -> list[Document]:
    """Reviews that were typed by hand, in the spelling of the training reviews."""
    if is_lower_case(reviews) or not is_lower_case(training):
        return reviews
    return [Document(review.classifier, normalise(" ".join(review.words)), review.name) for review in reviews]


def training_reviews(named_path: Path | None, answer_folder: Path) -> list[Document]:
    """The reviews in the named path. With none: data/imdb, a download on this machine, or else synthetic ones."""
    path = named_path or find_corpus(answer_folder)
    if path is None:
        info(f"{synthetic.NOTICE} For the real ones, run `autograder data polarity`.")
        return synthetic.reviews()
    if (path / "SYNTHETIC").exists():
        info(synthetic.NOTICE)
    return read_reviews(path)


def find_corpus(answer_folder: Path) -> Path | None:
    """Where the polarity reviews are on this machine, if anywhere."""
    beside_answer = answer_folder / "data" / "imdb"
    if beside_answer.exists():
        return beside_answer

    from coursekit.datasets import find

    return find("polarity")
