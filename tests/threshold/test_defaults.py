"""What `threshold` publishes and how it names its curves, when the block does not say."""

from playwright.sync_api import expect

from tests.sites import block
from tests.threshold.support import drawn, screen

TRUTH, FIRST, SECOND = drawn()
KEYS = {"idiom": "threshold", "documents": "all", "id": "x"}
SOUGHT = {at for at, own in enumerate(TRUTH) if own}
MISSED = {at for at in SOUGHT if FIRST[at] < 0.45}


def test_only_the_models_own_misses_have_their_text_published(site):
    screen(site, TRUTH, FIRST, SECOND)
    missed = MISSED | {at for at in SOUGHT if SECOND[at] < 0.5}
    assert MISSED < missed < SOUGHT
    built = site.build(block(**KEYS, model=["one", "two"]))
    content = b"".join(built.files().values()).decode(errors="replace")
    assert {at for at in range(80) if f"Body{at}x" in content} == missed
    said = [own for own in site.command("check").output.splitlines() if "documents:" in own]
    texts, titles = ({int(id[1:]) for id in own.split(": ")[1].split(", ")} for own in said)
    assert (texts, titles) == (missed, SOUGHT - missed)


def test_a_record_with_no_title_is_not_named_by_its_text(site):
    screen(site, TRUTH, FIRST, SECOND)
    rows = (
        f"r{at},Body{at}x at {FIRST[at]} end,{['Exclude', 'Include'][TRUTH[at]]}"
        for at in range(80)
    )
    site.write("records.csv", "\n".join(["id,text,label", *rows]))
    content = b"".join(site.build(block(**KEYS, model="one")).files().values())
    assert {at for at in range(80) if f"Body{at}x".encode() in content} == MISSED


def test_the_readers_further_misses_are_named_and_do_not_open(site, visit):
    page = visit(screen(site, TRUTH, FIRST, SECOND).build(block(**KEYS, model="one")).index)
    page.get_by_role("slider").press("End")
    expect(page.locator(".attention-missed .attention-list > *")).to_have_count(len(SOUGHT))
    expect(page.locator(".attention-missed button")).to_have_count(len(MISSED))
    page.locator(".attention-missed button").last.click()
    hardest = sorted(sorted(MISSED), key=FIRST.__getitem__)
    expect(page.locator(".attention-excerpt")).to_contain_text(f"Body{hardest[-1]}x")
    expect(page.locator(".attention-missed [aria-expanded]")).to_have_count(len(MISSED))


def test_curves_have_a_legend_only_where_their_names_do_not_fit(site):
    models = screen(site, TRUTH, FIRST, SECOND).settings["models"]
    models |= dict.fromkeys([*"abcd", "a name that is too long for a phone"], models["two"])
    few = site.figure(**KEYS, model=["one", "two"])
    assert not few.select(".attention-legend") and "two" in few.select_one("svg").text
    for names in (["one", "two", *"abcd"], ["one", list(models)[-1]]):
        figure = site.figure(**KEYS, model=names)
        assert all(name in figure.select_one(".attention-legend").text for name in names)
        assert "one" not in figure.select_one(".attention-recall svg").stripped_strings
