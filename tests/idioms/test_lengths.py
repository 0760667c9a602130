"""Documents of very different lengths in one figure, as every real export has."""

import csv
import json
import random
import shutil
import statistics

import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from mkdocs_attention import explain
from tests.formats.support import FIRST
from tests.sites import block, line, strengths_of


def strengths(element):
    return [float(cell["fill-opacity"]) for cell in element.select(".wash")]


def rows_of(figure):
    return json.loads(figure.select_one(".attention-heatmap")["data-grid"])["rows"]


def document(id, words, heavy):
    weights = [8 if word in heavy else 1 for word in words]
    return line(" ".join(words), [weight / sum(weights) for weight in weights], id=str(id))


@pytest.mark.parametrize("seed", range(5))
def test_planted_words_beat_common_words_and_short_records(site, seed):
    chance, planted, lines = random.Random(seed), ["rats", "swim", "stress"], []
    for number in range(12):
        words = [f"w{number}x{at}" for at in range(chance.randint(60, 200))] + ["the", "of"] * 4
        words += [planted[number % 3]]
        chance.shuffle(words)
        lines.append(document(number, words, planted))
    lines += [document(f"short{n}", ["reply", "to", "the", "editor"], []) for n in range(5)]
    site.imported(*lines)
    heatmap = site.figure(documents="all", idiom="heatmap", top=3)
    assert sorted(rows_of(heatmap)) == sorted(f"{word}-1" for word in planted)
    assert strengths(heatmap.select_one(".attention-pinned")) == [1] * 12
    site.figure(documents="all", idiom="ranking", expect={"top-3.yes": planted})


def test_a_heatmap_shades_a_cell_against_its_document(site):
    site.imported(line("a b", [0.1, 0.4], id="1"), line("a b", [0.05, 0.1], id="2"))
    expected = {"auto": [0.25, 0.5], "document": [1, 1], "shared": [1, 0.5], 0.2: [0.5, 0.25]}
    for domain, cells in expected.items():
        figure = site.figure(documents="all", idiom="heatmap", words="a", domain=domain)
        assert strengths(figure.select_one(".attention-pinned")) == cells
        legend = figure.select_one(".attention-legend").text
        assert ("largest in each document0% 25% 50% 75% 100%" in legend) == (domain == "auto")


def test_real_abstracts_show_their_structure(site, real_data):
    with (real_data / "bannach-brown/Bannach-Brown_2019.csv").open(encoding="utf-8") as file:
        assert any(not row["abstract"] for row in list(csv.DictReader(file))[:30])
    source = str(real_data / "bannach-brown/Bannach-Brown_2019.csv")
    site.settings = {"corpora": {"review": {"source": source, "label": "none"}}}
    keys = {"model": "demo", "documents": {"limit": 30}}
    figure = site.figure(**keys)
    marks = [json.loads(view["data-marks"]) for view in figure.select("[data-marks]")]
    assert len(marks) == 29 and max(strengths_of(figure)) == 1
    assert all(own["top"] == max(map(float, own["weights"].split())) for own in marks)
    heatmap = site.figure(**keys, idiom="heatmap")
    assert sum(row.rpartition("-")[0] in ENGLISH_STOP_WORDS for row in rows_of(heatmap)) <= 2
    assert statistics.median(strengths(heatmap.select_one(".attention-pinned"))) > 0.3


@pytest.mark.parametrize("idiom", ["heatmap", "ranking", "position"])
def test_one_odd_document_is_named_quietly(site, idiom):
    def drawn(odd):
        rows = [f"n{n},a randomized trial in rats\n" for n in range(12 - odd)]
        rows += [f"odd{n},zzxq qqvz vvkx\n" for n in range(odd)]
        site.write("reviews.csv", "id,text\n" + "".join(rows))
        return site.figure(model="demo", documents="all", idiom=idiom)

    one = drawn(1)
    assert not one.select(".attention-warning")
    assert "1 of these 12 documents is mostly unknown to the model's vocabulary: odd0." in one.text
    assert drawn(6).select_one(".attention-warning").text.endswith("odd0, odd1, odd2 and 3 more.")


def test_a_last_few_words_count_for_little():
    class Model:
        labels, max_words = ("bad", "good"), 100

        def predict(self, texts):
            return [[0.99, 0.01] if "awful" in text else [0.2, 0.8] for text in texts]

    found = explain(Model(), "fine " * 100 + "and then an awful end", window="chunks")
    assert found.probabilities["good"] == pytest.approx((100 * 0.8 + 5 * 0.01) / 105)
    assert found.without[103] == pytest.approx(0.8)


def test_chunks_stored_as_equals_serve_only_without_the_model(site):
    for name in ("model", "store"):
        shutil.copytree(FIRST / name, site.root / name)
    shutil.copy(FIRST / "reviews.csv", site.root)
    site.settings |= {"cache_dir": "store", "models": {"first": "model"}}
    page = block(document="c", method="occlusion", window="chunks")
    weights = site.root / "model/weights.safetensors"
    weights.rename(aside := site.root / "aside")
    shown = site.build(page, fresh=True).soup.text
    assert "bad (6.8% for good" in shown  # bad has 0.9625 and 0.9018
    assert "2 chunks, each counting alike" in shown
    aside.rename(weights)
    shown = site.build(page, fresh=True).soup.text
    assert "bad (5.3% for good" in shown and "(mean of 2 chunks)" in shown  # 12 words and 4


@pytest.mark.parametrize(
    ("keys", "limit", "most_read"),
    [
        ({"documents": "all", "idiom": "heatmap", "top": 300}, "50,000 cells", 0),
        ({"documents": "all", "idiom": "heatmap", "words": "again"}, "50,000 cells", 200),
        ({"documents": "all", "idiom": "all", "target": "all"}, "weighted words", 200),
        ({"documents": "all", "idiom": "all", "window": "chunks", "target": "all"}, "weighted", 0),
        ({"documents": "all", "idiom": ["faithfulness", "factors"]}, "at most 20 documents", 0),
    ],
)
def test_limits_are_checked_before_any_weight_is_computed(site, keys, limit, most_read):
    site.write(
        "counting.py",
        "def predict(texts):\n"
        "    with open(__file__ + '.log', 'a') as log:\n"
        "        log.writelines('.' for text in texts if 'again' in text)\n"
        "    return [[0.4, 0.6]] * len(texts)\n",
    )
    log = site.write("counting.py.log", "")
    rows = (f"{n},{'again ' * 600}{n}\n" for n in range(200))
    site.write("reviews.csv", "id,text\n" + "".join(rows))
    site.settings["models"] = {"m": {"source": "counting:predict", "labels": ["no", "yes"]}}
    assert limit in site.error(**keys, method="lime")
    assert len(log.read_text()) <= most_read


@pytest.mark.parametrize(
    ("method", "unit"),
    [("lrp", "Relevance"), ("gradient", "Log-odds slope"), ("occlusion", "Log-odds")],
)
def test_a_legend_names_its_methods_true_unit(site, method, unit):
    figure = site.figure(model="demo", text="A trial in rats", method=method)
    assert figure.select_one(".attention-legend").text.startswith(f"{unit} against (−)")
    assert ("doubles the odds" in figure.text) == (unit == "Log-odds")
    assert ("log-odds" in figure.text.lower()) == (method != "lrp")
