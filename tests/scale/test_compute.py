import gc
import shutil
import signal
import tracemalloc
from itertools import pairwise
from pathlib import Path

import pytest

from mkdocs_attention.analyses import progress
from mkdocs_attention.core import shelf
from tests.scale.support import explained, held, start_compute, stock, stored
from tests.sites import block

RANKING = block(documents="all", idiom="ranking", method="occlusion")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_with_nothing_lost_or_done_twice(site, stop):
    stock(site, 260).configure(RANKING)
    site.write("hold-n150", "")
    process = start_compute(site)
    assert held(site) == process.pid
    process.send_signal(stop)
    _, said = process.communicate(timeout=60)
    if stop == signal.SIGINT:
        (line,) = (line for line in said.splitlines() if "left" not in line)
        assert line == "Interrupted: 407 new results stored. Run it again to resume."
        assert process.returncode == 130
    assert "114 new results" in site.command("compute").stdout
    assert explained(site) == [f"n{n}" for n in range(260)]
    resumed = stored(site)
    shutil.rmtree(site.store)
    assert site.command("compute").exit_code == 0 and stored(site) == resumed


def test_pruning_sweeps_up_after_a_killed_write(site):
    site.configure(block(document="a"))
    draft = site.write(f".cache/plugin/attention/weights/00/.{'a' * 32}.tmp", '{"form')
    mine = site.write(".cache/plugin/attention/weights/01/notes.tmp", "mine")
    also_mine = site.write(".cache/plugin/attention/other/packs/.gitattributes", "mine")
    assert "0 unused results" in site.command("compute", "--prune").stdout
    assert mine.exists() and also_mine.exists() and not draft.parent.exists()


def test_pruning_keeps_exactly_what_a_build_of_many_documents_reads(site):
    page = (
        block(
            documents="all", idiom=["position", "metrics"], id="p", expect={"first": {"min": 0.001}}
        )
        + block(documents="all", idiom="ranking", method="occlusion", target="all", id="r")
        + block(documents={"correct": True}, idiom="metrics", window="chunks", id="m")
        + "`attention:p.last` `attention:r.top` `attention:r.probability` `attention:m.top`"
    )
    stock(site, 130).configure(page + "\n\n" + block(text="unused words"))
    site.command("compute")
    site.configure(page)
    assert "2 unused results" in site.command("compute", "--prune").stdout
    computed = stored(site)
    site.store.rename(site.root / "aside")
    assert site.build(fresh=True).warnings == [] and stored(site) == computed


def test_memory_stays_level_as_documents_go_by(site, monkeypatch):
    sizes, ours = [], str(Path(progress.__file__).parent.parent)

    def weigh(bar, done):
        gc.collect()
        files = tracemalloc.take_snapshot().statistics("filename")
        sizes.append(sum(f.size for f in files if f.traceback[0].filename.startswith(ours)))

    stock(site, 2).configure(block(documents="all", idiom=["ranking", "position"]))
    site.command("compute")  # Imports are slow under tracemalloc.
    stock(site, 8 * 128)
    monkeypatch.setattr(shelf, "PACK_ENTRIES", 128)
    monkeypatch.setattr(progress.JobBar, "reach", weigh)
    tracemalloc.start()
    try:
        assert site.command("compute", "--prune").exit_code == 0
    finally:
        tracemalloc.stop()
    # A leak shows in every batch. Python's table of interned strings may grow in any one.
    growth = min(after - before for before, after in pairwise(sizes[1:]))
    assert len(sizes) == 8 and growth / 128 < 150


def test_hours_are_not_spent_on_results_that_cannot_be_stored(site):
    stock(site, 200).settings["models"] = {"watched": "watched:model"}
    site.configure(RANKING)
    result = site.command("compute")
    assert result.exit_code == 1 and "list its 'files'" in result.stderr and not explained(site)


def test_a_log_shows_the_pass_and_the_time_left(site, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 0)
    stock(site, 130).configure(RANKING)
    lines = site.command("compute").stderr.splitlines()
    assert lines == ["index.md, occlusion: 0%, 0 of 130, ? left"]


def test_stored_results_do_not_shorten_the_time_left():
    with progress.JobBar("pass", 1000) as bar:
        bar.reach(800)
        bar.update(100)
        assert "900 of 1,000, 00:50 left" in bar.format_meter(**bar.format_dict | {"elapsed": 50})
