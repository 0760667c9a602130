"""Drawn figures on disk, a file to each.

They hold documents' text, so they live in the user's cache folder and never in the project.
Without a folder that can be written, builds are slower but just as right.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import yaml

from mkdocs_attention.core import IMPORTED_AT
from mkdocs_attention.core.files import drafting, user_cache
from mkdocs_attention.core.store import content_key, file_stamp

MOST_BYTES = 256_000_000
MOST_SECONDS_UNUSED = 30 * 24 * 3600
PRUNINGS = 8
"""How often the folder is pruned while `MOST_BYTES` are written to it."""


class FigureCache:
    """A file has a line that vouches for it, a line of JSON, and then the markup."""

    def __init__(self) -> None:
        self.folder = user_cache() / "figures"
        self._until_pruning = 0

    def get(self, key: str) -> tuple[dict[str, Any], str] | None:
        """None if it is missing or damaged, or if other code drew it."""
        path = f"{self.folder}/{key}"
        try:
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123, since this is much quicker
                seal, _, rest = file.readall().partition(b"\n")
        except OSError:
            return None
        if seal != _seal(rest):
            return None
        with suppress(OSError):
            os.utime(path)
        about, _, content = rest.partition(b"\n")
        return json.loads(about.decode()), content.decode(errors="surrogatepass")

    def put(self, key: str, about: dict[str, Any], content: str) -> None:
        rest = f"{json.dumps(about)}\n{content}".encode(errors="surrogatepass")
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with drafting(self.folder / key) as draft:
                draft.touch(mode=0o600)
                draft.write_bytes(b"%s\n%s" % (_seal(rest), rest))
            self._until_pruning -= len(rest)
            if self._until_pruning < 0:
                self._until_pruning = MOST_BYTES // PRUNINGS
                self._prune(room=MOST_BYTES - self._until_pruning)

    def _prune(self, room: int) -> None:
        """The files that were used last stay. What a killed build left goes like any other."""
        found = []
        for entry in list(os.scandir(self.folder)):
            with suppress(OSError):
                found.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
        for used, size, path in sorted(found, reverse=True):
            room -= size
            if room < 0 or time.time() - used > MOST_SECONDS_UNUSED:
                Path(path).unlink(missing_ok=True)


def _seal(content: bytes) -> bytes:
    return b"%s %d" % (_software(), crc32(content))


@cache
def _software() -> bytes:
    """Tells this code from any other. A version would not do, since a checkout keeps its own."""
    ours = sorted(_files(str(Path(__file__).parent.parent)))
    # To install, upgrade or remove a library changes the folder that holds it.
    folders = {own for own in map(str, sys.path) if own.endswith("-packages")}
    folders.add(str(Path(yaml.__file__).parent.parent))  # `pip install --target` takes any name.
    libraries = {folder: file_stamp(folder) for folder in folders}
    # The code in memory may be older than its files, and is then this process's alone.
    is_changed = max(changed for changed, *_ in ours) > IMPORTED_AT
    return content_key(ours, libraries, sys.version, is_changed and IMPORTED_AT).encode()


def _files(folder: str) -> Iterator[tuple[int, int, int, str]]:
    for entry in list(os.scandir(folder)):
        if not entry.is_dir():
            with suppress(OSError):  # An editor's lock is a link that leads nowhere.
                status = entry.stat()
                yield status.st_ctime_ns, status.st_mtime_ns, status.st_size, entry.name
        elif entry.name != "__pycache__":
            yield from _files(entry.path)
