"""The page's words, numbers and drawing are Python's."""

# ruff: noqa: E501

import json
import random

import pytest

from mkdocs_attention import explain
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.text.words import character_classes, find_words
from mkdocs_attention.figures import word_marks
from mkdocs_attention.figures.legends import quantity
from mkdocs_attention.figures.prose import Prose
from mkdocs_attention.figures.scale import CURVES, Scale
from mkdocs_attention.idioms.in_text import _full_bar, with_legend
from mkdocs_attention.models.sources import DEMO_FOLDER
from mkdocs_attention.render.html.parts import part_html
from mkdocs_attention.site.assets import ASSETS, inline_assets
from tests.editing.support import SCRIPTS, WORDS, assert_alike, edit, weighed, with_lstms
from tests.sites import Site, block

PIECES = [
    *"ae1٣ .,-‐'’:;()[]<3DPp/|_@#=?\n\t\xad\u0301\u200c\u200d\u200b\ufe0f\u0600\u0d4e",
    *"👩👧🏽🇫🇷©ℹ这のカहिفİΣ한ำ²Ⅷ\U00016ff0\U000e0067",
    *("http://", "www.", " ", "ह्", "👩\u200d"),
]
SPECIMENS = [json.loads(line) for line in (ASSETS.parent / "demo/specimens.jsonl").open("rb")]
READ = """async texts => {
  const {lstm, reading, views} = mkdocsAttention, root = document.querySelector('.attention-editor');
  const model = await lstm.Lstm.unpack(await new views.View(root).load());
  return texts.map(text => {
    const own = new reading.Reading(model, JSON.parse(root.dataset.setup), text);
    [...own.predict(), ...own.occlude()];
    const weights = ['attention', 'occlusion'].map(name => own.explain(name, 'Relevant', null).weights);
    return [own.spans.map(span => text.slice(...span)), own.probabilities, ...weights];
  });
}"""
DRAW = """cases => {
  const {prose, word_marks, word_finder} = mkdocsAttention, find = word_finder.wordFinder(cases.classes);
  const number = value => value && (Number.isNaN(parseFloat(value)) ? value : parseFloat(value) + value.replace(/.*\\d/, ''));
  const names = ['class', 'dir', 'data-mark', 'data-layout', 'data-signed', 'data-weight', 'width', 'height', 'r', 'rx', 'fill-opacity'];
  const outline = node => node.nodeName === '#text' ? node.data : [node.localName,
    ...names.map(name => number(node.getAttribute(name)) || null),
    node.localName === 'text' && +node.getAttribute('font-size'), ...[...node.childNodes].map(outline)];
  return cases.each.map(({html, mark, ...given}) => {
    const built = Object.assign(document.createElement('div'), {innerHTML: html.replaceAll('<i></i>', '')}).firstChild;
    const spans = find(given.text).slice(0, given.weights.length);
    const own = {name: mark, bar: prose.fullBar(given.text, spans)};
    const {drawn, note} = prose.drawProse({...given, spans, mark: own, countWords: gap => find(gap).length});
    const legend = word_marks.weightLegend(given.title, own, given.scale);
    for (const made of [drawn, legend]) made.normalize();
    return [[outline(drawn), outline(legend), note], [outline(built.lastChild), outline(built.firstChild), built.querySelector('.attention-note')?.textContent ?? '']];
  });
}"""


@pytest.fixture
def scripts(visit, tmp_path):
    (tmp_path / "page.html").write_text(
        "<meta charset=utf-8>" + inline_assets(("editable.js", "editor.js"))
    )
    return visit(tmp_path / "page.html")


def test_the_page_finds_the_same_words_in_any_script(scripts):
    seeded = random.Random(0)
    texts = ["".join(seeded.choices(PIECES, k=seeded.randint(1, 12))) for _ in range(8000)]
    points = [at for at in range(1, 0x32000, 3) if not 0xD800 <= at < 0xE000]
    texts += [*SCRIPTS, *("".join(map(chr, seeded.choices(points, k=30))) for _ in range(300))]
    found = scripts.evaluate(
        """json => {
          const [classes, texts] = JSON.parse(json), find = mkdocsAttention.word_finder.wordFinder(classes);
          return JSON.stringify(texts.map(text => find(text).map(span => span.map(at => [...text.slice(0, at)].length))));
        }""",
        json.dumps([character_classes(), texts]),
    )
    for text, spans in zip(texts, json.loads(found), strict=True):
        assert list(map(tuple, spans)) == list(find_words(text)), ascii(text)


