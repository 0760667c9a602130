"""Finding a row by its ID, at eight bytes a row."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from zlib import crc32

_NUMBERS = 2**32


class Lookup:
    def __init__(self, keys: Iterable[int] | bytes) -> None:
        self.keys = array("Q", keys)
        """In order. Each is the checksum of an ID, and then the number of its row."""

    @classmethod
    def of(cls, ids: Iterable[str]) -> "Lookup":
        checksums = map(crc32, map(str.encode, ids))
        return cls(sorted(own * _NUMBERS + number for number, own in enumerate(checksums)))

    def candidates(self, id: str) -> Iterator[int]:
        """The rows that may have this ID: two IDs can share a checksum."""
        keys, least = self.keys, crc32(id.encode()) * _NUMBERS
        at = bisect_left(keys, least)
        while at < len(keys) and (number := keys[at] - least) < _NUMBERS:
            yield number
            at += 1

    def suspects(self) -> list[int]:
        """The rows that may share their ID with another, in order."""
        pairs = (pair for pair in pairwise(self.keys) if pair[0] ^ pair[1] < _NUMBERS)
        return sorted({key % _NUMBERS for pair in pairs for key in pair})
