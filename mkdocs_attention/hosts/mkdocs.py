"""The MkDocs plugin: the extension, with watching and a summary."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config.base import ConfigErrors, ConfigWarnings
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from mkdocs_attention.drawing.numbers import counted
from mkdocs_attention.errors import AttentionError
from mkdocs_attention.hosts.markdown.extension import EXTENSION, AttentionExtension, log
from mkdocs_attention.hosts.mkdocs_pages import FigurePages
from mkdocs_attention.hosts.watching import Watcher
from mkdocs_attention.project.project import shared_project

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer


class AttentionPlugin(FigurePages):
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
        self._written: list[str] = []
        self.project.store.on_write = self._written.append
        use_extension(config, AttentionExtension(settings, hosted=True))
        self._start_build()

    def on_serve(self, server: "LiveReloadServer", /, **_: Any) -> None:
        self._watcher = Watcher(self.project.watched_paths(), server.watch)

    def on_shutdown(self) -> None:
        if self._watcher:
            self._watcher.stop()
            self._watcher = None

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        super().on_post_build(config=config)
        if self._watcher:
            self._watcher.paths = self.project.watched_paths()
        if self._figures:
            computed = counted(sum(kind != "models" for kind in self._written), "result")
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
