"""Many IDs in little room."""

from collections.abc import Iterable, Iterator

_END = b"\xff"  # Never part of UTF-8.


class Ids:
    """In order, at a byte more than each one's text, where a list would take sixty."""

    def __init__(self, ids: Iterable[str] = ()) -> None:
        self._packed = bytearray()
        for id in ids:
            self._packed += id.encode("utf-8", "surrogatepass") + _END

    def __len__(self) -> int:
        return self._packed.count(_END)

    def __iter__(self) -> Iterator[str]:
        start = 0
        while (end := self._packed.find(_END, start)) >= 0:
            yield self._packed[start:end].decode("utf-8", "surrogatepass")
            start = end + 1
