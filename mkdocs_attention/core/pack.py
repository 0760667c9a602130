"""A pack: thousands of the store's entries in a file that is named by its hash and never edited.

It holds a line with its format, a head, a table of blocks, an index in the order of the keys, and
the blocks. A block is some values as lines of JSON, compressed, in the order in which they were
added, so that reading a corpus in its own order opens each block once.
"""

import re
import struct
import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import sha256
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from mkdocs_attention.core.files import write_atomically
from mkdocs_attention.core.store import FORMAT, check_format

BLOCK_BYTES = 2**15
# The NUL tells git that the file is binary, so that it leaves line ends alone.
_OPENING = b"mkdocs-attention store %d\0\n"
_ANY_OPENING = re.compile(_OPENING.replace(b"%d", rb"(\d{1,4})"))
_HEAD = struct.Struct("<III")
"""How many blocks and entries there are, and the checksum of the table and the index."""
_BLOCK = struct.Struct("<II")
"""Its size and its checksum."""
RECORD = struct.Struct("<16sHH")
"""A key, its block and its line there."""


class _Block(NamedTuple):
    start: int
    size: int
    checksum: int


class Pack:
    """Whatever is damaged in it counts as absent."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.name
        self.fault: OSError | None = None
        """Why it could not be read, which does not show it to be damaged."""
        self._blocks: list[_Block] = []
        self._is_sound: dict[int, bool] = {}

    def read_index(self) -> bytes:
        """Its records. It must be called before any block is read."""
        try:
            with self.path.open("rb") as file:
                if not (opening := _ANY_OPENING.fullmatch(file.readline(64))):
                    return b""
                check_format(self.name, int(opening[1]))
                blocks, entries, checksum = _HEAD.unpack(file.read(_HEAD.size))
                split = blocks * _BLOCK.size
                front = file.read(min(split + entries * RECORD.size, self.path.stat().st_size))
                first = file.tell()
            if zlib.crc32(front) != checksum:
                return b""
            table = list(_BLOCK.iter_unpack(front[:split]))
        except struct.error:  # It is cut short.
            return b""
        except OSError as error:
            self.fault = error
            return b""
        starts = accumulate((size for size, _ in table), initial=first)
        self._blocks = [_Block(start, *own) for start, own in zip(starts, table, strict=False)]
        return front[split:]

    def is_sound(self, block: int) -> bool:
        if block not in self._is_sound:
            self._is_sound[block] = bool(self._read(block))
        return self._is_sound[block]

    def value(self, block: int, line: int) -> bytes | None:
        lines = _lines(self, block)
        return lines[line] if lines else None

    def records(self) -> list[tuple[bytes, int, int]]:
        """In the order in which the entries were added."""
        return sorted(RECORD.iter_unpack(self.read_index()), key=lambda record: record[1:])

    def _read(self, number: int) -> bytes:
        block = self._blocks[number]
        try:
            with self.path.open("rb", buffering=0) as file:
                file.seek(block.start)
                content = file.read(block.size)
        except OSError as error:
            self.fault = error
            return b""
        return content if zlib.crc32(content) == block.checksum else b""


@lru_cache(maxsize=64)
def _lines(pack: Pack, block: int) -> list[bytes]:
    content = pack._read(block)
    return zlib.decompress(content).split(b"\n") if content else []


def write_pack(folder: Path, entries: Mapping[bytes, bytes]) -> Path:
    """From each key's JSON, which is on one line."""
    records, blocks = [], list[bytes]()
    for keys in _in_blocks(entries):
        records += [RECORD.pack(key, len(blocks), line) for line, key in enumerate(keys)]
        # Digits seldom repeat in runs, so this is both smaller and quicker than the default.
        packer = zlib.compressobj(level=4, memLevel=9, strategy=zlib.Z_FILTERED)
        blocks.append(packer.compress(b"\n".join(entries[key] for key in keys)) + packer.flush())
    table = (_BLOCK.pack(len(block), zlib.crc32(block)) for block in blocks)
    front = b"".join([*table, *sorted(records)])
    head = _HEAD.pack(len(blocks), len(records), zlib.crc32(front))
    content = b"".join([_OPENING % FORMAT, head, front, *blocks])
    path = folder / f"{sha256(content).hexdigest()[:32]}.pack"
    write_atomically(path, content)
    return path


def _in_blocks(entries: Mapping[bytes, bytes]) -> Iterator[list[bytes]]:
    keys, size = [], 0
    for key, value in entries.items():
        keys.append(key)
        if (size := size + len(value)) >= BLOCK_BYTES:
            yield keys
            keys, size = [], 0
    if keys:
        yield keys
