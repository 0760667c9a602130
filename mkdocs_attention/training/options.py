"""What can be chosen in training."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TrainingOptions:
    seed: int = 0
    words: int | None = None
    """How many words the model reads in one pass; by default, enough for nearly every row."""
    attention: bool = True
    epochs: int = 30
    """The most passes over the training rows; early stopping usually ends sooner."""
    split: str | None = None
    """The column that puts each row in train, val or test."""
    group: str | None = None
    """The column whose equal cells keep rows in one split."""
    second_target: str | None = None
    """A column of finer classes, predicted during training only."""
    recall: float | None = None
    """The share of `positive` rows that the threshold is set to find."""
    positive: str | None = None
    device: str = "auto"
