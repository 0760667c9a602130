"""The text that a model is given."""

import re
from dataclasses import dataclass

LONGEST_TEXT = 2_000_000
_LINE_END = re.compile(r"\r\n?")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def clean(text: str) -> str:
    """Line ends as LF, and U+FFFD for the few code points that no page can hold."""
    if "\r" in text:
        text = _LINE_END.sub("\n", text)
    try:
        text.encode()  # Many times quicker than a search.
    except UnicodeEncodeError:
        text = _SURROGATE.sub("\ufffd", text)
    return text.replace("\0", "\ufffd")


@dataclass(frozen=True)
class Passage:
    """A title, a body and a second segment, joined by spaces. Every span counts into `text`."""

    text: str
    body_at: int = 0
    """Where the body starts; 0 without a title."""
    pair_at: int | None = None
    """Where the second segment of a pair starts."""

    @property
    def parts(self) -> tuple[str, str, str]:
        """The title, the body and the second segment."""
        end = self.pair_at or len(self.text) + 1
        title = self.text[: max(self.body_at - 1, 0)]
        return title, self.text[self.body_at : end - 1], self.text[end:]

    @classmethod
    def join(cls, body: str, title: str = "", pair: str = "") -> "Passage":
        first = " ".join(clean(part) for part in (title, body) if part)
        body_at = len(clean(title)) + 1 if title and body else 0
        if not pair:
            return cls(first, body_at)
        return cls(f"{first} {clean(pair)}", body_at, len(first) + 1)
