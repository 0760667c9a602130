"""A built page quotes nothing from a corpus in an error. Each private string here has `zq`."""

import json
from pathlib import Path

import pytest
from markdown import markdown

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.hosts.markdown.context import Context
from mkdocs_attention.hosts.markdown.extension import AttentionExtension
from mkdocs_attention.site.project import shared_project
from tests.hosts.sphinx_sites import SphinxSite
from tests.sites import block, line

ROWS = "id,title,text,label,zqcolumn\nzq1,zqtitle,zqword good,good,x\nzq2,zq,zqword dull,bad,y\n"
RAISING = "def model(texts):\n    raise ValueError(texts[0])\n\nmodel.labels = ['bad', 'good']\n"
TALLY = {"documents": "all", "idiom": "position"}
CODE = {"models": {"m": "mine:model"}}
GIVEN = {"models": {"m": "given.jsonl"}, "corpora": {}}
TWO_TEXTS = "".join(f"{json.dumps(line(text, id='zq1', method=text))}\n" for text in "ab")
ROUTES = {
    "no header": ({"reviews.csv": "1,zqa b c,zqd e f\n2,zqg h i,zqj k l\n"}, {}, TALLY),
    "wrong column": ({}, {"corpora": {"r": {"source": "reviews.csv", "text": "column"}}}, TALLY),
    "missing text": (
        {"texts/zqa.txt": "good", "texts/labels.csv": "file,label\nzqa.txt,good\nzqb.txt,bad\n"},
        {"corpora": {"r": "texts"}},
        TALLY,
    ),
    "missing file": ({"data/zqa.txt": "good"}, {"corpora": {"r": "data/a.txt"}}, TALLY),
    "near ID": ({}, {}, {"document": "q1"}),
    "query column": ({}, {}, {"documents": {"column": "x"}}),
    "query label": ({"reviews.csv": ROWS.replace("bad", "zql")}, {}, {"documents": {"label": "x"}}),
    "gold label": ({"reviews.csv": ROWS.replace("bad", "zql")}, {}, TALLY),
    "row word": ({}, {}, {"documents": "all", "idiom": "heatmap", "words": ["word"]}),
    "function": ({"mine.py": RAISING}, CODE, TALLY),
    "module": ({"mine.py": "float(open(__file__[:-7] + 'reviews.csv').read())"}, CODE, TALLY),
    "imported line": ({"given.jsonl": TWO_TEXTS}, GIVEN, TALLY),
    "imported id": (
        {"given.jsonl": json.dumps(line("a", id="1"))},
        {"models": GIVEN["models"]},
        TALLY | {"corpus": "reviews"},
    ),
    "top words": ({}, {}, TALLY | {"expect": {"top": ["absent"]}}),
    "title": ({}, {}, TALLY | {"expect": {"title": "Other"}}),
    "whose": ({}, {}, TALLY | {"expect": {"prediction": "good"}}),
    "near word": ({}, {}, TALLY | {"expect": {"rank.word": {"max": 3}}}),
}


def leaks(built):
    return [str(name) for name, content in built.files().items() if b"zq" in content]


@pytest.mark.parametrize("route", ROUTES)
def test_the_log_has_the_details_and_the_site_has_none(site, route):
    files, settings, keys = ROUTES[route]
    for name, text in ({"reviews.csv": ROWS} | files).items():
        site.write(name, text)
    site.settings |= settings
    built = site.build(block(**keys))
    (warning,) = built.warnings
    assert "zq" in warning and leaks(built) == []
    shown = built.soup.select_one(".attention-error").text
    assert shown.startswith(warning.split(" ")[0]) and shown.endswith("log has the rest.")
    assert "zq" in site.command("check").output


PROSE = "`attention:f.weight.word` [word](attention:f)\n\n" + block(**TALLY, id="f")


def test_inline_values_and_cues_say_as_little(site):
    site.write("reviews.csv", ROWS)
    built = site.build(PROSE)
    assert ["zqword" in warning for warning in built.warnings] == [True, True]
    assert ["Unknown word 'word'" in e.text for e in built.soup.select(".attention-error")] == [
        True,
        True,
    ]
    assert leaks(built) == []


