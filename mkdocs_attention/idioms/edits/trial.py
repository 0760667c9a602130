"""One edit, tried on a block's documents under one model."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.scores import Estimate, proportion
from mkdocs_attention.figures.measure import shorten

WORST_SHOWN = 8


class Change(NamedTuple):
    id: str
    name: str
    truth: str
    was: str
    now: str
    before: float
    after: float
    """The probability of the class that is followed."""

    @property
    def flipped(self) -> bool:
        return self.was != self.now


class Trial:
    def __init__(self, pairs: Iterable[tuple[Case, Case]], followed: str | None) -> None:
        """Where no class is `followed`, each document's first prediction is."""
        self.changes: list[Change] = []
        """Of the documents whose text the edit changes."""
        self.untouched = self.unread = self.cut_short = self.trained_on = 0
        for before, after in pairs:
            if before.text == after.text:
                self.untouched += 1
                continue
            self.unread += before.read == after.read
            self.cut_short += after.cut_short
            self.trained_on += before.split == "train"
            name = followed or before.leading or ""
            self.changes.append(
                Change(
                    before.id,
                    shorten(before.title, 900, 12) or before.id or "The text",
                    ", ".join(before.truth or ()),
                    before.prediction,
                    after.prediction,
                    before.probabilities[name],
                    after.probabilities[name],
                )
            )

    @cached_property
    def flips(self) -> Counter[tuple[str, str]]:
        return Counter((own.was, own.now) for own in self.changes if own.flipped)

    @property
    def flip_rate(self) -> Estimate | None:
        return proportion(self.flips.total(), len(self.changes))

    @cached_property
    def shift(self) -> Estimate:
        """The mean change in probability."""
        from mkdocs_attention.core.results.resampling import mean_estimate

        return mean_estimate([own.after - own.before for own in self.changes])

    @cached_property
    def worst(self) -> list[Change]:
        """Flipped verdicts come first, and then the largest moves."""
        moved = (own for own in self.changes if own.before != own.after)
        ranked = sorted(moved, key=lambda own: (not own.flipped, -abs(own.after - own.before)))
        return ranked[:WORST_SHOWN]
