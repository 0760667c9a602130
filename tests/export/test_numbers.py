"""The CSV against the models' own numbers, and numbers that are rounded once."""

import csv
import io
import math
import random
import re
from decimal import ROUND_HALF_EVEN, Context, Decimal

import pdfplumber
import pytest

from mkdocs_attention import explain, figure
from mkdocs_attention.render.words import in_words
from tests.export.checks import texts, weighted
from tests.export.conftest import EVERY_IDIOM
from tests.lexicon import model, words
from tests.sites import REVIEWS

READ = {
    row["id"]: " ".join(f"{row['title']} {row['text']}".split()[: model.max_words])
    for row in csv.DictReader(io.StringIO(REVIEWS))
}
"""What the model reads of each document."""
STORED = {"rel": 1e-5, "abs": 1e-9}
"""A weight is stored to six digits."""


def records(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def attention(id):
    spans, weights = model.attention(READ[id])
    return [
        (READ[id][start:end], weight) for (start, end), weight in zip(spans, weights, strict=True)
    ]


def test_every_document_target_method_and_panel_is_named(draw):
    keys = {"documents": "all", "target": "all", "method": ["occlusion", "shap"]}
    found = records(draw(**keys, idiom=["bar", "hierarchy"]).export("csv"))
    names = ("document", "panel", "method", "target", "position", "word")
    expected = {
        (id, panel, method, target, str(position), text[start:end]): sign * score
        for id, text in READ.items()
        for position, ((start, end), score) in enumerate(words(text), 1)
        for target, sign in (("good", 1), ("bad", -1))
        for method in keys["method"]
        for panel in ("Bar length", "Sentences and words")
    }
    found = [row for row in found if row["word"]]
    assert len(found) == len(expected) and {row["model"] for row in found} == {"lexicon"}
    weights = {tuple(row[name] for name in names): float(row["weight"]) for row in found}
    assert weights == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("idiom", ["background", "font-size", "circle", "heatmap"])
def test_weights_are_the_models_to_six_digits(draw, idiom):
    found = records(draw(documents="all", idiom=idiom).export("csv"))
    assert {row["document"] for row in found} == set(READ)
    for row in (row for row in found if row["weight"]):
        own = {word.lower(): weight for word, weight in attention(row["document"])}
        word = re.sub(r"-\d+$", "", row["word"]).lower()
        assert float(row["weight"]) == pytest.approx(own[word], **STORED)


def test_probabilities_are_the_models(draw):
    found = records(draw(documents="all", idiom="probabilities").export("csv"))
    expected = {
        (id, name): chance
        for id, text in READ.items()
        for name, chance in zip(model.labels, model.predict([text])[0], strict=True)
    }
    chances = {(row["document"], row["class"]): float(row["probability"]) for row in found}
    assert chances == pytest.approx(expected, rel=1e-7)


def test_every_chunk_has_its_probabilities_and_its_words(draw):
    found = records(draw(document="d", idiom="chunks").export("csv"))
    chances = [float(row["p(good)"]) for row in found if row["p(good)"]]
    assert chances == pytest.approx([1 / (1 + math.exp(-odds)) for odds in (0.5, -3)], rel=1e-7)
    last = [row["word"] for row in found if row["chunk"] == "2" and row["word"]]
    assert last == ["until", "the", "cast", "turns", "awful"]


def test_every_head_is_in_the_table(draw):
    found = records(draw(**EVERY_IDIOM["heads"]).export("csv"))
    assert len(found) == 4 * 4 * 4
    for row in found:
        head, cell = 2 * int(row["layer"]) + int(row["head"]), (row["row"], row["column"])
        given = (head + math.prod(int(at) - 1 for at in cell)) % 4 / 4 + 0.1
        assert float(row["weight"]) == pytest.approx(given, abs=0.005)


def test_every_cell_of_an_image_is_in_the_table(draw):
    found = records(draw(**EVERY_IDIOM["image"]).export("csv"))
    assert len({(row["row"], row["column"]) for row in found}) == 16
    for row in found:
        given = (1 + (int(row["row"]) - 1) * (int(row["column"]) - 1)) % 4 / 4 + 0.1
        assert float(row["weight"]) == pytest.approx(given, **STORED)


@pytest.mark.parametrize(
    "idiom",
    ["bar", "heatmap", "probabilities", "chunks", "states", "factors", "projection"],
)
def test_texts_without_ids_are_told_apart(tmp_path, idiom):
    given = ["Mice drank tea for weeks", "Adults were randomly assigned", "A review of trials"]
    figure([explain("demo", text) for text in given], idiom).save(tmp_path / "it.csv")
    found = records((tmp_path / "it.csv").read_bytes())
    assert {row["document"] for row in found} == {"1", "2", "3"}


@pytest.mark.parametrize("idiom", ["bar", "heatmap"])
def test_texts_with_one_id_are_told_apart(tmp_path, idiom):
    figure([weighted("good", id="1"), weighted("dull", id="1")], idiom).save(tmp_path / "it.csv")
    found = [row for row in records((tmp_path / "it.csv").read_bytes()) if row["weight"]]
    assert [(row["document"], row["word"][:4]) for row in found] == [("1", "good"), ("2", "dull")]


def test_birds_is_rounded_once_in_every_output(draw):
    drawing = draw(model="demo", corpus="demo", document="captive-birds", idiom=["bar", "ranking"])
    rows = [row for row in records(drawing.export("csv")) if row["word"].startswith("birds")]
    assert float(rows[0]["weight"]) == pytest.approx(0.113474, abs=2e-6)
    (page,) = pdfplumber.open(io.BytesIO(drawing.export("pdf"))).pages
    said = (" ".join(texts(drawing.export("svg"))), page.extract_text(), *in_words(drawing.part))
    printed = [re.findall(r"birds\S* (0\.11\d)", output) for output in said]
    assert printed[:2] == [["0.113"]] * 2 and {n for own in printed[2:] for n in own} == {"0.113"}


def test_close_weights_keep_their_order_and_are_rounded_once(tmp_path):
    chance, three = random.Random(0), Context(3, ROUND_HALF_EVEN)
    for _ in range(10):
        # Just under a half: rounding to 4, 5 or 6 digits first would round each of them up.
        step = chance.randrange(100, 999) + 0.5
        weights = [(step - chance.uniform(1e-7, 1e-4)) / 1000 for _ in range(8)]
        found = weighted("a b c d e f g h", weights=weights)
        order = sorted(zip(weights, found.words, strict=True), reverse=True)
        shown = f"{three.create_decimal(Decimal(weights[0])).normalize()}"
        drawn = figure(found, "ranking")
        drawn.save(tmp_path / "it.svg")
        drawn.save(tmp_path / "it.csv")
        labels = texts((tmp_path / "it.svg").read_bytes())[1:17]  # after the title
        assert labels == [label for _, word in order for label in (word, shown)]
        rows = records((tmp_path / "it.csv").read_bytes())
        assert [(float(row["weight"]), row["word"]) for row in rows] == order
