"""Changes to a text: words swapped for others, and text put before or after it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_attention.core.text.passage import Passage, clean
from mkdocs_attention.core.text.phrases import find_phrases, pieces_of
from mkdocs_attention.core.text.spacing import following
from mkdocs_attention.core.text.words import Span

_SPACES = " \t\u00a0"


class Move(NamedTuple):
    """One place where a swap applies."""

    before: Span
    after: Span
    swap: int
    """Its position in the edit's `swaps`."""


@dataclass(frozen=True)
class Edit:
    prepend: str = ""
    """It goes before everything, the title too."""
    append: str = ""
    """It goes after everything, the second text of a pair too."""
    swaps: tuple[tuple[str, str], ...] = ()
    """Words or phrases, each with what replaces it wherever it stands, in any letter case."""

    def apply(self, passage: Passage) -> Passage:
        title, body, pair = self.parts(*passage.parts)
        return Passage.join(body, title, pair)

    def parts(self, *parts: str) -> list[str]:
        """A title, a body and a second text, once edited. No swap runs from one into the next."""
        edited = [self.swapped(clean(part))[0] for part in parts]
        filled = [at for at, part in enumerate(edited) if part] or [1]
        edited[filled[0]] = _joined(clean(self.prepend), edited[filled[0]])
        edited[filled[-1]] = _joined(edited[filled[-1]], clean(self.append))
        return edited

    def places(self, text: str) -> Iterator[tuple[Span, int]]:
        """Where its swaps apply, each with its position in `swaps`."""
        positions = {tuple(pieces_of(old)): at for at, (old, _) in enumerate(self.swaps)}
        for start, end in find_phrases(Passage(text), tuple(old for old, _ in self.swaps)):
            if (at := positions.get(tuple(pieces_of(text[start:end])))) is not None:
                yield (start, end), at

    def moves(self, passage: Passage) -> Iterator[Move]:
        """Of an edit that only swaps."""
        was, now = 0, 0
        for part in filter(None, passage.parts):
            text, moves = self.swapped(part)
            for (start, end), (left, right), at in moves:
                yield Move((was + start, was + end), (now + left, now + right), at)
            was, now = was + len(part) + 1, now + len(text) + bool(text)

    def swapped(self, text: str) -> tuple[str, list[Move]]:
        made, moves, done = "", list[Move](), 0
        for (start, end), at in self.places(text):
            made, done = made + text[done:start], end
            new = _cased(*self.swaps[at], found=text[start:end])
            # A word that is taken out takes one of its spaces with it.
            if not new and made.endswith(tuple(_SPACES)) and not text[end : end + 1].isalnum():
                made = made[:-1]
            elif not new and text.startswith(tuple(_SPACES), end) and not made[-1:].isalnum():
                done += 1
            moves.append(Move((start, end), (len(made), len(made) + len(new)), at))
            made += new
        return made + text[done:], moves


def _cased(old: str, new: str, found: str) -> str:
    """The replacement takes on any capitals that the text has and the author's word lacks."""
    if old == new:
        return found
    if found.isupper() and not old.isupper() and sum(map(str.isupper, found)) > 1:
        return clean(new.upper())
    if found[0].istitle() and not old[0].istitle() and new.partition(" ")[0].islower():
        return clean(new[0].title() + new[1:])
    return clean(new)


def _joined(before: str, after: str) -> str:
    return before + following(before, after) if before and after else before + after
