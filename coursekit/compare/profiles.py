"""The sizes and training settings behind each --profile of the `models` lab."""

from dataclasses import dataclass

from coursekit.corpora.labelled import SplitLimits
from coursekit.training.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Profile:
    limits: SplitLimits
    vocabulary_size: int
    max_tokens: int
    networks: Settings
    fine_tuning: Settings


PROFILES = {
    "laptop": Profile(
        limits=SplitLimits(train=10_000, dev=1_000, test=4_000),
        vocabulary_size=10_000,
        max_tokens=64,
        networks=Settings(rate=2e-3, epochs=8, batch_size=128, patience=1),
        fine_tuning=Settings(rate=3e-5, epochs=3, batch_size=32, pretrained=True, max_steps=280),
    ),
    "full": Profile(
        limits=SplitLimits(),
        vocabulary_size=50_000,
        max_tokens=128,
        networks=Settings(rate=1e-3, epochs=30, batch_size=512, patience=3),
        fine_tuning=Settings(rate=2e-5, epochs=3, batch_size=32, pretrained=True, patience=1),
    ),
}
