"""Draws the blocks of one page, and says where in its source a fault lies."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from docutils import nodes
from docutils.utils import get_source_line

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.hosts.markdown.locations import PageFile
from mkdocs_attention.hosts.sphinx.nodes import attention_figure, attention_value
from mkdocs_attention.site.page import Page, Quoted
from mkdocs_attention.site.project import Project


class SphinxPage:
    def __init__(
        self,
        marked: Sequence[nodes.Element],
        project: Project,
        sources: Path,
        warn: Callable[[str], None],
        numfig: Mapping[str, Sequence[int]],
    ) -> None:
        """`numfig` has the numbers that Sphinx gave the page's figures, by anchor, if it did."""
        self._sources = sources
        self._files: dict[Path, PageFile] = {}
        self._quotes: Counter[object] = Counter()
        self.page = Page(lambda: project, warn)
        self.figures = {
            node: self.page.add(node["block"], partial(self.block_line, node), node["fault"])
            for node in marked
            if isinstance(node, attention_figure)
        }
        self.anchors = {
            placed.anchor: node["ids"][0]
            for node, placed in self.figures.items()
            if placed.anchor and node["ids"]
        }
        """A figure's anchor by its id. They differ where a heading has the same name."""
        self.has_numfig = bool(numfig)
        self.numbers = {
            node: ".".join(map(str, numfig.get(next(iter(node["ids"]), ""), [place])))
            for place, node in enumerate(self.figures, 1)
        }
        self.page.numbers = lambda: {
            placed.anchor: self.numbers[node]
            for node, placed in self.figures.items()
            if placed.anchor
        }
        self.quoted = {node: self._quoted(node) for node in marked if node not in self.figures}
        """What each value or cue comes to."""

    def _quoted(self, node: nodes.Element) -> Quoted:
        # Equal ones in one paragraph are told apart by their order.
        alike = (*get_source_line(node), node.get("written"))
        place = partial(self._prose_line, node, self._quotes[alike])
        self._quotes[alike] += 1
        if fault := node.get("fault"):
            return Quoted(error=self.page.report(AttentionError(fault), place()))
        if isinstance(node, attention_value):
            return self.page.quote(node["figure"], node["name"], place)
        return self.page.cue(node["figure"], node["phrase"] or node.astext(), place)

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

    def _prose_line(self, node: nodes.Element, repeat: int) -> str:
        """Inline markup knows only the line where its paragraph starts."""
        name, start, rest = self._from(node)
        written = node.get("written", "")
        as_role = re.escape(written.removeprefix("attention:"))
        ending = r" ?`" if isinstance(node, attention_value) else r"(?![\w,/.-])"
        quote = re.compile(rf"(?:{re.escape(written)}|attention[:}}]`{as_role}){ending}")
        found = (at for at, text in enumerate(rest) for _ in quote.finditer(text))
        return f"{name}:{start + next(islice(found, repeat, None), 0)}"

    def _from(self, node: nodes.Element) -> tuple[str, int, Iterator[str]]:
        """The name of a node's file, its line there, and the lines from that one on."""
        source, line = get_source_line(node)
        path, start = Path(source or node["page"]).absolute(), line or 1
        # An error is shown on the page, which must not tell where the author keeps their files.
        name = Path(os.path.relpath(path, self._sources)).as_posix()
        lines = self._files.setdefault(path, PageFile(name, path, [])).lines
        return name, start, (lines[at] for at in range(start - 1, len(lines)))
