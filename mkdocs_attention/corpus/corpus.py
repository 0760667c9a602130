"""Documents by ID."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import starmap
from operator import itemgetter
from pathlib import Path

from mkdocs_attention.core.errors import AttentionError, unknown
from mkdocs_attention.core.text.passage import clean
from mkdocs_attention.corpus.contents import Rows
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.corpus.folder import FILE
from mkdocs_attention.corpus.labels import labels_of
from mkdocs_attention.corpus.markup import without_front_matter, without_html
from mkdocs_attention.corpus.names import are_citations
from mkdocs_attention.corpus.options import DEMO, Options
from mkdocs_attention.corpus.placeholders import (
    is_missing_text,
    is_missing_title,
    is_placeholder,
)
from mkdocs_attention.corpus.readers import naming, refuse_pointer
from mkdocs_attention.corpus.roles import cannot_tell, find_column
from mkdocs_attention.corpus.row_ids import REMEDY
from mkdocs_attention.corpus.spool import Row
from mkdocs_attention.corpus.stamps import stamp, unchanged
from mkdocs_attention.corpus.table import TEXT_ROLES

NEIGHBOURS = 100


class Corpus:
    def __init__(self, options: Options, rows: Rows, root: Path) -> None:
        self.path = path = options.path
        self._root, self._encoding = root, options.encoding
        self.notice = "Fictional, model-labelled specimen" if path == DEMO else ""
        self.columns = tuple(rows.summary.columns)
        self.roles: Mapping[str, str] = rows.summary.roles
        """The column used for each role that has one, such as "title" or "label"."""
        self.label_names = tuple(sorted(set(rows.summary.labels.values()) - {""}))
        self.unlabelled = rows.summary.unlabelled
        self._rows = rows
        self._summary = rows.summary
        self.stamps: Mapping[str, str] = rows.summary.stamps
        """Of the files that were read to open it, from before the reading."""
        self.on_read: Callable[[str, str], object] = lambda path, stamp: None
        """Is told the same of a folder's file, whenever a document is read from it."""
        self._stamps = dict(self.stamps)
        self._labels_of = cache(partial(labels_of, names=rows.summary.labels))
        places = {name: at for at, name in enumerate(self.columns)}
        named = (self.roles.get(role) for role in (*TEXT_ROLES, "label", "reason"))
        self._parts = itemgetter(*(-1 if name is None else places[name] for name in named))
        """Of a row with a blank cell added, for the roles that have no column."""
        self._is_folder = path.is_dir()
        self._are_citations = not self._is_folder and are_citations(self.columns)

    def __len__(self) -> int:
        return self._summary.size

    def __iter__(self) -> Iterator[Document]:
        return starmap(self._document, self._rows.items())

    def ids(self) -> Iterable[str]:
        """In the file's order, and far sooner than from the documents."""
        return self._rows.ids()

    def find(self, id: str) -> Document | None:
        row = self._rows.find(id.strip())
        return None if row is None else self._document(id.strip(), row)

    def get(self, id: str) -> Document:
        """Like `find`, but an unknown ID is an error that suggests the nearest."""
        if document := self.find(id):
            return document
        error = unknown("document", id, _neighbours(id, self._rows.ids()), private=True)
        if "id" in self.roles:
            scheme = f"IDs are from '{self.roles['id']}' in {self.path.name}."
        else:
            prefix = "" if self.find("1") else "row-"
            scheme = f"The rows of {self.path.name} are numbered {prefix}1 to {prefix}{len(self)}."
            # Another number is no likelier to be the record that was meant.
            error = unknown("document", id, (), private=True)
        fault = self._summary.id_fault and f" {self._summary.id_fault} {REMEDY}"
        raise AttentionError(f"{error} {scheme}{fault}")

    def column(self, name: str) -> str:
        """The exact name of a column, however it was cased or spaced."""
        return find_column(name, self.columns)

    def require(self, role: str) -> str:
        """The column of a role that the caller can't do without, or an error that lists them."""
        if role not in self.roles:
            with naming(self.path):
                raise cannot_tell(role, self.columns, self._summary.ties.get(role, ()))
        return self.roles[role]

    def is_current(self) -> bool:
        """Whether everything read so far is still what the files hold."""
        return unchanged(self._stamps)

    def _document(self, id: str, row: Row) -> Document:
        cells = dict(zip(self.columns, row, strict=True))
        raw_title, raw_body, raw_pair, label, reason = self._parts([*row, ""])
        title, body = raw_title, raw_body
        if self._are_citations:
            title, body = without_html(title), without_html(body)
        if title and is_missing_title(title, in_citation=self._are_citations):
            title = raw_title = ""
        if self._is_folder:
            body = raw_body = self._read_file(cells[FILE])
            if cells[FILE].lower().endswith(".md"):
                body = without_front_matter(clean(body))
        elif is_missing_text(body, in_citation=self._are_citations) or (title and body == "None"):
            body = raw_body = ""
        pair = "" if is_placeholder(raw_pair) else raw_pair
        is_as_written = (raw_title, raw_body, raw_pair) == (title, body, pair)
        return Document(
            id=id,
            body=body,
            title=title,
            pair=pair,
            labels=self._labels_of(label),
            reason="" if is_placeholder(reason) else reason.strip(),
            columns=cells,
            has_empty_list=label.strip() == "[]",
            written=None if is_as_written else Document(id, raw_body, raw_title, raw_pair),
        )

    def _read_file(self, name: str) -> str:
        from mkdocs_attention.corpus.readers.decoding import read_text

        path = self.path / name
        self.on_read(str(path), self._stamps.setdefault(str(path), stamp(path)))
        with naming(path):
            if path.is_symlink() and not any(
                path.resolve().is_relative_to(place.resolve()) for place in (self.path, self._root)
            ):
                raise AttentionError("It is a link that leads out of the project. Copy the file.")
            text = read_text(path, self._encoding)
            refuse_pointer(text)
        return text.rstrip("\r\n")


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
