"""Bytes to text."""

from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from mkdocs_attention.errors import AttentionError


def open_text(path: Path) -> TextIO:
    """The file's text, with its line ends as they are."""
    # Sampling one character turns off guessing by language, which misjudges short or odd texts.
    match = from_bytes(
        path.read_bytes(),
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match)[:16]:
        raise AttentionError("This is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8.")
    return path.open(encoding=match.encoding.replace("utf_8", "utf_8_sig"), newline="")


def read_text(path: Path) -> str:
    with open_text(path) as file:
        return file.read()
