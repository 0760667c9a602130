"""A figure outside any site: for a script, or a notebook."""

import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from mkdocs_attention.core.errors import AttentionError, listing
from mkdocs_attention.core.files import save_file
from mkdocs_attention.render.html.markup import attributes, tag
from mkdocs_attention.render.views import ViewChoice
from mkdocs_attention.site.assets import inline_assets
from mkdocs_attention.site.drawing import FORMATS, Drawing, fenced
from mkdocs_attention.site.markup import NO_MATHS

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Figure</title>
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark"></head>
<body class="attention-page"><main>{}</main></body></html>
"""


class _Verbatim(str):
    """Text that a notebook shows as it is, ready to copy."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self)


class Figure:
    """A drawn figure, as `figure` returns it. At the end of a notebook's cell it shows itself.

    Attributes:
        html: The `<figure>` element, without the style sheet and script that it needs.
        block: The block that draws the same figure on a page of a site.

    Example:
        from mkdocs_attention import explain, figure

        drawn = figure(explain("demo", "Rats were given aspirin."), "circle")
        print(drawn.block)
        drawn.save("rats.svg", width="8.5cm")
    """

    def __init__(self, drawing: Drawing, block: Callable[[], str]) -> None:
        self._drawing, self._block = drawing, block

    @cached_property
    def html(self) -> str:
        """The `<figure>` element, without the style sheet and script."""
        from markdown import markdown

        spec = self._drawing.spec
        caption = re.sub(r"^<p>|</p>$", "", markdown(spec.keys.caption or ""))
        return self._drawing.html(caption, spec.keys.id)

    @property
    def block(self) -> str:
        """The fenced block that draws this figure on a page."""
        return _Verbatim(fenced(self._block()))

    def save(
        self,
        path: str | PathLike[str],
        width: float | str | None = None,
        *,
        caption: bool = True,
        view: Mapping[str, str | int] | None = None,
        all_views: bool = False,
    ) -> None:
        """Write the figure to a file.

        Args:
            path: Its ending chooses the format: `.svg`, `.pdf` or `.png` for a picture, `.csv` for
                the numbers, or `.html` for an interactive page. PDF and PNG need the package's
                `export` extra.
            width: A picture's width, such as `"8.5cm"` or `"3.3in"`. A bare number counts pixels.
                By default it is the figure's own `width`, or 640 pixels.
            caption: Whether a picture includes the caption.
            view: The option to draw for each picker, as in `{"document": 2}`.
            all_views: Whether to write a file for each option of the pickers that `view` does not
                name. The files have names such as `NAME--document-2.svg`.
        """
        path = Path(path).expanduser()
        format = path.suffix.lower().removeprefix(".")
        if format not in (*FORMATS, "html", "htm"):
            endings = listing(f".{name}" for name in (*FORMATS, "html"))
            raise AttentionError(f"Cannot save '{path.name}': end its name in one of {endings}.")
        if not isinstance(view or {}, Mapping):
            raise AttentionError("'view' has an option for each picker, as in {'document': 2}.")
        choice = ViewChoice({name: [str(own)] for name, own in (view or {}).items()}, all_views)
        files = choice.files(self._drawing.part, [format])
        if fault := choice.fault():
            raise fault
        for ending, _, picks in files:
            if format in FORMATS:
                content = self._drawing.export(format, width, caption, picks=picks)
            else:
                content = _PAGE.format(self.html + inline_assets(self._drawing.assets)).encode()
            save_file(path.with_stem(path.stem + ending) if all_views else path, content)

    def __repr__(self) -> str:
        return f"<Figure: {', '.join(self._drawing.spec.idioms)}>"

    def _repr_html_(self) -> str:
        """Jupyter strips styles, scripts and SVG from a notebook that is not yet trusted. That
        leaves a picture, which the style sheet otherwise swaps for the live figure."""
        picture = self._picture()
        live = tag("div", self.html, class_="attention-live", hidden=bool(picture))
        content = inline_assets((*self._drawing.assets, "notebook.css")) + live + (picture or "")
        # MathJax would take a text with two prices in it for a formula.
        return tag("div", content, class_=f"attention-notebook {NO_MATHS}")

    def _picture(self) -> str | None:
        try:
            svg = b64encode(self._drawing.export("svg", caption=True)).decode()
        except AttentionError:
            return None
        alt = "The figure. Trust the notebook to make it interactive."
        return f"<img{attributes({'src': f'data:image/svg+xml;base64,{svg}', 'alt': alt})}>"
