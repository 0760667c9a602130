"""A folder of text files named by ID, with an optional table of labels.

Only the names are read here. A text is read when its document is asked for, so it is never stale.
"""

import os
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from mkdocs_attention.core.errors import AttentionError, listing, unknown
from mkdocs_attention.corpus import names
from mkdocs_attention.corpus.endings import TEXT_ENDINGS, reader_name
from mkdocs_attention.corpus.options import Options
from mkdocs_attention.corpus.readers import Hints, naming, read_table
from mkdocs_attention.corpus.roles import cannot_tell, find_column
from mkdocs_attention.corpus.stamps import stamp
from mkdocs_attention.corpus.table import NewRows, RawTable

ID, FILE = "id", "file"
_DIGITS = re.compile(r"\d+")


def read_folder(
    options: Options, hints: Hints, stamps: dict[str, str]
) -> tuple[RawTable, dict[str, str]]:
    """The table and the roles to ask of it. Adds the table of labels to `stamps`."""
    with naming(options.path):
        if options.roles.get("text"):
            raise AttentionError("A folder's texts are its files, so leave out 'text'.", key="text")
        with os.scandir(options.path) as entries:
            # Names with ~$ are the lock files of an open workbook.
            files = [e.name for e in entries if e.is_file() and not e.name.startswith((".", "~$"))]
        if options.labels and options.labels.parent == options.path:
            files = [name for name in files if name != options.labels.name]
        texts = sorted((n for n in files if n.lower().endswith(TEXT_ENDINGS)), key=_natural_order)
        tables = sorted(name for name in set(files) - set(texts) if reader_name(Path(name)))
        table = _list_texts(texts, tables, hints.new_rows)
        labels = options.labels
        if options.seek_labels and tables:
            labels = options.path / _choose_labels(tables)
    if labels:
        stamps[str(labels)] = stamp(labels)
        extra = read_table(labels, replace(hints, names={"name": "id", **hints.names}))
        with naming(labels):
            _join(table, extra, options.roles.get("id"))
    return table, options.roles | {"id": ID, "text": ""}


def _natural_order(name: str) -> tuple[str, str]:
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold()), name


def _composed(name: str) -> str:
    """Accents as they are typed; macOS may store them decomposed."""
    return unicodedata.normalize("NFC", name.strip())


def _list_texts(texts: list[str], tables: list[str], new_rows: NewRows) -> RawTable:
    if not texts:
        hint = f" To read a table, name it as the source: {listing(tables)}." if tables else ""
        raise AttentionError(
            f"The folder has no files ending in {', '.join(TEXT_ENDINGS)} "
            f"(its subfolders are not read).{hint}"
        )
    files: dict[str, str] = {}
    for name in texts:
        id = _composed(name.rpartition(".")[0])
        if files.setdefault(id, name) != name:
            raise AttentionError(f"The ID '{id}' is repeated: {files[id]} and {name}.")
    table = RawTable([ID, FILE], new_rows, "file")
    table.rows.extend(map(list, files.items()))
    table.places.extend(range(1, len(files) + 1))
    return table


def _choose_labels(tables: list[str]) -> str:
    usual = [name for name in tables if Path(name).stem.lower() in ("labels", "metadata")]
    if len(usual or tables) > 1:
        raise AttentionError(
            f"Set 'labels' to the table of labels, or to 'none': there are {listing(tables)}."
        )
    return (usual or tables)[0]


def _join(table: RawTable, extra: RawTable, asked: str | None) -> None:
    """Add the columns of `extra`, whose rows name a file with or without its ending."""
    ids = {_composed(name): row[0] for row in table.rows for name in reversed(row)}
    key = find_column(asked, extra.columns) if asked else _key_column(extra, ids)
    matched: dict[str, int] = {}
    for at, cell in enumerate(extra.cells(key)):
        place = f"{extra.unit} {extra.places[at]}"
        id = ids.get(_composed(cell))
        if id is None:
            raise AttentionError(f"In {place}: {unknown('file', cell.strip(), ids)}")
        if matched.setdefault(id, at) != at:
            first = f"{extra.unit} {extra.places[matched[id]]}"
            raise AttentionError(f"The ID '{id}' is repeated: {first} and {place}.")
    added = [column for column in extra.columns if column != key]
    taken = [extra.columns.index(column) for column in added]
    blank = [""] * len(extra.columns)
    found = (extra.rows[matched[id]] if id in matched else blank for id in table.cells(ID))
    renamed = (f"{own} in table" if names.matching(own, (ID, FILE)) else own for own in added)
    table.rewrite(
        [ID, FILE, *renamed],
        (row + [own[at] for at in taken] for row, own in zip(table.rows, found, strict=True)),
    )


def _key_column(extra: RawTable, ids: dict[str, str]) -> str:
    """The column that names the most files."""
    hits = {c: len(ids.keys() & map(_composed, extra.cells(c))) for c in extra.columns}
    best = [column for column, count in hits.items() if count == max(hits.values()) > 0]
    if len(best) > 1:
        usual = ("file", "filename", *names.OWN_IDS)
        best = [c for name in usual for c in best if names.plain(c) == name][:1] or best
    if not best:
        raise AttentionError(
            f"No column names the folder's files; the columns are {listing(extra.columns)}. "
            "Set 'labels' to another table, or to 'none'."
        )
    if len(best) > 1:
        raise cannot_tell("id", extra.columns, best)
    return best[0]
