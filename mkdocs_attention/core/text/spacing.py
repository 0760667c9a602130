"""Whether a space belongs between a text and what follows it."""

from mkdocs_attention.core.text.patterns import compiled

_UNSPACED = (
    r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
    r"\u3000-\u303f\u30fc\uff00-\uffef"
)
_OPEN_END = rf"""(?:[\s\p{{Ps}}“‘{_UNSPACED}]|(?:^|\s)["'])\Z"""
_CLOSE_START = rf"[\s\p{{Pe}}”{_UNSPACED}]|[.,;:!?…]+(?:\s|\Z)|['’](?:s|t|re|ve|ll|d|m)\b"


class Joined(str):
    """Text that goes on from the last word, with no space."""


def following(before: str, after: str) -> str:
    """`after`, with the space that it needs to follow `before`."""
    joins = compiled(_OPEN_END).search(before[-2:]) or compiled(_CLOSE_START).match(after)
    return after if joins or isinstance(after, Joined) else f" {after}"
