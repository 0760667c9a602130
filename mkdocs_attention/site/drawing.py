"""A drawn block."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

from mkdocs_attention.core.collector import collecting_rarely
from mkdocs_attention.core.errors import AttentionError, unknown
from mkdocs_attention.core.store import content_key
from mkdocs_attention.figures.parts import ADDRESS, Part, assets_within
from mkdocs_attention.idioms.base import View
from mkdocs_attention.idioms.compose import compose
from mkdocs_attention.idioms.subject import Subject
from mkdocs_attention.render.csv import figure_csv
from mkdocs_attention.render.html.markup import tag
from mkdocs_attention.render.html.parts import keyboard_stop, part_html
from mkdocs_attention.render.html.small_print import small_print_html
from mkdocs_attention.render.paper import on_paper, paper
from mkdocs_attention.render.small_print import Remark, Remarks
from mkdocs_attention.render.views import Picks
from mkdocs_attention.render.width import DEFAULT_WIDTH, Width
from mkdocs_attention.site.assets import BASE_ASSETS, EDITOR_ASSETS
from mkdocs_attention.site.facts import FigureFacts
from mkdocs_attention.site.markup import NO_MATHS, FigureMarkup
from mkdocs_attention.site.spec import Spec
from mkdocs_attention.site.subject import BlockSubject

if TYPE_CHECKING:
    from mkdocs_attention.site.editing import Editor

FORMATS = ("svg", "pdf", "png", "csv")


@dataclass(frozen=True)
class Drawing:
    """A figure apart from its host: hosts give it a caption, an anchor and its assets."""

    spec: Spec
    subject: Subject
    source: str | None = None
    """The block's text, where the reader may see it."""
    download: bool = False

    @cached_property
    def editor(self) -> "Editor | None":
        if not self.spec.keys.editable:
            return None
        from mkdocs_attention.site.editing import Editor

        return Editor(self.spec, self.subject)

    @cached_property
    def view(self) -> View:
        idioms = list(self.spec.idioms.values())
        return compose(self.subject, idioms, self.spec.keys.layout, editable=bool(self.editor))

    @property
    def part(self) -> Part:
        return self.view.part

    @property
    def is_fixed(self) -> bool:
        """Whether it is one SVG, which no script changes."""
        return self.spec.keys.layout == "fixed"

    @property
    def name(self) -> str | None:
        """What the page's address calls a figure that has no `id`."""
        return None

    @cached_property
    def facts(self) -> FigureFacts:
        return FigureFacts(self.subject, lambda: self.view.facts)

    @cached_property
    def _on_page(self) -> tuple[Part, list[Remark]]:
        """The picture, and apart from it the small print."""
        remarks = Remarks()
        return remarks.take(self.part), list(remarks)

    @cached_property
    def body(self) -> str:
        if not self.is_fixed:
            return part_html(self._on_page[0], numbers=self.download)
        from mkdocs_attention.render.svg.page import page_svg

        return page_svg(self.part, self.spec.keys.width or DEFAULT_WIDTH, numbers=self.download)

    def drawn(self) -> Self:
        """Does now whatever may fail."""
        _ = self.body if self.is_fixed else self.view
        return self

    @cached_property
    def assets(self) -> tuple[str, ...]:
        idioms = (idiom.drawing(self.subject) for idiom, _ in self.spec.idioms.values())
        extra = [name for idiom in idioms for name in idiom.assets]
        extra += assets_within(self._on_page[0])
        if self.subject.has_versions:
            extra += ["what_if.css", "swap.js" if self.subject.swaps else "aligned.js"]
        if self.spec.keys.wide:
            extra.append("wide.css")
        if self.editor:
            extra += EDITOR_ASSETS
        if any(name.endswith(".js") for name in extra):
            extra.insert(0, ADDRESS)
        needed = (name for name in extra if not (self.is_fixed and name.endswith(".js")))
        download = ["download.js"] if self.download else []
        return (*BASE_ASSETS, *dict.fromkeys(needed), *download)

    def broken_claims(self) -> list[AttentionError]:
        return self.facts.broken_claims(self.spec.keys.expect or {})

    def html(self, caption: str = "", anchor: str | None = None) -> str:
        """`caption` is markup."""
        return self.markup().html(caption, anchor)

    def markup(self) -> FigureMarkup:
        body = self.body
        has_marks = " data-weight=" in body or " data-tip=" in body
        stop = keyboard_stop("figure") if has_marks else {}
        content = tag("div", body, class_=f"attention-body {NO_MATHS}", **stop)
        if self.editor:
            content = self.editor.html() + content
        # The style sheet sets the small print after the caption.
        content += small_print_html(
            self._on_page[1],
            None if self.source is None else fenced(self.source),
            download=self.download,
            follows=not self.is_fixed,
            classes=NO_MATHS if self.editor else "",
        )
        spec = self.spec
        return FigureMarkup(content, list(spec.idioms), self.name, self.assets, spec.keys.wide)

    def export(
        self,
        format: str,
        width: float | str | None = None,
        caption: bool = False,
        values: Callable[[str, str], str | None] | None = None,
        picks: Picks | None = None,
        small_print: bool = True,
    ) -> bytes:
        """A file that stands alone. `width` is in CSS pixels, or has a unit; else the block's.

        `values` gives the caption's inline values, by figure and name; else they are this one's.
        `picks` choose the view that a picture shows. The CSV holds them all.
        Without `small_print` it is the bare picture, for a host that sets a caption under it.
        """
        from mkdocs_attention.render.svg import captions, convert, sheet

        if format not in FORMATS:
            raise unknown("format", format, FORMATS)
        if format == "csv":
            return figure_csv(self.part)
        line = None
        if caption and self.spec.keys.caption:
            own = values or (lambda _, name: self.facts.text(name))
            line = captions.caption_line(self.spec.keys.caption, own)
        part = on_paper(self.part, picks, line) if small_print else paper(self.part, picks).picture
        if width is None:
            width = self.spec.keys.width or DEFAULT_WIDTH
        title = ", ".join(idiom.title for idiom, _ in self.spec.idioms.values())
        with collecting_rarely():  # A long text is many small shapes, all needed to the end.
            drawn = sheet.stand_alone(part, Width().parse("width", width), title)
            return drawn.svg() if format == "svg" else convert.convert(drawn, format)


@dataclass(frozen=True)
class BlockDrawing(Drawing):
    """One on a site's page, as against one that `figure` makes."""

    subject: BlockSubject

    @property
    def name(self) -> str | None:
        """It follows from what the block shows, so no other figure or new caption changes it."""
        aside = ("caption", "expect", "reveal", "download", "wide")
        shown = (f"{key}: {value}" for key, value in self.spec.written.items() if key not in aside)
        return None if self.spec.keys.id else content_key(sorted(shown))[:4]


def fenced(source: str) -> str:
    """A block as it is typed, in a fence longer than any run of backticks within it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    return f"{fence}attention\n{source.strip()}\n{fence}"
