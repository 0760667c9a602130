"""One row of a corpus."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256

from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.words import count_words

TELLING_TITLE_WORDS = 5
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_OTHER_SIGN = re.compile(r"[^\0-\x7f\w]")


@dataclass(frozen=True)
class Document:
    id: str
    body: str
    title: str = ""
    pair: str = ""
    """The second segment, for models that read two."""
    labels: tuple[str, ...] = ()
    """The gold labels as the file spells them: none, one, or several."""
    reason: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The row's short cells by column name, for queries. Never published."""
    has_empty_list: bool = False
    """Its label is `[]`: under a multi-label model, that none applies."""
    written: "Document | None" = field(default=None, repr=False, compare=False)
    """Its texts as the file has them, where markup was taken out. Checkpoints hash these."""

    @cached_property
    def passage(self) -> Passage:
        return Passage.join(self.body, self.title, self.pair)

    @cached_property
    def digest(self) -> str:
        """Recognises a document among a checkpoint's splits, however it is cased or punctuated."""
        source = self.written or self
        return _digest((source.body or source.title) + source.pair)

    @cached_property
    def title_digest(self) -> str:
        """Recognises it where another export sets the abstract differently; empty if too short."""
        title = (self.written or self).title
        return _digest(title) if title and count_words(title) >= TELLING_TITLE_WORDS else ""

    @property
    def digests(self) -> list[str]:
        """All by which it is known, with its markup and without; the surest first."""
        forms = [self, replace(self, written=None)] if self.written else [self]
        found = [*(form.digest for form in forms), *(form.title_digest for form in forms)]
        return list(dict.fromkeys(filter(None, found)))


def _digest(text: str) -> str:
    # Most signs are ASCII, which go far sooner as bytes than by a pattern.
    letters = text.casefold().encode(errors="replace").translate(None, _ASCII_SIGNS)
    if not letters.isascii():
        letters = _OTHER_SIGN.sub("", letters.decode()).encode()
    return sha256(letters or text.encode(errors="replace")).hexdigest()[:12]
