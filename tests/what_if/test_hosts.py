"""Both figures under other hosts, behind a password, and on untidy texts."""

import random

from playwright.sync_api import expect

from mkdocs_attention.core.text.edits import Edit
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.site.assets import inline_assets
from tests.browser import serving
from tests.editing.test_builds import POLICY
from tests.hosts.sphinx_sites import SphinxSite
from tests.hosts.test_locked_pages import IGNORE_ITS_OWN_ERROR, PASSWORD, lock
from tests.sites import MATERIAL, block
from tests.what_if.support import SWAP, TEXT, drawn

PAGE = "# Home\n\n" + block(text=TEXT, swap=SWAP) + block(text=["a good film", "a dull film"])
PIECES = [
    "good",
    "Good,",
    "(plot)",
    "é🙂",
    "好看。",
    "فيلم",
    "$1",
    "<b>",
    "don't",
    "\n",
    "—",
    "a.b",
]
IDIOMS = ["background", "bar", "circle", "font-size", "hierarchy", "ranking"]


def assert_both_work(page):
    page.locator(".attention-slot select").first.select_option("awful")
    expect(page.locator(".attention-text").first).to_contain_text("Awful cast")
    expect(page.locator(".attention-interlinear")).to_be_visible()


def test_under_sphinx_and_a_strict_policy(tmp_path, visit):
    built = SphinxSite(tmp_path).build(PAGE)
    assert built.warnings == [] and "data-deferred" not in built.index.read_text()
    built.index.write_text(POLICY + built.index.read_text())
    with serving(built.folder) as address:
        assert_both_work(visit(address))


def test_a_locked_page_keeps_its_words_out_of_files_and_the_address(site, visit):
    site.plugins = [lock(global_password=PASSWORD)]
    site.config["theme"] = MATERIAL
    built = site.build(PAGE)
    assert not list(built.folder.rglob("data.*.js"))
    with serving(built.folder) as address:
        page = visit(address)
        page.wait_for_function("window.init_decryptor")
        page.evaluate(IGNORE_ITS_OWN_ERROR)
        page.fill("#mkdocs-content-password", PASSWORD)
        page.press("#mkdocs-content-password", "Enter")
        assert_both_work(page)
        assert "?" in page.url and "good" not in page.url and "awful" not in page.url


def test_the_scripts_keep_any_text_as_it_is(site, visit):
    chosen, markup, wanted = random.Random(1), "", []
    for number in range(18):
        words = [*chosen.choices(PIECES, k=3), "good", "cast", "fun"]
        chosen.shuffle(words)
        text, new = " ".join(words), chosen.choice(["", "not 好", "🙂 x"])
        other = Edit(swaps=(("good", new),)).apply(Passage(text)).text
        keys = {"idiom": IDIOMS[number % 6], "unit": chosen.choice(["word", "word", "sentence"])}
        if number % 6 < 4:
            keys["layout"] = chosen.choice(["flow", "flow", "columns"])
        elif keys["idiom"] == "hierarchy":
            del keys["unit"]
        for made in (
            drawn(site, text=text, swap={"good": new}, **keys),
            drawn(site, text=[text, other], **keys),
        ):
            assert made.export("svg", 320)
            markup += made.html() + inline_assets(made.assets) * (number == 0)
        wanted += [] if keys["idiom"] == "ranking" else [other, text, other]
    page = visit(site.write("all.html", f"<!doctype html><meta charset=utf-8>{markup}"), 360)
    for figure in page.locator(".attention-swapping").all():
        figure.locator("select:visible").first.select_option(index=1)
        expect(figure).to_contain_text("Back to the original")
    assert page.locator(".attention-text").all_text_contents() == wanted
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
