"""The study as a reader takes it."""

import json
import math
import random
import re
from collections import Counter
from io import BytesIO
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image
from scipy import stats

from mkdocs_attention.idioms.registry import IN_TEXT
from tests.browser import serving
from tests.export.checks import texts
from tests.pages.checks import records, saved, serious_findings, sideways_scroll
from tests.sites import MATERIAL, Site, block

ODD = "x <b> good &amp; $1 a$ plot </script> end"
SEEN = """() => {
  const text = document.querySelector('#study .attention-study-stimulus .attention-text');
  const words = ['A', 'B'].map(letter => text.querySelector(`[data-letter=${letter}]`));
  const amount = {
    'bar': word => word.firstChild.getBoundingClientRect().width,
    'circle': word => word.firstChild.getBoundingClientRect().width ** 2,
    'font-size': word => parseFloat(getComputedStyle(word).fontSize) - 12,
  }[text.dataset.mark] ?? (word => +getComputedStyle(word).getPropertyValue('--v'));
  const [a, b] = words.map(amount);
  const first = words[0].compareDocumentPosition(words[1]) & Node.DOCUMENT_POSITION_FOLLOWING;
  return [text.dataset.mark, a / b, ...words.map(w => w.textContent), first ? 'first' : 'second'];
}"""
"""What is on the screen, measured."""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("study"), theme=MATERIAL, use_directory_urls=False)
    site.write("docs/odd.md", block(idiom="study", id="study", text=ODD, download=False))
    built = site.build("# A study\n\n" + block(idiom="study", id="study"))
    assert built.warnings == []
    return lambda name="index": built.folder / f"{name}.html"


def begin(page):
    page.get_by_role("button", name="Start the study").press("Enter")
    return page


def answer(page, typed):
    page.keyboard.type(typed)
    page.keyboard.press("Enter")


def status(page):
    return page.text_content(".attention-study-progress")


def answers(page):
    with page.expect_download() as started:
        page.get_by_role("button", name="Save your answers").press("Enter")
    return records(started.value.path().read_bytes())


def test_a_sitting_by_keyboard_gives_scipys_intervals(pages, visit):
    page, chance, seen, requests = visit(pages()), random.Random(0), [], []
    page.wait_for_load_state("networkidle")
    page.on("request", lambda sent: requests.append(sent.url))
    assert not page.is_visible(".attention-study-key")
    assert status(begin(page)).startswith("Practice")
    answer(page, "99")
    for _ in range(20):
        found = page.evaluate(SEEN)
        seen.append([*found, round(found[1] ** 0.7 * math.exp(chance.gauss(0, 0.3)), 1)])
        answer(page, chance.choice(["{}", "{}x"]).format(seen[-1][-1]).replace(".", ","))
    assert page.evaluate("document.activeElement.textContent") == "Your error in each encoding"
    # The browser fetches the icon in its own time.
    assert [own for own in requests if not own.endswith("/favicon.png")] == []
    assert page.url == pages().as_uri() and page.evaluate("Object.keys(sessionStorage)") == []

    rows = answers(page)
    names = ("encoding", "ratio", "heavier word", "lighter word", "heavier place", "answer")
    for row, (mark, ratio, *rest) in zip(rows, seen, strict=True):
        assert [row[name] for name in names] == [mark, pytest.approx(ratio, rel=0.035), *rest]
    table = page.locator(".attention-study-panel tbody tr").all_inner_texts()
    laws = {"bar": 1, "circle": 0.7, "background": 0.5, "font-luminance": 0.5}
    for name, line in zip(IN_TEXT, table, strict=True):
        own = {key: np.array([r[key] for r in rows if r["encoding"] == name]) for key in rows[0]}
        errors = np.log(own["answer"] / own["ratio"])
        assert own["log2 error"] == pytest.approx(errors / math.log(2), abs=1e-3)
        heights = (12 + 20 * own["heavier weight"]) / (12 + 20 * own["lighter weight"])
        law = own["ratio"] ** laws[name] if name in laws else heights
        limits = stats.ttest_1samp(errors, 0).confidence_interval()
        logs = [errors.mean(), *limits, np.log(law / own["ratio"]).mean(), abs(errors).mean()]
        printed = list(map(float, re.findall(r"\d+\.\d+", line)))
        assert printed == pytest.approx(np.exp(logs), abs=0.006)
        assert ("≈" in line) == (name not in ("bar", "circle"))
    chart = page.get_by_role("img", name="Your error in each encoding")
    for dot in chart.locator("circle.mark").all():
        assert Image.open(BytesIO(dot.screenshot())).convert("RGB").getpixel((4, 4))[2] < 200
    assert chart.locator("circle.mark").count() == len(IN_TEXT)
    assert serious_findings(page) == []
    assert "Typical" in texts(saved(page, "#study", "svg").path().read_bytes())
    page.emulate_media(media="print")
    assert page.locator("#study table:visible").count() == 1
    assert page.locator("#study :is(button, .attention-text):visible").count() == 0


