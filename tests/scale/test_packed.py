"""A whole corpus's store, as its author and git meet it."""

import shutil
import subprocess
from contextlib import nullcontext

import pytest

from mkdocs_attention.core.store import Store
from mkdocs_attention.models.lstm.network import Network
from mkdocs_attention.models.lstm.vocabulary import Vocabulary
from tests.scale.support import stock, stored
from tests.sites import block

PAGE = block(documents="all", idiom=["metrics", "ranking", "position"])


@pytest.fixture
def large(site):
    stock(site, 200).settings["cache_dir"] = "store"
    site.configure(PAGE)
    return site


def add_row(site, row):
    site.write("reviews.csv", (site.root / "reviews.csv").read_text() + row + "\n")


def test_packs_give_the_figures_that_loose_entries_do(large, monkeypatch):
    add_row(large, "twin1,the same plot n1,good\ntwin2,the same plot n1,good")
    cold = large.build().files()
    suffixes = sorted(path.suffix for path in stored(large))
    assert suffixes == ["", "", ".json", ".pack", ".pack"]
    assert ": 0 new results" in large.command("compute").stdout
    large.configure(PAGE + "\n")
    assert large.build(fresh=True).files() == cold
    shutil.rmtree(large.store)
    monkeypatch.setattr(Store, "in_bulk", lambda *_: nullcontext())
    assert large.build(fresh=True).files() == cold and len(stored(large)) > 400


def test_a_reader_that_stops_at_the_last_result_leaves_no_journal(large):
    assert large.build(block(documents="all", idiom="edits", append="dull")).warnings == []
    assert {path.suffix for path in stored(large)} == {"", ".json", ".pack"}


def test_a_second_run_decodes_nothing_and_changes_nothing(large, monkeypatch):
    large.command("compute")
    before = {path: path.stat().st_mtime_ns for path in large.store.rglob("*")}
    monkeypatch.setattr("zlib.decompress", None)
    assert ": 0 new results" in large.command("compute").stdout
    assert "0 unused results" in large.command("compute", "--prune").stdout
    assert before == {path: path.stat().st_mtime_ns for path in large.store.rglob("*")}


def test_a_truncated_pack_is_computed_again(large):
    large.command("compute")
    whole = large.build().files()
    for path in large.store.rglob("*.pack"):
        path.write_bytes(path.read_bytes()[:-1])
    assert ": 0 new" not in large.command("compute").stdout
    assert large.command("compute", "--prune").exit_code == 0
    assert ": 0 new" in large.command("compute").stdout
    assert large.build(fresh=True).files() == whole


def test_a_label_that_is_no_class_stops_compute(large):
    add_row(large, "odd,good plot n1,middling")
    assert "document 'odd' is not one of the model's" in large.command("compute").stderr


def test_branches_merge_and_line_ends_do_no_harm(large):
    def git(*arguments):
        settings = ["-c", "user.name=A", "-c", "user.email=a@b.c", "-c", "core.autocrlf=true"]
        subprocess.run(["git", *settings, *arguments], cwd=large.root, check=True)

    def commit():
        large.command("compute")
        git("add", "store", ".gitattributes")
        git("commit", "-qm", "Store")
        return stored(large)

    rows = (large.root / "reviews.csv").read_text()
    large.write(".gitattributes", "* text eol=crlf\n")
    git("init", "-qb", "ours")
    first = commit()
    git("branch", "theirs")
    for branch in ("theirs", "ours"):
        git("checkout", "-q", branch)
        large.write("reviews.csv", f"{rows}both,dull n1,bad\n{branch},{branch} n2,bad\n")
        added = [content for path, content in commit().items() if path not in first]
        assert len(added) == 2 and sum(map(len, added)) < 1000
    git("merge", "-qm", "Merge", "theirs")
    shutil.rmtree(large.store)
    git("checkout", "store")
    add_row(large, "theirs,theirs n2,bad")
    assert "1 block: 0 new results" in large.command("compute").stdout


def test_the_lstm_reads_each_text_once(large, monkeypatch):
    rows, words, states, id_of = [], [], Network.states, Vocabulary._id_of
    monkeypatch.setattr(Network, "states", lambda *own: rows.append(len(own[1])) or states(*own))
    monkeypatch.setattr("mkdocs_attention.models.lstm.vocabulary.REMEMBERED_WORDS", 0)
    monkeypatch.setattr(Vocabulary, "_id_of", lambda *own: words.append(own[1]) or id_of(*own))
    large.settings["models"] = {"m": {"source": "demo", "labels": ["bad", "good"]}}
    assert "401 new results" in large.command("compute").stdout
    assert sum(rows) == 200 and len(words) == 200 * 8
