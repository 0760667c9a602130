"""A figure outside any site: for a script, or a notebook."""

import re
from functools import cached_property
from os import PathLike
from pathlib import Path

from mkdocs_attention.blocks.drawing import Drawing, inline_assets
from mkdocs_attention.errors import AttentionError
from mkdocs_attention.files import write_atomically

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Figure</title>
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark"></head>
<body style="max-width:46rem;margin:2rem auto;padding:0 1rem;font-family:system-ui,sans-serif">
<main>{}</main></body></html>
"""


class Figure:
    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing

    @cached_property
    def html(self) -> str:
        """The `<figure>` element, without the style sheet and script."""
        from markdown import markdown

        spec = self._drawing.spec
        caption = re.sub(r"^<p>|</p>$", "", markdown(spec["caption"] or ""))
        return self._drawing.html(caption, spec["id"])

    def save(self, path: str | PathLike[str]) -> None:
        """Write a page that needs no other file."""
        path = Path(path)
        if path.suffix.lower() not in (".html", ".htm"):
            raise AttentionError(f"Cannot save as '{path.suffix}': name the file .html.")
        write_atomically(path, _PAGE.format(self._repr_html_()).encode())

    def _repr_html_(self) -> str:
        return self.html + inline_assets(self._drawing.assets)
