"""What the program that runs Markdown tells us of the page and of its config."""

import re
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from traceback import walk_stack
from typing import Any, NamedTuple

from markdown import Markdown

from mkdocs_attention.site.assets import inline_assets
from mkdocs_attention.site.page import Page


class Context(NamedTuple):
    root: Path
    """The config's folder, which paths are relative to."""
    page: str = "page"
    path: Path | None = None
    excerpt: str = ""
    """In a blog post's excerpt, which shares a page with others: a prefix for its anchors."""
    assets: Callable[[tuple[str, ...]], str] = inline_assets
    """The markup that gives the page these style sheets and scripts."""
    move_data: Callable[[str], str] = str
    """Takes heavy data out of the page's markup, where no later step of the host does."""
    on_page: Callable[[Page], None] = lambda page: None
    """Called once a page with blocks is drawn."""
    meta: Mapping[str, Any] = {}
    """The page's front matter."""


def find_context(md: Markdown) -> Context:
    if "relpath" in md.treeprocessors:
        return _mkdocs_context(md)
    if "rendering_context" in md.preprocessors:
        return _zensical_context(md)
    _list_the_plugin()
    return Context(Path.cwd())


def _list_the_plugin() -> None:
    """Give the plugin to a site that lists only the extension, since only it can hold files back.

    MkDocs tries out the extensions while it checks its config, and has yet to load the plugins.
    It tells an extension nothing, so the config is found among our callers.
    """
    for frame, _ in walk_stack(sys._getframe()):
        if frame.f_globals.get("__name__") in ("mkdocs.config.base", "properdocs.config.base"):
            config: Any = frame.f_locals.get("self")
            if hasattr(config, "mdx_configs") and hasattr(config, "plugins"):
                config["plugins"] = _with_plugin(config["plugins"])
                return


def _with_plugin(listed: object) -> object:
    """`plugins` as it was typed; MkDocs reports what is neither a list nor a mapping."""
    if type(listed) is dict:
        return listed | {"attention": listed.get("attention")}
    if isinstance(listed, list | tuple | None):
        entries = ["search"] if listed is None else listed
        is_there = any("attention" in (e if isinstance(e, dict) else [e]) for e in entries)
        return entries if is_there else [*entries, "attention"]
    return listed


def _mkdocs_context(md: Markdown) -> Context:
    from mkdocs_attention.hosts.mkdocs import AttentionPlugin

    mkdocs = vars(md.treeprocessors["relpath"])
    file, config = mkdocs["file"], mkdocs["config"]
    AttentionPlugin.join(config, mkdocs["files"])
    root = Path(config.config_file_path or "mkdocs.yml").parent
    path = Path(file.abs_src_path) if file.abs_src_path else None
    context = Context(root, file.src_uri, path, assets=lambda _: "")  # the plugin links them
    if "excerpt" in md.treeprocessors:
        return context._replace(excerpt=re.sub(r"\W+", "-", file.src_uri.removesuffix("md")))
    return context._replace(meta=file.page.meta) if file.page else context


def _zensical_context(md: Markdown) -> Context:
    from mkdocs_attention.hosts.zensical import finish_page, link_assets, move_data, start_page

    zensical = vars(md.preprocessors["rendering_context"])
    page, config = zensical["page"], zensical["config"]
    root = Path(config["root_dir"])
    path = root / config["docs_dir"] / page.path
    start_page(page.meta, config, path)
    assets = partial(link_assets, config, page.path)
    on_page = partial(finish_page, page.meta, config, path)
    move = partial(move_data, config, page.path, page.url)
    return Context(
        root, page.path, path, assets=assets, move_data=move, on_page=on_page, meta=page.meta
    )
