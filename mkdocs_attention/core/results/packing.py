"""Bytes and spans as JSON values, for the store and for pages."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain
from operator import index, sub

from msgspec import Struct, field

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.text.words import Span


def pack(values: bytes) -> str:
    # The numbers seldom repeat in runs, so the filtered strategy is both smaller and quicker.
    packer = zlib.compressobj(strategy=zlib.Z_FILTERED, memLevel=9)
    return b64encode(packer.compress(values) + packer.flush()).decode()


def unpack(packed: str) -> bytes:
    return zlib.decompress(b64decode(packed))


def resolve_index(key: str, index: int, count: int) -> int:
    """The place of a `layer` or `head`, where negative counts from the end."""
    if not -count <= index < count:
        has = f"one {key}, number 0" if count == 1 else f"{count} {key}s, from 0 to {count - 1}"
        raise SafeError(f"There is no {key} {index}: the model has {has}.", key=key)
    return index % count


def pack_spans(spans: Iterable[Span]) -> list[int]:
    edges = [0, *chain.from_iterable(spans)]
    return list(map(index, map(sub, edges[1:], edges)))


def unpack_spans(steps: Sequence[int]) -> list[Span]:
    edges = list(accumulate(steps))
    return list(zip(edges[::2], edges[1::2], strict=True))


class OverSpans(Struct, frozen=True, dict=True):
    """A stored result that says something of each span of a text."""

    packed_spans: Sequence[int] = field(name="spans")

    @cached_property
    def spans(self) -> list[Span]:
        return unpack_spans(self.packed_spans)
