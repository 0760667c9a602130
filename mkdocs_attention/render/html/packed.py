"""Alternatives that a page carries compressed, since they are nearly all alike."""

import json
import zlib
from base64 import b64encode
from collections.abc import Sequence

from mkdocs_attention.render.html.markup import tag


def packed_html(markups: Sequence[str]) -> str:
    first, *others = markups
    plain = json.dumps(others, ensure_ascii=False, separators=(",", ":")).encode()
    packed = b64encode(zlib.compress(plain)).decode()
    return tag("div", first, class_="attention-packed", data_deferred={"packed": packed})
