"""Finds a block in the page's file, since front matter and snippets shift Markdown's lines."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

_OPENING = re.compile(r"(`{3,}|~{3,})[ \t]*\{?[ \t]*\.?attention\b")


def _bare(line: str) -> str:
    return "".join(line.split()).lstrip(">")


@dataclass
class PageFile:
    name: str
    path: Path | None
    seen: list[str]
    """The lines that Markdown was given, for a page without a file."""

    @cached_property
    def lines(self) -> list[str]:
        if self.path is None or not self.path.is_file():
            return self.seen
        return self.path.read_text(encoding="utf-8-sig", errors="replace").split("\n")

    def block(self, source: str, repeat: int, line: int) -> str:
        """`page:line` for a line of a block. `repeat` counts equal blocks before it."""
        wanted = [_bare(own) for own in source.rstrip().split("\n")] if source.strip() else []
        fences, bare = [], [_bare(found) for found in self.lines]
        for index, found in enumerate(self.lines):
            if _OPENING.search(found):
                rest = bare[index + 1 :]
                after = next(filter(None, rest[len(wanted) :]), "")
                if rest[: len(wanted)] == wanted and after.startswith(("```", "~~~")):
                    fences.append(index + 1)
        return f"{self.name}:{fences[repeat] + line}" if repeat < len(fences) else self.name

    def text(self, wanted: str) -> str:
        """`page:line` for a piece of prose."""
        numbers = (number for number, line in enumerate(self.lines, 1) if wanted in line)
        return next((f"{self.name}:{number}" for number in numbers), self.name)
