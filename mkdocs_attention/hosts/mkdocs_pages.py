"""What MkDocs must do for pages with figures: link their assets, and move their heavy data out.

Another plugin may change or encrypt a page at any step. So nothing here touches `page.content`,
and data leaves only a finished page that shows it to everyone.
"""

import re
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from mkdocs_attention.core.files import write_atomically
from mkdocs_attention.hosts.assets import asset_links, asset_path, write_assets
from mkdocs_attention.hosts.deferred import defer, publish, remove_data
from mkdocs_attention.hosts.mkdocs_print import PrintCopies, print_page
from mkdocs_attention.site.assets import BASE_ASSETS

first, last = event_priority(inf), event_priority(-inf)

FIGURE = re.compile(r"""<figure class=["']?attention[\s"'>]""")
"""With any quotes or none, as a plugin that parses or minifies the page may leave it."""
_ERROR = re.compile(r"""<(?:div|span) class=["']?attention-error""")
_NEEDS = re.compile(rf"""{FIGURE.pattern}(?:[^<>]* data-needs=["']?((?: ?\w+\.(?:js|css))+))?""")
_PLACES = (FIGURE, re.compile("</main>"), re.compile("</body>"), re.compile(r"\Z"))
"""Where links go: within the content if they can, where instant navigation finds them too."""
_DATA = "assets/attention"


class FigurePages(BasePlugin):  # type: ignore[type-arg]
    def _start_pages(self) -> None:
        self._needs: dict[str, dict[str, None]] = {}
        """The assets of each page with figures, by its place in the site."""
        self._figures: dict[str, int] = {}
        self._heavy: list[Page] = []
        self._print = PrintCopies()

    @last
    def _prepare_print(self, html: str, /, *, page: Page, config: MkDocsConfig, **_: Any) -> None:
        self._print.prepare(page, config)

    @first
    def _note_figures(self, html: str, /, *, page: Page, **_: Any) -> None:
        name = page.file.dest_uri
        if figures := _NEEDS.findall(html):
            self._figures[name] = max(len(figures), self._figures.get(name, 0))
            needed = [*BASE_ASSETS, *" ".join(figures).split()]
            self._needs.setdefault(name, {}).update(dict.fromkeys(needed))
        elif _ERROR.search(html):
            self._needs.setdefault(name, {BASE_ASSETS[0]: None})

    on_page_content = CombinedEvent(_note_figures, _prepare_print)

    @first
    def _link_first(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """A template may show other pages' figures, as a blog's excerpts do."""
        self._note_figures(output, page=page)
        remove_data(Path(config.site_dir, _DATA), page.file.dest_uri)
        if "data-deferred" in output:
            self._heavy.append(page)
        return self._link(output, page=page, config=config)

    @last
    def _link(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """At the end too: the links may have been encrypted, and a decrypted script never runs."""
        names = self._needs.get(page.file.dest_uri)
        if not names or not output or output.isspace() or asset_path(BASE_ASSETS[0]) in output:
            return output
        write_assets(names, Path(config.site_dir))
        at = next(found.start() for place in _PLACES if (found := place.search(output)))
        return output[:at] + asset_links(names, page.url) + output[at:]

    on_post_page = CombinedEvent(_link_first, _link)

    def _finish_pages(self, config: MkDocsConfig) -> None:
        if joined := print_page(config):
            link = partial(self._link_first, page=joined, config=config)
            _rewrite(joined, lambda html: link(self._print.with_figures(html)))
            self._figures.pop(joined.file.dest_uri, None)
        for page in self._heavy:
            _rewrite(page, partial(defer, save=partial(_publish, page, config)))


def _rewrite(page: Page, change: Callable[[str], str]) -> None:
    if (path := Path(page.file.abs_dest_path)).is_file():
        html = path.read_bytes().decode(errors="surrogateescape")
        if (changed := change(html)) != html:
            write_atomically(path, changed.encode(errors="surrogateescape"))


def _publish(page: Page, config: MkDocsConfig, script: bytes) -> str:
    name = publish(Path(config.site_dir, _DATA), page.file.dest_uri, script)
    return get_relative_url(f"{_DATA}/{name}", page.url)
