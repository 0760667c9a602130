"""The linear baseline behind the model interface. It needs no torch."""

from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path

from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.units import Unit
from mkdocs_attention.core.text.words import find_words, fold
from mkdocs_attention.models.base import Flags, Floats, Model, Window
from mkdocs_attention.models.capabilities import Predicts
from mkdocs_attention.models.linear.checkpoint import read_linear
from mkdocs_attention.models.linear.regression import Regression, pieces_of


class LinearModel(Model, Predicts):
    called = "a linear baseline"

    def __init__(self, regression: Regression, info: ModelInfo) -> None:
        self.regression, self.info = regression, info

    def windows(self, passage: Passage) -> Iterator[Window]:
        """One, since it reads the whole text."""
        if spans := list(find_words(passage.text)):
            pieces = map(pieces_of, _words(Window(passage, spans, ())))
            known = self.regression.rows.keys()
            yield Window(passage, spans, (), sum(known.isdisjoint(own) for own in pieces if own))

    def logits(self, windows: Sequence[Window]) -> Floats:
        return self.regression.logits(map(_words, windows))

    def logits_keeping(
        self, window: Window, units: Sequence[Unit], keep: Flags, precision: str
    ) -> Floats:
        words, kept = _words(window), keep[:, window.owners(units)]
        return self.regression.logits(list(compress(words, row)) for row in kept.tolist())


def _words(window: Window) -> list[str]:
    return [fold(window.passage.text[start:end]) for start, end in filter(None, window.spans)]


def load_linear(folder: Path) -> LinearModel:
    return LinearModel(*read_linear(folder))
