"""A figure's markup, but for the caption and anchor that its page gives it."""

from collections.abc import Sequence
from typing import NamedTuple

from mkdocs_attention.render.html.markup import tag
from mkdocs_attention.site.assets import BASE_ASSETS

NO_MATHS = "tex2jax_ignore mathjax_ignore"
"""Keeps MathJax off the text that scripts write later, and off that of pickers."""


class FigureMarkup(NamedTuple):
    content: str
    idioms: Sequence[str]
    name: str | None
    assets: Sequence[str]
    wide: bool

    def html(self, caption: str, anchor: str | None) -> str:
        """`caption` is markup. It must be the last child."""
        return tag(
            "figure",
            self.content + (tag("figcaption", caption) if caption else ""),
            class_="attention",
            data_idiom=" ".join(self.idioms),
            id=anchor,
            data_name=self.name,
            data_needs=" ".join(self.assets[len(BASE_ASSETS) :]) or None,
            data_wide=self.wide,
            data_search_exclude=True,
        )
