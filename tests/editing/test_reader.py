"""What a reader can do with an editable figure."""

import pytest
from playwright.sync_api import expect

from mkdocs_attention import explain
from tests.browser import serving
from tests.editing.support import assert_alike, edit, settled, weighed, with_lstms
from tests.pages.checks import records, saved, serious_findings, sideways_scroll
from tests.sites import Site, block

TEXT = "A randomized trial of aspirin in patients"


def as_python(model, text, method="attention", **keys):
    found = explain(model, text, method, **keys)
    return list(zip(found.words, found.weights, strict=True))


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    site = with_lstms(Site(tmp_path_factory.mktemp("small")))
    keys = {"model": "small", "editable": True}
    built = site.build(
        block(**keys, documents=["a", "b"], idiom=["bar", "circle"], id="picked")
        + block(**keys, text="the plot is dull", method=["attention", "occlusion"], id="both")
        + block(**keys, text="the plot", window="chunks", id="chunks")
    )
    assert built.warnings == []
    return built


def test_nothing_loads_until_the_reader_asks_and_then_little_and_only_once(demo, visit):
    with serving(demo.folder) as address:
        page, asked = visit(address), []
        before = page.evaluate("performance.getEntriesByType('resource').map(own => own.name)")
        assert not [name for name in before if "/data." in name or "/editor." in name]
        assert demo.index.stat().st_size < 60_000
        page.wait_for_load_state("networkidle")
        page.on("request", lambda sent: asked.append(sent.url))
        for name, method in (("attention", "attention"), ("gone", "occlusion")):
            figure = page.locator(f"#{name}")
            edit(figure).fill(TEXT)
            assert_alike(weighed(figure), as_python("demo", TEXT, method), 0.005)
        files = [demo.folder / url.removeprefix(f"{address}/") for url in asked]
        assert len(files) == 2 and sum(path.stat().st_size for path in files) <= 3_000_000
        assert page.url == f"{address}/"
        assert "aspirin" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_words_are_struck_out_by_pointer_and_keys_and_the_original_comes_back(demo, visit):
    page = visit(demo.index, width=360)
    figure = page.locator("#gone")
    body = figure.locator(".attention-body")
    built, original = body.inner_html(), weighed(figure)
    box = edit(figure)
    title = figure.locator(".attention-text").inner_text().partition("\n")[0]
    assert box.input_value().startswith(title.strip() + "\n")
    figure.locator("[data-weight]").nth(1).click()
    assert len(weighed(figure)) == len(original) - 1
    box.fill(TEXT)
    figure.get_by_role("button", name="Back to the original").click()
    assert weighed(figure) == original

    box.fill(TEXT)
    settled(figure).locator("[data-weight]:text-is('randomized')").click()
    settled(figure)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    assert_alike(weighed(figure), as_python("demo", "A of aspirin in patients", "occlusion"), 0.005)
    expect(figure.locator(".attention-header")).to_contain_text("Without “randomized”, “trial”")
    box.fill(f"Mice: {TEXT}")
    assert settled(figure).locator(".attention-removed").all_inner_texts() == [
        "randomized",
        "trial",
    ]
    figure.locator(".attention-removed").first.click()
    assert settled(figure).locator(".attention-removed").all_inner_texts() == ["trial"]
    assert serious_findings(page, "#gone") == [] and sideways_scroll(page) == 0

    figure.get_by_role("button", name="Close").click()
    page.mouse.move(0, 0)
    assert body.inner_html() == built
    expect(figure.get_by_role("button", name="Edit the text")).to_be_focused()


def test_occlusion_lets_keys_through_and_ends_on_the_last_text(demo, visit):
    figure = visit(demo.index).locator("#gone")
    pending = edit(figure).evaluate(
        """(box, last) => ['rats ' + box.value, last].map(text => {
          box.value = text;
          box.dispatchEvent(new Event('input'));
          return box.closest('figure').querySelectorAll('[data-weight]').length;
        })""",
        TEXT,
    )
    assert pending[0] > 100
    expect(figure.locator("[data-weight]")).to_have_count(7)
    figure.page.wait_for_timeout(600)
    assert_alike(weighed(figure), as_python("demo", TEXT, "occlusion"), 0.005)


