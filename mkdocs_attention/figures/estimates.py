"""Measures with their 95% intervals, for several models or slices: a table, and prose's values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mkdocs_attention.core.results.scores import Estimate
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.parts import Line, Part, Stack, Styled, Tabular
from mkdocs_attention.figures.thresholds import Worded

MOST_UNSCROLLED = 4
"""So many columns fit a phone."""
Estimates = Mapping[str, Estimate | None]
"""By the key of a measure. None where there is nothing to count."""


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

    def cells(self, column: Sequence[Estimates], signed: bool) -> list[Line]:
        """`signed` ones are differences, which stand out where their intervals leave out zero."""
        found = [row.get(self.key) for row in column]
        width = max((len(self.interval(own, signed)) for own in found if own), default=0)

        def cell(own: Estimate) -> Line:
            value = Styled(self.value(own, signed), "strong" * (signed and is_clear(own)))
            # Spaces as wide as digits keep the values in line.
            interval = self.interval(own, signed).rjust(width, "\N{FIGURE SPACE}")
            return Line([value, " ", Styled(interval, "interval")])

        return [
            cell(own) if own else Line([Styled("none" * (self.key in row), "quiet")])
            for own, row in zip(found, column, strict=True)
        ]

    def words(self, estimate: Estimate | None, signed: bool = False) -> str:
        if estimate is None:
            return "none"
        return f"{self.value(estimate, signed)} ({self.interval(estimate, signed)})"

    def quoted(self, estimate: Estimate) -> Estimate:
        """For prose, which then prints it and its ends as the figure does."""
        ends = estimate.value, estimate.low, estimate.high
        return Estimate(*(Worded(own, self.number(own) + "%" * self.percent) for own in ends))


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


def estimate_table(
    heading: str, measures: Sequence[Measure], rows: Sequence[Scored], *, signed: bool = False
) -> Part:
    """A line for each row, and then one for each row's `leads`. `signed` rows are differences."""
    counted = list(dict.fromkeys(name for row in rows for name in row.counts))
    leads = [Scored(f"{rows[0].name} − {row.name}", row.leads) for row in rows if row.leads]
    lines: list[list[str | Line]] = []
    for group, is_signed in ((rows, signed), (leads, True)):
        columns = (own.cells([row.estimates for row in group], is_signed) for own in measures)
        for at, (row, *cells) in enumerate(zip(group, *columns, strict=True)):
            is_repeat = at > 0 and group[at - 1].name == row.name
            name = Line([Styled(row.name, "quiet")]) if is_repeat else row.name
            lines.append([name, *(row.counts.get(column, "") for column in counted), *cells])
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
