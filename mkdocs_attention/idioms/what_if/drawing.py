"""What the two figures of versions share: one scale, and bars for the verdicts."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from math import log10
from typing import Any, cast

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.tasks import SIMILARITY
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import Axis, Bands
from mkdocs_attention.figures.evidence import EvidenceNote
from mkdocs_attention.figures.facets import Level, facet, in_turn
from mkdocs_attention.figures.marks import Bar, Dot, Note, Rule
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import Data, Line, Panels, Part, Stack
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.prose import Prose
from mkdocs_attention.figures.scale import PER_DOCUMENT, ScaleOptions, scale_for
from mkdocs_attention.figures.table import Table
from mkdocs_attention.idioms import switches
from mkdocs_attention.idioms.base import Chosen, Encoding, Idiom
from mkdocs_attention.idioms.limits import check_traces
from mkdocs_attention.idioms.subject import Series
from mkdocs_attention.idioms.what_if.readings import Reading, Versions

LABEL_ROOM, NUMBER_ROOM = 64, 104


class Scales:
    """A series has one over a document's versions and targets; and over documents, if told so."""

    def __init__(self, each: Sequence[Versions], layout: str) -> None:
        self._each, self._layout = each, layout
        self._known: dict[object, Encoding[Any]] = {}

    def encoding(
        self, idiom: Idiom[Any], options: object, series: Series, versions: Versions
    ) -> Encoding[Any]:
        scaling = options if isinstance(options, ScaleOptions) else ScaleOptions()
        is_own = scaling.domain in PER_DOCUMENT and len(self._each) > 1
        if (key := (idiom.title, scaling, series, is_own and id(versions))) not in self._known:
            peers = [
                cast(Explanation, reading.case)
                for own in ([versions] if is_own else self._each)
                for target in own.subject.targets
                for reading in own.readings(series, target)
            ]
            check_traces(peers, 1)
            scale = replace(scale_for(peers, scaling), own=is_own)
            self._known[key] = Encoding(options, self._layout, scale, peers)
        return self._known[key]


class VersionsDrawing:
    def __init__(
        self, versions: Versions, idioms: Sequence[Chosen], layout: str, scales: Scales
    ) -> None:
        self.versions, self.subject = versions, versions.subject
        self.idioms, self.layout, self._scales = idioms, layout, scales

    def each_target(self, draw: Callable[[str | None], Part]) -> Part:
        return Panels("target", list(map(draw, self.subject.targets)))

    def each_idiom(self, draw: Callable[[Chosen], Part]) -> list[Part]:
        def level(idiom: Idiom[Any], options: object) -> Level:
            keys = {"panel": idiom.title if len(self.idioms) > 1 else None}
            part = switches.panels(options, keys, lambda own, of: facet(of, draw((idiom, own))))
            return Level({}, part, idiom.title)

        return in_turn([level(*chosen) for chosen in self.idioms])

    def drawn_series(self, idiom: Idiom[Any]) -> Sequence[Series]:
        return self.versions.series if idiom.draw_weights else self.models

    @property
    def models(self) -> list[Series]:
        """For each model, a series that speaks for a target if any does."""
        ranked = sorted(self.versions.series, key=lambda own: not self.subject.has_target(own))
        return [next(own for own in ranked if own.model == name) for name in self.subject.models]

    def level(self, idiom: Idiom[Any], series: Series, reading: Reading, part: Part) -> Level:
        """The CSV has each version's verdict beside its weights."""
        case = reading.case
        verdict = {"prediction": reading.said.prediction, _measure(reading): reading.value}
        if not idiom.draw_weights:
            return Level({"model": series.model}, part, series.model)
        aim = {"target": cast(Explanation, case).target, "explained": reading.name}
        if aim["target"] or not reading.name:
            del aim["explained"]
        return Level(cast(dict[str, str], {**series.keys, **aim, **verdict}), part, series.name)

    def draw(self, chosen: Chosen, series: Series, reading: Reading) -> Part:
        idiom, options = chosen
        if not idiom.draw_weights:
            assert idiom.draw_case
            return idiom.draw_case(reading.case)
        encoding = self._scales.encoding(idiom, options, series, self.versions)
        return idiom.draw_weights(cast(Explanation, reading.case), encoding)

    def weighed(self, series: Series, target: str | None) -> list[Explanation]:
        return [cast(Explanation, own.case) for own in self.versions.readings(series, target)]

    def evidence(self, target: str | None, places: Sequence[int]) -> Iterator[Part]:
        """Of those versions at once."""
        weighs = any(idiom.draw_weights for idiom, _ in self.idioms)
        for series in self.versions.series if weighs else ():
            readings = self.versions.readings(series, target)
            note = EvidenceNote(cast(Explanation, readings[at].case) for at in places)
            yield note.part(model=self.subject.whose(series.model))


