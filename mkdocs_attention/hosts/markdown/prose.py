"""The prose around figures: inline values, cues, and what was meant to be one or to be a block."""

import re
from collections.abc import Iterator
from html import unescape
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.util import ETX, HTML_PLACEHOLDER_RE, STX, AtomicString

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.text import references
from mkdocs_attention.hosts.markdown.locations import OPENING, PageFile
from mkdocs_attention.render.html.markup import escape, literal, tag
from mkdocs_attention.site.page import Page, Quoted, cue_attributes, error_span
from mkdocs_attention.site.values import is_familiar

CAPTION = "data-attention-caption"
_CODE_SPAN = re.compile(r"<code\b[^>]*>(.*)</code>")
_UNCLOSED = (
    "This fence is not closed, or is malformed, so it draws nothing. A block lies between a line "
    "of just {0}attention and a line of just {0}, which are indented alike."
)


class Prose:
    def __init__(self, md: Markdown, page: Page, file: PageFile, excerpt: str) -> None:
        self._stash, self._page, self._file, self._excerpt = md.htmlStash, page, file, excerpt

    def mark_unclosed_fences(self, root: Element) -> None:
        """Before inline markup. By now, every fence that Markdown understood has left the text."""
        for element, _ in _outside_listings(root):
            element.text, element.tail = self._marked(element.text), self._marked(element.tail)

    def _marked(self, text: str | None) -> str | None:
        if not text or isinstance(text, AtomicString) or not ("```" in text or "~~~" in text):
            return text
        lines = text.split("\n")
        for at, line in enumerate(lines):
            if (match := OPENING.match(line.strip())) and references.resembles_our_name(match[2]):
                place = self._file.mention("fence", line)
                shown = self._page.report(AttentionError(_UNCLOSED.format(match[1])), place())
                lines[at] = f"{self._stash.store(error_span(shown))} {line}"
        return "\n".join(lines)

    def fill(self, root: Element) -> None:
        """After inline markup: fills in values, and turns links to a figure's words into cues."""
        for element, in_caption in _outside_listings(root):
            if element.tag == "code":
                self._fill_code(element, in_caption)
                continue
            self._fill_stashed(element.text, in_caption)
            if element.tag == "a":
                self._link(element, in_caption)
            for child in element:
                self._fill_stashed(child.tail, in_caption)

    def _fill_code(self, code: Element, in_caption: bool) -> None:
        # pymdownx.inlinehilite stashes a span's text, or with `style_plain_text` all of it.
        stashed = HTML_PLACEHOLDER_RE.fullmatch(code.text or "")
        markup = str(self._stash.rawHtmlBlocks[int(stashed[1])]) if stashed else code.text or ""
        if (quoted := self._quoted(markup, in_caption)) is None:
            return
        code.tag = "span"
        if quoted.text is None:
            code.text = self._stash.store(error_span(quoted.error))
        else:
            code.set("class", "attention-value")
            text = quoted.text.replace("&", "&amp;").replace(STX, "").replace(ETX, "")
            markup = literal(quoted.text)
            is_plain = markup == escape(quoted.text)
            code.text = AtomicString(text) if is_plain else self._stash.store(markup)

    def _fill_stashed(self, text: str | None, in_caption: bool) -> None:
        stash = self._stash.rawHtmlBlocks
        for index in map(int, HTML_PLACEHOLDER_RE.findall(text or "")):
            span = _CODE_SPAN.fullmatch(str(stash[index])) if index < len(stash) else None
            if span and (quoted := self._quoted(span[1], in_caption)):
                value = tag("span", literal(quoted.text or ""), class_="attention-value")
                stash[index] = error_span(quoted.error) if quoted.text is None else value

    def _quoted(self, markup: str, in_caption: bool) -> Quoted | None:
        """What takes the place of a code span, if it names a value or nearly does."""
        code = unescape(re.sub("<[^>]*>", "", markup))
        match = references.INLINE_VALUE.fullmatch(code)
        fault = "" if match else references.value_fault(code, self._page.ids, is_familiar)
        if not (match or fault):
            return None
        place = self._file.mention("code", code, in_caption=in_caption)
        if match:
            quoted = self._page.quote(match[1], match[2], place)
        else:
            quoted = Quoted(error=self._page.report(AttentionError(fault), place()))
        return quoted._replace(error=f"{code} ({quoted.error})") if quoted.error else quoted

    def _link(self, link: Element, in_caption: bool) -> None:
        address = link.get("href", "")
        match = references.CUE.fullmatch(address)
        fault = "" if match else references.cue_fault(address)
        if not (match or fault):
            return
        place = self._file.mention("link", address, in_caption=in_caption)
        if match:
            cue = self._page.cue(match[1], match[2] or "".join(link.itertext()), place)
            link.attrib |= cue_attributes(match[1], cue.words, link.get("class", ""))
            if self._excerpt:
                link.set("data-figure", self._excerpt + match[1])  # the link leads to the post
            error = cue.error
        else:
            link.set("href", "#")
            error = self._page.report(AttentionError(fault), place())
        if error:
            link.tail = f" {self._stash.store(error_span(error))}{link.tail or ''}"


def _outside_listings(root: Element) -> Iterator[tuple[Element, bool]]:
    """Each element in the page's order, and whether it is in a block's caption."""
    listed = {inner for listing in root.iter("pre") for inner in listing.iter()}
    for part in root:
        yield from ((inner, CAPTION in part.attrib) for inner in part.iter() if inner not in listed)
