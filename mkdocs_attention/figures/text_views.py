"""Text once: a page carries what is on show as markup, and only the numbers of the other views."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import cast

from mkdocs_attention.core.keys import Choice, key
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.header import verdict_without
from mkdocs_attention.figures.legends import quantity
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import Facet, Legend, Line, Panels, Part, Stack, Variants
from mkdocs_attention.figures.prose import Prose, exact
from mkdocs_attention.figures.scale import ScaleChoices
from mkdocs_attention.figures.word_marks import Underbar

SCRIPTS = ("text_views.js",)
RESTYLING = ("idiom", "scale", "invert", "domain")
"""Pickers that only draw the same weights another way. With no script, just their first shows."""
MOST_UNSCRIPTED = 600
"""The most words that a figure marks in advance for the sake of readers with no script."""
HEAVIEST = 5


@dataclass(frozen=True)
class TextOptions(ScaleChoices):
    prerender: str = key(
        Choice("auto", "first", "all"),
        "Which views of running text the build draws. The page's script draws the others.",
        "auto",
    )


@dataclass(frozen=True)
class TextView(Stack):
    """A legend, any notes, and last a text whose marks web/text_views.js can draw."""

    @property
    def prose(self) -> Prose:
        return cast(Prose, self.parts[-1])


class Sight(IntEnum):
    FIRST = 0
    SHOWN = 1
    UNSCRIPTED = 2
    """It shows once it is picked; or at once, where there is no script to pick with."""
    PICKED = 3


def text_once(documents: Sequence[Part], prerender: str = "auto") -> list[Part]:
    """The same documents, of which the first is on show. Paper and tables still get every view."""
    sights = [Sight.UNSCRIPTED if at else Sight.SHOWN for at in range(len(documents))]
    views = [list(_views(*each)) for each in zip(documents, sights, strict=True)]
    if views[0] and views[0][0][1] == Sight.SHOWN:
        views[0][0] = (views[0][0][0], Sight.FIRST)
    unscripted = (view for own in views for view, sight in own if sight == Sight.UNSCRIPTED)
    words = sum(len(view.prose.explanation.spans) for view in unscripted)
    usual = Sight.UNSCRIPTED if words <= MOST_UNSCRIPTED else Sight.SHOWN
    marked = {"first": Sight.FIRST, "all": Sight.PICKED}.get(prerender, usual)
    return [
        _replaced(document, _Packing(marked, own).next)
        if any(sight > marked for _, sight in own)
        else document
        for document, own in zip(documents, views, strict=True)
    ]


def _views(part: Part | None, sight: Sight) -> Iterator[tuple[TextView, Sight]]:
    match part:
        case TextView():
            yield part, sight
        case Stack():
            for child in part.parts:
                yield from _views(child, sight)
        case Facet():
            yield from _views(part.part, sight)
        case Panels():
            hidden = max(sight, Sight.PICKED if part.name in RESTYLING else Sight.UNSCRIPTED)
            for at, child in enumerate(part.parts):
                yield from _views(child, sight if at == part.chosen else hidden)


def _replaced(part: Part, following: Callable[[], Part]) -> Part:
    """With each of its `_views` in turn replaced."""
    match part:
        case TextView():
            return following()
        case Stack():
            return replace(part, parts=[own and _replaced(own, following) for own in part.parts])
        case Panels():
            return replace(part, parts=[_replaced(own, following) for own in part.parts])
        case Facet():
            return replace(part, part=_replaced(part.part, following))
    return part


class _Packing:
    """One document's views. Each says only how it differs from an earlier one of the same words."""

    def __init__(self, marked: Sight, views: Sequence[tuple[TextView, Sight]]) -> None:
        self._marked, self._views = marked, enumerate(views)
        self._earlier: dict[object, tuple[int, Prose]] = {}

    def next(self) -> Part:
        at, (view, sight) = next(self._views)
        prose, found = view.prose, view.prose.explanation
        words = (found.passage, tuple(found.spans), found.unit, found.focus)
        place, like = self._earlier.get(id(found)) or self._earlier.get(words) or (at, None)
        for shared in (id(found), words):
            self._earlier.setdefault(shared, (at, prose))
        if sight <= self._marked:
            data = {**view.data, "marks": _differences(prose, None)}
            return replace(view, data=data, needs=SCRIPTS)
        marks = _differences(prose, like) | ({"like": at - place} if like else {})
        instead = Line("It takes JavaScript to draw this view.", "unscripted")
        if not like or like.explanation is not found:
            instead = _heaviest(prose)
            marks["weights"] = _listed(found.weights)
            if found.is_sampled:
                marks["errors"] = _listed(found.errors)
            if found.without or (like and like.explanation.without):
                marks["without"] = [verdict_without(found, n) for n in range(len(found.without))]
        notes = [own for own in view.parts if not isinstance(own, Legend | Prose)]
        text = None if like else replace(prose, bare=True)
        parts = [*notes, instead if sight < Sight.PICKED else None, text]
        return Variants(Stack(parts, data={**view.data, "marks": marks}, needs=SCRIPTS), view)


def _listed(values: Sequence[float]) -> str:
    return " ".join(map(exact, values)).replace(" 0.", " .")


def _differences(prose: Prose, like: Prose | None) -> dict[str, object]:
    known = _style(like) if like else {}
    return {name: own for name, own in _style(prose).items() if own != known.get(name, False)}


def _style(prose: Prose) -> Mapping[str, object]:
    found, mark, scale = prose.explanation, prose.mark, vars(prose.scale)
    return {
        "name": mark.name,
        "bar": mark.longest if isinstance(mark, Underbar) else 0,
        "title": quantity(found, found.target),
        **{name: scale[name] for name in ("top", "signed", "curve", "invert", "clipped", "own")},
    }


def _heaviest(prose: Prose) -> Line:
    """In place of the marks, for a reader with no script."""
    found, words = prose.explanation, prose.explanation.words
    ranked = (
        f"{numbers.listed(shorten(words[at], 200, 12))} {numbers.weight(found.weights[at], 2)}"
        for at in found.order[:HEAVIEST]
    )
    return Line(f"{quantity(found, found.target)}: {', '.join(ranked)}", "unscripted")
