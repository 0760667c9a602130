import json
import os
import random
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pandas
import pytest

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus import index

SIZE = 6_000
TEXTS = {f"rec-{n:05}-x": f"Text number {n} é, padded to a fair length." for n in range(SIZE)}


@pytest.fixture
def large(tmp_path):
    path = tmp_path / "large.csv"
    rows = (f'{id},"{text}",{"ab "[n % 3]}\n' for n, (id, text) in enumerate(TEXTS.items()))
    path.write_text("id,text,label\n" + "".join(rows), encoding="utf-8")
    return path


def indexes(user_cache):
    return [path for path in user_cache.rglob("*") if path.is_file()]


def texts(corpus):
    return [(document.id, document.body) for document in corpus]


def test_second_opening_does_not_parse_the_source(opened, large, monkeypatch):
    opened(large)
    monkeypatch.delattr(index, "read_contents")
    corpus = opened(large)
    assert (len(corpus), corpus.label_names, corpus.unlabelled) == (SIZE, ("a", "b"), SIZE // 3)
    assert corpus.get("rec-05998-x").labels == ("b",)
    assert texts(corpus) == list(TEXTS.items())


def test_index_is_private_and_outside_the_project(opened, large, user_cache, tmp_path):
    opened(large)
    (path,) = indexes(user_cache)
    assert (path.stat().st_mode & 0o077, path.parent.stat().st_mode & 0o077) == (0, 0)
    assert list(tmp_path.iterdir()) == [large]


def test_small_file_leaves_no_copy_and_any_edit_is_seen(opened, user_cache):
    before = opened("a.csv", "text\nold\n")
    assert before.is_current()
    assert opened("a.csv", "text\nnew\n").get("1").body == "new"
    assert not before.is_current()
    assert indexes(user_cache) == []


def test_edit_that_keeps_size_and_date(opened, large, user_cache):
    before, status = opened(large), large.stat()
    large.write_bytes(large.read_bytes().replace(b"number 5999", b"NUMBER 5999"))
    os.utime(large, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert not before.is_current()
    assert "NUMBER" in opened(large).get("rec-05999-x").body
    assert len(indexes(user_cache)) == 1


def test_settings_do_not_share_an_index(opened, large):
    assert opened(large).label_names == ("a", "b")
    assert opened(large, label_map={"a": "z"}).label_names == ("b", "z")


def test_copy_of_a_deleted_corpus_is_removed(opened, large, user_cache):
    opened(large)
    (old,) = indexes(user_cache)
    opened(large.rename(large.with_name("other.csv")))
    assert len(indexes(user_cache)) == 1
    assert not old.exists()


def overwrite(content, share):
    at = int(len(content) * share)
    return content[:at] + random.Random(0).randbytes(20_000) + content[at + 20_000 :]


DAMAGE = {
    "emptied": lambda content: b"",
    "cut": lambda content: content[: len(content) // 2],
    "one word": lambda content: content.replace(b"number 4000", b"mumbler 400"),
    "one id": lambda content: content.replace(b"rec-04000-x", b"rec-04000-y"),
    "start": lambda content: overwrite(content, 0),
    "middle": lambda content: overwrite(content, 0.5),
    "end": lambda content: overwrite(content, 0.9),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_index(opened, large, user_cache, damage):
    opened(large)
    (path,) = indexes(user_cache)
    damaged = DAMAGE[damage](path.read_bytes())
    path.write_bytes(damaged)
    assert opened(large).get("rec-04000-x").body == TEXTS["rec-04000-x"]
    path.write_bytes(damaged)
    assert texts(opened(large)) == list(TEXTS.items())


def test_index_of_another_version_is_replaced(opened, large, user_cache, monkeypatch):
    opened(large)
    (path,) = indexes(user_cache)
    before = path.read_bytes()
    (path.parent / "of-an-earlier-release.sqlite").write_bytes(b"SQLite format 3")
    monkeypatch.setattr(index, "FORMAT", index.FORMAT + 1)
    assert len(opened(large)) == SIZE
    assert indexes(user_cache) == [path]
    assert path.read_bytes() != before


def test_full_disk(opened, large, user_cache):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        corpus = opened(large)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert texts(corpus) == list(TEXTS.items())
    assert indexes(user_cache) == []


def test_index_keeps_no_reviewers_name(opened, user_cache):
    note = '"RAYYAN-INCLUSION: {""Quimby""=>""Included""}"'
    corpus = opened("a.csv", "text,notes\n" + f"Some words,{note}\n" * SIZE)
    (path,) = indexes(user_cache)
    assert corpus.label_names == ("Included",)
    assert b"Quimby" not in path.read_bytes()


FORMS = {
    "a.csv": ("id,text\n", "{0},{1}\n", ""),
    "a.tsv": ("id\ttext\n", "{0}\t{1}\n", ""),
    "a.jsonl": ("", '{{"id": {0}, "text": "{1}"}}\n', ""),
    "a.json": ("[", '{{"id": {0}, "text": "{1}"}},', "null]"),
    "a.ris": ("", "TY  - JOUR\nID  - {0}\nAB  - {1}\nER  - \n", ""),
    "a.nbib": ("", "PMID- {0}\nAB  - {1}\n\n", ""),
}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [*((name, "utf-8") for name in FORMS), ("a.csv", "cp1252"), ("a.json", "utf-16")],
)
def test_first_reading_does_not_hold_the_texts(opened, tmp_path, name, encoding):
    (start, form, end), text = FORMS[name], "A café" + " word" * 2_000
    for count in (1, 1_000):  # The first imports the reader.
        rows = "".join(form.format(number, text) for number in range(count))
        (tmp_path / name).write_text(start + rows + end, encoding=encoding)
        tracemalloc.start()
        corpus = opened(name)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert corpus.get("999").body == text
    assert peak < len(rows) / 5


def test_odd_characters_survive_the_index(opened):
    text = "\0 ÿ \ud83d \x1f 🙂 " + "x" * 300_000
    assert opened("a.json", json.dumps({"id": "é", "text": text})).get("é").body == text


def test_unwritable_cache(opened, large, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(large / "under a file"))
    assert texts(opened(large)) == list(TEXTS.items())


def test_builds_at_once(opened, large, user_cache):
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: texts(opened(large)), range(3)))
    assert results == [list(TEXTS.items())] * 3
    assert len(indexes(user_cache)) == 1


@pytest.mark.parametrize("typed", ["rec-05990-", "REC-05990-X", "ec-05990-x", "rec05990-x"])
def test_nearest_id_far_down_the_file(opened, large, typed):
    with pytest.raises(AttentionError, match="Did you mean 'rec-05990-x'"):
        opened(large).get(typed)


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet"])
def test_warm_opening_imports_nothing_slow(opened, tmp_path, name):
    pandas.DataFrame({"text": ["x"]}).to_parquet(tmp_path / "a.parquet")
    opened(name, {"a.csv": "text\nx\n", "a.jsonl": '{"text": "x"}'}.get(name))
    script = (
        "import pathlib, sys; from mkdocs_attention.corpus.source import open_corpus;"
        "print(open_corpus({'source': sys.argv[1]}, pathlib.Path()).get('1').body, *sys.modules)"
    )
    command = [sys.executable, "-c", script, tmp_path / name]
    body, *modules = subprocess.check_output(command, text=True).split()
    assert body == "x"
    assert {"numpy", "pandas", "pyarrow", "python_calamine", "rispy", "torch"}.isdisjoint(modules)