def test_each_document_keeps_its_own_draft_and_every_idiom_follows(small, visit):
    page = visit(small.index)
    figure, model = page.locator("#picked"), small.folder.parent / "small"
    (box := edit(figure)).fill("great cast")
    figure.locator("[data-pick=idiom]").select_option(index=1)
    assert_alike(weighed(figure), as_python(model, "great cast"))
    assert figure.locator("circle:visible").count() > 2
    assert "Ground truth" not in figure.inner_text()
    rows = records(saved(page, "#picked", "csv").path().read_bytes())
    assert [(row["document"], row["word"]) for row in rows] == [
        ("edited", "great"),
        ("edited", "cast"),
    ]
    picture = saved(page, "#picked", "svg")
    assert "Edited" in picture.path().read_text()
    assert picture.suggested_filename == "index-picked-edited-idiom-circle.svg"
    figure.locator("[data-pick=document]").select_option(index=1)
    expect(box).to_have_value("A dull film\nThe plot is dull and the cast is awful")
    figure.locator("[data-pick=document]").select_option(index=0)
    expect(box).to_have_value("great cast")


def test_methods_side_by_side_both_follow(small, visit):
    figure, model = visit(small.index).locator("#both"), small.folder.parent / "small"
    edit(figure).fill("a good plot")
    expected = [*as_python(model, "a good plot"), *as_python(model, "a good plot", "occlusion")]
    assert_alike(weighed(figure), expected)
    assert "Rank correlation" not in figure.inner_text()


def test_a_text_with_nothing_or_too_much_to_read_says_so(small, visit):
    box = edit(figure := visit(small.index).locator("#chunks"))
    for text, said in (
        ("", "Type some words"),
        ("\u200b ?!", "Type some words"),
        ("a " * 3001, "at most 3,000 words"),
        ("a" * 100_001, "at most 100,000 characters"),
    ):
        box.fill(text)
        expect(figure.locator(".attention-header")).to_contain_text(said)
        assert weighed(figure) == []
    box.fill("dull")
    assert weighed(figure) == [["dull", 1]]
    figure.locator("[data-weight]").click()
    assert weighed(figure) == [] and "NaN" not in figure.inner_text()


@pytest.mark.parametrize(("file", "said"), [("data", "The model"), ("editor", "The editor")])
def test_a_failed_load_says_so_and_can_be_tried_again(small, visit, file, said):
    with serving(small.folder) as address:
        page = visit(address)
        figure = page.locator("#chunks")
        original = weighed(figure)
        page.route(f"**/{file}.*.js", lambda route: route.abort(), times=1)
        figure.get_by_role("button", name="Edit the text").click()
        expect(figure.get_by_role("alert")).to_contain_text(f"{said} did not load")
        assert weighed(figure) == original
        edit(figure).fill("dull")
        assert weighed(figure) == [["dull", 1]] and figure.get_by_role("alert").count() == 0


def test_with_no_script_or_on_paper_the_figure_stands_as_built(small, visit):
    printed = visit(small.index)
    printed.emulate_media(media="print")
    for page in (visit(small.index, java_script_enabled=False), printed):
        assert page.locator("#chunks [data-weight]:visible").all_inner_texts() == ["the", "plot"]
        assert page.locator(".attention-editor:visible").count() == 0


def test_the_text_goes_into_a_link_only_when_asked_and_after_the_hash(small, visit):
    page, text = visit(small.index), "a <b>good</b> & #1 plot=这 🙂\n100%"
    figure = page.locator("#picked")
    figure.locator("[data-pick=document]").select_option(index=1)
    edit(figure).fill(text)
    figure.locator("[data-weight]:text-is('good'):visible").click()
    figure.get_by_role("button", name="Copy a link").click()
    link = figure.get_by_role("link", name="This link").get_attribute("href")
    assert "plot" not in page.url and "plot" not in link.partition("#")[0]
    sent = visit(link).locator("#picked")
    expect(sent.locator(".attention-removed")).to_have_text("good")
    expect(sent.get_by_role("textbox")).to_have_value(text)
    assert weighed(sent) == weighed(figure)
