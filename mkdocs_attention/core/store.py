"""A folder of small content-addressed files: hashes, spans, numbers, and no document's text."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any
from zlib import crc32

from mkdocs_attention.core.errors import Halt, SafeError
from mkdocs_attention.core.files import write_atomically

FORMAT = 2
_USERS = ".users"
_HEX = "[0-9a-f]"


def content_key(*parts: object) -> str:
    """A name for whatever follows from these JSON values."""
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


class UsedKeys:
    """A set of keys, at eight bytes each. It may take a stranger for its own, never the reverse."""

    def __init__(self) -> None:
        self.since = time.time()
        self._by_start: dict[str, bytearray] = defaultdict(bytearray)

    def add(self, key: str) -> None:
        if key not in self:
            self._by_start[key[:2]] += bytes.fromhex(key[2:18])

    def __contains__(self, key: str) -> bool:
        return bytes.fromhex(key[2:18]) in self._by_start[key[:2]]

    def __iter__(self) -> Iterator[str]:
        """As much of each key as `add` reads."""
        for start, rests in self._by_start.items():
            yield from (start + rests[at : at + 8].hex() for at in range(0, len(rests), 8))


class Store:
    """Without a folder, it lasts as long as the process."""

    def __init__(self, folder: Path | None, user: Path | None = None) -> None:
        self.folder = folder
        self._unnoted_user = user
        """The folder of the config that names this store."""
        self.must_write = False
        """Whether a failed write is an error. A build carries on, since it has its result."""
        self.used: UsedKeys | None = None
        """If set, records the entries that are asked for, for `prune`."""
        self.on_write: Callable[[str], object] = lambda kind: None
        self._unsaved: dict[str, Any] = {}
        self.on_consult: Callable[[str, str | None], object] | None = None
        """If set, it is told the name and `stamp` of each file on which an answer rests, present or
        not: before it is read, or once it is written. None is for an entry that is only in memory.
        """

    def stamp(self, name: str) -> str:
        """Changes when that file of the store is added, deleted or written to."""
        self._note_use()
        return _status(f"{self.folder}/{name}")

    def refresh(self) -> None:
        """Notice what other processes have added and deleted. Call it before each build."""

    def get(self, kind: str, key: str) -> Any:
        """The stored value, or None if it is missing or damaged."""
        name = self._use(kind, key)
        self._consult(name)
        if name in self._unsaved or self.folder is None:
            return self._unsaved.get(name)
        try:
            content = (self.folder / name).read_bytes()
            entry = json.loads(content)
            if entry["format"] > FORMAT:
                raise SafeError(
                    f"The store's {name} has format {entry['format']}: upgrade mkdocs-attention."
                )
            written = content.rstrip().partition(b'"value":')[2][:-1]
            return entry["value"] if entry["crc32"] == crc32(written) else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def put(self, kind: str, key: str, value: Any) -> None:
        name = self._use(kind, key)
        if self.folder is not None:
            written = json.dumps(value, separators=(",", ":"), sort_keys=True).encode()
            content = b'{"format":%d,"crc32":%d,"value":%s}\n' % (FORMAT, crc32(written), written)
            try:
                write_atomically(self.folder / name, content)
            except OSError as error:
                if self.must_write:
                    raise Halt(
                        f"Cannot write to the store at {self.folder}: {error.strerror}."
                    ) from None
            else:
                self._consult(name)
                self.on_write(kind)
                return
        self._unsaved[name] = value
        self._consult(name)

    def prune(self) -> int:
        """Delete the entries that were not asked for, and return how many."""
        assert self.used is not None
        deleted = 0
        for path in self._files(f"{_HEX * 30}.json"):
            if path.parent.name + path.stem not in self.used:
                _delete(path)
                deleted += 1
        for draft in self._files(f".{_HEX * 32}.tmp"):
            # What a killed process left. A newer one is some running build's.
            with suppress(FileNotFoundError):
                if draft.stat().st_mtime <= self.used.since:
                    _delete(draft)
        return deleted

    def noted_users(self) -> list[Path]:
        """The folders of configs that have used this store from outside. Some may be gone."""
        if self.folder is None:
            return []
        notes = self.folder.glob(f"{_USERS}/{_HEX * 32}")
        return [(self.folder.resolve() / os.fsdecode(n.read_bytes())).resolve() for n in notes]

    def _note_user(self, user: Path) -> None:
        """Pruning finds a config above the store by itself, but not one far away from it.

        The way there is of this machine alone, so git is told to leave the note out.
        """
        assert self.folder is not None
        folder = self.folder.resolve()
        if folder.is_relative_to(user):
            return
        way = os.path.relpath(user, folder) if user.drive == folder.drive else str(user)
        if not (note := folder / _USERS / content_key(way)).exists():
            write_atomically(note.with_name(".gitignore"), b"*\n")
            write_atomically(note, os.fsencode(way))

    def _files(self, name: str) -> Iterator[Path]:
        # The patterns match our own names alone, whatever else shares the folder.
        if self.folder is not None:
            yield from self.folder.glob(f"*/{_HEX * 2}/{name}")

    def _note_use(self) -> None:
        if user := self._unnoted_user:
            self._unnoted_user = None
            with suppress(OSError):
                self._note_user(user)

    def _use(self, kind: str, key: str) -> str:
        self._note_use()
        if self.used is not None:
            self.used.add(key)
        return f"{kind}/{key[:2]}/{key[2:]}.json"

    def _consult(self, name: str) -> None:
        if self.on_consult:
            self.on_consult(name, None if name in self._unsaved else self.stamp(name))


def _status(path: str) -> str:
    try:
        found = os.stat(path)  # noqa: PTH116
    except OSError:
        return ""
    return f"{found.st_size}-{found.st_mtime_ns}-{found.st_ctime_ns}-{found.st_ino}"


def _delete(path: Path) -> None:
    path.unlink(missing_ok=True)
    with suppress(OSError):
        path.parent.rmdir()
