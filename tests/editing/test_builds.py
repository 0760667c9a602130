"""Editable figures under each host, with and without the model, and what is refused."""

import json
import shutil

import pytest

from mkdocs_attention import explain, figure
from mkdocs_attention.core.errors import AttentionError
from tests.browser import serving
from tests.editing.support import edit, weighed, with_lstms, write_lstm
from tests.hosts.other_sites import ZensicalSite, holding
from tests.hosts.sphinx_sites import SphinxSite
from tests.hosts.test_locked_pages import IGNORE_ITS_OWN_ERROR, PASSWORD, lock
from tests.sites import MATERIAL, Site, block, line

PAGE = "# Home\n\n" + block(model="small", document="a", editable=True)
POLICY = "<meta http-equiv=Content-Security-Policy content=\"default-src 'self'\">"


def assert_it_runs(page):
    edit(shown := page.locator("figure.attention")).fill("dull")
    assert weighed(shown) == [["dull", 1]]


@pytest.mark.parametrize("host", [Site, SphinxSite])
def test_under_each_host_the_model_is_a_file_that_loads_from_disk(tmp_path, visit, host):
    site = with_lstms(host(tmp_path))
    built = site.build(PAGE)
    assert built.warnings == [] and "data-deferred" not in built.index.read_text()
    assert_it_runs(visit(built.index))


def test_it_runs_under_a_strict_policy(site, visit):
    built = with_lstms(site).build(PAGE)
    built.index.write_text(POLICY + built.index.read_text())
    with serving(built.folder) as address:
        assert_it_runs(visit(address))


def test_a_locked_page_keeps_the_model_behind_its_password(site, visit):
    site.plugins = [lock(global_password=PASSWORD)]
    site.config["theme"] = MATERIAL
    built = with_lstms(site).build(PAGE)
    assert holding(built, '"shifts"') == [] and not list(built.folder.rglob("data.*.js"))
    with serving(built.folder) as address:
        page = visit(address)
        page.wait_for_function("window.init_decryptor")
        page.evaluate(IGNORE_ITS_OWN_ERROR)
        page.fill("#mkdocs-content-password", PASSWORD)
        page.press("#mkdocs-content-password", "Enter")
        assert_it_runs(page)


def test_a_pruned_store_serves_a_build_without_the_weights_torch_or_numpy(site):
    before = with_lstms(site).build(PAGE).files()
    shutil.rmtree(site.store)
    assert site.command("compute", "--prune").exit_code == 0
    (site.root / "small/weights.safetensors").unlink()
    done = site.mkdocs("build", "--strict", python=["-X", "importtime"])
    imported = {own.rpartition("|")[2].strip() for own in done.stderr.splitlines()}
    assert done.returncode == 0 and not imported & {"torch", "numpy"}
    assert site.build(fresh=True).files() == before
    shutil.rmtree(site.store / "networks")
    assert "run 'mkdocs-attention compute'" in site.build(fresh=True).warnings[0]


def test_new_weights_replace_the_published_model(site):
    (before,) = with_lstms(site).build(PAGE).folder.rglob("data.*.js")
    shutil.rmtree(site.root / "small")
    write_lstm(site.root / "small", attention=False)
    (after,) = site.build().folder.rglob("data.*.js")
    assert after != before and "context.weight" not in after.read_text()


def test_check_lists_the_model_only_if_it_is_published(site):
    said = "The site publishes the weights and the vocabulary of 'small'."
    with_lstms(site).configure(PAGE)
    assert said in site.command("check").output
    built = site.build(block(model="small", document="a", editable=False))
    assert said not in site.command("check").output and holding(built, "attention-editor") == []


def test_what_the_page_cannot_draw_is_refused_at_its_key(site):
    with_lstms(site).settings["models"]["given"] = "given.jsonl"
    site.write("given.jsonl", json.dumps(line("the plot")))
    cases = [
        ({"method": "lime"}, "'attention' and 'occlusion'"),
        ({"idiom": ["bar", "ranking"]}, "five in-text idioms"),
        ({"unit": "sentence"}, "words as its unit"),
        ({"layout": "fixed"}, "'flow' and 'columns'"),
        ({"model": ["small", "plain"]}, "one model"),
        ({"editable": True, "model": "lexicon"}, "Only the demo, or an LSTM from 'train'"),
        ({"editable": True, "model": "given"}, "Only the demo, or an LSTM from 'train'"),
    ]
    for keys, said in cases:
        error = site.error(**keys | {"model": "small", "text": "the plot", "editable": True} | keys)
        assert error.startswith("index.md:2: ") and said in error


def test_a_figure_from_python_is_editable_in_its_own_file(tmp_path, visit):
    write_lstm(tmp_path / "small")
    found = explain(tmp_path / "small", "the plot")
    made = figure(found, editable=True)
    made.save(tmp_path / "figure.html")
    assert_it_runs(visit(tmp_path / "figure.html"))
    made.save(tmp_path / "figure.svg")
    assert "Edit the text" not in (tmp_path / "figure.svg").read_text()
    with pytest.raises(AttentionError, match="Only the demo"):
        figure(
            explain(lambda texts: [[0.5, 0.5]] * len(texts), "a b", labels=["x", "y"]),
            editable=True,
        )


def test_zensical_finds_the_model_from_an_inner_page_and_takes_it_back(tmp_path, visit):
    site = with_lstms(ZensicalSite(tmp_path))
    site.write("docs/deep/inner.md", PAGE)
    built = site.build("# Home")
    assert_it_runs(visit(built.folder / "deep/inner/index.html"))
    site.write("docs/deep/inner.md", "# No figure")
    assert not list(site.build().folder.rglob("data.*.js"))
