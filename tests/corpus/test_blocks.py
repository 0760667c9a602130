"""Files are read in blocks, whose size changes nothing; and rows may wait on disk."""

import json
from tempfile import TemporaryFile
from unittest.mock import patch
from zlib import crc32

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus import spool
from mkdocs_attention.corpus.readers import Hints, decoding, read_table, records
from mkdocs_attention.corpus.spool import FileSpool, Spool

RECORDS = [{"id": "1", "text": "café"}, {"id": "2", "text": "two", "late": "x"}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\r\n\r\n" for record in RECORDS)
RIS = "Saved today\n\nTY\xa0 - JOUR\nTI  - a\nER  -\n\ufeffTY  - JOUR\r\nTI  - b\r\nPY  - 1999\r\n"
FILES = [
    ("a.jsonl", LINES, [1, 3]),
    ("a.json", json.dumps(RECORDS, indent=1), [1, 2]),
    ("a.jsonl", "\n".join(json.dumps(record, indent=1) for record in RECORDS), [1, 5]),
    (
        "a.jsonl",
        LINES + '{"id":\n 3,,}\n' + LINES,
        "line 6, column 4, in the value begun on line 5",
    ),
    ("a.json", "\ufeff " + json.dumps([RECORDS[0], None, RECORDS[1]]) + "\n", [1, 3]),
    ("a.json", json.dumps({"data": RECORDS}, indent=1), [1, 2]),
    ("a.json", json.dumps([*RECORDS, 1234]), "Record 3 must be an object"),
    ("a.json", json.dumps(RECORDS)[:-1], "broken at line 1, column 75"),
    ("a.json", json.dumps(RECORDS) * 2, "Line 1 must be an object"),
    ("a.ris", RIS + "ER  -", [3, 6]),
    ("a.ris", RIS, "The last record, at line 6, lacks"),
    ("a.csv", ",id,text\n,1,a\n,2,b\n", [2, 3]),
]


@pytest.mark.parametrize(("name", "text", "expected"), FILES)
@pytest.mark.parametrize("block", [1, 30])
def test_a_file_reads_as_it_does_whole(name, text, expected, block, tmp_path, monkeypatch):
    (path := tmp_path / name).write_bytes(text.encode())
    names = {"id": "id", "text": "text"}
    whole = None if isinstance(expected, str) else read_table(path, Hints(names))
    monkeypatch.setattr(decoding, "BLOCK", block)
    monkeypatch.setattr(records, "BLOCK", block)
    if whole is None:
        with pytest.raises(AttentionError, match=expected):
            read_table(path, Hints(names))
    else:
        table = read_table(path, Hints(names, new_rows=on_disk))
        assert (table.columns, [*table.rows]) == (whole.columns, [*whole.rows])
        assert [*table.places] == expected


def on_disk():
    return FileSpool(TemporaryFile(buffering=0))


CELLS = st.text(st.sampled_from("a é\0🙂\ud83d"), max_size=4)


@pytest.mark.parametrize("new", [Spool, on_disk])
@given(st.lists(st.tuples(st.lists(CELLS, max_size=3), st.booleans())), st.integers(1, 60))
def test_a_spool_is_a_list(new, marked, block):
    rows = new()
    with patch.object(spool, "BLOCK_BYTES", block):
        rows.extend(row for row, _ in marked)
    rows.width = 3
    rows.drop(number for number, (_, is_dropped) in enumerate(marked) if is_dropped)
    kept = [[*row, "", "", ""][:3] for row, is_dropped in marked if not is_dropped]
    assert list(rows) == kept
    assert [rows[number] for number in reversed(range(len(rows)))] == kept[::-1]
    assert [list(rows.column(at)) for at in range(3)] == [[r[at] for r in kept] for at in range(3)]


def test_ids_that_share_a_checksum(opened, refusal):
    assert crc32(b"plumless") == crc32(b"buckeroo")
    assert opened("a.csv", "id,text\nplumless,a\n").find("buckeroo") is None
    both = "id,text\nplumless,a\nbuckeroo,b\n"
    assert opened("a.csv", both).get("buckeroo").body == "b"
    assert "repeated: row 2 and row 4" in refusal("a.csv", both + "plumless,c\n,d\n")


def test_odd_tags_in_ris(opened):
    (document,) = opened("a.ris", "TY  - JOUR\nstray\nUK  - x\nZZ  - y\nAB  - Text\nER  - \n")
    assert (document.body, document.columns["UK"], document.columns["ZZ"]) == ("Text", "x", "y")
