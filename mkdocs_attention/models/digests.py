"""Hashes of a model's files, worked out again only when a file changes."""

import re
import time
from collections.abc import Callable
from functools import lru_cache
from hashlib import file_digest, sha256
from pathlib import Path

from mkdocs_attention.core.files import trying_to, user_cache
from mkdocs_attention.core.store import Store, content_key
from mkdocs_attention.corpus.stamps import stamp

LARGE_FROM_BYTES = 16_000_000
REMEMBERED_FROM_BYTES = 1_000_000
COARSEST_TICK = 2
"""Seconds. Two edits within a tick of a file system's clock leave the same times on a file."""
TEXT_SUFFIXES = (".json", ".txt", ".py")
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s+oid sha256:([0-9a-f]{64})")
_CONTROLS = bytes({*range(32), 127} - set(b"\b\t\n\f\r\x1b"))


def digest(path: Path) -> str:
    with trying_to("read", path):
        return _known(_digest, path)


def has_digest(path: Path, known: str) -> bool:
    """Git may check text out with other line ends, and the model is the same."""
    with trying_to("read", path):
        return digest(path) == known or known in _known(_spellings, path).split()


def is_lfs_pointer(path: Path) -> bool:
    return path.stat().st_size < 1024 and bool(_LFS_POINTER.match(path.read_bytes()))


def user_memory() -> Store:
    """What is known of this machine's files. It is never committed."""
    return Store(user_cache())


def _known(work: Callable[[Path], str], path: Path) -> str:
    """A stamp samples a file, which tells new weights from old but may miss an edit of a text."""
    status = path.stat()
    is_fresh = abs(time.time() - status.st_ctime) < COARSEST_TICK
    if is_fresh and status.st_size < LARGE_FROM_BYTES:
        return work(path)
    return _remembered(work, path, stamp(path))


@lru_cache(maxsize=1024)
def _remembered(work: Callable[[Path], str], path: Path, stamped: str) -> str:
    if path.stat().st_size < REMEMBERED_FROM_BYTES:
        return work(path)
    # One entry for a file, however often it is saved.
    memory, key = user_memory(), content_key(work.__name__, str(path))
    if stamped not in (known := memory.get("digests", key) or {}):
        memory.put("digests", key, known := {stamped: work(path)})
    return str(known[stamped])


def _digest(path: Path) -> str:
    if path.stat().st_size >= LARGE_FROM_BYTES:
        # As Git LFS would hash it.
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    content = path.read_bytes()
    # A checkout without Git LFS has the hash of the weights in their place.
    if pointer := _LFS_POINTER.match(content):
        return pointer[1].decode()
    is_text = path.suffix in TEXT_SUFFIXES or _is_text(content)
    return sha256(content.replace(b"\r\n", b"\n") if is_text else content).hexdigest()


def _spellings(path: Path) -> str:
    """A text file's hashes as it is, with LF and with CRLF."""
    hashes = sha256(), sha256(), sha256()
    with path.open("rb") as file:
        while part := file.read(2**20) + file.readline(2**20):
            if not _is_text(part):
                return ""
            plain = part.replace(b"\r\n", b"\n")
            spelt = part, plain, plain.replace(b"\n", b"\r\n")
            for found, content in zip(hashes, spelt, strict=True):
                found.update(content)
    return " ".join(found.hexdigest() for found in hashes)


def _is_text(content: bytes) -> bool:
    """By git's rule: no NUL, and few other control characters."""
    if b"\0" in content:
        return False
    printable = len(content.translate(None, _CONTROLS))
    return len(content) - printable <= printable // 128
