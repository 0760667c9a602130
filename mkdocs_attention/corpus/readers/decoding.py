"""Bytes to text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from mkdocs_attention.core.errors import AttentionError

BLOCK = 2**20
# Nearly any bytes pass for Windows-1252, but Western text never holds these.
_GARBLED = re.compile(
    rb"""(?=[\x80-\xff]) (?:
    # UTF-8, except where it would be an accented letter before a quote or a dash.
      [\xc2\xc3][\x80-\xbf] | [\xc4-\xdf](?![\x85\x91-\x99\xa0\xab\xae\xb4\xbb])[\x80-\xbf]
    | [\xe0-\xf4](?![\x85\x9a\x9e\xa0]|[\x92\x94\xbb][\x85\x92\x94\x96\x97])[\x80-\xbf]{2}
    # A word of another script.
    | ([\xa1-\xff])(?!\1)[\xa1-\xff]{3} | (?<!\w)[\xc0-\xff]{3}(?!\w)
    # Another Latin alphabet: a sign, a capital or a misplaced letter inside a word.
    | (?<=[a-z])[\x80\x83\x86-\x8f\x9f\xa5\xb3\xb9\xba\xbe-\xd6\xec\xfe][a-z] | \xf8[\xe1\xed]
    )""",
    re.VERBOSE,
)


def open_text(path: Path, encoding: str | None) -> TextIO:
    """The file's text, with its line ends as they are. `encoding` is for one that isn't Unicode."""
    if not encoding and is_utf_8(path):
        return path.open(encoding="utf-8-sig", newline="")
    content = path.read_bytes()
    # Sampling one character turns off guessing by language, which misjudges short or odd texts.
    match = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    found = match.encoding if match and "\0" not in str(match)[:16].partition("\n")[0] else ""
    if encoding and (content.isascii() or not found.startswith("utf")):
        if line := _first_bad_line(content, encoding):
            raise AttentionError(f"Line {line} is not {encoding}, which 'encoding' says it is.")
        if not _is_mostly_utf_8(content):
            return path.open(encoding=encoding, newline="")
        found = ""
    if not found or (found == "cp1252" and _GARBLED.search(content)):
        raise not_unicode(_first_bad_line(content, "utf-8") or 1)
    return path.open(encoding=found.replace("utf_8", "utf_8_sig"), newline="")


def read_text(path: Path, encoding: str | None) -> str:
    with open_text(path, encoding) as file:
        return file.read()


def read_blocks(path: Path, encoding: str | None) -> Iterator[str]:
    """The text, so many whole lines at a time."""
    with open_text(path, encoding) as file:
        while block := file.read(BLOCK) + file.readline():
            yield block


def is_utf_8(path: Path) -> bool:
    """Told without holding the file. UTF-16 of plain letters would pass, but for its zeros."""
    with suppress(UnicodeError), path.open(encoding="utf-8", newline="") as file:
        start = file.read(16)
        while file.read(BLOCK):
            pass
        return bool(start) and "\0" not in start
    return False


def not_unicode(line: int) -> AttentionError:
    return AttentionError(
        f"Line {line} is not UTF-8. If the rest of the file is, retype that line. Otherwise the "
        "file has another encoding. Save it as UTF-8, or set 'encoding' to the one that all of it "
        "has, such as cp1252 (Western), cp1250 (Central European), cp1251 (Cyrillic) or gb18030."
    )


def _is_mostly_utf_8(content: bytes) -> bool:
    """Whether any other encoding would garble as many lines as it mends."""
    lines = [line for line in content.splitlines() if not line.isascii()]
    return 0 < len(lines) <= 2 * sum(not _first_bad_line(line, "utf-8") for line in lines)


def _first_bad_line(content: bytes, encoding: str) -> int | None:
    try:
        content.decode(encoding)
    except UnicodeError as error:
        return len((content[: getattr(error, "start", 0)] + b".").splitlines())
    return None
