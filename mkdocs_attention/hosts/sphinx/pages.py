"""Draws the blocks of one page, and says where in its source a fault lies."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from docutils import nodes
from docutils.utils import get_source_line

from mkdocs_attention.hosts.markdown.locations import PageFile
from mkdocs_attention.hosts.sphinx.nodes import attention_cue, attention_figure, attention_value
from mkdocs_attention.project.page import Page, Placed
from mkdocs_attention.project.project import Project


class SphinxPage:
    def __init__(
        self,
        marked: Sequence[nodes.Element],
        project: Project,
        sources: Path,
        warn: Callable[[str], None],
    ) -> None:
        self._sources = sources
        self.page = Page(lambda: project, warn)
        self.figures: list[tuple[attention_figure, Placed]] = [
            (node, self.page.add(node["block"], partial(self.block_line, node)))
            for node in marked
            if isinstance(node, attention_figure)
        ]
        self.anchors = {
            placed.anchor: node["ids"][0]
            for node, placed in self.figures
            if placed.anchor and node["ids"]
        }
        """A figure's anchor by its id. They differ where a heading has the same name."""
        self.values = {
            node: self.page.value(node["figure"], node["name"], partial(self._prose_line, node))
            for node in marked
            if isinstance(node, attention_value)
        }
        self.cues = {node: self._words(node) for node in marked if isinstance(node, attention_cue)}

    def _words(self, cue: attention_cue) -> list[str]:
        phrase = cue["phrase"] or cue.astext()
        return self.page.cue(cue["figure"], phrase, partial(self._prose_line, cue))

    def block_line(self, node: attention_figure, line: int) -> str:
        """A directive's options and blank lines lie between its own line and the block's first."""
        name, start, rest = self._from(node)
        own = node["block"].split("\n")
        blank = next((index for index, text in enumerate(own) if text.strip()), None)
        if not line or blank is None:
            return f"{name}:{start}"
        first = re.compile(rf"[\s>]*{re.escape(' '.join(own[blank].split()))}")
        found = (at for at, text in enumerate(rest) if first.fullmatch(" ".join(text.split())))
        return f"{name}:{start + next(found, 2) - blank + line - 1}"

    def _prose_line(self, node: nodes.Element) -> str:
        """Inline markup knows only the line where its paragraph starts."""
        name, start, rest = self._from(node)
        quote = re.compile(rf"attention[:}}]`?{re.escape(node['figure'])}\b")
        detail = node.get("name") or node["phrase"]
        found = (at for at, text in enumerate(rest) if quote.search(text) and detail in text)
        return f"{name}:{start + next(found, 0)}"

    def _from(self, node: nodes.Element) -> tuple[str, int, list[str]]:
        """The name of a node's file, its line there, and the lines from that one on."""
        source, line = get_source_line(node)
        path, start = Path(source or node["page"]).absolute(), line or 1
        # An error is shown on the page, which must not tell where the author keeps their files.
        name = Path(os.path.relpath(path, self._sources)).as_posix()
        return name, start, PageFile(name, path, []).lines[start - 1 :]