def verdict_bars(
    readings: Sequence[Reading], rows: Sequence[tuple[str, Sequence[int]]], whose: str
) -> Part | None:
    """A row has a name and some of the readings; of several, it shows the range."""
    values = [own.value for own in readings if own.value is not None]
    if len(values) < len(readings):
        return None
    first = readings[0]
    is_chance, is_log = _measure(first) == "probability", bool(first.case.output)
    axis = Axis(0, 1) if is_chance else Axis.around(values)
    if first.case.has_tokens and max(values):  # Most tokens are far from certain.
        axis = Axis(0, min(1.0, 10 ** -int(-log10(max(values)))))
    chance = numbers.chance if first.case.quotes_text else numbers.probability
    show = chance if is_chance else numbers.column(values)
    table = []
    for name, places in rows:
        low, high = (extreme(values[at] for at in places) for extreme in (min, max))
        said = " to ".join(dict.fromkeys(map(show, (low, high))))
        table.append((name, low if len(places) > 1 else 0.0, high, said, len(places) > 1))
    title = f"{whose}: " * bool(whose) + _title(readings)
    marks = [
        Bar((axis.low, axis.high), paint="track", thickness=8),
        # The bar of a logarithm would be the longer, the less likely.
        Bar(
            ("from", "to"),
            paint=lambda row: "" if row["range"] or is_log else "neutral",
            thickness=8,
        ),
        Dot("to", paint=lambda row: "ink" if is_log and not row["range"] else ""),
        Rule(("from", "to"), paint=lambda row: "whisker" if row["range"] else ""),
        Rule(("to", "to"), paint="whisker", reach=6),
        Rule(("from", "from"), paint=lambda row: "whisker" if row["range"] else "", reach=6),
        Note(lambda row: row["said"], paint="ink"),
    ]
    plot = Plot(
        Table(("version", "from", "to", "said", "range"), table),
        axis,
        Bands("version", pitch=18, middle=9, margin=LABEL_ROOM),
        marks,
        f"{title}: {'; '.join(f'{name}, {said}' for name, _, _, said, _ in table)}",
        right=NUMBER_ROOM,
    )
    if axis.high < 1 and is_chance:
        title += f" (a full bar is {numbers.percent(axis.high)})"
    return Stack([Line(title, "note"), Data(Table((), ()), plot)], "verdicts")


def _measure(reading: Reading) -> str:
    if reading.case.output:
        return "log-probability"
    return "probability" if reading.case.score is None else "score"


def _title(readings: Sequence[Reading]) -> str:
    case, name = readings[0].case, readings[0].name or ""
    if case.output:
        return "Log-probability of the output below"
    if case.score is not None:
        return "Cosine similarity" if case.task == SIMILARITY else "Score"
    if case.focus and not case.quotes_text:
        return f"Probability of {name} for the boxed word"
    if case.focus:
        return "Probability of the boxed answer"
    return (
        f"Probability of “{shorten(name, 200, 12)}”"
        if case.has_tokens
        else f"Probability of {name}"
    )


def marked(part: Part, changed: Collection[int]) -> Part:
    """An idiom's drawing, with those words of its running text marked as changed."""

    def each(parts: Sequence[Part | None]) -> list[Part | None]:
        return [own and marked(own, changed) for own in parts]

    match part:
        case Prose() if not part.chances:
            return replace(part, changed=frozenset(changed))
        case Stack(redraw=redraw):
            again = redraw and (lambda chosen: each(redraw(chosen)))
            return replace(part, parts=each(part.parts), redraw=again)
        case Data():
            return replace(part, part=marked(part.part, changed))
    return part
