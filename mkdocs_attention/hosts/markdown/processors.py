"""Turns a page's blocks into figures, in steps that fit around Markdown's own.

Superfences swallows a formatter's exceptions, so the formatter only leaves a placeholder.
Captions pass through the page's tree, so that their links and inline values work as in prose.
"""

import re
from html import unescape
from itertools import pairwise
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import ETX, HTML_PLACEHOLDER_RE, STX

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.text.references import fence_fault
from mkdocs_attention.hosts.markdown.context import find_context
from mkdocs_attention.hosts.markdown.locations import PageFile
from mkdocs_attention.hosts.markdown.numbering import Numbering
from mkdocs_attention.hosts.markdown.prose import CAPTION, Prose
from mkdocs_attention.site.assets import BASE_ASSETS
from mkdocs_attention.site.page import Page, Placed, error_span
from mkdocs_attention.site.project import Project, shared_project
from mkdocs_attention.site.settings import ARTICLE_SHEET

if TYPE_CHECKING:
    from mkdocs_attention.hosts.markdown.extension import AttentionExtension

_PLACEHOLDER = '<figure data-attention-block="{}"></figure>'
_PLACEHOLDERS = re.compile(_PLACEHOLDER.format(r"(\d+)"))
_CAPTIONS = re.compile(rf'\n?<p {CAPTION}="(\d+)"[^>]*>(.*?)</p>', re.DOTALL)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


class Conversion:
    """The state of one page's conversion."""

    def __init__(self, md: Markdown, extension: "AttentionExtension") -> None:
        self.md, self.extension = md, extension
        self.start([])

    def start(self, lines: list[str]) -> None:
        self.context = self.extension.context or find_context(self.md)
        self.file = PageFile(self.context.page, self.context.path, lines)
        # A post's own page reports the faults of its excerpts.
        warn = (lambda message: None) if self.context.excerpt else self.extension.warn
        self.page = Page(self._project, warn)
        self.prose = Prose(self.md, self.page, self.file, self.context.excerpt)
        self.blocks: dict[int, tuple[str, str]] = {}
        """The language and source of each block, by its place in Markdown's stash of raw HTML."""
        self.placed: dict[int, Placed] = {}
        self.captions: dict[int, Element] = {}
        self.numbering: Numbering | None = None
        self.is_parsed = False
        """Until then, postprocessors get only headings, from the table of contents."""

    def collect(self, src: str, language: str, **_: Any) -> str:
        index = self.md.htmlStash.html_counter
        self.blocks[index] = language, src
        return _PLACEHOLDER.format(index)

    def fault(self, error: AttentionError, written: str) -> str:
        """Report a fault in what is written on the page, and give the text to show in its place."""
        shown = self.page.report(error, self.file.line_with(written))
        return self.md.htmlStash.store(error_span(shown))

    def _project(self) -> Project:
        project = shared_project(self.extension.settings, self.context.root)
        if not self.extension.hosted:
            project.refresh()
        return project


class _Step:
    def __init__(self, conversion: Conversion) -> None:
        self.conversion, self.md = conversion, conversion.md


class _Start(_Step, Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        self.conversion.start(lines)
        return lines


class _NoteListings(_Step, Treeprocessor):
    def run(self, root: Element) -> None:
        listings = (unescape("".join(listing.itertext())) for listing in root.iter("pre"))
        self.conversion.file.listed = {line.strip() for t in listings for line in t.split("\n")}


class _Draw(_Step, Treeprocessor):
    def run(self, root: Element) -> None:
        conversion = self.conversion
        conversion.prose.mark_unclosed_fences(root)
        if not conversion.blocks:
            return
        # A block in indented code or in a comment was collected too, and must not be published.
        raw = "".join(html for html in self.md.htmlStash.rawHtmlBlocks if isinstance(html, str))
        text = "".join(root.itertext()) + _COMMENT.sub("", raw)
        live = set(map(int, HTML_PLACEHOLDER_RE.findall(text)))
        for index, (language, source) in conversion.blocks.items():
            locate = conversion.file.block(language, source)
            if index in live:
                placed = conversion.page.add(source, locate, fence_fault(language))
                conversion.placed[index] = placed
                # The id here tells MkDocs and the table of contents that the anchor is taken.
                holder = conversion.captions[index] = SubElement(root, "p", {CAPTION: str(index)})
                if placed.anchor:
                    holder.set("id", placed.anchor)
                holder.text = placed.caption.strip().replace(STX, "").replace(ETX, "")
        self._free_from_paragraphs(root)

    def _free_from_paragraphs(self, root: Element) -> None:
        """A block with no blank line around it lies in a paragraph, which cannot hold a figure."""
        for parent in list(root.iter()):
            for child in [child for child in parent if child.tag == "p" and not len(child)]:
                text = child.text or ""
                if STX in text and len(pieces := self._pieces(text)) > 1:
                    child.text, after = pieces[0], list(parent).index(child) + 1
                    for piece in reversed(pieces[1:]):
                        parent.insert(after, paragraph := Element("p"))
                        paragraph.text = piece

    def _pieces(self, text: str) -> list[str]:
        marks = (
            m for m in HTML_PLACEHOLDER_RE.finditer(text) if int(m[1]) in self.conversion.blocks
        )
        cuts = [0, *(cut for mark in marks for cut in mark.span()), len(text)]
        return list(filter(None, (text[start:end].strip() for start, end in pairwise(cuts))))


class _Quote(_Step, Treeprocessor):
    def run(self, root: Element) -> None:
        conversion = self.conversion
        conversion.numbering = Numbering(self.md, root, conversion.captions)
        conversion.page.numbers = conversion.numbering.numbers
        conversion.prose.fill(root)
        if conversion.page.placed or conversion.page.faults:
            conversion.extension.on_page(conversion.page)
            conversion.context.on_page(conversion.page)


class _Finish(_Step, Treeprocessor):
    def run(self, root: Element) -> None:
        conversion = self.conversion
        if conversion.numbering and conversion.page.shows_numbers:
            conversion.numbering.show()
        conversion.is_parsed = True


class _Place(_Step, Postprocessor):
    def run(self, text: str) -> str:
        conversion = self.conversion
        if not conversion.is_parsed:
            return text
        captions = {int(index): caption for index, caption in _CAPTIONS.findall(text)}

        def figure(match: re.Match[str]) -> str:
            placed = conversion.placed.get(int(match[1]))
            if placed and placed.anchor and conversion.context.excerpt:
                placed = placed._replace(anchor=conversion.context.excerpt + placed.anchor)
            return placed.html(captions.get(int(match[1]), "")) if placed else ""

        text = conversion.context.move_data(_PLACEHOLDERS.sub(figure, _CAPTIONS.sub("", text)))
        page = conversion.page
        names = [name for placed in page.placed for name in placed.assets]
        if conversion.extension.is_article:
            names.append(ARTICLE_SHEET)
        if page.faults:
            names.append(BASE_ASSETS[0])
        return text + conversion.context.assets(tuple(dict.fromkeys(names)))


def register(conversion: Conversion) -> None:
    md = conversion.md
    md.preprocessors.register(_Start(conversion), "attention", 1000)
    md.treeprocessors.register(_NoteListings(conversion), "attention_listings", 31)  # unhighlighted
    md.treeprocessors.register(_Draw(conversion), "attention_draw", 21)  # just before inline markup
    md.treeprocessors.register(_Quote(conversion), "attention_quote", 19.5)
    md.treeprocessors.register(_Finish(conversion), "attention_finish", -1000)
    md.postprocessors.register(_Place(conversion), "attention", -100)
