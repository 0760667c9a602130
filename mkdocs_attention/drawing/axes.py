"""Axes and labelled bars for pictures whose width is the reader's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mkdocs_attention.drawing import numbers, svg
from mkdocs_attention.drawing.measure import most_width, shorten
from mkdocs_attention.drawing.parts import Picture

LABEL_SIZE = 12
WIDEST_LABEL = 132
BAR_PITCH = 20


@dataclass(frozen=True)
class Axis:
    """A linear map from values to shares of a length."""

    low: float
    high: float
    show: Callable[[float], str] = numbers.weight

    @classmethod
    def around(cls, values: Iterable[float]) -> "Axis":
        """From zero to every value."""
        extremes = [0.0, *values]
        return cls(min(extremes), max(extremes) if any(extremes) else 1)

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def x(self, value: float) -> str:
        return svg.percent(self.share(value))

    def y(self, value: float, top: float, height: float) -> float:
        return top + height * (1 - self.share(value))

    def across(self, top: float, bottom: float, title: str = "", most: int = 4) -> list[str]:
        """Upright grid lines with labels under them, in 18 pixels, and a title in 16 more."""
        shapes = []
        for value in numbers.ticks(self.low, self.high, most):
            shapes += [
                svg.line(self.x(value), top, self.x(value), bottom, "grid" if value else "rule"),
                svg.text(self.x(value), bottom + 14, self.show(value), "quiet small middle"),
            ]
        if title:
            shapes.append(svg.text("50%", bottom + 31, title, "quiet middle"))
        return shapes

    def down(self, top: float, height: float, most: int = 4) -> list[str]:
        """Level grid lines with labels in the left margin."""
        shapes = []
        for value in numbers.ticks(self.low, self.high, most):
            y = self.y(value, top, height)
            shapes += [
                svg.line(0, y, "100%", y, "grid" if value else "rule"),
                svg.text(-6, y + 4, self.show(value), "quiet small end"),
            ]
        return shapes


def label_margin(labels: Iterable[str], widest: float = WIDEST_LABEL) -> int:
    """Room at the left for labels, which `row_label` shortens to fit."""
    return round(min(max(most_width(label[:60], LABEL_SIZE) for label in labels), widest)) + 10


def row_label(y: float, label: str, paint: str = "", widest: float = WIDEST_LABEL) -> str:
    return svg.text(-8, y + 4, shorten(label, widest, LABEL_SIZE), f"{paint} end".strip())


def hit_area(y: float, height: float) -> str:
    """Makes the whole of a row answer the pointer."""
    return svg.rect(0, y, "100%", height, "hit")


@dataclass(frozen=True)
class BarRow:
    label: str
    value: float
    printed: str
    paint: str = "mark"
    tip: str = ""
    emphasis: str = ""


def bar_chart(rows: Sequence[BarRow], axis: Axis, label: str) -> Picture:
    """Labels at the left, bars from zero, and each value printed at the right."""
    zero, shapes = axis.share(0), []
    for index, row in enumerate(rows):
        middle, end = (index + 0.5) * BAR_PITCH, axis.share(row.value)
        start, length = svg.percent(min(zero, end)), svg.percent(abs(end - zero))
        shapes.append(
            svg.group(
                hit_area(index * BAR_PITCH, BAR_PITCH),
                row_label(middle, row.label, row.emphasis),
                svg.rect(start, middle - 6, length, 12, row.paint),
                svg.text("100%", middle + 4, row.printed, "quiet small", dx=8),
                data_tip=row.tip or f"{row.label}\n{row.printed}",
            )
        )
    height = len(rows) * BAR_PITCH
    return Picture(
        [*shapes, svg.line(axis.x(0), 0, axis.x(0), height, "rule")],
        height,
        left=label_margin(row.label for row in rows),
        right=label_margin(row.printed for row in rows),
        label=f"{label}: " + "; ".join(f"{row.label} {row.printed}" for row in rows),
        numbers=[("label", "value"), *((row.label, row.value) for row in rows)],
    )
