"""A site as the command line sees it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from mkdocs_attention.hosts.sites.faults import FOREIGN, blaming_config, page_fault
from mkdocs_attention.site.drawing import BlockDrawing
from mkdocs_attention.site.page import Page
from mkdocs_attention.site.project import Project


@dataclass(frozen=True)
class PageSource:
    """A page that is yet to be read."""

    name: str
    path: Path | None
    draw: Callable[[], Iterable[Page]]
    """A plugin may convert parts of a page by themselves, and each then has its own blocks."""


@dataclass
class Site:
    config: Path
    project: Project
    find_sources: Callable[["Site"], Iterable[PageSource]]
    """Called only if the pages are needed. Draw each before asking for the next."""
    cleanup: ExitStack = field(default_factory=ExitStack)
    warnings: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Those of the warnings that kept a whole page from being read."""
    asked_for: list[Path] = field(default_factory=list)
    """The files of corpora, models or the store that it publishes whole. Known after a visit."""

    def __post_init__(self) -> None:
        self.project.refresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with blaming_config(self.config):
            self.cleanup.close()

    @contextmanager
    def drawing_by(self, draw: Callable[[BlockDrawing], BlockDrawing]) -> Iterator[None]:
        """A program that calls a command may go on to build with the same project."""
        before, self.project.draw = self.project.draw, draw
        try:
            yield
        finally:
            self.project.draw = before

    def sources(self) -> Iterator[PageSource]:
        with blaming_config(self.config):
            yield from self.find_sources(self)

    def draw(self, source: PageSource) -> list[Page]:
        try:
            with self.drawing_by(self.project.draw or BlockDrawing.drawn):
                return list(source.draw())
        except FOREIGN as error:
            self.unread.append(page_fault(error, source.name, source.path, self.project.root))
            self.warnings.append(self.unread[-1])
            return []

    def visit(
        self, description: str, wanted: Callable[[PageSource], bool] | None = None
    ) -> Iterator[tuple[str, Page]]:
        from mkdocs_attention.analyses.progress import progress

        with progress(description, None, "page") as bar:
            for source in filter(wanted, self.sources()):
                for page in self.draw(source):
                    yield source.name, page
                bar.update()
