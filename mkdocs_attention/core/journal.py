"""Where entries wait for their pack, on disk, so that a killed process loses none of them."""

import os
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from mkdocs_attention.core.store import FORMAT

_LINE = b"%d %08x %s"


class Journal:
    """A line for each entry: the format, a checksum, the key and the value."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.keys: list[bytes] = []
        self._size = 0

    @classmethod
    def start(cls, folder: Path) -> "Journal":
        """Each process has its own, so none needs a lock."""
        return cls(folder / f".{os.urandom(16).hex()}.journal")

    def read(self) -> dict[bytes, bytes]:
        found = {}
        with suppress(OSError):
            content = self.path.read_bytes()
            self._size = len(content)
            for line in content.splitlines():
                entry = line.split(b" ", 2)[-1]
                if line == _LINE % (FORMAT, crc32(entry), entry) and entry:
                    found[bytes.fromhex(entry[:32].decode())] = entry[33:]
        self.keys = list(found)
        return found

    def append(self, key: bytes, value: bytes) -> None:
        entry = b"%s %s" % (key.hex().encode(), value)
        # It starts a line, in case the last one was cut short.
        line = b"\n" + _LINE % (FORMAT, crc32(entry), entry)
        # Opened each time, since another process deletes it once all that it holds is packed.
        with self.path.open("ab", buffering=0) as file:
            self._size += file.write(line)
        self.keys.append(key)

    def retire(self, unpacked: Container[bytes]) -> bool:
        """Whether it is done with. It is then deleted, unless another process has added to it."""
        if any(key in unpacked for key in self.keys):
            return False
        with suppress(OSError):
            if self.path.stat().st_size <= self._size:
                self.path.unlink()
        return True