def test_the_script_marks_text_and_draws_its_legend_as_python_does(scripts):
    seeded, cases = random.Random(0), []
    marks = [word_marks.Background, word_marks.FontLuminance, word_marks.FontSize, word_marks.Disc]
    texts = [*SCRIPTS, "A title (−3) [x], is " + "long" * 9 + " 'so'", "so it goes " * 200]
    for _ in range(150):
        title = seeded.choice(["", "On birds?"])
        text = f"{title} {seeded.choice(texts)}".strip()
        spans, signed = list(find_words(text))[: seeded.choice([1, 4, 30])], seeded.random() < 0.5
        weights = [round(seeded.uniform(-signed, 1), seeded.choice([0, 3, 9])) for _ in spans]
        pair_at = seeded.choice([None, text.rindex(" ") + 1])
        found = Explanation(text=text, title=title, pair_at=pair_at, spans=spans, weights=weights)
        mark = seeded.choice([*(kind() for kind in marks), word_marks.Underbar(_full_bar(found))])
        flags = [seeded.random() < 0.3 for _ in range(3)]
        top = seeded.choice([0, 0.37, 1, 10 ** seeded.uniform(-3, 2)])
        scale = Scale(top, signed, seeded.choice(list(CURVES)), *flags)
        layout = seeded.choice(["flow", "columns"])
        html = part_html(with_legend(Prose(found, mark, scale, layout)))
        pair = pair_at and len(text[:pair_at].encode("utf-16-le")) // 2
        cases.append(
            {"html": html, "title": quantity(found, None), "text": text, "weights": weights}
            | {"mark": mark.name, "scale": vars(scale), "layout": layout}
            | {"bodyAt": found.passage.body_at, "pairAt": pair}
        )
    given = json.dumps({"classes": character_classes(), "each": cases})
    found = scripts.evaluate(f"json => JSON.stringify(({DRAW})(JSON.parse(json)))", given)
    assert {
        first_difference(*pair)[-170:] for pair in json.loads(found) if pair[0] != pair[1]
    } == set()


def jumbles():
    seeded = random.Random(1)
    vocabulary = json.loads((DEMO_FOLDER / "vocabulary.json").read_text())
    usual = " ".join(own["abstract"] for own in SPECIMENS).split()
    texts = []
    for source in (vocabulary, usual):
        texts += (f"{' '.join(seeded.choices(source, k=n))}" for n in [1, 2, 3, 5, 20] * 4)
    return [text for text in texts if any(find_words(text))]


def assert_as_python_reads(texts, found, in_log_odds=0.005):
    attended = explain("demo", texts, "attention")
    occluded = explain("demo", texts, "occlusion", target="Relevant")
    for (words, chances, *weights), *expected in zip(found, attended, occluded, strict=True):
        assert words == expected[0].words
        assert chances == pytest.approx(list(expected[0].probabilities.values()), abs=0.005)
        for own, explanation, most in zip(weights, expected, (0.005, in_log_odds), strict=True):
            assert own == pytest.approx(list(explanation.weights), abs=most)


def test_the_demos_numbers_are_within_the_tolerance(demo, visit):
    page, texts = visit(demo.index), [own["abstract"] for own in SPECIMENS[:4]] + SCRIPTS
    edit(page.locator("#attention"))
    assert_as_python_reads(texts, page.evaluate(READ, texts))
    assert_as_python_reads(jumbles(), page.evaluate(READ, jumbles()), in_log_odds=0.015)


def test_so_they_are_in_other_browsers(demo, other_browser):
    other_browser.goto(demo.index).evaluate(
        """async () => {
          document.querySelector('.attention-edit').click();
          while (!/strike/.test(document.querySelector('.attention-form')?.textContent))
            await new Promise(done => setTimeout(done, 30));
        }"""
    )
    assert_as_python_reads(SCRIPTS, other_browser.evaluate(READ, SCRIPTS))


KINDS = [
    {"model": "small", "idiom": "all"},
    {"model": "plain", "idiom": "bar", "layout": "columns"},
    {"model": "renamed", "method": "occlusion", "scale": "sqrt", "invert": True},
    {"model": "small", "method": "occlusion", "target": "all", "idiom": "circle"},
    {"model": "small", "method": "occlusion", "against": "bad", "domain": 0.2},
    {"model": "small", "method": "occlusion", "window": "chunks"},
    {"model": "small", "window": "chunks"},
]
SAID = """figure => mkdocsAttention.small_print.follow(figure) && [...figure.querySelectorAll(':is(.attention-facts, [data-mark], .attention-legend, .attention-legend ~ .attention-note, .attention-warning, .attention-remarks :is(.attention-summary, .attention-fuller))')]
  .filter(own => !own.closest('[hidden]')).map(own => own.textContent)"""


def test_an_edited_figure_is_the_one_that_python_builds_for_that_text(tmp_path, visit):
    seeded, site = random.Random(0), with_lstms(Site(tmp_path))
    texts = [" ".join(seeded.choices([*WORDS, "Zebra,"], k=count)) for count in (1, 29)]
    texts.append(SCRIPTS[-1])
    page = "".join(
        block(**keys, text="the plot", editable=True, id=f"k{kind}")
        + "".join(block(**keys, text=text, id=f"k{kind}-{at}") for at, text in enumerate(texts))
        for kind, keys in enumerate(KINDS)
    )
    built = site.build(page)
    assert built.warnings == []
    page = visit(built.index)
    for select in page.locator("[data-pick=target]").all():
        select.select_option(index=2)
    for kind in range(len(KINDS)):
        box = edit(figure := page.locator(f"#k{kind}"))
        for at, text in enumerate(texts):
            box.fill(text)
            twin = page.locator(f"#k{kind}-{at}")
            assert_alike(weighed(figure), weighed(twin))
            assert figure.evaluate(SAID) == twin.evaluate(SAID)


def first_difference(first, second):
    if isinstance(first, list) and isinstance(second, list):
        for pair in zip(first, second, strict=False):
            if pair[0] != pair[1]:
                return f"{first[:2]}: {first_difference(*pair)}"
    return f"{first} against {second}"[:300]
