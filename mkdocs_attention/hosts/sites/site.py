"""A site as the command line sees it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from mkdocs_attention.project.page import Page
from mkdocs_attention.project.project import Project

Pages = dict[str, Callable[[], Page | None]]
"""By name, a function that draws a page's blocks; it gives None if there are none."""


@dataclass
class Site:
    project: Project
    find_pages: Callable[["Site"], Pages]
    """Called only if the pages are needed, since Sphinx must read them all to find them."""
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.project.refresh()

    @cached_property
    def pages(self) -> Pages:
        return self.find_pages(self)

    def visit(self, description: str) -> Iterator[tuple[str, Page]]:
        from mkdocs_attention.methods.progress import progress

        with progress(description, len(self.pages), "page") as bar:
            for name, draw in self.pages.items():
                if page := draw():
                    yield name, page
                bar.update()
