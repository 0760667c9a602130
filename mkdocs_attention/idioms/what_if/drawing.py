"""What the two figures of versions share: one scale, and bars for the verdicts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import log10
from typing import Any, cast

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.tasks import SIMILARITY
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import Axis, Bands
from mkdocs_attention.figures.evidence import EvidenceNote
from mkdocs_attention.figures.facets import Level, in_turn
from mkdocs_attention.figures.marks import Bar, Note, Rule
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import Data, Line, Panels, Part, Stack
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.prose import Prose
from mkdocs_attention.figures.scale import ScaleOptions, scale_for
from mkdocs_attention.figures.table import Table
from mkdocs_attention.idioms.base import Chosen, Encoding, Idiom
from mkdocs_attention.idioms.subject import Series
from mkdocs_attention.idioms.what_if.readings import Reading, Versions

LABEL_ROOM, NUMBER_ROOM = 64, 104


class VersionsDrawing:
    def __init__(self, versions: Versions, idioms: Sequence[Chosen], layout: str) -> None:
        self.versions, self.subject = versions, versions.subject
        self.idioms, self.layout = idioms, layout
        self._encodings: dict[tuple[str, Series], Encoding[Any]] = {}

    def each_target(self, draw: Callable[[str | None], Part]) -> Part:
        return Panels("target", list(map(draw, self.subject.targets)))

    def each_idiom(self, draw: Callable[[Chosen], Part]) -> list[Part]:
        is_titled = len(self.idioms) > 1
        return in_turn(
            [
                Level({"panel": own[0].title if is_titled else None}, draw(own), own[0].title)
                for own in self.idioms
            ]
        )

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
        if (key := (idiom.title, series)) not in self._encodings:
            peers = [own for target in self.subject.targets for own in self.weighed(series, target)]
            scale = scale_for(
                peers, options if isinstance(options, ScaleOptions) else ScaleOptions()
            )
            scale = replace(scale, own=bool(self.versions.variants) and self.subject.count > 1)
            self._encodings[key] = Encoding(options, self.layout, scale, peers)
        return idiom.draw_weights(cast(Explanation, reading.case), self._encodings[key])

    def weighed(self, series: Series, target: str | None) -> list[Explanation]:
        return [cast(Explanation, own.case) for own in self.versions.readings(series, target)]

    def evidence(self, names: Sequence[str]) -> Part | None:
        """Of all the versions at once."""

        def notes(target: str | None) -> Iterator[Part]:
            for series in self.versions.series:
                pairs = zip(self.weighed(series, target), names, strict=True)
                note = EvidenceNote(replace(found, id=name) for found, name in pairs)
                yield note.part(model=self.subject.whose(series.model))

        weighs = any(idiom.draw_weights for idiom, _ in self.idioms)
        return self.each_target(lambda target: Stack(list(notes(target)))) if weighs else None


def verdict_bars(
    readings: Sequence[Reading], rows: Sequence[tuple[str, Sequence[int]]], whose: str
) -> Part | None:
    """A row has a name and some of the readings; of several, it shows the range."""
    values = [own.value for own in readings if own.value is not None]
    if len(values) < len(readings):
        return None
    first = readings[0]
    is_chance = _measure(first) == "probability"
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
        Bar(("from", "to"), paint=lambda row: "" if row["range"] else "neutral", thickness=8),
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
        f"{title}: {'; '.join(f'{name} {said}' for name, _, _, said, _ in table)}",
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
        is_same = len({own.case.output and own.case.output.text for own in readings}) == 1
        return f"Log-probability of {'the same' if is_same else 'the'} output"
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


def with_prose(part: Part, change: Callable[[Prose], Part]) -> Part:
    """An idiom's drawing, with its running text changed. Any other stays as it is."""
    if isinstance(part, Prose):
        return change(part)
    if isinstance(part, Stack):
        return replace(part, parts=[own and with_prose(own, change) for own in part.parts])
    return part
