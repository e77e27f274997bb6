"""The `train` command: fine-tuning a transformer, and saving it."""

import torch
from msgspec.structs import replace

from coursekit.console import CourseError, info
from coursekit.spans.marked import MarkedTweets
from coursekit.spans.options import TrainOptions
from coursekit.spans.recipes import MODELS, Recipe, for_laptop
from coursekit.spans.scoring import print_scores
from coursekit.spans.transformer import Answers, SpanModel


def fine_tune(answers: Answers, marked: MarkedTweets, options: TrainOptions) -> None:
    """Train a model, save it in its folder, and print its scores on the development tweets."""
    folder = options.model_folder
    if (folder / "model").exists() and not options.replace:
        raise CourseError(f"{folder} already holds a trained model. Add --replace, or name another --folder.")
    recipe = _choose_recipe(options, drift=marked.from_competition)
    tweets = marked.training
    folder.mkdir(parents=True, exist_ok=True)  # a folder that cannot be written should fail now, not in an hour

    torch.manual_seed(recipe.seed)
    model = SpanModel(recipe.encoder, recipe, answers)
    info(f"Training {recipe}")
    history = model.fit(tweets, folder / "checkpoints")
    model.save(folder)

    losses = ", ".join(f"{loss:.3f}" for loss in history.train_loss)
    info(f"Saved {folder} after {history.steps:,} steps. Losses: {losses}")
    if marked.development:
        info(f"On {len(marked.development):,} development tweets")
        print_scores(model.locate, marked.development, recipe.drift)


def _choose_recipe(options: TrainOptions, drift: bool) -> Recipe:
    """The recipe of the model and the profile, with whatever the user overrode."""
    recipe = MODELS[options.model]
    if options.profile == "laptop":
        recipe = for_laptop(recipe)
    return replace(
        recipe,
        encoder=options.encoder or recipe.encoder,
        epochs=options.epochs or recipe.epochs,
        rate=options.rate or recipe.rate,
        max_steps=options.max_steps,
        seed=options.seed,
        drift=drift,
    )
