from xml.etree.ElementTree import fromstring

import pytest

from tests.export.checks import texts
from tests.sites import block


@pytest.fixture
def export(site, tmp_path):
    site.write(
        "docs/index.md",
        block(document="a", id="first", width="4in", caption="Not `attention:second.prediction`.")
        + block(document="b", id="second")
        + block(document="c", idiom="ranking"),
    )
    site.write("docs/guide/Intro.md", block(document="c", id="first"))

    def run(*arguments):
        result = site.command("export", "--out", str(tmp_path / "out"), *arguments)
        return result, {path.name: path.read_bytes() for path in tmp_path.glob("out/*")}

    return run


def test_every_figure_gets_a_file_named_by_its_page_and_id(export):
    result, files = export()
    assert result.exit_code == 0 and result.stdout.count(".svg\n") == 4
    assert {name: fromstring(svg).get("width") for name, svg in files.items()} == {
        "index-first.svg": "288pt",
        "index-second.svg": "480pt",
        "index-3.svg": "480pt",
        "guide-intro-first.svg": "480pt",
    }


def test_ids_pages_formats_width_and_captions(export):
    options = ["--format", "svg", "--format", "PDF", "--width", "240pt", "--caption"]
    _, files = export("first", "--page", "index", *options)
    assert set(files) == {"index-first.svg", "index-first.pdf"}
    assert files["index-first.pdf"].startswith(b"%PDF")
    assert fromstring(files["index-first.svg"]).get("width") == "240pt"
    assert texts(files["index-first.svg"])[-4:-1] == ["Not", "bad", "."]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["frist"], "Unknown figure id 'frist'. Did you mean 'first'?"),
        (["--page", "guide/intr.md"], "Did you mean 'guide/Intro.md'?"),
        (["--width", "wide"], "'--width' must be a length"),
    ],
)
def test_a_bad_request_writes_nothing(export, arguments, said):
    result, files = export(*arguments)
    assert result.exit_code == 1 and said in result.output and files == {}


def test_faults_are_located_and_the_sound_figures_still_written(site, export):
    wide = block(corpus="demo", documents="all", idiom="heatmap", id="wide")
    site.write("docs/more.md", block(document="nowhere") + wide)
    assert export("second")[0].exit_code == 0
    result, files = export("--width", "3in")
    assert result.exit_code == 1 and len(files) == 4
    assert "more.md:2:" in result.output and "more.md, figure wide: At this width" in result.output


def test_it_writes_nowhere_else_and_over_no_other_figure(site, export, tmp_path):
    site.write("docs/guide-intro.md", block(document="a", id="first"))
    site.write("docs/escape.md", block(document="a", id="../../escape"))
    kept = site.write("kept.txt", "kept")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/index-3.svg").symlink_to(kept)
    _, files = export()
    assert kept.read_text() == "kept"
    assert files["guide-intro-first.svg"] != files["guide-intro-first-2.svg"]
    assert {path.parent.name for path in tmp_path.rglob("*.svg")} == {"out"}
