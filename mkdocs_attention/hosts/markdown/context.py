"""What the program that runs Markdown tells us of the page and of its config."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from markdown import Markdown

from mkdocs_attention.project.page import Page


@dataclass(frozen=True)
class Context:
    root: Path
    """The config's folder, which paths are relative to."""
    page: str = "page"
    path: Path | None = None
    excerpt: str = ""
    """In a blog post's excerpt, which shares a page with others: a prefix for its anchors."""
    links_assets: bool = False
    """Whether the host links the assets as files. If not, they are inlined."""
    on_page: Callable[[Page], None] = lambda page: None
    """Called once a page with blocks is drawn."""


def find_context(md: Markdown) -> Context:
    if "relpath" in md.treeprocessors:
        return _mkdocs_context(md)
    if "rendering_context" in md.preprocessors:
        return _zensical_context(md)
    return Context(Path.cwd())


def _mkdocs_context(md: Markdown) -> Context:
    from mkdocs_attention.hosts.mkdocs_pages import enlist

    mkdocs = vars(md.treeprocessors["relpath"])
    file, config = mkdocs["file"], mkdocs["config"]
    root = Path(config.config_file_path or "mkdocs.yml").parent
    path = Path(file.abs_src_path) if file.abs_src_path else None
    context = Context(root, file.src_uri, path, links_assets=True, on_page=lambda _: enlist(config))
    if "excerpt" in md.treeprocessors:
        return replace(context, excerpt=re.sub(r"\W+", "-", file.src_uri.removesuffix("md")))
    return context


def _zensical_context(md: Markdown) -> Context:
    from mkdocs_attention.hosts.zensical import finish_page

    zensical = vars(md.preprocessors["rendering_context"])
    page, config = zensical["page"], zensical["config"]
    root = Path(config["root_dir"])
    finish = partial(finish_page, page.meta, config)
    return Context(root, page.path, root / config["docs_dir"] / page.path, on_page=finish)
