"""Entries that are written in bulk: the store gives what a dict would, whatever befalls it."""

import random
import shutil
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_attention.core import pack, shelf
from mkdocs_attention.core import store as stores
from mkdocs_attention.core.errors import Halt, SafeError
from mkdocs_attention.core.store import Store, UsedKeys, content_key

KIND = "weights"


@pytest.fixture(autouse=True, scope="module")
def small_packs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shelf, "PACK_ENTRIES", 10)
        patch.setattr(pack, "BLOCK_BYTES", 150)
        yield


def value_of(number):
    return {"weights": [number / 7, 1e-30], "name": f"é\r\n{number}"}


def fill(folder, numbers, *, killed=False, arriving=None):
    store = Store(folder)
    with suppress(KeyboardInterrupt), store.in_bulk(KIND):
        for number in arriving or numbers:
            store.put(KIND, content_key(number), value_of(number))
        store.queue(KIND, map(content_key, numbers))
        if killed:
            raise KeyboardInterrupt
    return store


def found(store, numbers):
    """Those that it has, each with its right value."""
    values = {number: store.get(KIND, content_key(number)) for number in numbers}
    for number, value in values.items():
        assert value in (None, value_of(number))
        assert store.has(KIND, content_key(number)) == (value is not None)
    return {number for number, value in values.items() if value}


def prune(folder, numbers):
    store = Store(folder)
    store.used = UsedKeys()
    found(store, numbers)
    return store.prune()


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def packs(folder):
    return sorted(folder.rglob("*.pack"))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["bulk", "killed", "loose", "merge", "prune"]),
            st.lists(st.integers(0, 39), unique=True, max_size=30),
        ),
        max_size=6,
    )
)
def test_any_history_leaves_what_a_set_would(tmp_path_factory, steps):
    folder, expected = tmp_path_factory.mktemp("store"), set()
    server = Store(folder)
    for step, numbers in steps:
        if step == "prune":
            assert prune(folder, numbers) >= len(expected - set(numbers))
            before = files(folder)
            assert prune(folder, numbers) == 0 and files(folder) == before
        elif step == "loose":
            for number in numbers:
                Store(folder).put(KIND, content_key(number), value_of(number))
        elif step == "merge":
            branch = fill(tmp_path_factory.mktemp("branch"), numbers).folder
            shutil.copytree(branch, folder, dirs_exist_ok=True)
        else:
            fill(folder, numbers, killed=step == "killed")
        expected = expected & set(numbers) if step == "prune" else expected | set(numbers)
        server.refresh()
        assert found(Store(folder), range(40)) == found(server, range(40)) == expected


def test_the_bytes_depend_neither_on_arrival_nor_on_interruption(tmp_path):
    numbers = list(range(25))
    expected = files(fill(tmp_path / "a", numbers).folder)
    assert sorted(path.suffix for path in expected) == ["", ".pack", ".pack", ".pack"]
    fill(tmp_path / "b", numbers, arriving=random.Random(0).sample(numbers, 25))
    fill(tmp_path / "c", numbers[:14], arriving=[*numbers[:14], 20], killed=True)
    fill(tmp_path / "c", numbers)
    assert files(tmp_path / "b") == files(tmp_path / "c") == expected


def test_two_writers_at_once_lose_nothing(tmp_path):
    first = Store(tmp_path)
    with first.in_bulk(KIND):
        first.put(KIND, content_key(0), value_of(0))
        fill(tmp_path, [0, 1])  # It packs what the first has journalled, and deletes the journal.
        first.put(KIND, content_key(2), value_of(2))
        assert found(Store(tmp_path), range(3)) == {0, 1, 2}
        first.queue(KIND, map(content_key, [0, 2]))
    assert prune(tmp_path, range(3)) == 0 and found(Store(tmp_path), range(3)) == {0, 1, 2}
    assert sum(len(pack.Pack(path).records()) for path in packs(tmp_path)) == 3


@pytest.mark.parametrize("killed", [False, True])
def test_no_damage_gives_a_wrong_value(tmp_path, killed):
    fill(tmp_path, range(8), killed=killed)
    (path,) = tmp_path.rglob("*.journal" if killed else "*.pack")
    whole = path.read_bytes()
    for at in range(1, len(whole), 3):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            assert len(found(Store(tmp_path), range(8))) < 8


@pytest.mark.parametrize("kept", [0, 30, -5])
def test_a_damaged_pack_is_made_good(tmp_path, kept):
    fill(tmp_path, range(8))
    (path,) = packs(tmp_path)
    path.write_bytes(path.read_bytes()[:kept])
    store = fill(tmp_path, range(8))
    store.used = UsedKeys()
    assert found(store, range(8)) == set(range(8)) and store.prune() == 0
    assert found(Store(tmp_path), range(8)) == set(range(8))
    assert sum(len(pack.Pack(path).records()) for path in packs(tmp_path)) == 8


