"""Documents by ID."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path

from mkdocs_attention.corpus.contents import Rows
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.corpus.folder import FILE
from mkdocs_attention.corpus.labels import labels_of
from mkdocs_attention.corpus.options import DEMO
from mkdocs_attention.corpus.readers import naming
from mkdocs_attention.corpus.roles import find_column, untold
from mkdocs_attention.corpus.stamps import stamp, unchanged
from mkdocs_attention.corpus.table import Row, is_filled
from mkdocs_attention.errors import AttentionError, unknown

NEIGHBOURS = 100


class Corpus:
    def __init__(self, path: Path, rows: Rows, root: Path) -> None:
        self.path, self._root = path, root
        self.notice = "Fictional, model-labelled specimen" if path == DEMO else ""
        self.columns = tuple(rows.summary.columns)
        self.roles: Mapping[str, str] = rows.summary.roles
        """The column used for each role that has one, such as "title" or "label"."""
        self.label_names = tuple(sorted(set(rows.summary.labels.values()) - {""}))
        self.unlabelled = rows.summary.unlabelled
        self._rows = rows
        self._summary = rows.summary
        self._stamps = dict(rows.summary.stamps)
        self._labels_of = cache(partial(labels_of, names=rows.summary.labels))
        self._is_folder = path.is_dir()

    def __len__(self) -> int:
        return self._summary.size

    def __iter__(self) -> Iterator[Document]:
        return (self._document(id, row) for id, row in self._rows.items())

    def find(self, id: str) -> Document | None:
        row = self._rows.find(id.strip())
        return None if row is None else self._document(id.strip(), row)

    def get(self, id: str) -> Document:
        """Like `find`, but an unknown ID is an error that suggests the nearest."""
        if document := self.find(id):
            return document
        error = unknown("document", id, _neighbours(id, self._rows.ids()), private=True)
        if "id" in self.roles:
            raise AttentionError(f"{error} IDs are from '{self.roles['id']}' in {self.path.name}.")
        raise AttentionError(f"{error} The rows of {self.path.name} are numbered 1 to {len(self)}.")

    def column(self, name: str) -> str:
        """The exact name of a column, however it was cased or spaced."""
        return find_column(name, self.columns)

    def require(self, role: str) -> str:
        """The column of a role that the caller can't do without, or an error that lists them."""
        if role not in self.roles:
            with naming(self.path):
                raise untold(role, self.columns, self._summary.ties.get(role, ()))
        return self.roles[role]

    def is_current(self) -> bool:
        """Whether everything read so far is still what the files hold."""
        return unchanged(self._stamps)

    def _document(self, id: str, row: Row) -> Document:
        cells = dict(zip(self.columns, row, strict=True))
        parts = {role: cells[name] for role, name in self.roles.items() if is_filled(cells[name])}
        return Document(
            id=id,
            body=self._read_file(cells[FILE]) if self._is_folder else parts.get("text", ""),
            title=parts.get("title", ""),
            pair=parts.get("text_pair", ""),
            labels=self._labels_of(parts.get("label", "")),
            reason=parts.get("reason", "").strip(),
            columns=cells,
            has_empty_list=parts.get("label", "").strip() == "[]",
        )

    def _read_file(self, name: str) -> str:
        from mkdocs_attention.corpus.readers.decoding import read_text

        path = self.path / name
        self._stamps.setdefault(str(path), stamp(path))
        with naming(path):
            if path.is_symlink() and not any(
                path.resolve().is_relative_to(place.resolve()) for place in (self.path, self._root)
            ):
                raise AttentionError("It is a link that leads out of the project. Copy the file.")
            return read_text(path).rstrip("\r\n")


def _neighbours(id: str, ids: Iterable[str]) -> list[str]:
    """Those of many IDs that start or end most like this one: a slip leaves one end intact."""
    ids = list(ids)
    if len(ids) <= 4 * NEIGHBOURS:
        return ids
    near = []
    for order in (str.casefold, lambda text: text.casefold()[::-1]):
        ids.sort(key=order)
        at = bisect(ids, order(id), key=order)
        near += ids[max(0, at - NEIGHBOURS) : at + NEIGHBOURS]
    return near
