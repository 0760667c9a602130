"""Keeps figures and error boxes out of the search index, by handing it a copy of each page."""

import re
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from mkdocs_attention.hosts.mkdocs_pages import FIGURE

_ERROR = re.compile(r'<(div|span) class="attention-error[ "].*?</\1>', re.DOTALL)
_END = "</figure>"
_HELD = f'<figure class="attention">{_END}'


def hide_from_search(config: MkDocsConfig) -> None:
    """MkDocs' and Material's search plugins each make a new index for a build, before its files."""
    for plugin in config.plugins.values():
        index = getattr(plugin, "search_index", None)
        if index is not None and hasattr(index, "add_entry_from_context"):
            index.add_entry_from_context = partial(_add_prose, index.add_entry_from_context)
    handlers = config.plugins.events["page_context"]
    for at, handler in enumerate(handlers):
        if handler.__module__ == "material.plugins.search.plugin":
            handlers[at] = _sparing_figures(handler)


def _add_prose(add: Callable[[Page], None], page: Page) -> None:
    prose = copy(page)
    prose.content = page.content and _ERROR.sub("", "".join(_split(page.content)[::2]))
    add(prose)


def _sparing_figures(handler: Callable[..., Any]) -> Callable[..., Any]:
    """Material cuts whatever looks like its own attributes from a page, even in a document's text,
    and is slow at it."""

    def spared(context: Any, *, page: Page, **others: Any) -> Any:
        pieces = _split(page.content or "")
        if len(pieces) == 1:
            return handler(context, page=page, **others)
        page.content = _HELD.join(pieces[::2])
        context = handler(context, page=page, **others)
        pieces[::2] = page.content.split(_HELD)
        page.content = "".join(pieces)
        return context

    return spared


def _split(html: str) -> list[str]:
    """Prose and figures by turns. A pattern would take far longer to find where a figure ends."""
    pieces, at = list[str](), 0
    while (found := FIGURE.search(html, at)) and (end := html.find(_END, found.end())) >= 0:
        pieces += html[at : found.start()], html[found.start() : end + len(_END)]
        at = end + len(_END)
    return [*pieces, html[at:]]
