"""A folder of content-addressed entries: hashes, spans, numbers, and no document's text.

An entry is *loose*, in a small file of its own; or, if it was written in bulk, in a pack.
"""

import json
import os
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

from mkdocs_attention.core.errors import Halt, SafeError
from mkdocs_attention.core.files import write_atomically

if TYPE_CHECKING:
    from mkdocs_attention.core.shelf import Shelf

FORMAT = 3
LOOSE_FORMAT = 2
"""Format 3 added packs and left loose entries as they were, so older releases still read those."""
MOST_LOOSE = 10_000
"""Of one kind. Pruning packs more than that, as a large corpus's store of format 1 or 2 has."""
HEX = "[0-9a-f]"
_PACKS = "packs"
_USERS = ".users"
_as_json = json.JSONEncoder(sort_keys=True, check_circular=False).encode


def content_key(*parts: object) -> str:
    """A name for whatever follows from these JSON values."""
    return sha256(_as_json(parts).encode()).hexdigest()[:32]


def keys_from(*start: object) -> Callable[..., str]:
    """`partial(content_key, *start)`, for one part or more. It hashes the start only once."""
    begun = sha256(f"{_as_json(start)[:-1]}, ".encode())

    def key(*rest: object) -> str:
        whole = begun.copy()
        whole.update(_as_json(rest)[1:].encode())
        return whole.hexdigest()[:32]

    return key


def check_format(name: str, format: int) -> None:
    if format > FORMAT:
        raise SafeError(f"The store's {name} has format {format}: upgrade mkdocs-attention.")