def test_a_pack_that_cannot_be_read_is_not_taken_for_damaged(tmp_path, monkeypatch):
    before, usual = files(fill(tmp_path, range(8)).folder), Path.open

    def refusing(path, *arguments, **keys):
        if path.suffix == ".pack":
            raise PermissionError(13, "Permission denied")
        return usual(path, *arguments, **keys)

    with monkeypatch.context() as patch, pytest.raises(Halt, match="Permission denied"):
        patch.setattr(Path, "open", refusing)
        prune(tmp_path, range(8))
    assert files(tmp_path) == before


def test_a_newer_pack_is_refused_and_left_alone(tmp_path):
    (path,) = packs(fill(tmp_path, range(3)).folder)
    path.write_bytes(path.read_bytes().replace(b"store 3", b"store 4"))
    for attempt in (lambda: found(Store(tmp_path), [0]), lambda: prune(tmp_path, [])):
        with pytest.raises(SafeError, match="format 4: upgrade"):
            attempt()
    assert path.exists()


def test_a_new_value_replaces_a_packed_one(tmp_path):
    store = fill(tmp_path, range(3))
    store.put(KIND, content_key(1), "new")
    assert store.get(KIND, content_key(1)) == Store(tmp_path).get(KIND, content_key(1)) == "new"


def test_a_store_that_cannot_be_written_keeps_them_in_memory(tmp_path):
    (tmp_path / "file").write_text("")
    assert found(fill(tmp_path / "file/store", range(25)), range(25)) == set(range(25))


@pytest.mark.parametrize("in_bulk", [True, False])
def test_what_was_kept_in_memory_is_written_once_it_can_be(tmp_path, in_bulk):
    (tmp_path / "file").write_text("")
    store = fill(folder := tmp_path / "file/store", range(25))
    (tmp_path / "file").unlink()
    store.refresh()
    with store.in_bulk(KIND) if in_bulk else nullcontext():
        assert found(store, range(25)) == set(range(25))
        store.queue(KIND, map(content_key, range(25)))
    assert found(Store(folder), range(25)) == set(range(25))
    assert bool(packs(folder)) == in_bulk


def test_a_lookup_opens_one_block(tmp_path, monkeypatch):
    fill(tmp_path, range(100))
    read, usual = set(), pack.Pack._read
    monkeypatch.setattr(pack.Pack, "_read", lambda *own: read.add(own) or usual(*own))
    assert found(Store(tmp_path), [55, 1000]) == {55} and len(read) == 1


def test_pruning_rewrites_only_the_pack_that_it_must(tmp_path):
    before = set(packs(fill(tmp_path, range(40)).folder))
    assert prune(tmp_path, set(range(40)) - {15}) == 1
    assert len(before ^ set(packs(tmp_path))) == 2
    assert prune(tmp_path, []) == 39 and files(tmp_path) == {}


def test_pruning_gathers_many_small_packs_and_many_loose_entries(tmp_path, monkeypatch):
    monkeypatch.setattr(stores, "MOST_LOOSE", 5)
    monkeypatch.setattr(shelf, "MOST_SMALL_PACKS", 5)
    for number in range(10):
        fill(tmp_path, [number])
        Store(tmp_path).put(KIND, content_key(10 + number), value_of(10 + number))
    assert prune(tmp_path, range(20)) == 0 and found(Store(tmp_path), range(20)) == set(range(20))
    assert len(packs(tmp_path)) == 2 and not list(tmp_path.rglob("*.json"))


def test_answers_name_the_few_files_that_they_rest_on(tmp_path):
    store, stamps = Store(tmp_path), {}
    store.on_consult = stamps.__setitem__

    def is_unchanged():
        return all(store.stamp(name) == stamp for name, stamp in stamps.items())

    with store.in_bulk(KIND):
        for number in set(range(25)) - found(store, range(25)):
            store.put(KIND, content_key(number), value_of(number))
        store.queue(KIND, map(content_key, range(25)))
    assert len(stamps) == 4 and is_unchanged()
    stamps.clear()
    with store.in_bulk(KIND):
        found(store, range(25))
    fill(tmp_path, [30])
    assert len(stamps) == 3 and is_unchanged()
    (tmp_path / next(iter(stamps))).unlink()
    assert not is_unchanged()


@given(st.lists(st.none() | st.text() | st.lists(st.floats()), min_size=2, max_size=4))
def test_a_key_is_the_same_when_its_start_is_hashed_ahead(parts):
    assert stores.keys_from(*parts[:-1])(parts[-1]) == content_key(*parts)
    assert stores.keys_from(parts[0])(*parts[1:]) == content_key(*parts)
