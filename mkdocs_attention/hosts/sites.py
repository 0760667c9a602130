"""Goes through a site's blocks without building it."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from markdown import Markdown

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.hosts.markdown.context import Context
from mkdocs_attention.hosts.markdown.extension import AttentionExtension
from mkdocs_attention.project.page import Page
from mkdocs_attention.project.project import Project, shared_project

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")


@dataclass
class Site:
    project: Project
    pages: dict[str, Callable[[], Page | None]]
    """By name, a function that draws a page's blocks; it gives None if there are none."""
    warnings: list[str] = field(default_factory=list)

    def visit(self, description: str) -> Iterator[tuple[str, Page]]:
        from mkdocs_attention.methods.progress import progress

        with progress(description, len(self.pages), "page") as bar:
            for name, draw in self.pages.items():
                if page := draw():
                    yield name, page
                bar.update()


def find_config(given: Path | None) -> Path | None:
    return given or next((Path(name) for name in CONFIG_NAMES if Path(name).is_file()), None)


def open_site(given: Path | None) -> Site:
    config = find_config(given)
    if config is None:
        raise AttentionError("There is no mkdocs.yml here. Name the config with -f.")
    try:
        node = yaml.compose(config.read_bytes(), yaml.BaseLoader)
        keys = {key.value for key, _ in node.value} if isinstance(node, yaml.MappingNode) else None
        if keys is None:
            raise AttentionError(f"{config} holds no settings.")
        if keys & {"site_name", "INHERIT", "plugins"}:
            return _mkdocs_site(config)
        return _bare_site(config, yaml.safe_load(config.read_bytes()))
    except yaml.YAMLError as error:
        raise AttentionError(
            f"{config} is not valid YAML: {' '.join(str(error).split())}"
        ) from None


def _site(settings: dict[str, Any], config: Path) -> tuple[Site, AttentionExtension]:
    site = Site(shared_project(settings, config.resolve().parent), {})
    site.project.refresh()
    extension = AttentionExtension(settings, hosted=True)
    extension.warn = site.warnings.append
    return site, extension


def _capturing(extension: AttentionExtension, convert: Callable[[], object]) -> Page | None:
    pages: list[Page] = []
    extension.on_page = pages.append
    convert()
    return next(iter(pages), None)


def _mkdocs_site(path: Path) -> Site:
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
    site, extension = _site(find_settings(config), path)
    use_extension(config, extension)
    files = get_files(config)

    def draw(file: File) -> Page | None:
        page = config._current_page = pages.Page(None, file, config)
        page.read_source(config)
        return _capturing(extension, lambda: page.render(config, files))

    for file in files.documentation_pages():
        site.pages[file.src_uri] = partial(draw, file)
    return site


def _bare_site(path: Path, settings: dict[str, Any]) -> Site:
    """A file of just the settings: the pages are the Markdown files in and under its folder."""
    site, extension = _site(settings, path)
    root = path.resolve().parent

    def draw(file: Path) -> Page | None:
        extension.context = Context(root, file.relative_to(root).as_posix(), file)
        markdown = Markdown(extensions=["admonition", "md_in_html", extension])
        return _capturing(extension, lambda: markdown.convert(file.read_text("utf-8-sig")))

    for file in sorted(root.rglob("*.md")):
        parts = file.relative_to(root).parts
        if not any(
            part.startswith(".") or part in ("node_modules", "site-packages") for part in parts
        ):
            site.pages["/".join(parts)] = partial(draw, file)
    return site
