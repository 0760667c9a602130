"""Which private files of a docs folder the author asked for, under MkDocs and under Zensical.

To ask is to name one in a `!` line of `exclude_docs`, in the config, or in a page's link.
"""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from html.parser import HTMLParser
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from markdown import markdown
from mkdocs.utils.meta import get_data

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.figures.numbers import counted
from mkdocs_attention.hosts.private import PrivateFiles, mixed_in_warning, names_a_path

_EXTENSIONS = ("admonition", "pymdownx.details", "pymdownx.tabbed")
"""Enough to tell a link from code."""


class Division(NamedTuple):
    """Private files by their names in the docs folder: those asked for, and those held back."""

    asked: dict[str, Path]
    held: dict[str, Path]
    warning: str


def divide_private(
    private: PrivateFiles, files: Mapping[str, Path], exclude_docs: Any, asked: Iterable[str]
) -> Division:
    """`files` are those that the host would publish. `exclude_docs` is MkDocs' `PathSpec`."""
    found = {name: path for name, path in files.items() if path in private}
    lines = exclude_docs.patterns if exclude_docs else ()
    exceptions = [line for line in lines if line.include is False and names_a_path(line.pattern)]
    named = set(map(_normal, asked))
    held = {
        name: path
        for name, path in found.items()
        if name not in named and not any(line.match_file(name) for line in exceptions)
    }
    endings = {path.suffix for path in held.values()}
    pages = [name for name in files if name not in held]
    while held and pages:
        if (page := pages.pop()).endswith(".md"):
            text = files[page].read_text("utf-8-sig", errors="replace")
            if any(ending in text for ending in endings):
                for name in held.keys() & _targets(page, text):
                    del held[name]
                    pages.append(name)
    doubtful = [n for n, path in held.items() if n.endswith(".md") and private.may_be_a_page(path)]
    remedy = "list each page in 'nav' and each document in 'exclude_docs'"
    warning = mixed_in_warning(doubtful, remedy) if doubtful else ""
    return Division({name: found[name] for name in found if name not in held}, held, warning)


def held_note(names: Collection[str]) -> str:
    return (
        f"attention: {counted(len(names), 'file')} of corpora, models or the store kept out of "
        f"the site. To publish one, add a line such as '!/{min(names)}' to 'exclude_docs'."
    )


def named_in(config: Mapping[str, Any]) -> Iterator[str]:
    """The files that a site's config gives to its pages."""
    theme = config.get("theme") or {}
    yield from _strings([config.get(key) for key in ("nav", "extra_css", "extra_javascript")])
    yield from _strings([theme.get("logo"), theme.get("favicon")])


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for entry in value.values() if isinstance(value, Mapping) else value:
            yield from _strings(entry)


def _normal(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/")


def _targets(page: str, text: str) -> Iterator[str]:
    links = _Links()
    links.feed(_html(get_data(text)[0]))
    for link in links.found:
        path = unquote(link.partition("#")[0].partition("?")[0])
        # A link in raw HTML starts from the page's address, which may be a folder.
        for start in (posixpath.dirname(page), page.removesuffix(".md")):
            yield _normal(posixpath.join(start, path))


def _html(text: str) -> str:
    fence = {"name": "attention", "class": "", "format": _caption}
    configs: dict[str, dict[str, Any]] = {
        "pymdownx.highlight": {"use_pygments": False},
        "pymdownx.superfences": {"custom_fences": [fence]},
    }
    return markdown(text, extensions=["extra", *configs, *_EXTENSIONS], extension_configs=configs)


def _caption(block: str, *_: object, **__: object) -> str:
    from mkdocs_attention.site.block_text import read_block

    with suppress(AttentionError):
        return markdown(str(read_block(block).keys.get("caption", "")))
    return ""


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found += (value for name, value in attrs if value and name in ("href", "src"))
