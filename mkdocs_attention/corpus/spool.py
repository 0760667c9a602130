"""A table's rows, packed in blocks: in memory, or in a file for a table that may not fit."""

import os
import weakref
from array import array
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, groupby, islice, pairwise
from operator import attrgetter
from threading import Lock
from typing import IO, Any
from zlib import crc32

from msgspec import Raw, defstruct, msgpack

Row = list[str]
BLOCK_BYTES = 2**15
"""Large enough that a block is packed in one quick call, and small enough to unpack for one row."""
MOST_ROWS = 256


class SpoolError(Exception):
    """Its file can't be written, or is damaged. Not an OSError, which would blame the corpus."""


class Spool:
    """The rows that it gives are not to be changed."""

    def __init__(self) -> None:
        self.width = 0
        """Shorter rows are filled out with blanks."""
        self._firsts = array("q", [0])
        """The number of each block's first row, and lastly the count of rows."""
        self._handles = array("q")
        self._contents: list[bytes] = []
        self._recent: tuple[int, Sequence[Row]] = 0, ()

    def __len__(self) -> int:
        return self._firsts[-1]

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(map(self._block, range(len(self._handles))))

    def __getitem__(self, number: int) -> Row:
        first, rows = self._recent
        if not 0 <= number - first < len(rows):
            at = self._holding(number)
            self._recent = first, rows = self._firsts[at], self._block(at)
        return rows[number - first]

    def column(self, at: int) -> Iterator[str]:
        """Without unpacking the other cells."""
        blocks = map(_column_decoder(at), map(self._get, self._handles))
        return map(attrgetter("cell"), chain.from_iterable(blocks))

    def extend(self, rows: Iterable[Row]) -> None:
        rows, count = iter(rows), 1
        while block := list(islice(rows, count)):
            self._handles.append(self._put(content := _packed(block)))
            self._firsts.append(self._firsts[-1] + len(block))
            count = min(count * BLOCK_BYTES // len(content) or 1, 2 * count, MOST_ROWS)

    def drop(self, numbers: Iterable[int]) -> None:
        """They must be in order."""
        sizes = [end - start for start, end in pairwise(self._firsts)]
        for at, dropped in groupby(numbers, self._holding):
            rows, gone = enumerate(self._block(at), self._firsts[at]), set(dropped)
            self._handles[at] = self._put(_packed([row for n, row in rows if n not in gone]))
            sizes[at] -= len(gone)
        self._firsts, self._recent = array("q", accumulate(sizes, initial=0)), (0, ())

    def _holding(self, number: int) -> int:
        return bisect(self._firsts, number) - 1

    def _block(self, at: int) -> list[Row]:
        rows: list[Row] = _unpack(self._get(self._handles[at]))
        if min(map(len, rows), default=0) < self.width:
            return [row + [""] * (self.width - len(row)) for row in rows]
        return rows

    def _put(self, content: bytes) -> int:
        self._contents.append(content)
        return len(self._contents) - 1

    def _get(self, handle: int) -> bytes:
        return self._contents[handle]


class FileSpool(Spool):
    """It closes its file, which must have no buffer."""

    def __init__(self, file: IO[bytes], layout: Sequence[bytes] = ()) -> None:
        super().__init__()
        self.file, self._lock = file, Lock()
        weakref.finalize(self, file.close)
        self._offsets, self._checksums = array("q", [0]), array("q")
        self._is_reopened = bool(layout)
        if layout:
            self._firsts, self._handles, self._offsets, self._checksums = (
                array("q", part) for part in layout
            )

    def layout(self) -> list[bytes]:
        """What another spool needs to read the same file."""
        return list(map(bytes, (self._firsts, self._handles, self._offsets, self._checksums)))

    def _put(self, content: bytes) -> int:
        try:
            self.file.seek(self._offsets[-1])
            done = 0
            while done < len(content):  # A full disk takes a part, and refuses only the rest.
                done += self.file.write(content[done:])
        except OSError as error:
            raise SpoolError(error.strerror) from None
        self._offsets.append(self._offsets[-1] + done)
        self._checksums.append(crc32(content))
        return len(self._checksums) - 1

    def _get(self, handle: int) -> bytes:
        start, end = self._offsets[handle : handle + 2]
        try:
            content = self._read(end - start, start)
        except OSError as error:
            raise SpoolError(error.strerror) from None
        if self._is_reopened and crc32(content) != self._checksums[handle]:
            raise SpoolError("The file is damaged")
        return content

    def _read(self, size: int, start: int) -> bytes:
        if hasattr(os, "pread"):  # Forked processes, as Sphinx has, share a file's position.
            return os.pread(self.file.fileno(), size, start)
        with self._lock:
            self.file.seek(start)
            return self.file.read(size)


def _packed(rows: list[Row]) -> bytes:
    try:
        return msgpack.encode(rows)
    except UnicodeEncodeError:  # JSON can hold half of a surrogate pair, and UTF-8 can't.
        return msgpack.encode([list(map(_escaped, row)) for row in rows])


def _escaped(cell: str) -> msgpack.Ext:
    return msgpack.Ext(0, cell.encode("utf-8", "surrogatepass"))


def _unescaped(_: int, content: memoryview) -> str:
    return str(content, "utf-8", "surrogatepass")


_unpack = msgpack.Decoder(ext_hook=_unescaped).decode


@cache
def _column_decoder(at: int) -> Callable[[bytes], list[Any]]:
    fields: list[Any] = [*((f"skipped{n}", Raw, None) for n in range(at)), ("cell", Any, "")]
    row: Any = defstruct("Cell", fields, array_like=True, gc=False)
    return msgpack.Decoder(list[row], ext_hook=_unescaped).decode