def file_stamp(path: Path | str) -> str:
    """Empty if there is no such file."""
    try:
        found = os.stat(path)  # noqa: PTH116
    except OSError:
        return ""
    return f"{found.st_size}-{found.st_mtime_ns}-{found.st_ctime_ns}-{found.st_ino}"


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
        self._shelves: dict[str, Shelf] = {}
        self._in_bulk: Counter[str] = Counter()
        self.on_consult: Callable[[str, str | None], object] | None = None
        """If set, it is told the name and `stamp` of each file on which an answer rests, present or
        not: before it is read, or once it is written. None is for an entry that is only in memory.
        """

    def stamp(self, name: str) -> str:
        """Changes when that file of the store is added, deleted or written to."""
        self._note_use()
        return file_stamp(f"{self.folder}/{name}")

    def refresh(self) -> None:
        """Notice what other processes have added and deleted. Call it before each build."""
        self._shelves = {kind: own for kind, own in self._shelves.items() if own.is_current()}
        self._in_bulk = Counter()

    def get(self, kind: str, key: str) -> Any:
        """The stored value, or None if it is missing or damaged."""
        value = self._loose(kind, key, self._use(kind, key))
        if value is None and (shelf := self._shelf(kind)):
            from msgspec.json import decode

            return decode(shelf.get(bytes.fromhex(key)) or b"null")
        return value

    def has(self, kind: str, key: str) -> bool:
        """Whether `get` would find it. A packed value is not read for that."""
        name, shelf = self._use(kind, key), self._shelf(kind)
        is_packed = bool(shelf and shelf.has(bytes.fromhex(key)))
        return is_packed or self._loose(kind, key, name) is not None

    def put(self, kind: str, key: str, value: Any) -> None:
        """It is on disk when this returns, if the store can be written."""
        name = self._use(kind, key)
        if self.folder is not None:
            self._unsaved.pop(name, None)
            try:
                if not self._in_bulk[kind]:
                    write_atomically(self.folder / name, _loose_content(value))
                    self._consult(name)
                elif not self._open_shelf(kind).put(bytes.fromhex(key), _packed(value)):
                    return
            except OSError as error:
                self._cannot_write(error)
            else:
                self.on_write(kind)
                return
        self._unsaved[name] = value
        self._consult(name)

    @contextmanager
    def in_bulk(self, kind: str) -> Iterator[None]:
        """Inside it, new entries of that kind wait in a journal until `queue` packs them.

        It is for results: an entry that is there already keeps its value, as for a repeated text.
        After an error the journal stays, so that the run which resumes writes the same packs.
        """
        (counts := self._in_bulk)[kind] += 1
        try:
            yield
        finally:
            counts[kind] -= 1
        if not counts[kind]:
            self._packing(kind, lambda shelf: shelf.flush())

    def queue(self, kind: str, keys: Iterable[str]) -> None:
        """Gives the order of the packs, which is then the same however the results arrived."""
        if self._in_bulk[kind]:
            self._packing(kind, lambda shelf: shelf.queue(map(bytes.fromhex, keys)))

    def prune(self) -> int:
        """Delete the entries that were not asked for, and return how many."""
        assert self.used is not None
        self._shelves.clear()
        try:
            deleted = self._prune_loose(self.used)
            for kind in sorted(path.parent.name for path in self._files(_PACKS)):
                deleted += self._open_shelf(kind).prune(self.used)
        except OSError as error:
            raise Halt(f"Cannot prune the store at {self.folder}: {error.strerror}.") from None
        finally:
            self._shelves.clear()
        for folder in (HEX * 2, _PACKS):
            for draft in self._files(f"{folder}/.{HEX * 32}.tmp"):
                # What a killed process left. A newer one is some running build's.
                with suppress(FileNotFoundError):
                    if draft.stat().st_mtime <= self.used.since:
                        _delete(draft)
        return deleted

    def _prune_loose(self, used: UsedKeys) -> int:
        deleted, kept = 0, defaultdict[str, list[str]](list)
        for path in self._files(f"{HEX * 2}/{HEX * 30}.json"):
            if (key := path.parent.name + path.stem) in used:
                kept[path.parts[-3]].append(key)
            else:
                _delete(path)
                deleted += 1
        for kind, keys in kept.items():
            if len(keys) > MOST_LOOSE:
                self._pack_loose(kind, sorted(keys))
        return deleted

    def _pack_loose(self, kind: str, keys: list[str]) -> None:
        assert self.folder is not None
        shelf, packed = self._open_shelf(kind), []
        for key in keys:
            if (value := self.get(kind, key)) is not None:
                shelf.add(bytes.fromhex(key), _packed(value))
                packed.append(key)
        shelf.flush()
        for key in packed:
            _delete(self.folder / self._use(kind, key))

    def _loose(self, kind: str, key: str, name: str) -> Any:
        if (value := self._unsaved.get(name)) is not None:
            self.put(kind, key, value)  # The folder may have room for it by now.
            return value
        path = f"{self.folder}/{name}"
        # A corpus has too many entries to keep track of each file that is not there.
        if self._in_bulk[kind] and not os.access(path, os.F_OK):
            return None
        self._consult(name)
        if self.folder is None:
            return None
        try:
            content = Path(path).read_bytes()
            entry = json.loads(content)
            check_format(name, entry["format"])
            written = content.rstrip().partition(b'"value":')[2][:-1]
            return entry["value"] if entry["crc32"] == crc32(written) else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def _shelf(self, kind: str) -> "Shelf | None":
        """None where nothing of that kind is packed, as in most sites."""
        if kind in self._shelves or self.folder is None:
            return self._shelves.get(kind)
        if self._in_bulk[kind] or (self.folder / kind / _PACKS).is_dir():
            return self._open_shelf(kind)
        self._consult(f"{kind}/{_PACKS}")
        return None

    def _open_shelf(self, kind: str) -> "Shelf":
        from mkdocs_attention.core.shelf import Shelf

        def consult(name: str, stamp: str) -> None:
            if self.on_consult:
                self.on_consult(f"{kind}/{_PACKS}/{name}".rstrip("/"), stamp)

        assert self.folder is not None
        if kind not in self._shelves:
            self._shelves[kind] = Shelf(self.folder / kind / _PACKS, consult)
        return self._shelves[kind]

    def _packing(self, kind: str, work: Callable[["Shelf"], None]) -> None:
        if kind in self._shelves:
            try:
                work(self._shelves[kind])
            except OSError as error:
                self._cannot_write(error)

    def _cannot_write(self, error: OSError) -> None:
        if self.must_write:
            raise Halt(f"Cannot write to the store at {self.folder}: {error.strerror}.") from None

    def noted_users(self) -> list[Path]:
        """The folders of configs that have used this store from outside. Some may be gone."""
        if self.folder is None:
            return []
        notes = self.folder.glob(f"{_USERS}/{HEX * 32}")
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
            yield from self.folder.glob(f"*/{name}")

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


def _loose_content(value: Any) -> bytes:
    written = json.dumps(value, separators=(",", ":"), sort_keys=True).encode()
    return b'{"format":%d,"crc32":%d,"value":%s}\n' % (LOOSE_FORMAT, crc32(written), written)


def _packed(value: Any) -> bytes:
    from msgspec.json import encode

    return encode(value, order="sorted")


def _delete(path: Path) -> None:
    path.unlink(missing_ok=True)
    with suppress(OSError):
        path.parent.rmdir()
