"""The sizes and training settings of a model."""

from dataclasses import dataclass

from tmcore.errors import InputError, check_choice


@dataclass(frozen=True)
class Preset:
    name: str
    width: int  # of embeddings and hidden layers
    layers: int
    bidirectional: bool
    input_feeding: bool  # without it the decoder trains in one fused LSTM call
    tied_embeddings: bool
    embedding_scale: float
    dropout: float
    label_smoothing: float
    optimizer: str  # "sgd" or "adam"
    learning_rate: float  # halved after each epoch that does not improve the dev loss
    patience: int  # training stops at this many such epochs
    max_epochs: int
    min_epoch_batches: int  # a small corpus is repeated to fill an epoch
    max_vocabulary: int
    batch_sentences: int = 64
    max_epoch_batches: int | None = None  # an epoch of a large corpus is then a random sample of it
    beam: int = 5
    threads: int = 1  # per model on a CPU; a setting because it changes the order of sums

    def __post_init__(self) -> None:
        for name in ("max_epochs", "beam", "threads"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} must be at least 1.")


PRESETS = {
    "tiny": Preset(
        name="tiny",
        width=64,
        layers=1,
        bidirectional=True,
        input_feeding=False,
        tied_embeddings=True,
        embedding_scale=8.0,
        dropout=0.0,
        label_smoothing=0.0,
        optimizer="adam",
        learning_rate=0.01,
        patience=2,
        max_epochs=5,
        min_epoch_batches=40,
        max_vocabulary=1_000,
        batch_sentences=32,
        max_epoch_batches=60,
        beam=2,
    ),
    "small": Preset(
        name="small",
        width=256,
        layers=1,
        bidirectional=True,
        input_feeding=False,
        tied_embeddings=True,
        embedding_scale=8.0,
        dropout=0.3,
        label_smoothing=0.1,
        optimizer="adam",
        learning_rate=0.003,
        patience=3,
        max_epochs=12,
        min_epoch_batches=150,
        max_vocabulary=20_000,
    ),
    # Table 3 of Wang and Lepage, and their toolkit's defaults where the table is silent.
    "paper": Preset(
        name="paper",
        width=500,
        layers=2,
        bidirectional=False,
        input_feeding=True,
        tied_embeddings=False,
        embedding_scale=1.0,
        dropout=0.3,
        label_smoothing=0.0,
        optimizer="sgd",
        learning_rate=1.0,
        patience=8,
        max_epochs=50,
        min_epoch_batches=350,
        max_vocabulary=50_000,
    ),
}


def preset_named(name: str) -> Preset:
    check_choice("preset", name, PRESETS)
    return PRESETS[name]
