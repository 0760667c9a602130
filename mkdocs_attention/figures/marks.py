"""The kinds of mark. Each names its channels, and a plot gives it the scales to place them by.

A channel is a column of the table, a constant, or a function of the row.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mkdocs_attention.figures.axes import Axis
from mkdocs_attention.figures.shapes import FULL, Circle, Label, Rect, Segment, Shape, Share

Datum = Mapping[str, Any]
"""A row of a table, by column."""
Channel = str | float | Callable[[Datum], float]
Wording = str | Callable[[Datum], str]
"""A constant, or a function of the row."""


def worded(given: Wording, datum: Datum) -> str:
    return given if isinstance(given, str) else given(datum)


class Place(NamedTuple):
    """One row, under a plot's scales. Without a `y` axis, `top` and `height` are its band's."""

    datum: Datum
    before: Datum
    """The row before it; empty for the first."""
    x_axis: Axis
    y_axis: Axis | None
    top: float
    height: float
    middle: float
    margin: float

    def value(self, channel: Channel) -> float:
        if isinstance(channel, str):
            return float(self.datum[channel])
        return channel(self.datum) if callable(channel) else channel

    def x(self, channel: Channel) -> Share:
        return Share(self.x_axis.share(self.value(channel)))

    def y(self, channel: Channel | None) -> float:
        if channel is None or self.y_axis is None:
            return self.top + self.middle
        return self.top + self.height * (1 - self.y_axis.share(self.value(channel)))


class Mark(ABC):
    """It draws nothing for a row whose paint is empty."""

    paint: Wording

    @abstractmethod
    def shapes(self, at: Place, paint: str) -> Iterator[Shape]: ...


@dataclass(frozen=True)
class Bar(Mark):
    x: tuple[Channel, Channel]
    y: tuple[Channel, Channel] | None = None
    paint: Wording = "mark"
    thickness: float = 12
    """In a band."""

    def shapes(self, at: Place, paint: str) -> Iterator[Shape]:
        left, right = sorted(at.x(end).of for end in self.x)
        middle, half = at.y(None), self.thickness / 2
        top, bottom = sorted(map(at.y, self.y)) if self.y else (middle - half, middle + half)
        yield Rect(Share(left), top, Share(right - left), bottom - top, paint)


@dataclass(frozen=True)
class Dot(Mark):
    x: Channel
    y: Channel | None = None
    paint: Wording = "mark"
    radius: float = 4

    def shapes(self, at: Place, paint: str) -> Iterator[Shape]:
        yield Circle(at.x(self.x), at.y(self.y), self.radius, paint)


@dataclass(frozen=True)
class Rule(Mark):
    x: tuple[Channel, Channel]
    y: tuple[Channel, Channel] | None = None
    paint: Wording = "rule"
    reach: float = 0
    """In a band: how far it goes above and below the middle."""

    def shapes(self, at: Place, paint: str) -> Iterator[Shape]:
        first, last = map(at.y, self.y or (None, None))
        yield Segment(
            at.x(self.x[0]), first - self.reach, at.x(self.x[1]), last + self.reach, paint
        )


@dataclass(frozen=True)
class Curve(Mark):
    """Joins each row to the one before."""

    x: str
    y: str
    paint: Wording = "curve"

    def shapes(self, at: Place, paint: str) -> Iterator[Shape]:
        if at.before:
            start = at.x(at.before[self.x]), at.y(at.before[self.y])
            yield Segment(*start, at.x(self.x), at.y(self.y), paint)


@dataclass(frozen=True)
class Note(Mark):
    """In a band: text in the right margin, or on a line under the row."""

    text: Wording
    under: bool = False
    paint: Wording = "quiet small"

    def shapes(self, at: Place, paint: str) -> Iterator[Shape]:
        text, y = worded(self.text, at.datum), at.y(None)
        if self.under:
            yield Label(-at.margin, y + 17, text, paint)
        else:
            yield Label(FULL, y + 4, text, paint, dx=10)


@dataclass(frozen=True)
class Value(Note):
    """In a band: text just after the end of a bar from zero, or after zero if it runs back."""

    x: str = field(kw_only=True)

    def shapes(self, at: Place, paint: str) -> Iterator[Shape]:
        end = at.x(max(at.value(self.x), 0))
        yield Label(end, at.y(None) + 4, worded(self.text, at.datum), paint, dx=6)


@dataclass(frozen=True)
class Name(Mark):
    """Text in the right margin, which names a line that ends at this height."""

    y: Channel
    text: str
    paint: Wording = "quiet small"

    def shapes(self, at: Place, paint: str) -> Iterator[Shape]:
        yield Label(FULL, at.y(self.y) + 4, self.text, paint, dx=6)


@dataclass(frozen=True)
class Callout(Mark):
    """Text just above a point."""

    x: Channel
    y: Channel
    text: Wording
    paint: Wording = "middle strong"
    rise: float = 11

    def shapes(self, at: Place, paint: str) -> Iterator[Shape]:
        yield Label(at.x(self.x), at.y(self.y) - self.rise, worded(self.text, at.datum), paint)
