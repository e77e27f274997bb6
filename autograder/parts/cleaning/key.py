"""The shape of either half of the `cleaning` lab's key."""

from msgspec import Struct

from autograder.checks.cases import Case
from autograder.checks.run import Run
from autograder.parts.cleaning.protocol import CleanHeavy, CleanLight, Draw, JoinMonths, Measured, Periods


class Key(Struct, kw_only=True):
    light: list[Case[CleanLight, str]]
    heavy: list[Case[CleanHeavy, str]]
    months: list[Case[JoinMonths, Periods]]
    draw: list[Case[Draw, Measured]]


CleaningRun = Run[Key, Key]
