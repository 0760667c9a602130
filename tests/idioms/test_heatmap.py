import gzip
import json

import pytest

from mkdocs_attention.corpus.source import open_corpus
from tests.sites import line

DOCUMENTS = [
    line("controlled trial then controlled COVID-19 study", [0.5, 0.1, 0, 0.2, 0.3, 0], id="1"),
    line("a trial of COVID-19 controlled", [0, 0.05, 0.9, 0.4], id="2", label="no"),
]


def grid(figure):
    return json.loads(figure.select_one(".attention-heatmap")["data-grid"])


def table(figure):
    """By row name: each document's weight, or the state of its cell."""
    data, states = grid(figure), {-1: "absent", -2: "unread"}
    return {
        name: [
            states.get(d["cells"][row]) or d["weights"][d["cells"][row]] for d in data["documents"]
        ]
        for row, name in enumerate(data["rows"])
    }


def test_rows_are_occurrences_and_zero_absent_and_unread_differ(site):
    words = ["Controlled", "COVID-19", "study-1"]
    figure = site.imported(*DOCUMENTS).figure(documents="all", idiom="heatmap", words=words)
    assert table(figure) == {
        "controlled-1": [0.5, "unread"],
        "controlled-2": [0.2, "absent"],
        "covid-19-1": [0.3, 0.4],
        "study-1": [0, "absent"],
    }
    body = figure.select_one("svg[role=img]")
    zero = body.select_one("g[transform='translate(0 84)']")
    assert [mark.name for mark in zero.children] == ["rect", "rect"]
    dots, strokes = (path["d"] for path in body.select("path"))
    assert (dots, strokes) == ("M41 41h.1M41 97h.1", "M35 19l12-12")


def test_automatic_rows_stand_out_and_shared_ones_come_first(site):
    figure = site.imported(*DOCUMENTS).figure(documents="all", idiom="heatmap", top=3)
    assert list(table(figure)) == ["controlled-1", "of-1", "covid-19-1"]
    spans = [[0, 4], [5, 9], [10, 11], [12, 15], [16, 19]]
    site.imported(
        line("lone rats , the end", [9, 8, 9, 0, 0], id="1", spans=spans),
        line("some rats , the cat", [1, 6, 9, 1, 1], id="2", spans=spans),
    )
    figure = site.figure(documents="all", idiom="heatmap", top=3)
    assert list(table(figure))[:2] == ["rats-1", "lone-1"]


@pytest.mark.parametrize(
    ("word", "said"), [("trail", "Did you mean 'trial'?"), ("trial-2", "at most 1×")]
)
def test_a_row_that_no_document_has_is_an_error(site, word, said):
    assert said in site.imported(*DOCUMENTS).error(documents="all", idiom="heatmap", words=[word])


@pytest.mark.parametrize(
    ("cell", "layer", "size"),
    [
        ("vertical-bar", "tall", (14, 6.5)),
        ("horizontal-bar", "wide", (6.5, 14)),
        ("area", "square", (13, 13)),
    ],
)
def test_marks_are_in_proportion(site, cell, layer, size):
    site.imported(line("a b", [0.8, 0.2]))
    mark = site.figure(documents="all", idiom="heatmap", cell=cell).select(
        f".attention-pinned .{layer}"
    )[1]
    assert (float(mark["width"]), float(mark["height"])) == size


def test_printed_numbers_state_their_factor(site):
    figure = site.imported(line("a b", [0.25, 0.031])).figure(
        documents="all", idiom="heatmap", cell="text"
    )
    assert [number.text for number in figure.select(".attention-pinned .number")] == ["250", "31"]
    assert "printed × 1000" in figure.text


def test_only_words_near_a_row_are_published(site):
    site.imported(line("far1 b c d e f row f e d c b far2", id="1"))
    html = str(site.figure(documents="all", idiom="heatmap", words=["row"]))
    assert "far" not in html and '"row"' in html.replace("&quot;", '"')


def test_a_mistake_is_marked_under_its_column(site):
    figure = site.imported(*DOCUMENTS).figure(documents="all", idiom="heatmap")
    feet = figure.select(".attention-pinned svg")[3].find_all("g")
    assert [foot.get_text(" ") for foot in feet] == ["1 Y", "×2 Y N"]


def test_forty_documents_by_sixty_words_are_light(site, real_data):
    abstracts = {
        "source": str(real_data / "studytypeteller/test.csv"),
        "id": "pmid",
        "label": "none",
    }
    ids = [document.id for document in open_corpus(abstracts, site.root)][:40]
    site.settings = {"models": {"demo": "demo"}, "corpora": {"real": abstracts}}
    figure = site.figure(documents=ids, idiom="heatmap", top=60, cell="all")
    assert len(grid(figure)["rows"]) == 60
    assert len(gzip.compress((site.root / "site/index.html").read_bytes())) <= 60_000
