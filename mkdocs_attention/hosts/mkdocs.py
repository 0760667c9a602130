"""The MkDocs plugin: the extension, with private files held back, watching and a summary."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import TYPE_CHECKING, Any

from mkdocs.config.base import ConfigErrors, ConfigWarnings
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import CombinedEvent
from mkdocs.structure.files import Files
from mkdocs.utils import is_markdown_file

from mkdocs_attention.core.collector import exit_quickly
from mkdocs_attention.core.errors import AttentionError, listing
from mkdocs_attention.figures.numbers import counted
from mkdocs_attention.hosts.docs_folder import held_note
from mkdocs_attention.hosts.markdown.extension import EXTENSION, AttentionExtension, log
from mkdocs_attention.hosts.mkdocs_article import (
    use_article_theme,
    without_statistics,
    write_article_theme,
)
from mkdocs_attention.hosts.mkdocs_files import hold_back, outdate_figures
from mkdocs_attention.hosts.mkdocs_pages import FigurePages, first, last
from mkdocs_attention.hosts.mkdocs_search import hide_from_search
from mkdocs_attention.hosts.private import PrivateFiles
from mkdocs_attention.hosts.spelling import restore_spelling
from mkdocs_attention.hosts.watching import Watcher, file_states
from mkdocs_attention.site.project import shared_project

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer


class AttentionPlugin(FigurePages):
    _watcher: Watcher | None = None
    _signals: TemporaryDirectory[str] | None = None
    _keeps_pages = False
    """Under `serve --dirty`, where a page's figures are kept for as long as their inputs are."""
    _drawn_from: object = None

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """The project checks the settings, so that every host refuses the same ones."""
        self.settings = dict(options)
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Its presence also keeps this object alive over the rebuilds of `mkdocs serve`."""
        self._watcher = Watcher() if command == "serve" else None
        self._keeps_pages, self._drawn_from = dirty and command == "serve", None
        exit_quickly()

    def on_config(self, config: MkDocsConfig) -> None:
        self._start_build(config)
        use_extension(config, AttentionExtension(find_settings(config), hosted=True))
        settings = self.project.settings
        if settings.article:
            use_article_theme(config)
        if settings.bibliography and (path := self.project.root / settings.bibliography).is_file():
            config.watch.append(str(path))

    def _start_build(self, config: MkDocsConfig) -> None:
        path = Path(config.config_file_path or "mkdocs.yml")
        try:
            self.project = shared_project(find_settings(config), path.parent)
        except AttentionError as error:
            raise PluginError(f"{path.name}: {error}") from None
        self.project.previewing = self._watcher is not None
        self._follow()
        self.project.refresh()
        self._written: list[str] = []
        self.project.store.on_write = self._written.append
        self._held: list[str] = []
        self._inputs: object = None
        self._start_pages()

    @first
    def _before_other_plugins(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self._private = PrivateFiles(self.project, [Path(config.docs_dir)])
        self._hold_back(files, config)

    @last
    def _after_other_plugins(self, files: Files, /, *, config: MkDocsConfig) -> None:
        # A blog has taken its posts out for now, and their links with them.
        self._hold_back(files, config, self._asked)
        hide_from_search(config)
        if self._keeps_pages and not self.project.unstored_models():
            self._inputs = self.project, [file_states(path) for path in self._private.paths]
        if self._inputs is None or self._inputs != self._drawn_from:
            outdate_figures(files)
        self._drawn_from = None  # until the build succeeds

    on_files = CombinedEvent(_before_other_plugins, _after_other_plugins)

    @first
    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        """Only now is it known which pages are published, and which files a user's code reads."""
        if self._asked or self.project.watched_paths() != self._private.paths:
            self._hold_back_late(files, config)

    def _hold_back(
        self, files: Files, config: MkDocsConfig, asked: Iterable[str] = ()
    ) -> list[str]:
        found = hold_back(self._private, files, config, asked)
        self._asked: dict[str, Path] = found.asked
        self._held += found.held
        if found.warning:
            log.warning(found.warning)
        return list(found.held)

    def _hold_back_late(self, files: Files, config: MkDocsConfig) -> None:
        self._private = PrivateFiles(self.project, [Path(config.docs_dir)])
        if page := next(filter(is_markdown_file, self._hold_back(files, config)), None):
            raise PluginError(
                f"{page} belongs to a corpus or model, and is in the navigation already. "
                "List it in 'exclude_docs'."
            )

    def asked_for(self) -> list[Path]:
        """The private files that the site publishes. Call it once its files are gathered."""
        return list(self._asked.values())

    def _follow(self) -> None:
        if self._watcher:
            self._watcher.follow(self.project.watched_paths())

    def on_post_template(self, output: str, /, **_: Any) -> str:
        return without_statistics(output) if self.project.settings.article else output

    on_post_page = CombinedEvent(*FigurePages.on_post_page.methods, on_post_template)

    def on_serve(self, server: "LiveReloadServer", /, **_: Any) -> None:
        """The server watches a signal file, which is written whenever the real paths change."""
        if self._watcher:
            self._signals = TemporaryDirectory(prefix="mkdocs-attention-")
            signal = Path(self._signals.name, "signal")
            server.watch(self._signals.name)
            self._watcher.start(lambda: signal.write_text(str(monotonic())))

    def on_shutdown(self) -> None:
        if self._watcher:
            self._watcher.stop()
        if self._signals:
            self._signals.cleanup()
        self._watcher = self._signals = None

    @last
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._finish_pages(config)
        if self.project.settings.article:
            write_article_theme(config)
        self._follow()
        self._drawn_from = self._inputs
        if self._held:
            log.info(held_note(self._held))
        if figures := sum(self._figures.values()):
            computed = counted(sum(kind != "models" for kind in self._written), "result")
            unstored = listing(self.project.unstored_models())
            besides = f", besides those of {unstored}, which are not stored" if unstored else ""
            log.info("attention: %s, %s computed%s", counted(figures, "figure"), computed, besides)

    @classmethod
    def join(cls, config: MkDocsConfig, files: Files) -> None:
        """For a build that is reading its pages, where another plugin added the extension."""
        if not any(isinstance(plugin, cls) for plugin in config.plugins.values()):
            plugin = cls()
            plugin.load_config({})
            config.plugins["attention"] = plugin
            plugin._start_build(config)
            plugin._hold_back_late(files, config)
            hide_from_search(config)


def find_settings(config: MkDocsConfig) -> dict[str, Any]:
    """From under the Markdown extension, the plugin, or both."""
    settings = dict(config.mdx_configs.get(EXTENSION, {}))
    listed: list[Any] = [*config.markdown_extensions, *config.plugins.values()]
    for holder in listed:
        if isinstance(holder, AttentionExtension | AttentionPlugin):
            settings |= holder.settings
    restore_spelling(settings, Path(config.config_file_path or "mkdocs.yml"))
    return settings


def use_extension(config: MkDocsConfig, extension: AttentionExtension) -> None:
    listed: list[Any] = config.markdown_extensions
    listed[:] = [e for e in listed if e != EXTENSION and not isinstance(e, AttentionExtension)]
    listed.append(extension)
