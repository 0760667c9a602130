"""The key `swap`, checked."""

from collections.abc import Mapping

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.keys import Kind, Schema, Several, Text
from mkdocs_attention.core.text.passage import clean
from mkdocs_attention.core.text.phrases import pieces_of

MOST_SWAPS = 1_000
LONGEST_SWAP = 500
Choices = tuple[tuple[str, tuple[str, ...]], ...]
"""Words or phrases, each with those that may replace it."""


class Swaps(Kind):
    def parse(self, name: str, value: object) -> Choices:
        if not isinstance(value, Mapping) or not value:
            raise self.refusal(name, value)
        if len(value) > MOST_SWAPS:
            raise SafeError(f"'{name}' takes at most {MOST_SWAPS:,} words or phrases.")
        found: dict[tuple[str, ...], tuple[str, tuple[str, ...]]] = {}
        for key, given in value.items():
            old = _phrase(name, Text().parse(name, key))
            if not (form := tuple(pieces_of(old))):
                raise SafeError(f"'{name}' has an empty word to replace.")
            if form in found:
                raise SafeError(f"'{name}' lists '{old}' twice: letter case does not count.")
            if given is None:
                raise SafeError(
                    f"Say what replaces '{old}', as in {{good: [dull, not good]}}. To take it "
                    'out, write "".'
                )
            new = (_phrase(name, own) for own in Several(Text()).parse(f"{name}: {old}", given))
            if not (others := tuple(own for own in dict.fromkeys(new) if own != old)):
                raise SafeError(f"'{name}' would replace '{old}' only with itself.")
            found[form] = old, others
        return tuple(found.values())

    def describe(self) -> str:
        return "words with their replacements, such as {good: [not good, dull]}"

    def schema(self) -> Schema:
        new = Several(Text()).schema()
        return {"type": "object", "additionalProperties": new, "minProperties": 1}


def _phrase(name: str, text: str) -> str:
    if len(text) > LONGEST_SWAP:
        raise SafeError(f"A phrase in '{name}' has at most {LONGEST_SWAP} characters.")
    return clean(text).strip()
