"""A block becomes a figure wherever Markdown allows a fence, and nowhere else."""

import re
import textwrap

import markdown
import pytest

from tests.sites import block, parse

BLOCK = "```attention\ndocument: a\n```\n"
INDENTED = textwrap.indent(BLOCK, "    ")


@pytest.mark.parametrize(
    ("page", "parent"),
    [
        (f"!!! note\n\n{INDENTED}", ".admonition"),
        (f'=== "Tab"\n\n{INDENTED}', ".tabbed-block"),
        (f"- item\n\n{INDENTED}", "li"),
        (textwrap.indent(BLOCK, "> "), "blockquote"),
        (f"<div markdown>\n\n{BLOCK}\n</div>", "div"),
        (f"<details>\n{BLOCK}</details>", "details"),
        (BLOCK.replace("```", "~~~"), "main"),
        (BLOCK.replace("attention", " attention"), "main"),
        (BLOCK.replace("\n", "\r\n"), "main"),
    ],
)
def test_a_block_is_drawn_in_place(site, page, parent):
    tabs = {"pymdownx.tabbed": {"alternate_style": True}}
    site.config["markdown_extensions"] = ["admonition", "md_in_html", tabs]
    built = site.build(page)
    assert built.warnings == []
    assert len(built.soup.select(f"{parent} > figure.attention .attention-text")) == 1


def test_a_block_without_blank_lines_splits_its_paragraph(site):
    main = site.build(f"*Before*\n{BLOCK}After").soup.main
    shown = [(child.name, child.text[:6]) for child in main.select("main > p, main > figure")]
    assert shown == [("p", "Before"), ("figure", "Predic"), ("p", "After")]


@pytest.mark.parametrize("page", [f"````markdown\n{BLOCK}````", f"Text\n\n{INDENTED}"])
def test_a_block_in_code_stays_code(site, page):
    built = site.build(page.replace("document: a", "document: nowhere"))
    assert built.warnings == []
    assert "```attention\ndocument: nowhere" in built.soup.code.text


def test_a_block_in_a_comment_publishes_nothing(site):
    built = site.build(f"<!--\n{BLOCK}-->\n\n{block(document='b')}")
    # A comment's markup too, less the tags around each word.
    published = re.sub("</?span[^>]*>", "", built.index.read_text())
    assert "A dull film" in published and "A good film" not in published


def test_the_same_block_twice_has_unique_ids(site):
    built = site.build("# Twin\n\n" + block(document="a", id="twin") * 2 + "[see](#twin)")
    ids = [element["id"] for element in built.soup.select("[id]")]
    assert built.warnings == []
    assert [figure["id"] for figure in built.soup.select("figure")] == ["twin", "twin-2"]
    assert len(ids) == len(set(ids)) == 3


def test_links_to_a_figure_and_from_its_caption_are_checked(site):
    site.config["validation"] = {"anchors": "warn"}
    site.write("docs/other.md", "[figure](index.md#mine)")
    built = site.build(block(document="a", id="mine", caption="See *[this](other.md)* & that"))
    assert built.warnings == []
    assert (
        built.soup.figcaption.decode_contents()
        == 'See <em><a href="other/">this</a></em> &amp; that'
    )


@pytest.mark.parametrize(
    "extensions",
    [
        ["mkdocs_attention"],
        ["mkdocs_attention", "extra"],
        ["fenced_code", "mkdocs_attention"],
        ["mkdocs_attention", "pymdownx.superfences", "pymdownx.inlinehilite"],
    ],
)
def test_the_extension_works_alone(site, monkeypatch, extensions):
    monkeypatch.chdir(site.root)
    configs = {"mkdocs_attention": site.settings}
    converter = markdown.Markdown(extensions=extensions, extension_configs=configs)
    for _ in range(2):
        soup = parse(converter.reset().convert(f"{BLOCK}\n{BLOCK}\n```python\nx = 1\n```"))
        assert [len(soup.select(name)) for name in ("figure", "style", "script", "pre")] == [
            2,
            1,
            2,
            1,
        ]
    assert converter.reset().convert("Plain") == "<p>Plain</p>"


def test_the_users_own_fences_are_kept(site):
    fences = {"custom_fences": [{"name": "mermaid", "class": "diagram"}]}
    site.config["markdown_extensions"] = [{"pymdownx.superfences": fences}]
    soup = site.build(f"{BLOCK}\n```mermaid\na-->b\n```").soup
    assert soup.figure and soup.select_one("pre.diagram")


def test_other_code_keeps_its_markup_for_the_themes_highlighter(site):
    assert site.build("```python\nx = 1\n```").soup.code["class"] == ["language-python"]


def test_the_extension_alone_under_mkdocs_reads_paths_from_the_config(site):
    site.config |= {"plugins": [], "markdown_extensions": [{"mkdocs_attention": site.settings}]}
    assert "A good film" in site.figure(document="a").text
    site.write("reviews.csv", "id,text\na,Now it is great\n")
    assert site.figure(document="a").select_one(".attention-text").text == "Now it is great"
