"""`metrics` for each slice of the documents, in one chart and one table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mkdocs_attention.corpus.slices import Slices
from mkdocs_attention.figures.estimates import Measure, Scored, estimate_table
from mkdocs_attention.figures.intervals import Band, Pane, interval_chart
from mkdocs_attention.figures.legends import category_paint
from mkdocs_attention.figures.parts import Disclosure, Legend, Part, Picture
from mkdocs_attention.figures.shapes import Circle
from mkdocs_attention.figures.table import Cell
from mkdocs_attention.idioms.base import Fact
from mkdocs_attention.idioms.scoring.contest import ENDS, Contest

WHOLE = "All documents"


class SlicedContest:
    def __init__(self, whole: Contest, slices: Slices) -> None:
        self._whole, self._slices = whole, slices
        self._parts = {name: whole.among(places) for name, places in slices.members.items()}
        self._shown = [*self._parts.items(), (WHOLE, whole)]
        self._several = len(whole.entrants) > 1

    def parts(self) -> list[Part | None]:
        count = len(self._whole.entrants)
        paints = [category_paint(at, "solid") for at in range(count)] if self._several else ["mark"]
        swatches = [Picture([Circle(4, 4, 3.5, paint)], 8, 8) for paint in paints]
        legend = Legend("", list(zip(swatches, (r.name for r in self._whole.rows), strict=True)))
        return [
            legend if self._several else None,
            self._chart(paints),
            self._table(),
            self._leads(),
        ]

    @property
    def notes(self) -> list[str]:
        return [
            *self._slices.notes,
            "A measure is “none” where a slice has nothing for it to count. A slice's macro-F1 is "
            "over the classes that occur or are predicted in it.",
            "Among many slices, one in twenty may stand apart by chance.",
        ]

    def _leads(self) -> Part | None:
        rows = [
            Scored(name, row.leads, {"Models": f"{own.first.name} − {row.name}"})
            for name, own in self._shown
            for row in own.rows[1:]
        ]
        table = estimate_table(self._slices.column, self._whole.measures, rows, signed=True)
        return Disclosure("Paired differences in each slice", [table]) if rows else None

    def facts(self) -> dict[str, Fact]:
        """A slice that would be mistaken for something else goes by its column's name too."""
        whole = self._whole
        names = (*ENDS, *(n for e in whole.entrants for n in (e.name, *e.audit.labels)))
        ambiguous, facts = set(map(str.casefold, names)), dict[str, Fact]()
        for name, own in self._parts.items():
            key = f"{self._slices.column}.{name}" if name.casefold() in ambiguous else name
            facts |= own.facts(f".{key}")
        return facts

    def records(self) -> Iterator[Sequence[Cell]]:
        for name, own in [(None, self._whole), *self._parts.items()]:
            yield from ((name, *record) for record in own.records())

    def _table(self) -> Part:
        rows = []
        for name, own in self._shown:
            audit, sought = own.first.audit, own.sought
            counts = {"Documents": f"{audit.documents:,}"}
            if sought is not None and not own.screens:
                counts[f"Labelled {own.called}"] = f"{audit.scores_of(sought).support:,}"
            for row in own.rows:
                model = {"Model": row.name} if self._several else {}
                rows.append(
                    replace(row, name=name, counts=model | counts | dict(row.counts), leads={})
                )
        return estimate_table(self._slices.column, self._whole.measures, rows)

    def _chart(self, paints: Sequence[str]) -> Part:
        measures = self._whole.measures
        measures = measures[:2] if self._whole.screens else [measures[0], measures[-1]]
        bands = [Band(name, self._tip(name, own, measures), paints) for name, own in self._shown]
        if not self._several:
            bands[-1] = replace(bands[-1], paints=["ink"])
        panes = []
        for measure in measures:
            found = [[row.estimates[measure.key] for row in own.rows] for _, own in self._shown]
            overall = None if self._several else found[-1][0]
            # Half a phone has no room for the class's name, which the table gives.
            title = "Recall" if measure.key == "recall" else measure.title
            panes.append(Pane(title, measure, found, overall.value if overall else None))
        titles = " and ".join(measure.title for measure in measures)
        label = f"{titles}, by {self._slices.column}, with 95% intervals. The table has them."
        return interval_chart([(bands, panes)], label)

    def _tip(self, name: str, own: Contest, measures: Sequence[Measure]) -> str:
        lines = [f"{name} ({own.first.audit.documents:,})"]
        for row in own.rows:
            each = (f"{m.title} {m.words(row.estimates[m.key])}" for m in measures)
            lines += [f"{row.name}: {', '.join(each)}"] if self._several else each
        return "\n".join(lines)
