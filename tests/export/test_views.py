"""A picture for each way to set a figure's pickers."""

import re
from xml.etree.ElementTree import fromstring

import pytest

from mkdocs_attention import AttentionError, figure
from tests.export.checks import SVG, texts, weighted
from tests.export.conftest import EVERY_IDIOM, full_site
from tests.formats.support import CHECKPOINT
from tests.sites import block, line

SHAPES = ("rect", "path", "circle", "line")
PICKED = {"documents": ["a", "b"], "idiom": ["bar", "circle"], "method": "occlusion"}


@pytest.fixture
def export(site, tmp_path):
    def run(blocks, *arguments):
        site.write("docs/index.md", blocks)
        result = site.command("export", "--out", str(tmp_path / "out"), *arguments)
        return result, {path.name: path.read_bytes() for path in tmp_path.glob("out/*")}

    return run


def said(svg):
    return " ".join(texts(svg))


def weights(svg):
    words = (group for group in fromstring(svg).iter(f"{SVG}g") if group.get("data-weight"))
    return {"".join(word.itertext()): float(word.get("data-weight")) for word in words}


def test_each_view_has_a_file_that_draws_it_and_says_so(export):
    blocks = block(**PICKED, target="all", id="it") + block(document="a", id="plain")
    result, files = export(blocks, "--all-views", "--format", "svg", "--format", "csv")
    assert result.exit_code == 0
    for target, sign in (("bad", -1), ("good", 1)):
        for place, document, word, score in ((1, "a", "good", 2), (2, "b", "awful", -3)):
            for idiom, title in (("bar", "Bar length"), ("circle", "Circle area")):
                svg = files.pop(
                    f"index-it--target-{target}--document-{document}--idiom-{idiom}.svg"
                )
                assert weights(svg)[word] == pytest.approx(sign * score, abs=1e-4)
                assert (b"<circle" in svg) == (idiom == "circle")
                assert f"Explain: {target} Document {place} of 2: {document} · Idiom: {title}" in (
                    said(svg)
                )
    assert set(files) == {"index-it.csv", "index-plain.svg", "index-plain.csv"}


def test_the_default_file_is_the_first_view_under_the_figures_own_name(export):
    _, files = export(block(**PICKED, id="it"))
    assert list(files) == ["index-it.svg"]
    assert said(files["index-it.svg"]).startswith("Document 1 of 2 ")
    assert "A good film" in said(files["index-it.svg"])


@pytest.mark.parametrize(
    ("views", "endings"),
    [
        (["document=b"], {"document-b"}),
        (["idiom=circle", "document=b"], {"document-b--idiom-circle"}),
        (["idiom=Circle area"], {"idiom-circle"}),
        (["document=b", "document=a", "document=b"], {"document-a", "document-b"}),
        (["document", "idiom=bar"], {"document-a--idiom-bar", "document-b--idiom-bar"}),
    ],
)
def test_views_are_chosen_by_picker_and_option(export, views, endings):
    result, files = export(block(**PICKED, id="it"), *(f"--view={view}" for view in views))
    assert result.exit_code == 0 and set(files) == {f"index-it--{end}.svg" for end in endings}


def test_a_figure_without_the_view_is_passed_over_unless_it_is_named(export):
    blocks = block(**PICKED, id="it") + block(documents=["c", "d"], id="other")
    result, files = export(blocks, "--view", "document=b")
    assert result.exit_code == 0 and list(files) == ["index-it--document-b.svg"]
    result, _ = export(blocks, "it", "other", "--view", "document=b")
    assert result.exit_code == 1
    assert "index.md, figure other: It has no view with document=b." in result.output


@pytest.mark.parametrize(
    ("views", "fault"),
    [
        (["documnet=b"], "Unknown picker 'documnet'. Did you mean 'document'?"),
        (["documnet"], "Unknown picker 'documnet'. Did you mean 'document'?"),
        (["document=z"], "Unknown document 'z'. Choose from 'a', 'b'."),
        (["idiom=bar", "document=z"], "'b'.\nError: 1 problem."),
        (["document="], "Unknown document ''."),
        (["idiom=circel"], "Did you mean 'circle'?"),
    ],
)
def test_a_view_that_no_figure_has_is_an_error(export, views, fault):
    result, files = export(block(**PICKED), *(f"--view={view}" for view in views))
    assert result.exit_code == 1 and fault in result.output and files == {}


def test_each_document_brings_its_own_chunks(export):
    _, files = export(block(documents=["a", "d"], idiom="chunks", id="it"), "--all-views")
    endings = ("document-a--chunk-1", "document-a--chunk-2", "document-d--chunk-1")
    last = files.pop("index-it--document-d--chunk-2.svg")
    assert set(files) == {f"index-it--{ending}.svg" for ending in endings}
    assert "Chunk 2 of 2" in said(last) and "awful" in weights(last) and "fine" not in weights(last)


def test_any_ids_give_names_that_differ_and_stay_in_the_folder(site, export, tmp_path):
    ids = ["A", "a", "../../a", "???", "x=y", "电" * 200 + "1", "电" * 200 + "2", "a_2"]
    site.imported(*(line(f"word{at}", id=id) for at, id in enumerate(ids)))
    _, files = export(block(documents="all", id="it"), "--view", "document")
    assert sorted(next(iter(weights(svg))) for svg in files.values()) == [
        f"word{at}" for at in range(len(ids))
    ]
    assert len({name.casefold() for name in files}) == len(list(tmp_path.rglob("*.svg")))
    for at, id in enumerate(ids):
        result, _ = export(block(documents="all", id="it"), "--view", f"document={id}")
        assert list(weights(files[result.stdout.strip().rpartition("/")[2]])) == [f"word{at}"]


