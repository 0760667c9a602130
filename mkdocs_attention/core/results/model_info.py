"""What figures need to know of a model, without loading it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from mkdocs_attention.core.results.scores import Estimate
from mkdocs_attention.core.tasks import CLASSIFICATION

Confusion = Sequence[Sequence[int]]
"""Counts, with the truth in rows, in the order of the model's labels."""


class Ranked(Struct, frozen=True):
    """How well the held-out rows are ordered by the probability of the class that is sought."""

    sought: str
    auc: Estimate
    average_precision: Estimate
    recall: float
    work_saved: Estimate
    """At that recall."""


class Baseline(Struct, frozen=True, omit_defaults=True):
    name: str
    confusion: Confusion
    ranked: Ranked | None = None


class Card(Struct, frozen=True, omit_defaults=True):
    """A model's held-out results. It is empty unless the model is from `train`."""

    data: str = ""
    """A line on the corpus."""
    split: str = ""
    cut_short: int = 0
    """How many of the documents were not read to their end."""
    confusion: Confusion = ()
    baselines: Sequence[Baseline] = ()
    outdated: bool = False
    """Whether the results were withdrawn, since the settings changed how the model decides."""
    ranked: Ranked | None = None
    """Where there are two classes, or one is sought; older checkpoints lack it."""


class Goal(Struct, frozen=True):
    recall: float
    rows: int
    """How many validation rows of the positive class it was sought on."""


@dataclass(frozen=True)
class ModelInfo:
    labels: Sequence[str]
    multi_label: bool = False
    has_attention: bool = False
    threshold: float | None = None
    """Predict `positive` from this probability up, in place of the likeliest class."""
    positive: str | None = None
    splits: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For `train`, `val` and `test`: the `Document.digest` of each row."""
    title_splits: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Likewise, each `Document.title_digest`."""
    reads_titles: bool = True
    """False if it was trained without them."""
    card: Card = field(default_factory=Card)
    task: str = CLASSIFICATION
    prompt: str = ""
    """All that the model reads, where that is more than the document, which stands as `{text}`."""
    answers: Sequence[str] = ()
    """For each label, the words that stand for it: a prompt's answer, or a hypothesis."""
    lender: str = ""
    """The checkpoint whose `splits` these are, if the model only borrows them."""
    goal: Goal | None = None
    """What the settings had `threshold` set for."""
