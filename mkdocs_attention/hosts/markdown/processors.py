"""Turns a page's blocks into figures, in steps that fit around Markdown's own.

Superfences swallows a formatter's exceptions, so the formatter only leaves a placeholder.
Captions pass through the page's tree, so that their links and inline values work as in prose.
"""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from html import unescape
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import ETX, HTML_PLACEHOLDER, HTML_PLACEHOLDER_RE, STX, AtomicString

from mkdocs_attention.blocks.drawing import inline_assets
from mkdocs_attention.hosts.markdown.context import find_context
from mkdocs_attention.hosts.markdown.locations import PageFile
from mkdocs_attention.project.page import CUE, INLINE_VALUE, Page, Placed, cue_attributes
from mkdocs_attention.project.project import Project, shared_project

if TYPE_CHECKING:
    from mkdocs_attention.hosts.markdown.extension import AttentionExtension

_PLACEHOLDER = '<figure data-attention-block="{}"></figure>'
_PLACEHOLDERS = re.compile(_PLACEHOLDER.format(r"(\d+)"))
_CAPTIONS = re.compile(r'\n?<p data-attention-caption="(\d+)"[^>]*>(.*?)</p>', re.DOTALL)
_CODE_SPAN = re.compile(r"<code\b[^>]*>(.*)</code>")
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
        self.blocks: dict[int, str] = {}
        """The source of each block, by its place in Markdown's stash of raw HTML."""
        self.placed: dict[int, Placed] = {}

    def collect(self, src: str, **_: Any) -> str:
        index = self.md.htmlStash.html_counter
        self.blocks[index] = src
        return _PLACEHOLDER.format(index)

    def _project(self) -> Project:
        project = shared_project(self.extension.settings, self.context.root)
        if not (self.extension.hosted or self.page.placed):
            project.refresh()
        return project


class _Step:
    def __init__(self, conversion: Conversion) -> None:
        self.conversion, self.md = conversion, conversion.md


class _Start(_Step, Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        self.conversion.start(lines)
        return lines


class _Draw(_Step, Treeprocessor):
    def run(self, root: Element) -> None:
        conversion = self.conversion
        if not conversion.blocks:
            return
        # A block in indented code or in a comment was collected too, and must not be published.
        raw = "".join(html for html in self.md.htmlStash.rawHtmlBlocks if isinstance(html, str))
        live = "".join(root.itertext()) + _COMMENT.sub("", raw)
        repeats: Counter[str] = Counter()
        for index, source in conversion.blocks.items():
            if HTML_PLACEHOLDER % index in live:
                locate = partial(conversion.file.block, source, repeats[source])
                placed = conversion.placed[index] = conversion.page.add(source, locate)
                # The id here tells MkDocs and the table of contents that the anchor is taken.
                holder = SubElement(root, "p", {"data-attention-caption": str(index)})
                holder.attrib |= {"id": placed.anchor} if placed.anchor else {}
                holder.text = placed.caption.strip().replace(STX, "").replace(ETX, "")
            repeats[source] += 1
        self._free_from_paragraphs(root)

    def _free_from_paragraphs(self, root: Element) -> None:
        """A block with no blank line around it lies in a paragraph, which cannot hold a figure."""
        marks = "|".join(HTML_PLACEHOLDER % index for index in self.conversion.blocks)
        for parent in list(root.iter()):
            for child in [child for child in parent if child.tag == "p" and not len(child)]:
                pieces = [p.strip() for p in re.split(f"({marks})", child.text or "") if p.strip()]
                if len(pieces) > 1:
                    child.text, after = pieces[0], list(parent).index(child) + 1
                    for piece in reversed(pieces[1:]):
                        parent.insert(after, paragraph := Element("p"))
                        paragraph.text = piece


class _Quote(_Step, Treeprocessor):
    """Fills in inline values, and turns links to a figure's words into cues."""

    def run(self, root: Element) -> None:
        page, file = self.conversion.page, self.conversion.file
        # pymdownx.inlinehilite stashes a span's text, or with `style_plain_text` all of it.
        stash = self.md.htmlStash.rawHtmlBlocks
        listings = {code for listing in root.iter("pre") for code in listing}
        for code in [code for code in root.iter("code") if code not in listings]:
            stashed = HTML_PLACEHOLDER_RE.fullmatch(code.text or "")
            quoted = self._value(str(stash[int(stashed[1])]) if stashed else code.text or "")
            if quoted is not None:
                code.tag, code.text = quoted.tag, quoted.text
                code.attrib |= quoted.attrib
        for index, html in enumerate(stash):
            span = _CODE_SPAN.fullmatch(str(html))
            if span and (quoted := self._value(span[1])) is not None:
                stash[index] = self.md.serializer(quoted)
        for link in root.iter("a"):
            if match := CUE.fullmatch(link.get("href", "")):
                phrase = match[2] or "".join(link.itertext())
                words = page.cue(match[1], phrase, partial(file.text, match[0]))
                link.attrib |= cue_attributes(match[1], words, link.get("class", ""))
                if excerpt := self.conversion.context.excerpt:
                    link.set("data-figure", excerpt + match[1])  # the link leads to the post

    def _value(self, markup: str) -> Element | None:
        """What takes the place of a code span, if it names a value."""
        match = INLINE_VALUE.fullmatch(unescape(re.sub("<[^>]*>", "", markup)))
        if not match:
            return None
        place = partial(self.conversion.file.text, match[0])
        value = self.conversion.page.value(match[1], match[2], place)
        name, role = ("code", "error") if value is None else ("span", "value")
        element = Element(name, {"class": f"attention-{role}"})
        text = match[0] if value is None else value
        element.text = AtomicString(text.replace("&", "&amp;").replace(STX, "").replace(ETX, ""))
        return element


class _Place(_Step, Postprocessor):
    def run(self, text: str) -> str:
        conversion = self.conversion
        # The table of contents sends headings through here as well.
        if "data-attention-caption" not in text:
            return text
        captions = {int(index): caption for index, caption in _CAPTIONS.findall(text)}

        def figure(match: re.Match[str]) -> str:
            placed = conversion.placed.get(int(match[1]))
            if placed and placed.anchor and conversion.context.excerpt:
                placed = replace(placed, anchor=conversion.context.excerpt + placed.anchor)
            return placed.html(captions.get(int(match[1]), "")) if placed else ""

        text = _PLACEHOLDERS.sub(figure, _CAPTIONS.sub("", text))
        conversion.extension.on_page(conversion.page)
        conversion.context.on_page(conversion.page)
        if conversion.context.links_assets:
            return text
        drawings = (placed.drawing for placed in conversion.page.placed if placed.drawing)
        return text + inline_assets(tuple(dict.fromkeys(n for d in drawings for n in d.assets)))


def register(conversion: Conversion) -> None:
    md = conversion.md
    md.preprocessors.register(_Start(conversion), "attention", 1000)
    md.treeprocessors.register(_Draw(conversion), "attention_draw", 21)  # just before inline markup
    md.treeprocessors.register(_Quote(conversion), "attention_quote", 19.5)
    md.postprocessors.register(_Place(conversion), "attention", -100)
