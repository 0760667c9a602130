"""The interface between models and methods."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.results.model_info import ModelInfo
from mkdocs_attention.text.passage import Passage
from mkdocs_attention.text.words import Span

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Window:
    """The tokens that a model reads in one pass."""

    passage: Passage
    spans: Sequence[Span | None]
    """Where each token stands in the passage; None for a special token."""
    ids: Sequence[int]
    unknown: int = 0
    """How many tokens are outside the vocabulary."""

    @property
    def extent(self) -> Span:
        """The stretch of the passage that this window stands for."""
        placed = [span for span in self.spans if span is not None]
        return placed[0][0], placed[-1][1]


class Model(ABC):
    info: ModelInfo

    @abstractmethod
    def windows(self, passage: Passage) -> Iterator[Window]:
        """Consecutive windows that cover the passage, split between words; none if it is empty."""

    @abstractmethod
    def logits(self, windows: Sequence[Window]) -> Floats:
        """A row per window, a column per label. The model does its own batching."""

    def attention(self, windows: Sequence[Window]) -> Iterator[Floats]:
        """For each window, [layer, head, token]: the weights that the classifier reads by."""
        raise AttentionError(
            "This model has no attention weights. Use 'occlusion', 'lime' or 'shap'.", key="method"
        )
