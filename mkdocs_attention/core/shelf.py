"""All the packs of one kind of entry, and the entries that wait for the next."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mkdocs_attention.core.files import write_atomically
from mkdocs_attention.core.journal import Journal
from mkdocs_attention.core.pack import RECORD, Pack, write_pack
from mkdocs_attention.core.store import HEX, UsedKeys, file_stamp

# A change of one entry rewrites its pack when it is pruned, so packs are small: 1.5 MB or so.
PACK_BYTES = 2**22
PACK_ENTRIES = 2**13
SMALL_PACK_BYTES = 2**17
MOST_SMALL_PACKS = 32
_ATTRIBUTES = b"*.pack binary\n"


class Place(NamedTuple):
    pack: Pack
    block: int
    line: int


class Shelf:
    """It knows the files as they were when it was opened, and those that it has written since."""

    def __init__(self, folder: Path, on_consult: Callable[[str, str], object]) -> None:
        """`on_consult` is as the store's, with names within the folder, and "" for that."""
        self._folder, self._on_consult = folder, on_consult
        self._stamps = _listing(folder)
        self._packs: list[Pack] = []
        # The packs' indexes, merged by a key's first byte, and the pack of each record. That takes
        # 28 bytes for an entry, where a dict would take 200.
        self._records: dict[int, tuple[bytearray, list[Pack]]] = {}
        self._waiting: dict[bytes, bytes] = {}
        self._journals = [Journal(folder / n) for n in self._stamps if n.endswith(".journal")]
        self._own: Journal | None = None
        self._next: dict[bytes, bytes] = {}
        self._next_bytes = 0
        for name in self._stamps:
            if name.endswith(".pack"):
                self._open(folder / name)
        for journal in self._journals:
            found = journal.read().items()
            self._waiting |= {key: value for key, value in found if not self._place(key)}

    def is_current(self) -> bool:
        return self._stamps == _listing(self._folder)

    def has(self, key: bytes) -> bool:
        """It checks the entry's block, and unpacks nothing."""
        return self._consult(self._place(key)) is not None or key in self._waiting

    def get(self, key: bytes) -> bytes | None:
        if place := self._consult(self._place(key)):
            return place.pack.value(place.block, place.line)
        return self._waiting.get(key)

    def put(self, key: bytes, value: bytes) -> bool:
        """Whether it is new."""
        if self.has(key):
            return False
        if self._own is None:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._journals.append(own := Journal.start(self._folder))
            self._own = own
        self._own.append(key, value)
        self._waiting[key] = value
        return True

    def queue(self, keys: Iterable[bytes]) -> None:
        """Those that wait go into packs in this order, whenever and wherever they were computed."""
        for key in keys:
            if key in self._waiting:
                self.add(key, self._waiting[key])

    def add(self, key: bytes, value: bytes) -> None:
        """To the next pack, which is written once it is full."""
        if key not in self._next:
            self._next[key] = value
            self._next_bytes += len(value)
        if self._next_bytes >= PACK_BYTES or len(self._next) >= PACK_ENTRIES:
            self.flush()

    def flush(self) -> None:
        entries, self._next, self._next_bytes = self._next, {}, 0
        if entries:
            if not (attributes := self._folder / ".gitattributes").exists():
                write_atomically(attributes, _ATTRIBUTES)
            self._open(path := write_pack(self._folder, entries))
            self._note_written(path.name)
            self._waiting = {key: own for key, own in self._waiting.items() if key not in entries}
        had, self._own = bool(self._journals), None
        self._journals = [own for own in self._journals if not own.retire(self._waiting)]
        if entries or had:
            self._note_written("")

    def prune(self, used: UsedKeys) -> int:
        """Rewrites the packs that hold anything unused, damaged or repeated. Returns how many
        entries were unused."""
        packs = list(self._packs)
        small = [pack for pack in packs if pack.path.stat().st_size < SMALL_PACK_BYTES]
        stale, unused = set(small if len(small) > MOST_SMALL_PACKS else ()), 0
        for pack in packs:
            places = [(key, Place(pack, *where)) for key, *where in pack.records()]
            wanted = [(key, place) for key, place in places if key.hex() in used]
            unused += len(places) - len(wanted)
            kept = [(key, place) for key, place in wanted if self._place(key) == place]
            if pack in stale or not kept or len(kept) < len(places):
                stale.add(pack)
                for key, place in kept:
                    if value := pack.value(place.block, place.line):
                        self.add(key, value)
        waiting = list(self._waiting)
        self._waiting = {key: self._waiting[key] for key in waiting if key.hex() in used}
        unused += len(waiting) - len(self._waiting)
        self.queue(list(self._waiting))
        self.flush()
        for fault in filter(None, (pack.fault for pack in packs)):
            raise fault
        written = {pack.path for pack in self._packs[len(packs) :]}
        for path in written:  # On the disk before the old ones go, should the power fail.
            with path.open("r+b") as file:
                os.fsync(file)
        for path in {pack.path for pack in stale} - written:
            path.unlink(missing_ok=True)
        if stale and len(stale) == len(self._packs):
            (self._folder / ".gitattributes").unlink(missing_ok=True)
            with suppress(OSError):
                self._folder.rmdir()
        return unused

    def _open(self, path: Path) -> None:
        self._packs.append(pack := Pack(path))
        index = pack.read_index()
        firsts = index[:: RECORD.size]
        for first in set(firsts):
            start, end = bisect_left(firsts, first), bisect_right(firsts, first)
            records, packs = self._records.setdefault(first, (bytearray(), []))
            records += index[start * RECORD.size : end * RECORD.size]
            packs += [pack] * (end - start)

    def _places(self, key: bytes) -> Iterator[Place]:
        """Two branches may each have packed it."""
        if key[0] in self._records:
            (records, packs), at = self._records[key[0]], -1
            while (at := records.find(key, at + 1)) >= 0:
                if at % RECORD.size == 0:
                    yield Place(packs[at // RECORD.size], *RECORD.unpack_from(records, at)[1:])

    def _place(self, key: bytes) -> Place | None:
        for place in self._places(key):
            if place.pack.is_sound(place.block):
                return place
        return None

    def _consult(self, place: Place | None) -> Place | None:
        name = place.pack.name if place else ""
        self._on_consult(name, self._stamps[name])
        return place

    def _note_written(self, name: str) -> None:
        self._stamps[name] = file_stamp(self._folder / name)
        self._on_consult(name, self._stamps[name])


def _listing(folder: Path) -> dict[str, str]:
    """The folder's stamp and its files', in one order on every machine."""
    stamps = {"": file_stamp(folder)}
    names = (f"{HEX * 32}.pack", f".{HEX * 32}.journal")
    paths = (path for name in names for path in folder.glob(name)) if stamps[""] else ()
    return stamps | {path.name: file_stamp(path) for path in sorted(paths)}
