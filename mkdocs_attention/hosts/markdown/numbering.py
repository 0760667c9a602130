"""Numbers a page's figures in one sequence: its blocks, and any other figure with a caption."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.util import HTML_PLACEHOLDER_RE

from mkdocs_attention.render.html.markup import tag
from mkdocs_attention.site.page import NUMBER_CLASS, number_label

_MARKUP = re.compile(
    rf"<!--.*?-->|{HTML_PLACEHOLDER_RE.pattern}|<(?P<tag>/?figure|figcaption|table)\b[^>]*>", re.S
)
_ID = re.compile(r"""\sid=["']?([\w-]+)""")
Label = Callable[[str], None]
"""Starts a caption with these words."""
_Tag = tuple[str, str | None, Label | None]
"""A tag's name, its id, and for a caption the way to label it."""


@dataclass
class _Figure:
    """An outermost one. Those within it share its number."""

    ids: list[str] = field(default_factory=list)
    label: Label | None = None
    is_table: bool = False


class Numbering:
    def __init__(self, md: Markdown, root: Element, captions: Mapping[int, Element]) -> None:
        """`captions` are the blocks', by their places in Markdown's stash of raw HTML."""
        self._stash, self._captions = md.htmlStash.rawHtmlBlocks, captions
        self._root = root

    @cached_property
    def _figures(self) -> list[_Figure]:
        return [own for own in self._find(self._root) if own.label and not own.is_table]

    def numbers(self) -> dict[str, str]:
        return {id: str(n) for n, figure in enumerate(self._figures, 1) for id in figure.ids}

    def show(self) -> None:
        # From the last, so that the places of the others in raw HTML hold.
        for number, figure in reversed(list(enumerate(self._figures, 1))):
            if figure.label:
                figure.label(number_label(str(number)))

    def _find(self, root: Element) -> Iterator[_Figure]:
        depth, figure = 0, _Figure()
        for name, id, label in self._in_element(root):
            if name == "figure":
                depth += 1
                figure.ids += [id] if id else []
            elif name == "/figure" and depth:
                if not (depth := depth - 1):
                    yield figure
                    figure = _Figure()
            elif name == "table" and depth:
                figure.is_table = True
            elif label and (depth == 1 or (depth and not figure.label)):
                figure.label = label

    def _in_element(self, element: Element) -> Iterator[_Tag]:
        label = partial(_label_element, element) if element.tag == "figcaption" else None
        yield element.tag, element.get("id"), label
        yield from self._in_text(element.text)
        for child in element:
            yield from self._in_element(child)
            yield from self._in_text(child.tail)
        yield f"/{element.tag}", None, None

    def _in_text(self, text: str | None) -> Iterator[_Tag]:
        for index in HTML_PLACEHOLDER_RE.findall(text or ""):
            yield from self._in_stash(int(index))

    def _in_stash(self, index: int) -> Iterator[_Tag]:
        if (caption := self._captions.get(index)) is not None:
            yield "figure", caption.get("id"), None
            yield "figcaption", None, partial(_label_element, caption)
            yield "/figure", None, None
        elif index < len(self._stash) and isinstance(markup := self._stash[index], str):
            for match in _MARKUP.finditer(markup):
                if match["tag"] == "figcaption":
                    yield "figcaption", None, partial(self._label_markup, index, match.end())
                elif match["tag"]:
                    yield match["tag"], next(iter(_ID.findall(match[0])), None), None
                elif match[1]:
                    yield from self._in_stash(int(match[1]))

    def _label_markup(self, index: int, at: int, words: str) -> None:
        markup = str(self._stash[index])
        self._stash[index] = f"{markup[:at]}{tag('span', words, class_=NUMBER_CLASS)} {markup[at:]}"


def _label_element(caption: Element, words: str) -> None:
    if len(caption) and caption[0].tag == "p" and not (caption.text or "").strip():
        caption = caption[0]
    # pymdownx.blocks.caption may have numbered it, in a sequence of its own.
    if (label := caption.find("span[@class='caption-prefix']")) is None:
        caption.insert(0, label := Element("span"))
        label.tail, caption.text = f" {caption.text or ''}", None
    label.set("class", NUMBER_CLASS)
    label.text = words
