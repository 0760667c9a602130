"""The key `unit`, checked."""

from collections.abc import Iterable

from mkdocs_attention.core.errors import SafeError, listing
from mkdocs_attention.core.keys import Choice, Kind, Schema, Several, Text
from mkdocs_attention.core.text.passage import Passage, clean
from mkdocs_attention.core.text.phrases import (
    absent_phrases,
    find_phrases,
    pieces_of,
    words_and_phrases,
)
from mkdocs_attention.core.text.units import UNITS, Grouping, phrases_of
from mkdocs_attention.core.text.words import fold

MOST_PHRASES = 1_000
LONGEST_PHRASE = 500
_NAMED, _PHRASES = Choice(*UNITS), Several(Text())


class Units(Kind):
    def parse(self, name: str, value: object) -> Grouping:
        if not isinstance(value, str | list | tuple):
            raise self.refusal(name, value)
        # One word by itself is a unit's name, or a slip for one.
        if isinstance(value, str) and (value.lower() in UNITS or _is_one_word(value)):
            return _NAMED.parse(name, value)
        phrases = _PHRASES.parse(name, value)
        if len(phrases) > MOST_PHRASES or max(map(len, phrases)) > LONGEST_PHRASE:
            raise SafeError(
                f"'{name}' takes at most {MOST_PHRASES:,} phrases, of at most {LONGEST_PHRASE} "
                "characters each."
            )
        if not all(map(pieces_of, phrases)):
            raise SafeError(f"'{name}' has an empty phrase.")
        if all(phrase.lower() in UNITS for phrase in phrases):
            raise SafeError(f"A list in '{name}' holds phrases. Write '{name}: {phrases[0]}'.")
        return tuple(map(clean, phrases))

    def describe(self) -> str:
        return f"{_NAMED.describe()}, or phrases such as [not good, very dull]"

    def schema(self) -> Schema:
        phrase = {"type": "string", "pattern": r"\S\s+\S|[^ -~]"}
        phrases = {"type": "array", "items": Text().schema(), "minItems": 1}
        return {"anyOf": [_NAMED.schema(), phrase, phrases]}


def check_phrases(unit: Grouping, passages: Iterable[Passage]) -> None:
    """A phrase that is nowhere is a slip, which would else leave the figure in plain words."""
    if not (absent := absent_phrases(phrases_of(unit), passages)):
        return
    hint = " For several, write a list: [a b, c d]." if len(unit) == 1 and "," in unit[0] else ""
    raise SafeError(
        f"No text here has the phrase{'s' * (len(absent) > 1)} {listing(absent)}, in whole "
        f"words.{hint}",
        key="unit",
    )


def _is_one_word(value: str) -> bool:
    return len(value.split()) < 2 and (
        value.isascii() or len(pieces_of(value[:LONGEST_PHRASE])) < 2
    )


def cue_words(phrase: str, unit: Grouping) -> list[str]:
    """What a cue's phrase names, in a figure with that unit."""
    found = find_phrases(Passage(phrase), phrases_of(unit))
    spans = words_and_phrases(phrase.replace(",", " "), found, 0, len(phrase))
    return [fold(phrase[start:end]) for start, end in spans]
