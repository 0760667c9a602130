"""Noticing, cheaply, that a file has changed."""

import os
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from zlib import crc32

FIRST_BYTES = 2**18
FIRST_NAMES = 500


def stamp(path: Path) -> str:
    """Size and times; and a checksum of the start, for edits within one tick of the clock."""
    try:
        status = path.stat()
        if path.is_dir():
            start = os.fsencode("/".join(first_names(path)))
        else:
            with path.open("rb") as file:
                start = file.read(FIRST_BYTES)
    except OSError:
        return "unreadable"
    times = f"{status.st_mtime_ns}-{status.st_ctime_ns}"
    return f"{status.st_size}-{times}-{status.st_ino}-{crc32(start)}"


def unchanged(stamps: Mapping[str, str]) -> bool:
    return all(stamp(Path(path)) == earlier for path, earlier in stamps.items())


def first_names(folder: Path) -> list[str]:
    with os.scandir(folder) as entries:
        return [entry.name for entry in islice(entries, FIRST_NAMES)]