def test_errors_stay_out_of_search(site):
    site.plugins = ["search"]
    prose = "Zebra `attention:no.top` [x](attention:no) okapi\n\n"
    built = site.build(prose + block(document="zz") + "```attention\nunclosed")
    index = (built.folder / "search/search_index.json").read_text()
    assert len(built.warnings) == 4 and "okapi" in index and "index.md" not in index


def test_an_unexpected_exception_gives_only_its_type(site, monkeypatch):
    def fail(self, case, document):
        raise KeyError(document.body)

    monkeypatch.setattr("mkdocs_attention.site.documents.Collection.describe", fail)
    site.write("reviews.csv", ROWS)
    built = site.build(block(**TALLY))
    assert "zqword" in built.warnings[0] and leaks(built) == []
    assert "KeyError" in built.soup.select_one(".attention-error").text


def test_a_function_s_exception_is_withheld_even_for_a_block_s_own_text(site):
    site.write("mine.py", RAISING.replace("texts[0]", "'zqword'"))
    site.settings |= CODE
    built = site.build(block(text="good"))
    assert "zqword" in built.warnings[0] and leaks(built) == []
    assert "at mine.py:2 with ValueError" in built.soup.select_one(".attention-error").text


def test_a_preview_shows_the_author_everything(site):
    site.write("reviews.csv", ROWS)
    extension = AttentionExtension(site.settings, hosted=True)
    extension.context = Context(site.root)
    shared_project(site.settings, site.root).previewing = True
    assert "Did you mean 'zq1'?" in markdown(block(document="q1"), extensions=[extension])


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"documents": "all", "idiom": "heatmap", "unit": "sentence"}, "not sentences"),
        ({"document": "a", "method": "gradient"}, "This method needs gradients"),
        ({"document": "zz"}, "Unknown document 'zz'."),
        ({"documents": "a, b"}, "write a list: [a, b]"),
        ({"documents": {"label": "ugly"}}, "No document matches the query."),
        ({"document": "a", "expect": {"prediction": "bad"}}, "'bad', but it is 'good'"),
        ({"document": "a", "expect": {"probability": {"max": 0.5}}}, "but it is 0.9975"),
        ({"document": "a", "expect": {"predict": "x"}}, "Did you mean 'prediction'?"),
    ],
)
def test_the_page_keeps_what_is_safe(site, keys, said):
    assert said in site.build(block(**keys)).soup.select_one(".attention-error").text


@pytest.mark.parametrize("builder", ["html", "text", "latex"])
def test_sphinx_publishes_no_more(tmp_path, builder):
    site = SphinxSite(tmp_path / "project")
    site.write("reviews.csv", ROWS)
    prose = "# Home\n\n`attention:f.weight.word`\n\n" + block(document="q1")
    built = site.build(prose + block(**TALLY, id="f", expect={"title": "Other"}), builder)
    assert ["zq" in warning for warning in built.warnings] == [True] * 3
    texts = (".html", ".js", ".txt", ".tex")
    own = {n: c for n, c in built.files().items() if n.suffix in texts and "_static" not in n.parts}
    for said in (b"Unknown document", b"Unknown word"):
        assert any(said in content for content in own.values())
    if builder == "html":
        assert b"unknown" not in own[Path("searchindex.js")]
    assert not any(b"zq" in content for content in own.values())


def test_a_picture_that_fails_in_latex_says_no_more(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise AttentionError("No font has 'zqword'.")

    monkeypatch.setattr("mkdocs_attention.site.drawing.Drawing.export", fail)
    built = SphinxSite(tmp_path / "project").build("# Home\n\n" + block(document="a"), "latex")
    (tex,) = (path.read_text() for path in built.folder.glob("*.tex"))
    assert "zqword" in built.warnings[0] and "cannot be drawn" in tex and "zq" not in tex
