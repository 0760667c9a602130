"""Each view is kept in the page's address."""

import random
from urllib.parse import quote, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import serving
from tests.hosts.sphinx_sites import SphinxSite
from tests.hosts.test_locked_pages import IGNORE_ITS_OWN_ERROR, PASSWORD, SEAL, lock
from tests.pages.checks import in_sight
from tests.pages.test_heatmap import centre
from tests.sites import MATERIAL, Site, block, line

FILLER = "A paragraph.\n\n" * 40
PICKER = block(documents=["a", "b", "c"], idiom=["bar", "circle"])
PICKS = """() => [...document.querySelectorAll('[data-pick]')]
  .filter(own => !own.closest('[hidden]')).map(own => own.selectedIndex)"""


def query(page):
    return urlsplit(page.evaluate("location.href")).query


def title(page):
    return page.locator(".attention-text:visible, .attention-title:visible").first


def test_picks_survive_a_reload_back_and_a_colleague_and_add_no_history(gallery, visit):
    page = visit(gallery("pickers"))
    steps = page.evaluate("history.length")
    page.select_option("#both [data-pick=document]", index=2)
    page.select_option("#both [data-pick=idiom]", index=1)
    page.select_option("#targets [data-pick=target]", index=1)
    page.click("#linked [data-without] :text-is('great')")
    page.click("#chunks [data-choose='chunk:1']")
    page.click("#metrics [data-tip^='good, predicted as good']")
    assert query(page).startswith("both.document=c&both.idiom=circle&targets.target=good&linked.")
    assert page.evaluate("location.href").endswith("chunks.chunk=2&metrics.cell=good-good#metrics")
    assert page.evaluate("history.length") == steps
    picks, sent = page.evaluate(PICKS), visit(page.evaluate("location.href"))
    page.reload()
    assert page.evaluate(PICKS) == picks
    page.goto(gallery("index").as_uri())
    page.go_back()
    for own in (page, sent):
        assert own.evaluate(PICKS) == picks
        assert own.text_content(".attention-removed") == "great"
        assert own.is_visible("#both [data-mark=circle]:has-text('Mixed feelings'):visible")
        assert in_sight(own, "#metrics [data-pick=cell]" if own is page else "#metrics svg")


def test_sorts_and_a_pin_are_kept_and_letting_go_clears_the_address(gallery, visit):
    page = visit(gallery("heatmap").as_uri() + "?theirs=1")
    page.mouse.click(*centre(page, 2, 1))
    page.select_option("#small [data-pick=rows]", label="by name")
    assert query(page) == "theirs=1&small.rows=by+name&small.pin=cast-1&small.in=c"
    sent = visit(page.evaluate("location.href"))
    for part in (
        ".attention-pinned > div > div",
        ".attention-pinned [role=img]",
        "[data-role=pinned]",
    ):
        assert sent.inner_html(f"#small {part}") == page.inner_html(f"#small {part}")
    sent.select_option("#small [data-pick=rows]", index=0)
    sent.mouse.click(*centre(sent, 2, 1))
    assert sent.evaluate("location.href") == gallery("heatmap").as_uri() + "?theirs=1"


def test_a_link_without_an_id_outlives_other_figures_and_documents(site, visit):
    def page_of(before, caption):
        return before + block(documents="all", idiom="bar", caption=caption) + FILLER

    page = visit(site.build(page_of("", "Old")).index)
    page.select_option("[data-pick=document]", index=2)
    site.write("reviews.csv", "id,title,text\nz,Other,good film\nc,Mixed feelings,dull film\n")
    site.build(page_of(block(documents=["z", "c"], idiom="bar") + FILLER, "New"), fresh=True)
    sent = visit(page.evaluate("location.href"))
    assert sent.evaluate(PICKS) == [0, 1]
    assert in_sight(sent, "figure:has(figcaption) select")