def test_every_order_is_balanced_and_none_is_favoured(pages, visit):
    sittings = visit(pages()).evaluate(
        """() => {
          let state = 1;
          const random = () => (state = state * 48271 % 2147483647) / 2147483647;
          const {bands} = JSON.parse(document.querySelector('[data-plan]').dataset.plan);
          const {design} = mkdocsAttention.study_design;
          return JSON.stringify(Array.from({length: 500}, () => design(5, bands, random)));
        }"""
    )
    sittings = json.loads(sittings)
    for trials in sittings:
        assert len({(own["band"], own["pair"]) for own in trials}) == 4
        assert all(one["encoding"] != other["encoding"] for one, other in pairwise(trials))
        for at in range(0, 20, 5):
            assert len({own["encoding"] for own in trials[at : at + 5]}) == 5
            assert len({own["band"] for own in trials[at : at + 5]}) == 4
        for encoding in range(5):
            own = [trial for trial in trials if trial["encoding"] == encoding]
            assert {t["band"] for t in own} == {t["phrase"] for t in own} == {0, 1, 2, 3}
            assert len({(t["band"] < 2, t["heavierFirst"]) for t in own}) == 4
    for key in ("encoding", "band", "phrase", "heavierFirst"):
        counts = Counter((at, own[key]) for trials in sittings for at, own in enumerate(trials))
        assert stats.chisquare(list(counts.values())).pvalue > 0.001, key


def test_answers_are_read_as_people_type_them(pages, visit):
    halves = [
        "2.5",
        "2,5",
        " 2.5x ",
        "2,5 X",
        "×2.5",
        "2½",
        "2 1/2",
        "5/2",
        "5:2",
        "~2.5",
        "２．５",
    ]
    good = dict.fromkeys([*halves, "٢٫٥", "2.5 times"], 2.5) | {"2.": 2, ",5": 0.5, "100": 100}
    bad = [
        "",
        " ",
        "x",
        "0",
        "-2",
        "101",
        "1e1",
        "2 5",
        "2.5.1",
        "1/0",
        "0/0",
        "two",
        "0x10",
        "50%",
    ]
    read = "all => all.map(mkdocsAttention.study_numbers.parseRatio).map(n => n || null)"
    found = visit(pages()).evaluate(read, [*good, *bad])
    assert dict(zip([*good, *bad], found, strict=True)) == good | dict.fromkeys(bad)


def test_nothing_gives_the_answer_away(pages, visit):
    page = begin(visit(pages()))
    answer(page, "2")
    box = page.locator("[data-letter=A]").bounding_box()
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    page.focus("#study .attention-body")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
        assert not any(page.locator(".attention-tip").all_text_contents())
    said = page.locator(".attention-study").aria_snapshot()
    assert re.findall(r"\d+", said) == ["1", "20"]
    assert "answer" not in records(saved(page, "#study", "csv").path().read_bytes())[0]
    assert serious_findings(page) == []


def test_a_slip_can_be_mended_and_a_sitting_begun_again(pages, visit):
    page = begin(visit(pages("odd")))
    answer(page, "2")
    first = page.evaluate(SEEN)
    assert page.text_content(".attention-study-stimulus") in ODD
    answer(page, "lots")
    assert status(page).startswith("Question 1 ") and page.is_visible("[aria-invalid=true]")
    answer(page, "25")
    page.get_by_role("button", name="Back").click()
    assert page.evaluate(SEEN) == first
    for _ in range(20):
        answer(page, "2.5")
    assert {row["answer"] for row in answers(page)} == {2.5}
    page.get_by_role("button", name="Start again").click()
    assert status(page).startswith("Practice")
    for _ in range(21):
        answer(page, "3")
    assert [row["answer"] for row in answers(page)] == [3] * 20


def test_by_touch_on_a_phone_the_form_stays_still(pages, visit):
    page = visit(pages(), 360, has_touch=True, color_scheme="dark")
    page.get_by_role("button", name="Start the study").tap()
    places = set()
    for at in range(21):
        assert page.evaluate("document.activeElement.inputMode") == "decimal"
        page.keyboard.type(["0.1", "100"][at % 2])
        box = page.get_by_role("button", name="Next").bounding_box()
        places.add(round(box["y"]))
        page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
    assert len(places) == 1 and page.is_visible("[data-stage=results]")
    assert sideways_scroll(page) <= 1 and serious_findings(page) == []


def test_without_a_script_and_on_paper_it_is_the_static_figure(pages, visit):
    printed = begin(visit(pages()))
    printed.emulate_media(media="print")
    for page in (visit(pages(), java_script_enabled=False), printed):
        assert page.locator("#study .attention-text:visible").count() == 5
        assert page.is_visible(".attention-study-key table")
        assert page.locator("#study :is(button, input):visible").count() == 0


def test_it_starts_after_instant_navigation(site, visit):
    with serving(site.root / "site") as address:
        theme = MATERIAL | {"features": ["navigation.instant"]}
        site.config |= {"theme": theme, "site_url": address}
        site.write("docs/one.md", "[two](two.md)\n\n" + block(idiom="study"))
        site.write("docs/two.md", block(idiom="study", id="study"))
        site.build("[one](one.md)")
        page = visit(address)
        page.wait_for_load_state("networkidle")
        page.click("article a:text('one')")
        begin(page).click("article a:text('two')")
        page.wait_for_selector("#study")
        assert status(begin(page)).startswith("Practice")


def test_a_sitting_in_other_browsers(pages, other_browser):
    take = f"""() => {{
      const press = name => [...document.querySelectorAll('#study button')]
        .find(button => button.textContent.startsWith(name)).click();
      press('Start');
      for (let at = 0; at < 21; at++) {{
        document.querySelector('#study input').value = ({SEEN})()[1].toFixed(3);
        press('Next');
      }}
      const cells = document.querySelectorAll('.attention-study-panel td:last-child');
      return [...cells].map(cell => parseFloat(cell.textContent));
    }}"""
    assert other_browser.goto(pages()).evaluate(take) == pytest.approx([1] * 5, abs=0.05)
