"""Files to tables. A format is one module, imported when needed, and one line in `endings`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from mkdocs_attention.core.errors import AttentionError, prefixing
from mkdocs_attention.core.files import trying_to
from mkdocs_attention.corpus.endings import READERS, reader_name
from mkdocs_attention.corpus.spool import Spool
from mkdocs_attention.corpus.table import NewRows, RawTable

FIRST_BYTES = 2_000
_POINTER = re.compile(r"\s*version https://git-lfs\S*\s+(?:ext-.*\s+)*oid ")
_OTHER_EXPORTS = {
    "EndNote's tagged format": r"\s*%0 \w",
    "EndNote's XML": r"\s*(?:<\?xml[^>]*>\s*)?<xml>\s*<records>",
    "RefWorks' tagged format": r"\s*RT [A-Z][\w ,/]+[\r\n]+[A-Z][A-Z\d] ",
    "Web of Science's plain text": r"\s*FN .*[\r\n]+VR \d",
    "BibTeX": r"\s*@[A-Za-z]+\{[^\s,]*,\s*\w+\s*=",
}


@dataclass(frozen=True)
class Hints:
    names: Mapping[str, str]
    """The role of each column by which a header is known, by its plain name."""
    asked: frozenset[str] = frozenset()
    """Those of the names that the settings give."""
    sheet: str | None = None
    encoding: str | None = None
    new_rows: NewRows = Spool
    """Where to keep the rows."""


def read_table(path: Path, hints: Hints) -> RawTable:
    with naming(path):
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            start = file.read(FIRST_BYTES)
        refuse_pointer(start)
        for kind, opening in _OTHER_EXPORTS.items():
            if re.match(opening, start):
                raise AttentionError(f"This is {kind}. Export the records as RIS instead.")
        if not (name := reader_name(path)):
            raise AttentionError(f"A corpus file's name must end in one of {', '.join(READERS)}.")
        table: RawTable = import_module(f"{__name__}.{name}").read(path, hints)
        if not table.rows:
            raise AttentionError("The file holds no documents.")
        return table


def refuse_pointer(text: str) -> None:
    if _POINTER.match(text):
        raise AttentionError(
            "This is a git-lfs pointer, not the file that it stands for. Run 'git lfs pull'; "
            "in a GitHub workflow, give the checkout step 'lfs: true'."
        )


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Start the errors raised inside with the file's name."""
    with trying_to("read", path), prefixing(path.name):
        yield
