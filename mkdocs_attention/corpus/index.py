"""A copy of a large corpus, from which a build reads only the rows that it shows.

It holds the text, so it lives in the user's cache folder and never in the project. The file is
the spool that the corpus was read into, then a footer, then the footer's size and checksum.
"""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import asdict
from hashlib import sha256
from itertools import islice
from pathlib import Path
from struct import Struct
from typing import IO, TypeVar
from zlib import crc32

from msgspec import msgpack

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.files import user_cache
from mkdocs_attention.corpus.contents import Contents, Summary, read_contents
from mkdocs_attention.corpus.lookup import Lookup
from mkdocs_attention.corpus.options import Options
from mkdocs_attention.corpus.row_ids import RowIds
from mkdocs_attention.corpus.spool import FileSpool, Row, Spool, SpoolError
from mkdocs_attention.corpus.stamps import unchanged

FORMAT = 6
"""Raise this whenever the same file would be read differently."""
ABANDONED_AFTER = 24 * 3600
_END = Struct("<IQI")
"""The format, and the footer's size and checksum."""
_FAULTS = (SpoolError, OSError)

Item = TypeVar("Item")


class Index:
    """Where damage comes to light, it reads the source again."""

    def __init__(self, options: Options) -> None:
        key = sha256(ascii(options).encode()).hexdigest()[:32]
        self._path = user_cache() / "corpora" / key
        self._options = options
        self._contents = _load(self._path) or _rebuild(self._path, options)
        self.summary = self._contents.summary

    def find(self, id: str) -> Row | None:
        try:
            return self._contents.find(id)
        except SpoolError:
            return self._recovered().find(id)

    def ids(self) -> Iterable[str]:
        return self._whole(Contents.ids)

    def items(self) -> Iterator[tuple[str, Row]]:
        return self._whole(Contents.items)

    def _whole(self, walk: Callable[[Contents], Iterable[Item]]) -> Iterator[Item]:
        done = 0
        try:
            for item in walk(self._contents):
                yield item
                done += 1
        except SpoolError:
            yield from islice(walk(self._recovered()), done, None)

    def _recovered(self) -> Contents:
        contents = _rebuild(self._path, self._options)
        if contents.summary != self.summary:
            raise AttentionError(f"{self._options.path.name} changed while it was being read.")
        self._contents = contents
        return contents


def _load(path: Path) -> Contents | None:
    """None if it is missing, damaged, out of date or of another version."""
    with suppress(OSError), ExitStack() as opened:
        file = opened.enter_context(path.open("rb", buffering=0))
        if not (footer := _footer(file)):
            return None
        fields, layout, keys, at, prefix = msgpack.decode(footer)
        summary = Summary(**json.loads(fields))
        if unchanged(summary.stamps):
            opened.pop_all()
            rows = FileSpool(file, layout)
            rows.width = len(summary.columns)
            return Contents(summary, RowIds(rows, Lookup(keys), at, prefix))
    return None


def _footer(file: IO[bytes]) -> bytes:
    end = file.seek(-_END.size, os.SEEK_END)
    format, size, checksum = _END.unpack(file.read())
    if format != FORMAT or size > end:
        return b""
    file.seek(end - size)
    footer = file.read(size)
    return footer if crc32(footer) == checksum else b""


def _rebuild(path: Path, options: Options) -> Contents:
    # Without a writable cache, builds are slower and take more memory, but are just as right.
    with suppress(*_FAULTS):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _prune(path.parent)
        _write(path, options)
        if contents := _load(path):
            return contents
    return read_contents(options)


def _write(path: Path, options: Options) -> None:
    """A table that is rewritten takes a new spool, so there may be several drafts."""

    def new_rows() -> Spool:
        draft = path.with_name(f".{os.urandom(16).hex()}.tmp")
        try:
            draft.touch(mode=0o600)
            drafts.callback(draft.unlink, missing_ok=True)
            return FileSpool(drafts.enter_context(draft.open("r+b", buffering=0)))
        except OSError as error:
            raise SpoolError(error.strerror) from None

    with ExitStack() as drafts:
        contents = read_contents(options, new_rows)
        ids, rows = contents.row_ids, contents.row_ids.rows
        assert isinstance(rows, FileSpool)
        fields = json.dumps(asdict(contents.summary))
        footer = msgpack.encode([fields, rows.layout(), bytes(ids.lookup.keys), ids.at, ids.prefix])
        rows.file.close()
        with (draft := Path(rows.file.name)).open("ab") as file:
            file.writelines([footer, _END.pack(FORMAT, len(footer), crc32(footer))])
        draft.replace(path)


def _prune(folder: Path) -> None:
    """Delete the copies of corpora that have changed or gone, and what killed builds left."""
    for path in folder.iterdir():
        with suppress(OSError):
            if path.suffix == ".tmp":
                is_wanted = time.time() - path.stat().st_mtime < ABANDONED_AFTER
            else:
                is_wanted = _load(path) is not None
            if not is_wanted:
                path.unlink()
