"""The interface between models and methods."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.targets import Focus, Written
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.units import Unit
from mkdocs_attention.core.text.words import Span

T = TypeVar("T")
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]
Visit = Callable[[int, slice, Floats], None]
"""Is given a layer's number, a stretch of its queries, and their attention [head, query, key]."""

SINK_RATIO = 4
IMPOSSIBLE = -1000.0
"""The logit of a probability of exactly zero. That of the least positive float is -745."""


@dataclass(frozen=True)
class Window:
    """The tokens that a model reads in one pass."""

    passage: Passage
    spans: Sequence[Span | None]
    """Where each token stands in the passage; None for a special token."""
    ids: Sequence[int]
    unknown: int = 0
    """How many tokens are outside the vocabulary."""
    segments: Sequence[int] | None = None
    """Each token's type, for models that tell the segments of a pair apart by it."""
    own: Span | None = None
    """The stretch that is in no other window, where a pair's shorter segment may be in all."""
    continuations: Sequence[tuple[int, ...]] = ()
    """The tokens of each text whose probability, after these, is an output."""
    written: int = 0
    """How many of the last tokens are a written output, which is the passage's second segment."""
    opening: tuple[int, ...] = ()
    """As `Written.opening`."""

    @classmethod
    def of_output(cls, written: Written) -> "Window":
        """Without its input."""
        return cls(Passage(written.text), written.spans, written.ids, opening=written.opening)

    @property
    def extent(self) -> Span:
        """From the first token to the last."""
        placed = [span for span in self.spans if span is not None]
        return min(placed)[0], max(end for _, end in placed)

    def owners(self, units: Sequence[Unit]) -> Integers:
        """For each token, the index of its unit; special tokens get one past the last."""
        owners = [len(units)] * len(self.spans)
        for index, unit in enumerate(units):
            for token in unit.tokens:
                owners[token] = index
        return np.array(owners, dtype=np.int64)


@dataclass(frozen=True)
class WordWindow(Window):
    """Its tokens are consecutive words, as `find_words` finds them, so none need be grouped."""

    goes_on: bool = False
    """Whether the passage has more words after them."""

    @property
    def words(self) -> Sequence[Span]:
        return cast("Sequence[Span]", self.spans)

    @property
    def extent(self) -> Span:
        return self.words[0][0], self.words[-1][1]


def is_sink(states: Floats) -> bool:
    """Whether the first of [token, unit] dwarfs the rest, as GPT-2's does whatever the word."""
    sizes = np.linalg.norm(states, axis=1)
    return len(sizes) > 1 and bool(sizes[0] > SINK_RATIO * np.median(sizes[1:]))


class Model(ABC):
    """What else it can do is told by the protocols in `capabilities` that it implements."""

    info: ModelInfo
    called = "this model"
    """In a message."""
    lacks: Collection[type] = ()
    """The capabilities that its class has, and this one model has not."""
    is_pretrained = False
    """Whether it is from Hugging Face, and so heeds `task`, `prompt` and their like."""

    @abstractmethod
    def windows(self, passage: Passage) -> Iterator[Window]:
        """Consecutive windows that cover the passage, split between words; none if it is empty."""

    def focused_windows(self, passage: Passage, focus: Focus) -> Iterator[Window]:
        """As `windows`, but the first is the one to read for a target with this focus."""
        raise NotImplementedError

    def precision(self, wanted: str) -> str:
        """The arithmetic that the model will use when asked for `wanted`."""
        return "float32"

    def computing(self, results: Iterator[T]) -> Iterator[T]:
        """The same results, each found under the settings that the model's numbers rest on."""
        return results
