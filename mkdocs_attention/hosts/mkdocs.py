"""The MkDocs plugin: the extension, with watching, shared asset files and a summary."""

import re
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config.base import ConfigErrors, ConfigWarnings
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url, write_file

from mkdocs_attention.blocks.drawing import BASE_ASSETS, asset_text
from mkdocs_attention.drawing.numbers import counted
from mkdocs_attention.errors import AttentionError
from mkdocs_attention.hosts.deferred import defer
from mkdocs_attention.hosts.markdown.extension import AttentionExtension, log
from mkdocs_attention.hosts.watching import Watcher
from mkdocs_attention.project.project import shared_project

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

EXTENSION = "mkdocs_attention"
_OPENING = '<figure class="attention"'
_NEEDS = re.compile(rf'{_OPENING}[^>]* data-needs="([^"]*)"')


class AttentionPlugin(BasePlugin):  # type: ignore[type-arg]
    _watcher: Watcher | None = None

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """The project checks the settings, so that every host refuses the same ones."""
        self.settings = dict(options)
        return super().load_config({}, config_file_path)

    def on_startup(self, **_: Any) -> None:
        """Its presence keeps this object alive over the rebuilds of `mkdocs serve`."""

    def on_config(self, config: MkDocsConfig) -> None:
        settings = find_settings(config)
        try:
            self.project = shared_project(settings, Path(config.config_file_path or "_").parent)
        except AttentionError as error:
            raise PluginError(f"attention: {error}") from None
        self.project.refresh()
        self.project.store.written = 0
        use_extension(config, AttentionExtension(settings, hosted=True))
        self._assets: set[str] = set()
        self._figures = 0
        if self._watcher:
            self._watcher.paths = self.project.watched_paths()

    def on_serve(self, server: "LiveReloadServer", /, **_: Any) -> None:
        self._watcher = Watcher(self.project.watched_paths(), server.watch)

    def on_shutdown(self) -> None:
        if self._watcher:
            self._watcher.stop()
            self._watcher = None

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
        urls = (get_relative_url(_asset_path(name), page.url) for name in names)
        links = "".join(
            f'<link rel="stylesheet" href="{url}">'
            if url.endswith(".css")
            else f'<script defer src="{url}"></script>'
            for url in urls
        )
        return output.replace(_OPENING, links + _OPENING, 1)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        for name in self._assets:
            write_file(asset_text(name).encode(), str(Path(config.site_dir, _asset_path(name))))
        if self._figures:
            computed = counted(self.project.store.written, "result")
            log.info("attention: %s, %s computed", counted(self._figures, "figure"), computed)


def find_settings(config: MkDocsConfig) -> dict[str, Any]:
    """From under the Markdown extension, the plugin, or both."""
    settings = dict(config.mdx_configs.get(EXTENSION, {}))
    for plugin in config.plugins.values():
        if isinstance(plugin, AttentionPlugin):
            settings |= plugin.settings
    return settings


def use_extension(config: MkDocsConfig, extension: AttentionExtension) -> None:
    listed: list[Any] = config.markdown_extensions
    listed[:] = [e for e in listed if e != EXTENSION and not isinstance(e, AttentionExtension)]
    listed.append(extension)


def _asset_path(name: str) -> str:
    """The content's hash is in the name, so that no reader keeps an old script."""
    stem, suffix = name.split(".")
    return f"assets/attention/{stem}.{sha256(asset_text(name).encode()).hexdigest()[:8]}.{suffix}"
