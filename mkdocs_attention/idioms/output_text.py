"""An input and its output in running text. web/output.js draws each output word's view."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import zip_longest

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.figures.legends import quantity, weight_legend
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.output import Traces, rounded
from mkdocs_attention.figures.parts import (
    Controls,
    Legend,
    Line,
    LiveData,
    Part,
    Picker,
    Stack,
)
from mkdocs_attention.figures.prose import Prose, visible
from mkdocs_attention.figures.scale import Scale, ScaleOptions, scale_of_traces, sink_note
from mkdocs_attention.figures.word_marks import Disc, FontSize, Underbar, WordMark
from mkdocs_attention.idioms.base import Encoding

PICKER = "word"
ASSETS = ("output.css", "output.js")


@dataclass(frozen=True)
class OutputText:
    explanation: Explanation
    mark: WordMark
    encoding: Encoding[ScaleOptions]

    def part(self) -> Part:
        scale, mark = self.encoding.scale, self.mark
        views = [
            {"top": own.top, "legend": self._legend(at)} for at, own in enumerate(self._scales)
        ]
        data: dict[str, object] = {
            "traces": self._traces.data(),
            "views": {
                "curve": scale.curve,
                "invert": scale.invert,
                "bar": mark.longest if isinstance(mark, Underbar) else 0,
                "top": scale.top,
                "words": views,
            },
        }
        if isinstance(mark, Underbar):
            data["bar"] = str(mark.longest)
        stack = Stack(self._parts(None), "written", data, redraw=self._redraw, needs=ASSETS)
        table, packed = self._traces.table, self._traces.with_words
        return LiveData(partial(table, whole=True), stack, traces=partial(packed, whole=True))

    def _redraw(self, chosen: Mapping[str, int]) -> Sequence[Part | None]:
        return self._parts(chosen[PICKER] - 1 if chosen[PICKER] else None)

    def _parts(self, at: int | None) -> list[Part | None]:
        """For the output word at that place, or for the whole output."""
        found, count = self.explanation, len(self.explanation.spans)
        assert found.output
        scale = self.encoding.scale if at is None else self._scales[at]
        row = self._traces.whole if at is None else self._rows[at]
        errors = found.errors if at is None or not found.is_sampled else self._traces.errors[at]
        source = replace(found, weights=row[:count], errors=errors[:count])
        prose = partial(Prose, mark=self.mark, scale=scale, quantity=self._title(at))
        given = prose(source, layout=self.encoding.layout, room=self._room[:count])
        written = Explanation(
            text=found.output.text,
            spans=[own.span for own in found.output_words],
            weights=row[count:],
            errors=errors[count:],
            unit=found.unit,
            focus=None if at is None else found.output_words[at].span,
        )
        chances = [own.probability for own in found.output_words]
        output = prose(written, chances=chances, room=self._room[count:])
        hint = f"Point at a {found.unit} of the output to see what led to it. Click to pin it."
        return [
            Controls([self._picker]),
            Stack([Line(hint, "readout"), self._legend(at)], "guide"),
            sink_note(found, self.encoding.scale, zip(self._scales, self._rows, strict=True)),
            Line("Input", "heading"),
            given,
            self._traces.heading,
            output,
            given.unread_note(),
        ]

    def _title(self, at: int | None) -> str:
        found = self.explanation
        name = "the whole output" if at is None else f"“{self._names[at]}”"
        title = quantity(found, name)
        return title if found.signed else f"{title} for {name}"

    def _legend(self, at: int | None) -> Legend:
        scale = self.encoding.scale if at is None else self._scales[at]
        swatch = partial(self.mark.swatch, signed=scale.signed)
        return weight_legend(self._title(at), scale, swatch)

    @cached_property
    def _traces(self) -> Traces:
        return Traces(self.explanation)

    @cached_property
    def _rows(self) -> list[list[float]]:
        return [list(map(rounded, row)) for row in self._traces.rows]

    @cached_property
    def _scales(self) -> list[Scale]:
        """Each word has its own, unless the block asks for one."""
        options, whole = self.encoding.options, self.encoding.scale
        if options.domain == "auto":
            scales = (scale_of_traces(self.explanation, [row], options) for row in self._rows)
            return [replace(own, signed=own.signed or whole.signed) for own in scales]
        rows = self._rows
        if options.domain == "shared":
            rows = [*rows, list(map(self.encoding.largest, (_first_size, _later_size)))]
        scale = scale_of_traces(self.explanation, rows, options)
        return [replace(scale, signed=scale.signed or whole.signed, own=whole.own)] * len(
            self._rows
        )

    @cached_property
    def _room(self) -> list[float]:
        """Each word's largest strength in any view, where a mark takes room."""
        if not isinstance(self.mark, FontSize | Underbar | Disc):
            return []
        found = self.explanation
        whole = [*map(self.encoding.scale, found.weights), *[0.0] * len(found.output_words)]
        views = (map(scale, row) for scale, row in zip(self._scales, self._rows, strict=True))
        return list(map(max, zip_longest(whole, *views, fillvalue=0.0)))

    @cached_property
    def _names(self) -> list[str]:
        return [shorten(visible(own.word), 160, 12) for own in self.explanation.output_words]

    @cached_property
    def _picker(self) -> Picker:
        counts = Counter(self._names)
        options = [
            f"{name} ({self.explanation.unit} {number})" if counts[name] > 1 else name
            for number, name in enumerate(self._names, 1)
        ]
        keys = ["whole", *map(str, range(1, len(options) + 1))]
        return Picker(
            PICKER, "Weights for", ["the whole output", *options], keys=keys, evident=True
        )


def _first_size(peer: Explanation) -> float:
    """Apart from the later words', since the first may be left off the scale."""
    return rounded(max((abs(own.weights[0]) for own in peer.output_words), default=0))


def _later_size(peer: Explanation) -> float:
    sizes = (abs(weight) for row in Traces(peer).rows for weight in row[1:])
    return rounded(max(sizes, default=0))
