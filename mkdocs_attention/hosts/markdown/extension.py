"""Registers the `attention` fence with superfences, whatever else the user has loaded."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from logging import getLogger
from typing import Any

from markdown import Extension, Markdown
from pymdownx.highlight import HighlightExtension
from pymdownx.superfences import SuperFencesCodeExtension

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.keys import Flag
from mkdocs_attention.core.text.references import fence_fault
from mkdocs_attention.hosts.markdown.context import Context
from mkdocs_attention.hosts.markdown.processors import Conversion, register
from mkdocs_attention.site.page import Page

EXTENSION = "mkdocs_attention"
# MkDocs counts a warning toward --strict only on a logger under this name.
log = getLogger("mkdocs.plugins.attention")


class AttentionExtension(Extension):
    def __init__(self, settings: Mapping[str, Any], *, hosted: bool = False) -> None:
        super().__init__()
        self.settings = settings
        self.hosted = hosted
        """Whether a host refreshes the project before each build, as the plugin does."""
        self.warn: Callable[[str], None] = log.warning
        self.on_page: Callable[[Page], None] = lambda page: None
        self.context: Context | None = None
        """The page, for a caller that Markdown cannot tell us about."""
        self.is_article = False
        with suppress(AttentionError):  # The project reports what is wrong with the settings.
            self.is_article = Flag().parse("article", settings.get("article", False))

    def extendMarkdown(self, md: Markdown) -> None:
        conversion = Conversion(md, self)
        register(conversion)
        if self.is_article:
            from mkdocs_attention.hosts.markdown.article.steps import register_article

            register_article(conversion)
        if bibliography := self.settings.get("bibliography"):
            from mkdocs_attention.hosts.markdown.article.citations import register_citations

            register_citations(conversion, str(bibliography))
        md.registerExtension(_Fence(conversion))


class _Fence(Extension):
    """Markdown resets its extensions once all have loaded, when none can replace the fences."""

    def __init__(self, conversion: Conversion) -> None:
        super().__init__()
        self._conversion = conversion
        self._registered = False

    def reset(self) -> None:
        if self._registered:
            return
        self._registered = True
        fences = _superfences(self._conversion.md).superfences
        ours = {
            "name": "attention",
            "test": lambda language: (language or "").lower() == "attention",
            "formatter": self._conversion.collect,
            "validator": lambda *_, **__: True,
            "reset": None,
        }
        fences.append(ours)
        # Later ones are tried first, so a user's own fence is never taken for a slip.
        fences.insert(1, ours | {"test": lambda language: fence_fault(language or "")})
        in_braces = {
            "test": lambda language: not language,
            "validator": lambda _, given, *__: list(given) == ["attention"],
            "formatter": lambda src, **_: self._conversion.collect(src, "{attention}"),
        }
        fences.insert(1, ours | in_braces)


def _superfences(md: Markdown) -> Any:
    def current() -> Any:
        if "fenced_code_block" not in md.preprocessors:
            return None
        return getattr(md.preprocessors["fenced_code_block"], "extension", None)

    if current() is None:
        loaded = {type(other).__name__: other for other in md.registeredExtensions}
        if not loaded.keys() & {"HighlightExtension", "CodeHiliteExtension"}:
            # Other code blocks keep the plain markup that they had, for the theme to highlight.
            md.registerExtensions([HighlightExtension(use_pygments=False)], {})
        replaced = loaded.get("SuperFencesCodeExtension")
        options = replaced.getConfigs() if replaced else {}
        md.registerExtensions([SuperFencesCodeExtension(**options)], {})
    return current()
