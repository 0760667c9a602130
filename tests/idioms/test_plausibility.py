import csv
import io
import json
import random

import numpy as np
import pytest
from sklearn import metrics

from mkdocs_attention import explain, figure
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.idioms.statistics.rationales import Marked, Plausibility
from tests import lexicon
from tests.sites import Site, block, weights_of

BODIES = {
    "a": ("The cast is good, and the plot is good too", ["good"]),
    "b": ("The plot is dull and the cast is awful", ["dull", "is awful"]),
    "c": ("The cast is great but the plot is dull", ["great"]),
}


def marks(id, text, phrases, **more):
    """As people would write it: just the marked stretches."""
    spans = [[text.index(own), text.index(own) + len(own)] for own in phrases]
    return {"format": 1, "id": id, "text": text, "spans": spans, "weights": [1] * len(spans)} | more


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    lines = (json.dumps(marks(id, *own)) for id, own in BODIES.items())
    site.write("people.jsonl", "\n".join(lines))
    site.settings["models"]["people"] = "people.jsonl"
    return site


def explained(weights):
    text = " ".join(f"w{at}" for at in range(len(weights)))
    return Explanation(text=text, spans=list(find_words(text)), weights=list(weights))


def runs(flags):
    edges = np.flatnonzero(np.diff([0, *map(int, flags), 0]))
    return [set(range(start, end)) for start, end in zip(edges[::2], edges[1::2], strict=True)]


@pytest.mark.parametrize("seed", range(5))
def test_the_measures_are_erasers(seed):
    generator = np.random.default_rng(seed)
    truths = [generator.random(generator.integers(3, 40)) < 0.3 for _ in range(12)]
    truths = [own for own in truths if own.any()]
    weights = [generator.normal(size=len(own)) + own for own in truths]
    pairs = list(zip(truths, weights, strict=True))
    found = Plausibility([Marked(explained(t * 1.0), [explained(w)]) for t, w in pairs], None)
    assert found.top == round(np.mean([own.sum() for own in truths]))
    expected, precisions, recalls = {"auprc": [], "average-precision": [], "token-f1": []}, [], []
    for truth, scores in pairs:
        precision, recall, _ = metrics.precision_recall_curve(truth, scores)
        picked = (-scores).argsort().argsort() < found.top
        expected["auprc"].append(metrics.auc(recall, precision))
        expected["average-precision"].append(metrics.average_precision_score(truth, scores))
        expected["token-f1"].append(metrics.f1_score(truth, picked))
        hits = sum(any(len(p & t) / len(p | t) >= 0.5 for t in runs(truth)) for p in runs(picked))
        precisions.append(hits / len(runs(picked)))
        recalls.append(hits / len(runs(truth)))
    precision, recall = np.mean(precisions), np.mean(recalls)
    expected["iou-f1"] = [2 * precision * recall / (precision + recall)]
    for measure, values in expected.items():
        assert found.of(0, measure).value == pytest.approx(np.mean(values))


