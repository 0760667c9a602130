"""Going through many things without holding them all."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import islice
from time import monotonic
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int | None) -> Iterator[list[T]]:
    """So many at a time; all at once for a size of None."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def in_bursts(items: Iterable[T], seconds: float) -> Iterator[list[T]]:
    """As many at a time as are made in so long, and one more."""
    burst, until = [], monotonic() + seconds
    for item in items:
        burst.append(item)
        if monotonic() >= until:
            yield burst
            burst, until = [], monotonic() + seconds
    if burst:
        yield burst


def each_made_in(
    context: Callable[[], AbstractContextManager[object]], items: Iterator[T]
) -> Iterator[T]:
    """The same items. The context holds while each is made, and not while the caller has it."""
    while True:
        with context():
            try:
                item = next(items)
            except StopIteration:
                return
        yield item
