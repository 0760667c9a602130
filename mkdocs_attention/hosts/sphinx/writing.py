"""Puts figures, values and cues in the form that a builder can write."""

from collections import defaultdict
from contextlib import nullcontext
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform

from mkdocs_attention.hosts.sphinx import html, static
from mkdocs_attention.hosts.sphinx.builds import current_build
from mkdocs_attention.hosts.sphinx.nodes import attention_value, our_nodes
from mkdocs_attention.hosts.sphinx.pages import SphinxPage
from mkdocs_attention.site.discretion import as_fault
from mkdocs_attention.site.markup import NO_MATHS
from mkdocs_attention.site.page import NUMBER_CLASS, Quoted, number_label
from mkdocs_attention.site.values import NUMBER


class DrawFigures(SphinxPostTransform):
    """Post-transforms run in the main process. In a forked reader, torch can hang."""

    default_priority = 7  # before `only` removes a figure that prose may quote

    def run(self, **_: Any) -> None:
        self._build = current_build(self.env)
        builder = self._build.builder
        self._interactive = builder.format == "html" and builder.name != "epub"
        pages = defaultdict(list)
        for node in our_nodes(self.document):
            pages[node["page"]].append(node)
        for name, marked in pages.items():
            page = self._build.draw(name, marked)
            for node, quoted in page.quoted.items():
                if quoted.error:
                    _add_error(node, quoted.error)
                if isinstance(node, attention_value):
                    node.replace_self(self._reference(node, quoted, page) or _value(node, quoted))
                else:
                    node.replace_self(self._cue(node, quoted, page))
            if page.page.shows_numbers:
                self._show_numbers(page)
            self._place(name, page)

    def _reference(
        self, node: attention_value, quoted: Quoted, page: SphinxPage
    ) -> nodes.Element | None:
        """LaTeX counts figures for itself."""
        if self._build.builder.format != "latex" or node.get("name") != NUMBER or quoted.error:
            return None
        anchor = page.anchors[node["figure"]]
        return addnodes.number_reference("", quoted.text or "", refid=anchor, title="%s")

    def _show_numbers(self, page: SphinxPage) -> None:
        """Where the builder does not."""
        format = self._build.builder.format
        if format == "latex" or (format == "html" and page.has_numfig):
            return
        for node, number in page.numbers.items():
            for caption in node.findall(nodes.caption):
                label = nodes.inline("", number_label(number), classes=[NUMBER_CLASS])
                caption[:0] = [label, nodes.Text(" ")]

    def _cue(self, node: nodes.Element, quoted: Quoted, page: SphinxPage) -> nodes.inline:
        content = list(node.children)
        if self._interactive:
            anchor = page.anchors.get(node["figure"], node["figure"])
            content = html.cue(content, anchor, quoted.words)
        return nodes.inline("", "", *content)

    def _place(self, name: str, page: SphinxPage) -> None:
        html.remove_data(name, self._build.builder)
        for number, (node, placed) in enumerate(page.figures.items(), 1):
            if self._interactive:
                html.prepare(node, placed, self._build.builder)
                continue
            try:
                with placed.drawing.subject.guard() if placed.drawing else nullcontext():
                    static.place(node, placed, self._build, f"{name}-{number}")
            except Exception as error:
                shown = page.page.report(as_fault(error), page.block_line(node, 0))
                static.place(node, placed._replace(figure=None, error=shown), self._build, "")


def _value(node: attention_value, quoted: Quoted) -> nodes.Element:
    if quoted.text is None:
        return nodes.literal("", node.astext(), classes=["attention-error"])
    return nodes.inline("", quoted.text, classes=["attention-value", *NO_MATHS.split()])


def _add_error(node: nodes.Element, error: str) -> None:
    note = nodes.inline("", f" ({error})", classes=["attention-error", "no-search"])
    node.parent.insert(node.parent.index(node) + 1, note)