def test_flat_weights_score_as_chance_does_even_if_the_marks_come_first():
    lengths = random.Random(0).sample(range(20, 200), 150)
    truths = [[1.0] * (n // 5) + [0.0] * (n - n // 5) for n in lengths]
    found = Plausibility([Marked(explained(t), [explained([0.0] * len(t))]) for t in truths], None)
    # In the order of the text, they would lead by 0.8.
    assert found.over_chance(0, "auprc").value == pytest.approx(0, abs=0.03)
    # A random pick of k words finds k / n of the marked ones.
    picked = [(min(found.top, n), n // 5, n) for n in lengths]
    expected = np.mean([2 * k * marked / n / (k + marked) for k, marked, n in picked])
    assert found.of(1, "token-f1").value == pytest.approx(expected, abs=0.01)


def test_a_block_scores_the_documents_that_have_a_rationale(site):
    keys = {"idiom": "plausibility", "rationale": "people", "documents": "all", "id": "p"}
    prose = "`attention:p.documents` `attention:p.token-f1.attention` `attention:p.picked`"
    built = site.build(block(**keys, method=["attention", "occlusion"]) + prose)
    assert built.warnings == []
    # The marks are on the bodies, so the titles' words don't count. Attention picks two words:
    # good and one other for a; dull and awful for b; great and dull for c.
    f1 = np.mean([2 * 1 / (2 + 1), 2 * 2 / (2 + 3), 2 * 1 / (2 + 1)])
    assert built.soup.select("main > p")[-1].text == f"3 {f1:.3f} 2"
    assert [row.th.text for row in built.soup.select("tbody tr")] == [
        "attention",
        "occlusion",
        "chance",
    ]
    assert "cast" not in built.index.read_text()


def test_the_files_own_documents_serve_where_the_corpus_is_another(site):
    lines = (marks(f"x{at}", "so very awful really", ["awful"]) for at in range(3))
    site.write("people.jsonl", "\n".join(map(json.dumps, lines)))
    drawn = site.figure(idiom="plausibility", rationale="people", documents="all")
    assert drawn.select_one("tbody td").text.startswith("1.000")
    beside = site.figure(model=["lexicon", "people"], method="occlusion", document="x1")
    assert ("awful", 1) in weights_of(beside)


def test_marks_past_the_window_are_counted_in_plain_sight(site):
    text = "good " + "so " * 20 + "awful"
    site.write("people.jsonl", json.dumps(marks("x", text, ["good", "awful"])))
    drawn = site.figure(idiom="plausibility", rationale="people", documents="all")
    assert "50% of the marked words lie beyond" in drawn.select_one(".attention-warning").text


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({}, "needs 'rationale'"),
        ({"rationale": "lexicon"}, "is a model that runs"),
        ({"rationale": "peple"}, "people"),
        ({"rationale": "people", "documents": ["e"]}, "'e'"),
    ],
)
def test_faults_are_named(site, keys, cause):
    keys = {"idiom": "plausibility", "model": "lexicon", "documents": "all"} | keys
    (warning,) = site.build(block(**keys)).warnings
    assert cause in warning


def test_marks_on_another_text_are_refused(site):
    site.write("people.jsonl", json.dumps(marks("a", "Something else", ["else"])))
    keys = {"model": "lexicon", "corpus": "reviews", "documents": "all"}
    (warning,) = site.build(block(idiom="plausibility", rationale="people", **keys)).warnings
    assert "another text" in warning


@pytest.mark.parametrize("models", [["lexicon", "people"], ["people", "lexicon"]])
@pytest.mark.parametrize("keys", [{}, {"target": "good"}, {"method": ["occlusion", "attention"]}])
def test_a_map_stands_beside_any_method(site, models, keys):
    keys = {"method": "occlusion", "corpus": "reviews", "document": "b"} | keys
    drawn = site.figure(model=models, **keys)
    words = weights_of(drawn)
    assert [word for word, weight in words if weight == 1] == ["dull", "is", "awful"]
    assert len(words) == 9 + 12 * len(np.atleast_1d(keys["method"]))


def test_a_method_that_no_model_has_is_still_an_error(site):
    keys = {"document": "b", "method": "lime"}
    assert "has no 'lime'" in site.build(block(model="people", **keys)).warnings[0]
    keys = {"document": "b", "method": "oclusion"}
    assert "occlusion" in site.build(block(model=["lexicon", "people"], **keys)).warnings[0]


def test_python_names_the_file(site):
    found = explain(lexicon.model, [text for text, _ in BODIES.values()])
    drawn = figure(found, "plausibility", rationale=str(site.root / "people.jsonl"), top=1)
    drawn.save(site.root / "p.csv")
    rows = csv.DictReader(io.StringIO((site.root / "p.csv").read_text("utf-8-sig")))
    values = {(row["method"], row["measure"]): float(row["value"]) for row in rows}
    assert values["attention", "token-f1"] in (
        pytest.approx(np.mean([hit, 2 / 4, 1]), abs=1e-5) for hit in (0, 1)
    )


@pytest.mark.parametrize("spacing", [" ", " \n "])
def test_marks_on_a_cell_with_markup_find_their_words(site, spacing):
    cell = "The <i>cast</i> &amp; its CO<inf>2</inf> is awful, not <b>so</b> fine"
    site.write("reviews.csv", f'id,title,abstract,label\na,The cast,"{cell}",bad\n')
    line = marks("a", cell.replace(" ", spacing), ["CO<inf>2</inf>", "awful"])
    site.write("people.jsonl", json.dumps(line))
    keys = {"corpus": "reviews", "documents": "all"}
    words = weights_of(site.figure(model="people", **keys))
    assert [word for word, weight in words if weight] == ["CO2", "awful"] and len(words) == 9
    claims = {"picked": 2, "token-f1": {"min": 0.5, "max": 0.5}}  # It picks awful and fine.
    assert site.figure(idiom="plausibility", rationale="people", **keys, expect=claims)


def test_a_document_in_which_people_marked_nothing_is_left_out(site):
    lines = marks("a", *BODIES["a"]), marks("b", BODIES["b"][0], [])
    site.write("people.jsonl", "\n".join(map(json.dumps, lines)))
    drawn = site.figure(idiom="plausibility", rationale="people", documents="all")
    assert "rationales of 1 document" in drawn.text and "Left out: 1 document" in drawn.text
    assert "intervals are too narrow" in drawn.select_one(".attention-warning").text
