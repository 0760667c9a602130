"""Keeps figures and error boxes out of the search index, by handing it a copy of each page."""

import re
from collections.abc import Callable
from copy import copy
from functools import partial

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from mkdocs_attention.hosts.mkdocs_pages import FIGURE

_ERROR = re.compile(r'<(div|span) class="attention-error[ "].*?</\1>', re.DOTALL)
_END = "</figure>"


def hide_from_search(config: MkDocsConfig) -> None:
    """MkDocs' and Material's search plugins each make a new index for a build, before its files."""
    for plugin in config.plugins.values():
        index = getattr(plugin, "search_index", None)
        if index is not None and hasattr(index, "add_entry_from_context"):
            index.add_entry_from_context = partial(_add_prose, index.add_entry_from_context)


def _add_prose(add: Callable[[Page], None], page: Page) -> None:
    prose = copy(page)
    prose.content = page.content and _ERROR.sub("", _without_figures(page.content))
    add(prose)


def _without_figures(html: str) -> str:
    """A pattern would take far longer to find where a figure ends."""
    *ended, rest = html.split(_END)
    kept = (own[: found.start()] if (found := FIGURE.search(own)) else own + _END for own in ended)
    return "".join(kept) + rest
