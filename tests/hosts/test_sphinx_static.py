"""Sphinx's builders that have no script: LaTeX, EPUB, text and man."""

import re
import shutil
import subprocess
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.site.drawing import Drawing
from tests.hosts.sphinx_sites import SphinxSite
from tests.sites import block, line, parse

ODD = r"\input{x} 100% a_b & #1 $y$"
PAGE = (
    "# Home\n\n{numref}`dull` stresses [*awful*](attention:dull), in `attention:odd.title`.\n\n"
    + block(document="b", id="dull", caption="It is *`attention:dull.prediction`*.")
    + block(document="odd", id="odd", idiom="bar")
    + block(documents=["a", "b", "c"], idiom="heatmap", caption="All at once")
)


@pytest.fixture
def site(tmp_path):
    site = SphinxSite(tmp_path / "project", version="1", copyright="Test")
    with (site.root / "reviews.csv").open("a") as reviews:
        reviews.write(f"odd,{ODD},.PP good,,,,\n")
    return site


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


@pytest.mark.skipif(
    not all(map(shutil.which, ("pdflatex", "pdftotext"))), reason="TeX or Poppler is not on PATH"
)
def test_latex_compiles_to_a_pdf_with_vector_figures(site):
    built = site.build(PAGE, "latex")
    assert built.warnings == []
    run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "test.tex", cwd=built.folder)
    text = " ".join(run("pdftotext", "test.pdf", "-", cwd=built.folder).split())
    assert re.search(r"Fig\. 1: It is bad ?\.", text) and "Fig. 2: All at once" in text
    assert r"stresses awful, in \input{x} 100% a_b & #1 $y$." in text
    assert "The plot is dull and the cast is awful" in text
    assert run("pdfimages", "-list", "test.pdf", cwd=built.folder).count("\n") == 2  # its heading


def test_latex_gets_a_pdf_for_each_figure_and_keeps_text_as_text(site):
    built = site.build(PAGE, "latex")
    source = (built.folder / "test.tex").read_text()
    names = re.findall(r"\\sphinxincludegraphics\{\{(.*?)\}\.pdf\}", source)
    assert [(built.folder / f"{name}.pdf").read_bytes()[:5] for name in names] == [b"%PDF-"] * 3
    assert source.count(r"\begin{figure}") == 2 and r"\label{\detokenize{index:dull}}" in source
    assert r"\input{x}" not in source


def test_epub_gets_pictures_that_follow_the_corpus_and_no_script(site):
    def book(index=None):
        built = site.build(index, "epub")
        assert built.warnings == []
        with ZipFile(built.folder / "Test.epub") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    files = book(PAGE)
    ElementTree.fromstring(files["index.xhtml"])
    page = parse(files["index.xhtml"].decode())
    pictures = [ElementTree.fromstring(files[image["src"]]) for image in page.select("img")]
    assert len(pictures) == 3 and "awful" in "".join(pictures[0].itertext())
    assert "awful 0.222" in page.img["alt"] and "Fig. 1" in page.figcaption.text
    assert not page.script and not any("assets/attention" in name for name in files)
    reviews = site.root / "reviews.csv"
    reviews.write_text(reviews.read_text().replace("A dull film", "A retitled film"))
    contents = b"".join(book().values())
    assert b"retitled" in contents and b"A dull film" not in contents


@pytest.mark.parametrize(("builder", "name"), [("text", "index.txt"), ("man", "test.1")])
def test_text_and_man_get_the_ranked_words(site, builder, name):
    site.config["numfig"] = builder == "man"
    built = site.build(PAGE.replace("numref", "ref"), builder)
    assert built.warnings == []
    written = (built.folder / name).read_text()
    text = " ".join(written.split())
    # One more than the size of each word's score, over their sum: 4, 2.5 and 1 of 18.
    assert "awful 0.222, dull 0.139, dull 0.139, A 0.0556" in text
    assert "A dull film" in text and "Prediction bad" in text and "All at once" in text
    assert "Top words: " in text
    assert "attention:" not in text and "SECRET" not in text


def test_a_summary_in_words_names_no_more_than_its_figure(site):
    built = site.build(block(documents=["a", "b", "c"], idiom="metrics"), "text")
    text = (built.folder / "index.txt").read_text()
    assert "Accuracy: 0.667" in text and "cast" not in text


def test_a_word_cannot_become_a_command_of_a_manual_page(site):
    site.imported(line("so x", id="a", title=".so /etc/motd\n.ex \\fB"))
    written = (site.build(block(document="a"), "man").folder / "test.1").read_text()
    assert "/etc/motd" in written and not re.search(r"^\.(so|ex)", written, re.MULTILINE)


@pytest.mark.parametrize("builder", ["latex", "text", "xml", "texinfo"])
def test_a_fault_is_located_and_printed_in_place(site, builder):
    built = site.build(f"# Home\n\n{block(document='zz', id='x', caption='C')}", builder)
    (warning,) = built.warnings
    assert warning.startswith("index.md:4: WARNING: Unknown document 'zz'")
    assert any(b"index.md:4: Unknown document" in content for content in built.files().values())


def test_a_figure_that_cannot_be_exported_is_a_located_fault(site, monkeypatch):
    def refuse(*_, **__):
        raise AttentionError("No font has these letters.")

    monkeypatch.setattr(Drawing, "export", refuse)
    (warning,) = site.build(f"# Home\n\n{block(document='a')}", "latex").warnings
    assert warning.startswith("index.md:3: WARNING: No font")


@pytest.mark.parametrize(
    ("idiom", "quantity"), [("states", "Selected units on"), ("factors", "Strongest factor")]
)
def test_what_is_not_attention_is_not_called_so(site, idiom, quantity):
    built = site.build(block(model="demo", text="a randomized trial", idiom=idiom), "text")
    text = (built.folder / "index.txt").read_text()
    assert f"{quantity}: " in text and "Attention" not in text
