"""Bytes to text."""

from pathlib import Path

from charset_normalizer import from_bytes

from mkdocs_attention.errors import AttentionError


def read_text(path: Path) -> str:
    # Sampling one character turns off guessing by language, which misjudges short or odd texts:
    # the first of these encodings that fits every byte is taken.
    match = from_bytes(
        path.read_bytes(),
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise AttentionError(
            "The file is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8."
        )
    return str(match)
