"""Bytes to text."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

from mkdocs_attention.core.errors import AttentionError

BLOCK = 2**16
_MARKS = {
    codecs.BOM_UTF32_LE: "utf_32",
    codecs.BOM_UTF32_BE: "utf_32",
    codecs.BOM_UTF16_LE: "utf_16",
    codecs.BOM_UTF16_BE: "utf_16",
}
# Every byte beyond ASCII as the same one, which is far quicker to search for.
_AS_HIGH, _HIGH = bytes(range(128)) + b"\x80" * 128, re.compile(b"\x80")
# Nearly any bytes pass for Windows-1252, but Western text never holds these.
_GARBLED = re.compile(
    rb"""
    # UTF-8, except where it would be an accented letter before a quote or a dash.
      [\xc2\xc3][\x80-\xbf] | [\xc4-\xdf](?![\x85\x91-\x99\xa0\xab\xae\xb4\xbb])[\x80-\xbf]
    | [\xe0-\xf4](?![\x85\x9a\x9e\xa0]|[\x92\x94\xbb][\x85\x92\x94\x96\x97])[\x80-\xbf]{2}
    # A word of another script.
    | ([\xa1-\xff])(?!\1)[\xa1-\xff]{3} | (?<!\w)[\xc0-\xff]{3}(?!\w)
    # Another Latin alphabet: a sign, a capital or a misplaced letter inside a word.
    | (?<=[a-z])[\x80\x83\x86-\x8f\x9f\xa5\xb3\xb9\xba\xbe-\xd6\xec\xfe][a-z] | \xf8[\xe1\xed]
    """,
    re.VERBOSE,
)


def find_encoding(path: Path, asked: str | None) -> str:
    """That of the whole file, which is never held. The one `asked` is for a file not in Unicode."""
    with path.open("rb") as file:
        start = file.read(68)
    marked = [name for mark, name in _MARKS.items() if start.startswith(mark)][:1]
    found = next((own for own in (*marked, "utf_8_sig", "cp1252") if decodes(path, own)), "")
    # UTF-16 of plain letters would pass without its mark, but for its zeros.
    if found and "\0" in start.decode(found, "replace")[:16].partition("\n")[0]:
        found = ""
    if asked and (not found.startswith("utf") or all(map(bytes.isascii, _chunks(path)))):
        if not decodes(path, asked):
            line = _first_bad_line(path.read_bytes(), asked) or 1
            raise AttentionError(f"Line {line} is not {asked}, which 'encoding' says it is.")
        if not _is_mostly_utf_8(path):
            return asked
        found = ""
    if not found or (found == "cp1252" and any(map(_is_garbled, _whole_lines(path)))):
        raise not_unicode(_first_bad_line(path.read_bytes(), "utf-8") or 1)
    return found


def open_text(path: Path, encoding: str | None) -> TextIO:
    """The file's text, with its line ends as they are."""
    return path.open(encoding=find_encoding(path, encoding), newline="")


def read_text(path: Path, encoding: str | None) -> str:
    with open_text(path, encoding) as file:
        return file.read()


def read_blocks(path: Path, encoding: str) -> Iterator[str]:
    """The text, so many whole lines at a time."""
    with path.open(encoding=encoding, newline="") as file:
        while block := file.read(BLOCK) + file.readline():
            yield block


def decodes(path: Path, encoding: str) -> bool:
    # The decoder for UTF-8 with a mark would let a file pass that is half of one.
    decoder = codecs.getincrementaldecoder(encoding.removesuffix("_sig"))()
    try:
        for chunk in _chunks(path):
            decoder.decode(chunk)
        decoder.decode(b"", final=True)
    except UnicodeError:
        return False
    return True


def not_unicode(line: int) -> AttentionError:
    return AttentionError(
        f"Line {line} is not UTF-8. If the rest of the file is, retype that line. Otherwise the "
        "file has another encoding. Save it as UTF-8, or set 'encoding' to the one that all of it "
        "has, such as cp1252 (Western), cp1250 (Central European), cp1251 (Cyrillic) or gb18030."
    )


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb", buffering=0) as file:
        yield from iter(partial(file.read, BLOCK), b"")


def _whole_lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while block := file.read(BLOCK) + file.readline():
            yield block


def _is_garbled(block: bytes) -> bool:
    high = _HIGH.finditer(block.translate(_AS_HIGH))
    return any(_GARBLED.match(block, byte.start()) for byte in high)


def _is_mostly_utf_8(path: Path) -> bool:
    """Whether any other encoding would garble as many lines as it mends."""
    lines = (line for block in _whole_lines(path) for line in block.splitlines())
    fits = Counter(not _first_bad_line(line, "utf-8") for line in lines if not line.isascii())
    return 0 < fits.total() <= 2 * fits[True]


def _first_bad_line(content: bytes, encoding: str) -> int | None:
    try:
        content.decode(encoding)
    except UnicodeError as error:
        return len((content[: getattr(error, "start", 0)] + b".").splitlines())
    return None
