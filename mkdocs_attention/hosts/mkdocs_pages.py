"""What MkDocs must do for pages with figures: link their assets, and keep them out of search."""

import re
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url, write_file

from mkdocs_attention.blocks.drawing import BASE_ASSETS
from mkdocs_attention.hosts.assets import asset_path, link_relation, write_assets
from mkdocs_attention.hosts.deferred import defer

_OPENING = '<figure class="attention"'
_NEEDS = re.compile(rf'{_OPENING}[^>]* data-needs="([^"]*)"')


class FigurePages(BasePlugin):  # type: ignore[type-arg]
    def __init__(self) -> None:
        self._start_build()

    def _start_build(self) -> None:
        self._assets: set[str] = set()
        self._figures = 0

    @event_priority(10)
    def _hide_from_search(self, context: Any, /, *, page: Page, **_: Any) -> None:
        self._content = page.content
        if page.content and _OPENING in page.content:
            first, *rest = page.content.split(_OPENING)
            page.content = first + "".join(part.partition("</figure>")[2] for part in rest)

    @event_priority(-10)
    def _show_again(self, context: Any, /, *, page: Page, **_: Any) -> None:
        page.content = self._content

    on_page_context = CombinedEvent(_hide_from_search, _show_again)

    @event_priority(50)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig, **_: Any) -> str:
        """The links go beside the first figure, where instant navigation finds them too."""
        if _OPENING not in output:
            return output
        self._figures += output.count(_OPENING)
        names = dict.fromkeys([*BASE_ASSETS, *" ".join(_NEEDS.findall(output)).split()])
        self._assets.update(names)

        def publish(path: str, content: bytes) -> str:
            write_file(content, str(Path(config.site_dir, path)))
            return get_relative_url(path, page.url)

        if len(names) > len(BASE_ASSETS):
            output = defer(output, publish)
        urls = (get_relative_url(asset_path(name), page.url) for name in names)
        links = "".join(
            f'<link rel="{relation}" href="{url}">'
            if (relation := link_relation(name))
            else f'<script defer src="{url}"></script>'
            for name, url in zip(names, urls, strict=True)
        )
        return output.replace(_OPENING, links + _OPENING, 1)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        write_assets(self._assets, Path(config.site_dir))


def enlist(config: MkDocsConfig) -> None:
    """For a site that lists only the Markdown extension. None of the events above has fired yet."""
    if not any(isinstance(plugin, FigurePages) for plugin in config.plugins.values()):
        config.plugins["attention"] = FigurePages()