def test_garbage_and_a_lost_document_leave_the_figures_as_built(gallery, visit):
    seeded, fields = random.Random(0), ["pin", "in", "rows", "cell", "document", "without", "", "."]
    values = ["%", "%ff", "-1", "_99x", "__proto__", quote('"]<img src=//x>'), "", "9" * 400]
    for name, figure in (("heatmap", "small"), ("pickers", "both"), ("pickers", "linked")):
        page = visit(gallery(name))
        built = page.inner_text(f"#{figure}"), page.evaluate(PICKS)
        for _ in range(3):
            junk = "&".join(f"{figure}.{field}={seeded.choice(values)}" for field in fields)
            page.goto(f"{gallery(name).as_uri()}?{junk}#{seeded.choice(values)}")
            assert (page.inner_text(f"#{figure}"), page.evaluate(PICKS)) == built


def test_what_was_set_in_a_document_that_has_gone_is_not_set_in_another(site, visit):
    index = site.build(block(documents=["a", "b"], method="occlusion", id="f")).index
    page = visit(index)
    page.click("[data-without] [data-weight]")
    for document, struck in (("a", 1), ("gone", 0)):
        sent = visit(f"{index.as_uri()}?f.document={document}&{query(page)}")
        assert sent.locator(".attention-removed").count() == struck


@pytest.fixture(scope="module")
def tracked(tmp_path_factory):
    """Material with instant navigation and tracking; a figure in details, in a second tab."""
    root = tmp_path_factory.mktemp("tracked")
    with serving(root / "site") as address:
        features = ["navigation.instant", "navigation.tracking"]
        extensions = ["pymdownx.details", {"pymdownx.tabbed": {"alternate_style": True}}]
        theme = MATERIAL | {"features": features}
        site = Site(root, theme=theme, site_url=address, markdown_extensions=extensions)
        figure = block(documents="all", idiom="heatmap").replace("\n", "\n        ")
        tabs = f'=== "A"\n\n    Text\n\n=== "B"\n\n    ??? note\n\n        {figure}\n\n'
        sections = f"## First\n\n{FILLER}{tabs}{FILLER}## Last\n\n{FILLER}"
        site.write("docs/long.md", f"# Long\n\n{sections}")
        yield address, site


def test_links_land_in_closed_tabs_under_instant_navigation_and_tracking(tracked, visit):
    address, site = tracked
    name = site.build("# Home") and (site.root / "site/long/index.html").read_text()
    name = "heatmap-" + name.partition('data-name="')[2][:4]
    site.build(f"# Home\n\n[view](long.md?{name}.rows=by+name#{name})")
    page, picker = visit(address), "[data-pick=rows]"
    page.wait_for_load_state("networkidle")
    page.evaluate("window.stayed = true")
    page.click("article a:text('view')")
    expect(page.locator(picker)).to_have_value("by name")
    assert in_sight(page, picker)
    page.select_option("[data-pick=columns]", label="by truth")
    page.mouse.wheel(0, -30)
    # As Material's tracking does, but only when the heading has changed since it last looked.
    page.evaluate("history.replaceState(history.state, '', '#first')")
    sent = visit(page.evaluate("location.href"))
    assert in_sight(sent, picker) and sent.evaluate(PICKS) == page.evaluate(PICKS)

    picks, kept = page.evaluate(PICKS), query(page)
    page.click(".md-sidebar--secondary a:has-text('Last')")
    assert in_sight(page, "#last") and query(page) == kept
    sent = visit(f"{address}/long/?{kept}#last")
    assert in_sight(sent, "#last") and sent.input_value(picker) == "by name"
    page.click(".md-sidebar--primary a:has-text('Home')")
    page.wait_for_selector("article a:text('view')")
    assert query(page) == ""
    page.go_back()
    expect(page.locator("[data-pick=columns]")).to_have_value("by truth")
    assert page.evaluate(PICKS) == picks and page.evaluate("window.stayed")


