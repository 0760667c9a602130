"""Files are read in blocks, whose size changes nothing; and rows may wait on disk."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus.readers import Hints, decoding, read_table
from mkdocs_attention.corpus.spool import Spool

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
    if whole is None:
        with pytest.raises(AttentionError, match=expected):
            read_table(path, Hints(names))
    else:
        table = read_table(path, Hints(names, new_rows=Spool))
        assert (table.columns, [*table.rows], table.places) == (whole.columns, whole.rows, expected)


@given(st.lists(st.tuples(st.sampled_from("aasd"), st.integers(0), st.lists(st.text(max_size=3)))))
def test_a_spool_is_a_list(steps):
    both = Spool(), []
    for step, number, row in steps:
        for rows in both:
            if step == "a" or not rows:
                rows.append(row)
            elif step == "s":
                rows[number % len(rows)] = row
            else:
                del rows[number % len(rows)]
        assert both[0][-2:] == both[1][-2:]
    assert list(both[0]) == both[1]
