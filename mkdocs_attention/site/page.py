"""A page's blocks, and the prose that quotes them. Hosts share this, whatever their markup."""

import os
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from mkdocs_attention.core.errors import AttentionError, SettingsError, unknown
from mkdocs_attention.render.html.markup import literal, tag
from mkdocs_attention.site.block_figure import BlockFigure
from mkdocs_attention.site.discretion import as_fault, published
from mkdocs_attention.site.project import Project
from mkdocs_attention.site.values import NUMBER

if TYPE_CHECKING:
    from mkdocs_attention.site.drawing import BlockDrawing

NUMBER_CLASS = "caption-number"
Locate = Callable[[int], str]
"""Turns a line of a block, from 1, or 0 for its fence, into `page:line`."""


class Placed(NamedTuple):
    """A block on a page: a figure, or the error that stands in its place."""

    figure: BlockFigure | None
    anchor: str | None
    error: str = ""
    """What the page says is wrong."""
    detail: str = ""
    """The same in full. It may quote a corpus, so it is for the author alone."""

    @property
    def drawing(self) -> "BlockDrawing | None":
        """For what the cache does not hold, such as a picture for paper."""
        return self.figure.drawing if self.figure else None

    @property
    def caption(self) -> str:
        return self.figure.caption if self.figure else ""

    @property
    def assets(self) -> Sequence[str]:
        return self.figure.markup().assets if self.figure else ()

    def html(self, caption: str) -> str:
        if self.figure is None:
            return error_box(self.error, self.anchor)
        figure = self.figure.markup().html(caption, self.anchor)
        return figure + error_box(self.error) if self.error else figure


class Quoted(NamedTuple):
    """What prose gets from a figure: a value's text or a cue's words, and any error to show."""

    text: str | None = None
    words: Sequence[str] = ()
    error: str = ""


class Page:
    def __init__(self, project: Callable[[], Project], warn: Callable[[str], None]) -> None:
        self._open, self._log = project, warn
        self._project: Project | None = None
        self._named: dict[str, tuple[str, BlockFigure | None]] = {}
        self._anchors: set[str] = set()
        self.placed: list[Placed] = []
        self.faults: list[str] = []
        self.numbers: Callable[[], Mapping[str, str]] = dict
        """Gives those of the figures, by id. The host counts them, since some may not be blocks."""
        self.shows_numbers = False
        """Whether captions must start with them, as they must once prose quotes one."""

    @property
    def ids(self) -> Container[str]:
        return self._named

    def add(self, source: str, locate: Locate, fault: str = "") -> Placed:
        """Draw a block. Whatever is wrong with it is logged and shown, never raised.

        `fault` is one that the host found in its fence.
        """
        if not fault and (cached := self._cached(source)):
            return self._place(source, cached.id, cached)
        from mkdocs_attention.site.block_text import BlockText, read_block

        block, figure, errors = BlockText({}, {}), None, []
        try:
            block = read_block(source)
            if not fault:
                figure = self._draw(source, block.keys)
                errors = figure.broken_claims()
        except Exception as error:
            errors = [as_fault(error)]
        if fault:
            errors = [AttentionError(fault)]
        places = [locate(error.line or block.lines.get(error.key or "", 0)) for error in errors]
        shown = " ".join(map(self.report, errors, places))
        detail = " ".join(map(self._located, errors, places))
        name = block.keys["id"] if isinstance(block.keys.get("id"), str) else None
        return self._place(source, name, figure, shown, detail)

    def quote(self, figure: str, name: str, place: Callable[[], str]) -> Quoted:
        """An inline value."""
        if name.strip() == NUMBER and (number := self.numbers().get(figure)):
            self.shows_numbers = True
            return Quoted(number)
        return self._ask(figure, place, lambda drawn: Quoted(drawn.value(name.strip())))

    def cue(self, figure: str, phrase: str, place: Callable[[], str]) -> Quoted:
        """The words of a phrase that light up in a figure; a warning if it lacks one."""
        quoted = self._ask(figure, place, lambda drawn: Quoted(words=drawn.cued(phrase)))
        if not quoted.error:
            return quoted
        from mkdocs_attention.site.units import cue_words

        _, drawn = self._named.get(figure, ("", None))
        return quoted._replace(words=drawn.words_in(phrase) if drawn else cue_words(phrase, "word"))

    def report(self, error: AttentionError, place: str) -> str:
        """Log an error, and give what the page says of it."""
        detail = self._located(error, place)
        if not (isinstance(error, SettingsError) and detail in self.faults):
            self.faults.append(detail)
            self._log(detail)
        if self._project and self._project.previewing:
            return detail
        return self._located(error, place, published(error))

    def _located(self, error: AttentionError, place: str, message: str = "") -> str:
        start = "attention" if isinstance(error, SettingsError) else place
        # The author's folders are nobody's business.
        folder = f"{self._project.root}{os.sep}" if self._project else ""
        return f"{start}: {message or error}".replace(folder, "")

    def _opened(self) -> Project:
        self._project = self._project or self._open()
        return self._project

    def _cached(self, source: str) -> BlockFigure | None:
        with suppress(Exception):  # Drawing the block will meet it too, and report it.
            figure = BlockFigure(self._opened(), source).cached()
            return None if figure is None or self._is_taken(figure.id, source) else figure
        return None

    def _draw(self, source: str, keys: Mapping[str, Any]) -> BlockFigure:
        from mkdocs_attention.site.spec import parse_spec

        spec = parse_spec(keys)
        figure = BlockFigure(self._opened(), source)
        if self._is_taken(name := spec.keys.id, source):
            raise AttentionError(f"Another block on this page has the id '{name}'.", key="id")
        figure.draw(spec)
        return figure

    def _is_taken(self, name: str | None, source: str) -> bool:
        return name in self._named and self._named[name][0] != source

    def _place(
        self, source: str, name: str | None, figure: BlockFigure | None, *error: str
    ) -> Placed:
        anchor = None
        if name:
            self._named.setdefault(name, (source, figure))
            self._anchors.add(anchor := free_anchor(name, self._anchors))
        self.placed.append(Placed(figure, anchor, *error))
        return self.placed[-1]

    def _ask(
        self, figure: str, place: Callable[[], str], read: Callable[[BlockFigure], Quoted]
    ) -> Quoted:
        try:
            if figure not in self._named:
                raise unknown("figure id", figure, self._named)
            if (drawn := self._named[figure][1]) is None:  # The log has its error already.
                return Quoted(error=f"{place()}: The figure '{figure}' could not be drawn.")
            return read(drawn)
        except Exception as error:
            return Quoted(error=self.report(as_fault(error), place()))


def number_label(number: str) -> str:
    return f"Figure {number}."


def error_box(message: str, anchor: str | None = None) -> str:
    return tag(
        "div", literal(message), class_="attention-error", id=anchor, data_search_exclude=True
    )


def error_span(message: str) -> str:
    """The same within a line of prose."""
    return tag("span", literal(message), class_="attention-error", data_search_exclude=True)


def cue_attributes(anchor: str, words: Iterable[str], classes: str = "") -> dict[str, str]:
    classes = f"{classes} attention-cue".strip()
    lights = " ".join(word.replace(" ", "\N{NO-BREAK SPACE}") for word in words)
    return {"href": f"#{anchor}", "data-lights": lights, "class": classes}


def free_anchor(name: str, taken: Container[str]) -> str:
    anchor, number = name, 1
    while anchor in taken:
        number += 1
        anchor = f"{name}-{number}"
    return anchor
