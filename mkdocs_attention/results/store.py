"""A folder of small content-addressed files. It holds hashes, spans and numbers, never text."""

import json
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any
from zlib import crc32

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.files import write_atomically

FORMAT = 1


def content_key(*parts: object) -> str:
    """A name for whatever follows from these JSON values."""
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


class Store:
    """Without a folder, it lasts as long as the process."""

    def __init__(self, folder: Path | None, *, must_write: bool = False) -> None:
        self.folder = folder
        self.must_write = must_write
        """Whether a failed write is an error. A build carries on, since it has its result."""
        self.used: set[str] | None = None
        """Set to a set to record the entries that are asked for, for `prune`."""
        self.written = 0
        self._unsaved: dict[str, Any] = {}

    def get(self, kind: str, key: str) -> Any:
        """The stored value, or None if it is missing or damaged."""
        name = self._use(kind, key)
        if name in self._unsaved or self.folder is None:
            return self._unsaved.get(name)
        try:
            content = (self.folder / name).read_bytes()
            entry = json.loads(content)
            if entry["format"] > FORMAT:
                raise AttentionError(
                    f"The store's {name} has format {entry['format']}: upgrade mkdocs-attention."
                )
            written = content.rstrip().partition(b'"value":')[2][:-1]
            return entry["value"] if entry["crc32"] == crc32(written) else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def put(self, kind: str, key: str, value: Any) -> None:
        name = self._use(kind, key)
        self.written += 1
        if self.folder is not None:
            written = json.dumps(value, separators=(",", ":"), sort_keys=True).encode()
            content = b'{"format":%d,"crc32":%d,"value":%s}\n' % (FORMAT, crc32(written), written)
            try:
                return write_atomically(self.folder / name, content)
            except OSError as error:
                if self.must_write:
                    raise AttentionError(
                        f"Cannot write to the store at {self.folder}: {error.strerror}."
                    ) from None
        self._unsaved[name] = value
        return None

    def prune(self) -> int:
        """Delete the entries that were not asked for, and return how many."""
        assert self.used is not None
        unused = [path for name, path in self._entries() if name not in self.used]
        for path in unused:
            path.unlink()
            with suppress(OSError):
                path.parent.rmdir()
        return len(unused)

    def _entries(self) -> Iterator[tuple[str, Path]]:
        # The pattern matches our own names alone, whatever else shares the folder.
        if self.folder is not None:
            for path in self.folder.glob(f"*/{'[0-9a-f]' * 2}/{'[0-9a-f]' * 30}.json"):
                yield path.relative_to(self.folder).as_posix(), path

    def _use(self, kind: str, key: str) -> str:
        name = f"{kind}/{key[:2]}/{key[2:]}.json"
        if self.used is not None:
            self.used.add(name)
        return name
