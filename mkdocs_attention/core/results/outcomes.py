"""What is computed for one text, in the form that the store keeps: spans and numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from msgspec import Struct, field

from mkdocs_attention.core.results.packing import unpack_spans
from mkdocs_attention.core.text.words import Span

MOSTLY_UNANSWERED = 0.5


class Evidence(TypedDict, total=False):
    """How weights were found, and how far to trust them. The manual defines each."""

    log_odds: float
    """The target's score, in whatever measure it has."""
    baseline: str
    baseline_log_odds: float
    residual: float
    fit: float
    stability: float
    unsettled: int
    """How many chunks were still unsettled at the bound of `samples: auto`."""
    steps: int
    samples: int
    special_share: float
    unknown_share: float
    layer: int
    head: int
    precision: str
    chunks: int


@dataclass(frozen=True)
class Chunk:
    """One window that the model read."""

    span: Span
    probabilities: tuple[float, ...]
    words: int = 0
    """How much it counts in the verdict. Format 1 has no counts: there, all chunks count alike."""


@dataclass(frozen=True)
class Prediction:
    chunks: tuple[Chunk, ...]
    cut_short: bool
    """Whether any word was left unread."""

    @property
    def probabilities(self) -> tuple[float, ...]:
        """By class: the mean over the chunks, each counting by its words."""
        total = sum(chunk.words or 1 for chunk in self.chunks)
        rows = ([p * ((c.words or 1) / total) for p in c.probabilities] for c in self.chunks)
        return tuple(map(sum, zip(*rows, strict=True)))


@dataclass(frozen=True)
class PromptedPrediction(Prediction):
    unanswered: float | None = None
    """The share of a language model's probability that fell on none of the answers."""
    instead: tuple[tuple[str, float], ...] = ()
    """Where that is most of it: the likeliest first tokens, with their probabilities."""


class Attribution(Struct, frozen=True, omit_defaults=True):
    packed_spans: Sequence[int] = field(name="steps")
    weights: tuple[float, ...]
    evidence: Evidence
    without: Sequence[float | list[float]] = ()
    """From occlusion: the target's probability without each span. Format 1 has every class's."""
    output_spans: Sequence[int] = ()
    """Packed: the units of a written output, in its own text."""
    traces: Sequence[Sequence[float]] = ()
    """For each of those, a weight on each span, and then on each output unit up to itself."""
    errors: Sequence[float] = ()
    """From sampling: each weight's standard error. The first estimators gave none."""
    trace_errors: Sequence[Sequence[float]] = ()

    @property
    def spans(self) -> tuple[Span, ...]:
        return tuple(unpack_spans(self.packed_spans))


@dataclass(frozen=True)
class Deletions:
    """The target's probability as the top-ranked share of the units is removed, or alone kept."""

    shares: tuple[float, ...]
    removed: tuple[float, ...]
    kept: tuple[float, ...]


@dataclass(frozen=True)
class Grids:
    """Weights over a picture, from an imported file."""

    picture: Path
    names: Sequence[str]
    rows: int
    columns: int
    weights: Sequence[Sequence[float]]
    """For each name, [row, column]."""
