"""How running text looks: what has no weight, punctuation, the title, and the legend's ticks."""

# ruff: noqa: E501

import random
import re
from itertools import pairwise

import pytest

from mkdocs_attention import figure
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.figures.scale import CURVES, Scale
from tests.pages.checks import saved
from tests.sites import block, line, parse
from tests.written.support import traced

SIGNS = 'a: (b), "c" [d]; e! „f“ «g». ¿h? i/j k… ‘l’'
GAPS = """text => {
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT), letters = [];
  while (walker.nextNode()) [...walker.currentNode.data].forEach((letter, at) => {
    const range = new Range();
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + 1);
    letters.push([letter, range.getBoundingClientRect()]);
  });
  return letters.slice(1).map(([letter, box], at) => [letters[at][0] + letter, box.left - letters[at][1].right]);
}"""
BOXES = "shapes => shapes.map(shape => shape.getBoundingClientRect().toJSON())"
LONG = "The start is read. " + "more words " * 40 + "needle."


def explained(text, weights):
    return Explanation(text=text, spans=list(find_words(text))[: len(weights)], weights=weights)


@pytest.mark.parametrize("layout", ["flow", "fixed"])
@pytest.mark.parametrize("idiom", ["bar", "circle"])
def test_punctuation_stays_with_its_word_and_marks_stay_apart(site, visit, idiom, layout):
    site.imported(line(f"{SIGNS} longest", [1] * 13, id="x"))
    keys = {"width": 1200} if layout == "fixed" else {}
    page = visit(site.build(block(document="x", idiom=idiom, layout=layout, **keys)).index, 1600)
    gaps = page.locator(".attention-text").evaluate(GAPS)
    # Two words with only a sign between them still need the room somewhere.
    assert [pair for pair, gap in gaps if gap > 1.5 and " " not in pair] == ["/j"]
    marks = page.locator("[data-weight] :is(rect, circle)").evaluate_all(BOXES)
    assert len(marks) == 13
    assert all(one["right"] <= other["left"] + 1 for one, other in pairwise(marks))


@pytest.mark.parametrize("idiom", ["bar", "circle"])
def test_punctuation_stays_with_a_word_whose_mark_follows_an_output(visit, tmp_path, idiom):
    figure(traced(f"{SIGNS} longest"), idiom=idiom).save(tmp_path / "figure.html")
    page = visit(tmp_path / "figure.html", 2400)
    page.locator("[data-output] [data-tip]").nth(2).hover()
    gaps = page.locator(".attention-text:not([data-output])").evaluate(GAPS)
    assert {pair for pair, gap in gaps if gap > 1.5 and " " not in pair} <= {"/j"}


@pytest.mark.parametrize("layout", ["flow", "fixed"])
def test_nothing_without_a_weight_is_larger_than_a_word_with_one(site, visit, layout):
    site.imported(line("One, two: three. Unread words.", [0, 0.1, 1], id="x"))
    page = visit(site.build(block(document="x", idiom="font-size", layout=layout)).index)
    sizes = page.locator(".attention-text").evaluate(
        """text => {
          const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT), sizes = {};
          while (walker.nextNode()) sizes[walker.currentNode.data.trim()] = parseFloat(getComputedStyle(walker.currentNode.parentElement).fontSize);
          return sizes;
        }"""
    )
    assert [sizes.pop(word) for word in ("One", "two", "three")] == [12, 14, 32]
    assert set(sizes.values()) == {12} and len(sizes) >= 4


def test_long_unread_text_folds_away_but_is_printed_and_saved(site, visit):
    page = visit(site.imported(line(LONG, [0.25] * 4, id="x")).build(block(document="x")).index)
    text, unread = page.locator(".attention-text"), page.locator(".attention-unread")
    assert text.text_content() == LONG and text.inner_text().strip() == "The start is read."
    assert "81 words not read" in text.locator("summary").aria_snapshot()
    assert "needle" in saved(page, "figure", "svg").path().read_text()
    assert unread.is_hidden()
    page.emulate_media(media="print")
    assert "needle" in text.inner_text()
    page.emulate_media(media="screen")
    text.locator("summary").press("Enter")
    assert "needle" in text.inner_text()
    assert b"needle" in figure(explained(LONG, [0.25] * 4))._drawing.export("svg")


def test_a_few_unread_words_stay_in_the_line():
    soup = parse(figure(explained("Read this. Not that.", [0.5, 0.5])).html)
    assert soup.select_one(".attention-text > .attention-unread").text == " Not that."


def test_the_title_shows_once_in_every_view(site, visit):
    keys = {"documents": ["a", "b"], "idiom": ["bar", "probabilities", "hierarchy"], "id": "both"}
    page = visit(site.build(block(**keys) + block(document="a", idiom="ranking", id="rank")).index)
    for at in range(3):
        page.select_option("[data-pick=idiom]", index=at)
        shown = page.locator("#both [data-when='document:0']").inner_text()
        assert " ".join(shown.split()).count("A good film") == 1
    assert page.locator("#rank .attention-title").text_content() == "A good film"


def test_a_title_stands_apart_and_can_be_found_with_what_follows(site, visit):
    page = visit(site.build(block(document="a")).index, 200)
    tops = sorted({box["top"] for box in page.locator("[data-weight]").evaluate_all(BOXES)})
    assert tops[1] - tops[0] >= tops[2] - tops[1] + 6
    assert page.evaluate("find('The cast is')")


def test_a_legend_has_round_ticks_that_span_most_of_the_scale():
    assert Scale(0.195).samples() == [0, 0.05, 0.1, 0.15]
    assert Scale(2.37, signed=True).samples() == [-2, -1, 0, 1, 2]
    assert Scale(1, curve="sqrt").samples() == [0, 0.05, 0.2, 0.5, 1]
    assert Scale(0.92).samples() == [0, 0.4, 0.8]
    assert Scale(0.25).samples() == [0, 0.1, 0.2, 0.25]
    assert Scale(0.317, clipped=True).samples() == [0, 0.1, 0.2, 0.317]
    seeded = random.Random(0)
    for _ in range(500):
        top = 10 ** seeded.uniform(-12, 12)
        scale = Scale(top, curve=seeded.choice(list(CURVES)))
        ticks = scale.samples()
        assert ticks[0] == 0 and ticks[-1] <= top and scale(ticks[-1]) >= 0.5, scale
        assert 3 <= len(ticks) <= 5, scale
        plain = ticks[:-1] if scale.curve in ("quadratic", "exponential") else ticks
        assert all(re.match(r"\d\.0*e|1\.50*e", f"{tick:.9e}") for tick in plain), ticks