@pytest.mark.parametrize(
    ("keys", "picker"),
    [
        ({"documents": "all", "idiom": "metrics"}, "cell"),
        ({"document": "d", "idiom": "chunks"}, "chunk"),
    ],
)
def test_no_picture_outlines_the_choice(export, keys, picker):
    _, files = export(block(**keys), "--view", picker)
    strokes = [
        [shape.attrib for shape in fromstring(svg).iter(f"{SVG}rect") if shape.get("stroke")]
        for svg in files.values()
    ]
    assert len(set(map(said, files.values()))) == len(files) > 1
    assert all(float(shape.get("stroke-opacity", 1)) < 0.2 for own in strokes for shape in own)


def pictures(svg):
    """What is drawn, less the words and the paper."""
    return [shape.attrib for shape in fromstring(svg).iter() if shape.tag[len(SVG) :] in SHAPES][1:]


def test_a_head_is_drawn_as_the_block_that_opens_on_it(tmp_path):
    site, keys = full_site(tmp_path), EVERY_IDIOM["heads"]
    opened = keys | {"layer": 0, "head": 1, "view": "node-link"}
    site.configure(block(**keys, id="it") + block(**opened, id="opened"))
    site.command("export", "it", "--all-views", "--out", str(tmp_path / "all"))
    site.command("export", "opened", "--out", str(tmp_path))
    files = {path.name: path.read_bytes() for path in tmp_path.glob("all/*")}
    assert len({str(pictures(svg)) for svg in files.values()}) == len(files) == 8
    picked = files["index-it--head-0-1--idiom-node-link.svg"]
    assert pictures(picked) == pictures((tmp_path / "index-opened.svg").read_bytes())
    assert "Layer 0, head 1" in said(picked) and picked.count(b"pixelated") == 4


def test_a_heatmap_is_drawn_in_each_encoding_and_order(export):
    keys = {"documents": "all", "idiom": "heatmap", "words": ["plot-1", "awful-1", "cast-1"]}
    _, files = export(block(**keys, cell="all", id="it"), "--view", "cell")
    for cell in ("luminance", "text", "area"):
        _, alone = export(block(**keys, cell=cell, id="alone"))
        assert pictures(files[f"index-it--cell-{cell}.svg"]) == pictures(alone["index-alone.svg"])
    views = ("--view=rows=by name", "--view=columns=mistakes-first")
    svg = export(block(**keys, id="it"), *views)[1][
        "index-it--rows-by-name--columns-mistakes-first.svg"
    ]
    assert said(svg).startswith("Sort rows: by name · Sort columns: mistakes first Attention")
    assert "awful-1 cast-1 plot-1" in said(svg)
    assert [text for text in texts(svg) if re.fullmatch(r"×?\d", text)][:5] == [
        "×3",
        "×4",
        "1",
        "2",
        "5",
    ]


def test_each_document_of_states_is_drawn(site, export):
    site.settings["models"] = {"lstm": str(CHECKPOINT)}
    _, files = export(block(documents=["a", "b"], idiom="states", id="it"), "--all-views")
    first, second = (weights(files[f"index-it--document-{id}.svg"]) for id in "ab")
    assert "good" in first and "dull" in second and "good" not in second


def test_too_many_views_are_refused_before_any_is_written(site, export):
    site.imported(*(line("a", id=str(number)) for number in range(201)))
    blocks = block(documents="all", idiom="all", id="it")
    result, files = export(blocks, "--all-views")
    assert re.search(r"figure it: .* over 1,000 such views.*'document', 'idiom'", result.output)
    assert result.exit_code == 1 and files == {}
    assert len(export(blocks, "--all-views", "--view", "document=7")[1]) == 5


def test_python_saves_one_view_or_all(tmp_path):
    drawn = figure([weighted("good film"), weighted("dull plot")], ["bar", "circle"])
    drawn.save(tmp_path / "one.svg", view={"document": 2})
    drawn.save(tmp_path / "v1.0.svg", view={"idiom": "bar"}, all_views=True)
    files = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert {name: list(weights(svg)) for name, svg in files.items()} == {
        "one.svg": ["dull", "plot"],
        "v1.0--document-1--idiom-bar.svg": ["good", "film"],
        "v1.0--document-2--idiom-bar.svg": ["dull", "plot"],
    }
    assert "Document 2 of 2" in said(files["one.svg"])


@pytest.mark.parametrize(
    ("count", "view", "fault"),
    [
        (2, {"document": 3}, "Unknown document '3'. Choose from '1', '2'"),
        (2, {"head": 0}, "Unknown picker 'head'"),
        (2, "document=2", "'view' has an option for each picker"),
        (1, {"document": 1}, "There is no picker"),
    ],
)
def test_python_refuses_a_view_that_is_not_there(tmp_path, count, view, fault):
    with pytest.raises(AttentionError, match=fault):
        figure([weighted("good")] * count).save(tmp_path / "it.svg", view=view)
    assert list(tmp_path.iterdir()) == []
