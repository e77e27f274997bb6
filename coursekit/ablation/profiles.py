"""The sizes and training settings behind each --profile of the `ablation` lab."""

from dataclasses import dataclass, replace

from coursekit.corpora.labelled import SplitLimits
from coursekit.experiments.options import MINILM
from coursekit.training.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The settings for one kind of text."""

    limits: SplitLimits
    dense_layers: int  # of the Bi-LSTM
    bilstm_tokens: int  # in the window that it reads of a text
    bert_tokens: int
    bilstm: Settings
    bert: Settings


@dataclass(frozen=True, kw_only=True)
class Profile:
    encoder: str  # the pretrained model that plays BERT's part
    tweets: Plan
    news: Plan


PUBLISHED_BILSTM = Settings(rate=0.015, epochs=10, batch_size=128, patience=3, group_by_length=False)
LAPTOP_BILSTM = replace(PUBLISHED_BILSTM, epochs=4, patience=1)
PUBLISHED_BERT = Settings(rate=2e-5, epochs=5, batch_size=32, pretrained=True, patience=3)

PROFILES = {
    "laptop": Profile(
        encoder=MINILM,
        tweets=Plan(
            limits=SplitLimits(train=8_000, dev=1_000, test=4_000),
            dense_layers=4,
            bilstm_tokens=64,
            bert_tokens=64,
            bilstm=LAPTOP_BILSTM,
            bert=Settings(rate=5e-5, epochs=3, batch_size=32, pretrained=True, max_steps=100),
        ),
        news=Plan(
            limits=SplitLimits(train=2_000, dev=250, test=700),
            dense_layers=2,
            bilstm_tokens=64,
            bert_tokens=64,
            bilstm=LAPTOP_BILSTM,
            bert=Settings(rate=5e-5, epochs=3, batch_size=16, pretrained=True, max_steps=40),
        ),
    ),
    "full": Profile(
        encoder="google-bert/bert-base-uncased",
        tweets=Plan(
            limits=SplitLimits(),
            dense_layers=4,
            bilstm_tokens=512,
            bert_tokens=512,
            bilstm=PUBLISHED_BILSTM,
            bert=PUBLISHED_BERT,
        ),
        news=Plan(
            limits=SplitLimits(),
            dense_layers=2,
            bilstm_tokens=512,
            bert_tokens=256,
            bilstm=PUBLISHED_BILSTM,
            bert=PUBLISHED_BERT,
        ),
    ),
}
