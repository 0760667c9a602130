"""Sites whose pages go through Python-Markdown: MkDocs', ProperDocs', Zensical's, and any other."""

import logging
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from click import ClickException
from markdown import Markdown

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.hosts.markdown.context import Context
from mkdocs_attention.hosts.markdown.extension import EXTENSION, AttentionExtension
from mkdocs_attention.hosts.sites.site import Pages, Site
from mkdocs_attention.project.page import Page
from mkdocs_attention.project.project import shared_project


def mkdocs_site(path: Path) -> Site:
    """ProperDocs' config has the same format."""
    from mkdocs.config import load_config
    from mkdocs.exceptions import MkDocsException
    from mkdocs.structure import pages
    from mkdocs.structure.files import File, get_files

    from mkdocs_attention.hosts.mkdocs import find_settings, use_extension

    try:
        config = load_config(str(path))
    except MkDocsException as error:
        raise AttentionError(f"{path}: {error.message}") from None
    # Broken links are the build's to report.
    logging.getLogger("mkdocs.structure").setLevel(logging.ERROR)

    def find_pages(extension: AttentionExtension) -> Pages:
        use_extension(config, extension)
        files = get_files(config)

        def draw(file: File) -> Page | None:
            page = config._current_page = pages.Page(None, file, config)
            page.read_source(config)
            return _capturing(extension, lambda: page.render(config, files))

        return {file.src_uri: partial(draw, file) for file in files.documentation_pages()}

    return _site(find_settings(config), path, find_pages)


def zensical_site(path: Path) -> Site:
    try:
        from zensical.config import parse_config
        from zensical.markdown.render import render
    except ModuleNotFoundError:
        raise AttentionError(f"To read {path}, install Zensical: pip install zensical") from None
    try:
        config = parse_config(str(path.resolve()))
    except (ClickException, ValueError) as error:
        raise AttentionError(f"{path}: {error}") from None
    if EXTENSION not in (listed := config["markdown_extensions"]):
        raise AttentionError(f"{path} lacks the table [project.markdown_extensions.{EXTENSION}].")

    def find_pages(extension: AttentionExtension) -> Pages:
        listed[listed.index(EXTENSION)] = extension
        root = path.resolve().parent
        return _files(extension, root, root / config["docs_dir"], partial(render, url=""))

    return _site(config["mdx_configs"].get(EXTENSION, {}), path, find_pages)


def bare_site(path: Path, settings: dict[str, Any]) -> Site:
    """A file of just the settings: the pages are the Markdown files in and under its folder."""

    def find_pages(extension: AttentionExtension) -> Pages:
        def convert(text: str, name: str) -> str:
            return Markdown(extensions=["admonition", "md_in_html", extension]).convert(text)

        return _files(extension, path.resolve().parent, path.resolve().parent, convert)

    return _site(settings, path, find_pages)


def _site(
    settings: Mapping[str, Any], config: Path, find_pages: Callable[[AttentionExtension], Pages]
) -> Site:
    extension = AttentionExtension(settings, hosted=True)
    site = Site(shared_project(settings, config.resolve().parent), lambda _: find_pages(extension))
    extension.warn = site.warnings.append
    return site


def _files(
    extension: AttentionExtension, root: Path, folder: Path, convert: Callable[[str, str], object]
) -> Pages:
    def draw(name: str) -> Page | None:
        extension.context = Context(root, name, folder / name)
        try:
            text = (folder / name).read_text("utf-8-sig")
        except UnicodeDecodeError:
            raise AttentionError(f"{name} is not UTF-8: save it in that encoding.") from None
        return _capturing(extension, lambda: convert(text, name))

    found = sorted(file.relative_to(folder) for file in folder.rglob("*.md"))
    return {
        file.as_posix(): partial(draw, file.as_posix())
        for file in found
        if not any(p.startswith(".") or p in ("node_modules", "site-packages") for p in file.parts)
    }


def _capturing(extension: AttentionExtension, convert: Callable[[], object]) -> Page | None:
    pages: list[Page] = []
    extension.on_page = pages.append
    convert()
    return next(iter(pages), None)
