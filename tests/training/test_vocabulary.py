"""A checkpoint holds no word that only one record has."""

import json
from pathlib import Path

import pytest

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.training import vectors

TITLE = "A note on the night shift"
PRIVATE = {
    "twice in a row": [("", "Quillfeather met Quillfeather")],
    "in two windows": [("", "Quillfeather " + "bap " * 20 + "Quillfeather " + "den " * 20)],
    "with digits": [("", "Quillfeather7 " * 12 + "Quillfeather8")],
    "in duplicates": [("", "Quillfeather was here"), ("", "QUILLFEATHER was here!")],
    "under one title": [(TITLE, "Quillfeather came"), (TITLE, "Quillfeather came, 2020")],
    "with other endings": [("", "Quillfeather " + "bap " * 14 + end) for end in ("a", "b")],
}


@pytest.mark.parametrize("options", [[], ["--vectors", "vectors.txt"]])
def test_a_word_of_one_record_is_in_no_file(
    tmp_path, monkeypatch, planted, write_csv, run_train, options
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(vectors, "COMMON_WORDS", 1)
    rows = [
        row | {"title": "", "split": ["train", "val", "test"][n % 3]}
        for n, row in enumerate(planted(Include=15, Exclude=15))
    ]
    names = [f"quill{letter}" for letter, _ in zip("abcdef", PRIVATE, strict=True)]
    for name, records in zip(names, PRIVATE.values(), strict=True):
        for title, text in records:
            text = text.lower().replace("quillfeather", name)
            rows.append(rows[0] | {"id": len(rows), "title": title, "text": text})
    Path("vectors.txt").write_text("".join(f"{word} 1 2\n" for word in ["the", "otter", *names]))
    source = write_csv(Path("a.csv"), rows)
    run_train(source, "--out", "mine", "--words", 10, "--epochs", 1, *options)
    assert "otter" in json.loads(Path("mine/vocabulary.json").read_bytes())
    assert "otter" in json.loads(Path("mine/baseline/terms.json").read_bytes())
    assert not [path for path in Path("mine").rglob("*.*") if b"quill" in path.read_bytes().lower()]


def test_rows_that_share_no_word_are_refused(tmp_path, write_csv, run_train):
    rows = [{"text": letter * 3, "label": "ab"[n % 2]} for n, letter in enumerate("abcdefghijkl")]
    with pytest.raises(AttentionError, match="No word occurs in two"):
        run_train(write_csv(tmp_path / "a.csv", rows), "--out", tmp_path / "mine")
