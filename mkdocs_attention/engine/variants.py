"""Bounds the memory of variants: models that differ only in what they ask of one source."""

from collections.abc import Hashable
from typing import Protocol
from weakref import WeakKeyDictionary

from mkdocs_attention.models.sources import State

MOST_VARIANTS = 16
"""Of one source, held ready. Each edit of a block's prompt makes another."""


class Variant(Protocol):
    @property
    def origin(self) -> Hashable: ...

    def unload(self) -> None: ...


_holding: "WeakKeyDictionary[Variant, State]" = WeakKeyDictionary()
"""Those that hold a Hugging Face model, oldest first, and the state that it had."""


def hold(variant: Variant, state: State) -> None:
    _holding[variant] = state


def make_room(variant: Variant, state: State) -> None:
    """One that no block asks for any more would hold on to weights that have since changed."""
    _holding.pop(variant, None)
    others = [each for each in _holding.items() if each[0].origin == variant.origin]
    for age, (other, held) in enumerate(reversed(others), 1):
        if age >= MOST_VARIANTS or any(held.get(name, new) != new for name, new in state.items()):
            other.unload()
            del _holding[other]
