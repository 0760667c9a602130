"""Measures with their 95% intervals, for several models or slices: a table, and prose's values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mkdocs_attention.core.results.scores import Estimate
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.parts import Line, Part, Stack, Styled, Tabular

MOST_UNSCROLLED = 4
"""So many columns fit a phone."""


@dataclass(frozen=True)
class Measure:
    """A number for which more is better."""

    key: str
    """Its name in prose."""
    title: str
    percent: bool = False

    def number(self, value: float, signed: bool = False) -> str:
        """Without its unit."""
        text = numbers.score(value * 100, 1) if self.percent else numbers.score(value)
        return f"+{text}" if signed and value > 0 and text.strip("0.") else text

    def value(self, estimate: Estimate, signed: bool = False) -> str:
        return self.number(estimate.value, signed) + "%" * self.percent

    def interval(self, estimate: Estimate, signed: bool = False) -> str:
        # A dash beside a minus sign would be misread.
        joint = " to " if signed or estimate.low < 0 else "–"
        return joint.join(self.number(end, signed) for end in (estimate.low, estimate.high))

    def cell(self, estimate: Estimate | None, signed: bool = False) -> Line:
        """A `signed` one is a difference, which stands out if its interval leaves out zero."""
        if estimate is None:
            return Line([Styled("none", "quiet")])
        value = Styled(self.value(estimate, signed), "strong" * (signed and is_clear(estimate)))
        return Line([value, " ", Styled(self.interval(estimate, signed), "interval")])

    def words(self, estimate: Estimate | None, signed: bool = False) -> str:
        if estimate is None:
            return "none"
        return f"{self.value(estimate, signed)} ({self.interval(estimate, signed)})"


Estimates = Mapping[str, Estimate | None]
"""By the key of a measure. None where there is nothing to count."""


@dataclass(frozen=True)
class Scored:
    """A row of the table."""

    name: str
    estimates: Estimates
    counts: Mapping[str, str] = field(default_factory=dict)
    """By heading, the cells that stand before the measures."""
    leads: Estimates = field(default_factory=dict)
    """The first row's measures less this one's, paired on the same documents."""


def is_clear(lead: Estimate) -> bool:
    return lead.low > 0 or lead.high < 0


def estimate_table(heading: str, measures: Sequence[Measure], rows: Sequence[Scored]) -> Part:
    """A line for each row, and then one for each row's `leads`."""
    counted = list(dict.fromkeys(name for row in rows for name in row.counts))

    def line(name: str, counts: Mapping[str, str], found: Estimates, signed: bool) -> list[Line]:
        cells = (own.cell(found[own.key], signed) if own.key in found else "" for own in measures)
        texts = [name, *(counts.get(column, "") for column in counted), *cells]
        return [Line(text) if isinstance(text, str) else text for text in texts]

    lines = [line(row.name, row.counts, row.estimates, False) for row in rows]
    lines += (line(f"{rows[0].name} − {r.name}", {}, r.leads, True) for r in rows if r.leads)
    table = Tabular([heading, *counted, *(own.title for own in measures)], lines)
    return Stack([table], "scroll") if len(table.headings) > MOST_UNSCROLLED else table


def lead_facts(rows: Sequence[Scored]) -> Iterator[tuple[str, Estimate]]:
    """`lead.MEASURE.MODEL` over each other model, and `lead.MEASURE` over the second."""
    for place, row in enumerate(rows):
        for key, lead in row.leads.items():
            if lead:
                yield f"lead.{key}.{row.name}", lead
                if place == 1:
                    yield f"lead.{key}", lead


def tile(value: str, name: str, interval: str = "") -> Part:
    """A headline number. Put several in a `Stack` with the role `facts`."""
    beside = [Styled(f" {interval}", "interval")] if interval else []
    return Stack([Line([Styled(value), *beside], "figure"), Line(name, "note")])
