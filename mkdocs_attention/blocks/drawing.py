"""A drawn block."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from mkdocs_attention.blocks.facts import FigureFacts
from mkdocs_attention.blocks.spec import Spec
from mkdocs_attention.drawing.markup import escape, tag
from mkdocs_attention.drawing.parts import Disclosure, Listing, Part, keyboard_stop
from mkdocs_attention.errors import AttentionError
from mkdocs_attention.idioms.compose import compose
from mkdocs_attention.results.subject import Subject

ASSETS = Path(__file__).parent.parent / "assets"
BASE_ASSETS = ("attention.css", "attention.js")


@dataclass(frozen=True)
class Drawing:
    """A figure apart from its host: hosts give it a caption, an anchor and its assets."""

    spec: Spec
    subject: Subject
    part: Part
    facts: FigureFacts
    source: str | None = None
    """The block's text, where the reader may see it."""

    @classmethod
    def of(cls, spec: Spec, subject: Subject, source: str | None = None) -> "Drawing":
        view = compose(subject, list(spec.idioms.values()))
        return cls(spec, subject, view.part, FigureFacts(subject, view.facts), source)

    @cached_property
    def assets(self) -> tuple[str, ...]:
        extra = (name for idiom, _ in self.spec.idioms.values() for name in idiom.assets)
        return (*BASE_ASSETS, *dict.fromkeys(extra))

    def broken_claims(self) -> list[AttentionError]:
        return self.facts.broken_claims(self.spec["expect"] or {})

    def html(self, caption: str = "", anchor: str | None = None) -> str:
        """`caption` is markup."""
        body = self.part.html()
        has_marks = " data-weight=" in body or " data-tip=" in body
        stop = keyboard_stop("figure") if has_marks else {}
        content = tag("div", body, class_="attention-body", **stop)
        if self.source is not None:
            block = Listing(f"```attention\n{self.source.strip()}\n```")
            content += Disclosure("The block that made this figure", [block]).html()
        return tag(
            "figure",
            content + (tag("figcaption", caption) if caption else ""),
            class_="attention",
            data_idiom=" ".join(self.spec.idioms),
            id=anchor,
            data_needs=" ".join(self.assets[len(BASE_ASSETS) :]) or None,
            data_search_exclude=True,
        )


def error_box(message: str, anchor: str | None = None) -> str:
    """Styled in place, since a page without figures loads no style sheet."""
    style = "border:2px solid #d33;padding:.6em 1em;margin:1em 0;overflow-wrap:anywhere"
    return tag("div", escape(message), class_="attention-error", id=anchor, style=style)


@cache
def asset_text(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def inline_assets(names: tuple[str, ...]) -> str:
    """For pages that have no shared files to link to."""
    return "".join(tag("style" if n.endswith(".css") else "script", asset_text(n)) for n in names)
