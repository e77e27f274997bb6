"""The shape of either half of the `ablation` lab's key. The classifier is judged by behaviour, and needs none."""

from msgspec import Struct

from autograder.checks.cases import Case
from autograder.checks.run import Run
from autograder.parts.ablation.protocol import Giveaways, RemoveLeaks, Treat


class Key(Struct, kw_only=True):
    giveaways: list[Case[Giveaways, list[str]]]
    treat: list[Case[Treat, list[str]]]
    remove_leaks: list[Case[RemoveLeaks, str]]


AblationRun = Run[Key, Key]
