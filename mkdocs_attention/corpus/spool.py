"""Rows in a temporary file, for a table that is read once and may not fit in memory."""

import marshal
import weakref
from array import array
from collections.abc import MutableSequence
from tempfile import TemporaryFile
from typing import Any

from mkdocs_attention.corpus.table import Row


class Spool(MutableSequence[Row]):
    """A row that is taken out is a copy: to change it, put it back."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts, self._sizes, self._end = array("q"), array("q"), 0
        self._is_at_end = True

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        self._file.seek(self._starts[at])
        self._is_at_end = False
        return marshal.loads(self._file.read(self._sizes[at]))

    def __setitem__(self, at: Any, row: Any) -> None:
        self._starts[at], self._sizes[at] = self._written(row)

    def __delitem__(self, at: int | slice) -> None:
        del self._starts[at], self._sizes[at]

    def insert(self, at: int, row: Row) -> None:
        start, size = self._written(row)
        self._starts.insert(at, start)
        self._sizes.insert(at, size)

    def _written(self, row: Row) -> tuple[int, int]:
        if not self._is_at_end:  # Seeking empties the buffer.
            self._file.seek(self._end)
        size = self._file.write(marshal.dumps(row))
        self._end, self._is_at_end = self._end + size, True
        return self._end - size, size
