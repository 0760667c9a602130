"""One row of a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

from mkdocs_attention.text.passage import Passage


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

    @cached_property
    def passage(self) -> Passage:
        return Passage.join(self.body, self.title, self.pair)

    @cached_property
    def digest(self) -> str:
        """Recognises a document among a checkpoint's splits, however it is cased or punctuated."""
        text = (self.body or self.title) + self.pair
        letters = "".join(filter(str.isalnum, text.casefold())) or text
        return sha256(letters.encode(errors="replace")).hexdigest()[:12]