def test_back_over_an_anchor_keeps_the_view_and_its_address(site, visit):
    page = visit(site.build(f"[down](#end)\n\n{PICKER}# End").index)
    page.click("text=down")
    page.select_option("[data-pick=document]", index=1)
    page.go_back()
    page.wait_for_function("location.search.endsWith('.document=b')")
    assert title(page).text_content().startswith("A dull film")


def test_under_sphinx_the_name_is_not_the_figures_number(tmp_path, visit):
    site, figure = SphinxSite(tmp_path), block(documents=["a", "b"], caption="Ours")
    page = visit(site.build(f"# Page\n\n{figure}").index)
    page.select_option("[data-pick=document]", index=1)
    site.build(f"# Page\n\n{block(documents=['c', 'b'], caption='New')}{FILLER}{figure}{FILLER}")
    sent = visit(page.evaluate("location.href"))
    assert sent.evaluate(PICKS) == [0, 1] and in_sight(sent, "figure:has-text('Ours') select")


@pytest.mark.parametrize("sealed", [False, True], ids=["encryptcontent", "whole page"])
def test_a_locked_pages_address_holds_none_of_its_words(site, visit, sealed):
    site.imported(line("zebra okapi", id="gnu"), line("zebra tapir", id="yak"))
    if sealed:
        site.config["hooks"] = ["hook.py"]
        site.write("hook.py", SEAL + "def on_post_page(output, **_): return seal(output)")
    else:
        site.config["theme"], site.plugins = MATERIAL, ["search", lock(global_password=PASSWORD)]
    figures = block(documents="all", id="lion") + block(documents="all", idiom="heatmap")

    def unlock(place):
        page = visit(place)
        if sealed:
            page.click("button")
        else:
            page.wait_for_function("window.init_decryptor")
            page.evaluate(IGNORE_ITS_OWN_ERROR)
            page.fill("#mkdocs-content-password", PASSWORD)
            page.press("#mkdocs-content-password", "Enter")
        page.wait_for_function("window.mkdocsAttention?.heatmap && document.querySelector('#lion')")
        page.wait_for_load_state("networkidle")
        return page

    with serving(site.build(f"# Home\n\n{figures}").folder) as address:
        page = unlock(address)
        page.select_option("[data-pick=document]", index=1)
        page.locator(".attention-pinned .tile").first.click(force=True)
        link = page.evaluate("location.href")
        assert not any(word in link for word in ("zebra", "okapi", "tapir", "gnu", "yak", "lion"))
        sent = unlock(link)
        expect(sent.locator("[data-weight]:text('tapir')")).to_be_visible()
        assert sent.inner_text("[data-role=pinned]") == page.inner_text("[data-role=pinned]") != ""


def test_the_readers_own_fields_go_only_in_the_fragment_of_a_link(site, visit):
    page, text = visit(site.build(FILLER + PICKER).index), "a & b=c #1 100% é"
    page.select_option("[data-pick=document]", index=1)
    before = page.evaluate("location.href")
    link = page.evaluate(
        "text => mkdocsAttention.address.linkTo(document.querySelector('select'), {text})", text
    )
    assert page.evaluate("location.href") == before and urlsplit(link).query == query(page)
    sent = visit(link)
    sent.evaluate(
        """mkdocsAttention.address.keep('.attention-body',
        {state: () => ({}), restore: (_, asked) => window.got = asked('text')})"""
    )
    assert sent.evaluate("window.got") == text and in_sight(sent, "select")


def test_other_browsers_keep_and_open_a_view(other_browser, gallery):
    link = other_browser.goto(gallery("pickers")).evaluate(
        """() => {
          document.querySelector('#chunks [data-choose="chunk:1"]')
            .dispatchEvent(new MouseEvent('click', {bubbles: true}));
          return location.href;
        }"""
    )
    assert link.endswith("?chunks.chunk=2#chunks")
    other_browser.goto("about:blank").goto(link)
    assert other_browser.evaluate("() => document.querySelector('#chunks select').selectedIndex")
