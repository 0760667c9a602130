"""Hashes of a model's files, worked out again only when a file changes."""

import re
from functools import lru_cache
from hashlib import file_digest, sha256
from pathlib import Path

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.results.store import Store, content_key

REMEMBERED_FROM_BYTES = 16_000_000
TEXT_SUFFIXES = (".json", ".txt", ".py")
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s+oid sha256:([0-9a-f]{64})")


def digest(path: Path) -> str:
    try:
        status = path.stat()
        return _digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
    except OSError as error:
        raise AttentionError(f"Cannot read {path}: {error.strerror}.") from None


def is_lfs_pointer(path: Path) -> bool:
    return path.stat().st_size < 1024 and bool(_LFS_POINTER.match(path.read_bytes()))


@lru_cache(maxsize=1024)
def _digest(path: Path, size: int, *times: int) -> str:
    if size < REMEMBERED_FROM_BYTES:
        content = path.read_bytes()
        # A checkout without Git LFS has the hash of the weights in their place.
        if pointer := _LFS_POINTER.match(content):
            return pointer[1].decode()
        # Git may check text out with other line ends, and the model is the same.
        is_text = path.suffix in TEXT_SUFFIXES
        return sha256(content.replace(b"\r\n", b"\n") if is_text else content).hexdigest()
    from platformdirs import user_cache_path

    memory, key = Store(user_cache_path("mkdocs-attention")), content_key(str(path), size, times)
    if (known := memory.get("digests", key)) is None:
        with path.open("rb") as file:
            known = file_digest(file, "sha256").hexdigest()
        memory.put("digests", key, known)
    return str(known)
