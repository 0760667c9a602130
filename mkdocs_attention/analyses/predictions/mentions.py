"""Finds the words that a block's `target` names: `Jordan`, or `Jordan-2` for the second."""

import re
from collections.abc import Iterator

from mkdocs_attention.core.errors import AttentionError, blaming, unknown
from mkdocs_attention.core.text.words import Span, find_words

_NUMBERED = re.compile(r"(.+)-([1-9]\d{0,5})", re.DOTALL)
_APOSTROPHE = "['’]"


def find_mention(text: str, name: str, start: int = 0) -> Span:
    """As typed if the text has that, so `COVID-19` is no nineteenth `COVID`."""
    numbered = _NUMBERED.fullmatch(name)
    readings = [(name, 1), *([(numbered[1], int(numbered[2]))] if numbered else [])]
    words = list(find_words(text, start))
    most = 0
    for phrase, number in readings:
        for found in _occurrences(text, phrase, start, words):
            if len(found) >= number:
                return found[number - 1]
            most = max(most, len(found))
    with blaming("target"):
        if most:
            times = "once" if most == 1 else f"{most:,} times"
            raise AttentionError(f"There is no '{name}': the text has '{phrase}' {times}.")
        raise unknown(
            "word of the text", name, (text[left:right] for left, right in words), private=True
        )


def mention_of(text: str, span: Span, start: int = 0) -> str:
    """The other way: what names the words at that place."""
    phrase = text[slice(*span)].strip()
    found = next(filter(None, _occurrences(text, phrase, start, list(find_words(text, start)))), [])
    number = sum(left < span[0] for left, _ in found) + 1
    return f"{phrase}-{number}" if 1 < number <= len(found) else phrase


def _occurrences(text: str, phrase: str, start: int, words: list[Span]) -> Iterator[list[Span]]:
    """From the strictest search to the loosest: whole words, then parts of compounds."""
    if not phrase.strip():
        return
    pattern = r"\s+".join(re.sub(_APOSTROPHE, _APOSTROPHE, re.escape(w)) for w in phrase.split())
    inside = {at for left, right in words for at in range(left + 1, right)}

    def is_whole(left: int, right: int) -> bool:
        return left not in inside and (right not in inside or text[right] in "'’")

    def is_part(left: int, right: int) -> bool:
        return not any(at in inside and text[at - 1 : at + 1].isalnum() for at in (left, right))

    for fits in (is_whole, is_part):
        for flags in (re.NOFLAG, re.IGNORECASE):
            matches = re.compile(pattern, flags).finditer(text, start)
            yield [match.span() for match in matches if fits(*match.span())]
