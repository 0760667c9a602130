"""Finds things in the page's file, since front matter and snippets shift Markdown's lines."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, partial
from itertools import accumulate
from pathlib import Path

OPENING = re.compile(r"(`{3,}(?=[^`]*$)|~{3,})[ \t]*\{?[ \t]*\.?([\w-]*)")
"""A line that opens a fence: its signs, and its language."""
_MARGIN = re.compile(r"[\s>]*")
_LIST_MARK = re.compile(r"([-*+:]|\d+\.)\s+")
_HIDDEN = re.compile(r"\A---\n.*?\n---$|<!--.*?(-->|\Z)|^<pre\b.*?(</pre>|\Z)", re.DOTALL | re.M)
_MENTION = re.compile(
    r"(?<![`\\])(?P<ticks>`+)(?!`)(?P<code>(?:(?!\n\n).){1,500}?)(?<!`)(?P=ticks)(?!`)"
    r"""|\](?:\(|: )\s*<?(?P<link>[^()<>\n"`]{1,500})""",
    re.DOTALL,
)


def _bare(text: str) -> str:
    return "".join("".join(line.split()).lstrip(">") for line in text.split("\n"))


class PageFile:
    """Each kind of thing is asked for in the page's order, so that equal ones are told apart."""

    def __init__(self, name: str, path: Path | None, seen: list[str]) -> None:
        """`seen` are the lines that Markdown was given, for a page without a file."""
        self.name, self.path, self.seen = name, path, seen
        self.listed: set[str] = set()
        """Indented code's lines, stripped, which only Markdown can tell from indented prose."""
        self._asked: Counter[Hashable] = Counter()

    @cached_property
    def lines(self) -> list[str]:
        if self.path is None or not self.path.is_file():
            return self.seen
        return self.path.read_text(encoding="utf-8-sig", errors="replace").split("\n")

    def block(self, language: str, source: str) -> Callable[[int], str]:
        """Gives `page:line` for a line of the next such block."""
        return self._next((language.lower().strip("{}"), _bare(source)))

    def mention(self, kind: str, text: str, *, in_caption: bool = False) -> Callable[[], str]:
        """Gives `page:line` for the next such `code` span, `link` or unclosed `fence`."""
        return partial(self._next((kind, _bare(text), in_caption)), 0)

    def line_with(self, text: str) -> str:
        """`page:line` for the first line that has the text."""
        found = (f"{self.name}:{n}" for n, line in enumerate(self.lines, 1) if text in line)
        return next(found, self.name)

    def _next(self, key: Hashable) -> Callable[[int], str]:
        repeat = self._asked[key]
        self._asked[key] += 1

        def place(offset: int) -> str:
            found = self._index.get(key, ())
            # Links may share one definition.
            return (
                f"{self.name}:{found[min(repeat, len(found) - 1)] + offset}" if found else self.name
            )

        return place

    @cached_property
    def _index(self) -> dict[Hashable, list[int]]:
        """Made at the page's first error, and then only once."""
        index: dict[Hashable, list[int]] = defaultdict(list)
        prose, captions = list(self.lines), [""] * len(self.lines)
        for start, end, language in self._fences():
            body = self.lines[start + 1 : end]
            index[language, _bare("\n".join(body))].append(start + 1)
            # Superfences turns a fence down if it cannot read what follows the language.
            if not _bare(self.lines[start]).lower().endswith(("`" + language, "~" + language)):
                index["fence", _bare(self.lines[start]), False].append(start + 1)
            prose[start : end + 1] = [""] * (end + 1 - start)
            if language == "attention":
                captions[start + 1 : end] = body
        prose = ["" if self._is_listed(line) else line for line in prose]
        prose = _HIDDEN.sub(lambda m: "\n" * m[0].count("\n"), "\n".join(prose)).split("\n")
        for number, line in enumerate(prose, 1):
            if OPENING.match(rest := _LIST_MARK.sub("", line.lstrip("> \t"), count=1)):
                index["fence", _bare(rest), False].append(number)
        for lines in (prose, captions):
            starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
            for match in _MENTION.finditer("\n".join(lines)):
                kind = "code" if match["code"] else "link"
                index[kind, _bare(match[kind]), lines is captions].append(
                    bisect(starts, match.start())
                )
        return index

    def _is_listed(self, line: str) -> bool:
        return line.lstrip(">").startswith(("    ", "\t")) and line.strip("> \t") in self.listed

    def _fences(self) -> Iterator[tuple[int, int, str]]:
        """The first and last line of each closed fence, and its language, by superfences' rules."""
        opening, start, depth = None, 0, 0
        for at, line in enumerate(self.lines):
            rest = _MARGIN.sub("", line, count=1)
            margin = len(line[: len(line) - len(rest)].expandtabs(4))
            if opening is None:
                opening, start, depth = OPENING.match(rest), at, margin
            elif rest and margin < depth:
                opening = None
            elif rest.rstrip() == opening[1] and margin == depth:
                yield start, at, opening[2].lower()
                opening = None
