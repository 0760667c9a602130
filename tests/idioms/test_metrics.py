"""`metrics` for a screener, for several models, and by slice."""

import csv
import io
import json
import random
import shutil

import pytest
from sklearn import metrics

from mkdocs_attention.corpus.document import Document
from mkdocs_attention.site.drawing import BlockDrawing
from mkdocs_attention.site.project import Project
from mkdocs_attention.site.spec import parse_spec
from tests.formats.support import CHECKPOINT
from tests.idioms.test_summaries import rows
from tests.lexicon import SCORES, model
from tests.sites import MATERIAL, block, line

RIVAL = """
from lexicon import Lexicon

class Backwards(Lexicon):
    labels = ("GOOD", "Bad")

    def predict(self, texts):
        return [row[::-1] for row in super().predict(texts)]

backwards = Backwards()
"""
THRESHOLDS = {"eager": 0.1, "lexicon": 0.5, "backwards": 0.9}
ALL = {"idiom": "metrics", "documents": "all"}


@pytest.fixture
def review(site):
    """Every fourth record has no abstract, and none from 2001 is good."""
    chance, records = random.Random(0), []
    for n in range(80):
        label = "good" if n % 5 == 1 and n % 3 else "bad"
        weights = [2, 2, 2, 2, 2] if label == "good" else [1, 1, 2, 3, 3]
        title = " ".join(chance.choices(list(SCORES), weights, k=2))
        abstract = f"zebrafish {n}" if n % 4 else ("", "No abstract available")[n % 8 // 4]
        risk = ("low", " LOW", "high")[n % 3]
        records.append([f"r{n}", f"{title} fine", abstract, label, 2001 + n % 3, risk])
    table = io.StringIO()
    csv.writer(table).writerows([["id", "title", "AB", "label", "year", "risk"], *records])
    site.write("reviews.csv", table.getvalue())
    site.write("rival.py", RIVAL)
    lexicon = site.settings["models"]["lexicon"]
    site.settings["models"] |= {
        "eager": lexicon | {"threshold": 0.1, "positive": "good"},
        "backwards": {"source": "rival:backwards", "threshold": 0.9, "positive": "GOOD"},
    }
    site.records = records
    return site


def decisions(review, name, keep=lambda record: True):
    kept = list(filter(keep, review.records))
    chances = model.predict([record[1] for record in kept])
    return [record[3] == "good" for record in kept], [p >= THRESHOLDS[name] for _, p in chances]


def quoted(site, names, **keys):
    prose = "|".join(f"`attention:m.{name}`" for name in names)
    built = site.build(block(**keys, id="m") + prose)
    assert built.warnings == []
    return built.soup.select("main > p")[-1].text.split("|")


def tiles(figure):
    found = figure.select(".attention-facts > *")
    return {own.select_one(".attention-note").text: own.div.text for own in found}


def test_a_screener_leads_with_recall_and_opens_on_its_misses(review):
    truth, said = decisions(review, "eager")
    (passed, alarms), (missed, found) = metrics.confusion_matrix(truth, said)
    assert 0 < missed < alarms
    figure = review.figure(**ALL, model="eager")
    shown = tiles(figure)
    assert list(shown) == ["Recall of good", "Missed", "Reading saved", "Threshold"]
    assert shown["Missed"] == f"{missed} of {missed + found}" and shown["Threshold"] == "10.0%"
    assert shown["Recall of good"].startswith(f"{found / sum(truth):.1%}")
    assert shown["Reading saved"].startswith(f"{(passed + missed) / 80:.1%}")
    assert figure.select_one("option[selected]").text == f"good, predicted as bad ({missed})"
    listed = figure.select("[data-when]:not([hidden]) .attention-plain")
    assert len(listed) == missed
    assert all(float(own.text.split()[1].strip("<%")) < 10 for own in listed)
    names = ["threshold", "missed", "false-alarms", "count.good.bad", "recall", "accuracy"]
    expected = [missed, alarms, missed, f"{found / sum(truth):.3f}", f"{(passed + found) / 80:.3f}"]
    ends = ["recall.good.low", "recall.good.high"]
    assert quoted(review, names + ends, **ALL, model="eager") == [
        "10.0%",
        *map(str, expected),
        *(f"{float(end) / 100:.3f}" for end in shown["Recall of good"].split()[1].split("–")),
    ]


def test_models_share_a_table_and_a_chart_whatever_their_classes_order_and_case(review):
    scores = {"recall": metrics.recall_score, "precision": metrics.precision_score}
    scores |= {"accuracy": metrics.accuracy_score}
    scores["macro-f1"] = lambda *pair: metrics.f1_score(*pair, average="macro")
    claims = {}
    for key, score in scores.items():
        found = {name: float(score(*decisions(review, name))) for name in THRESHOLDS}
        claims |= {f"{key}.{name}": value for name, value in found.items()} | {key: found["eager"]}
        claims |= {f"lead.{key}.{n}": found["eager"] - found[n] for n in ("lexicon", "backwards")}
    claims["recall.good.backwards"] = claims["recall.backwards"]
    claims["lead.recall"] = claims["lead.recall.lexicon"]
    claims = {name: {"min": v - 1e-9, "max": min(v + 1e-9, 1)} for name, v in claims.items()}
    figure = review.figure(**ALL, model=list(THRESHOLDS), expect=claims)
    leads = ["eager − lexicon", "eager − backwards"]
    assert [row[0] for row in rows(figure.table)] == [*THRESHOLDS, *leads]
    assert "10.0% for eager and 90.0% for backwards, as given by the author." in figure.text
    assert "There is none for lexicon." in figure.text
    assert len(figure.select("svg[aria-label*=intervals]")) == 1
    for name, panel in zip(THRESHOLDS, figure.select("[data-when^=model]"), strict=True):
        counts = [int(own.text) for own in panel.select("svg text.strong")]
        assert counts == metrics.confusion_matrix(*decisions(review, name)).ravel().tolist()


def test_a_target_names_the_class_to_compare(review):
    figure = review.figure(**ALL, model=["lexicon", "backwards"], target="bad")
    assert "Recall of bad" in figure.table.text and "90.0% for backwards, on GOOD" in figure.text


def test_other_classes_are_refused_by_name(review):
    review.settings["models"]["eager"] |= {"labels": ["neg", "pos"], "positive": "pos"}
    said = review.error(**ALL, model=["lexicon", "eager"])
    assert "'lexicon' has 'bad', 'good', and 'eager' has 'neg', 'pos'" in said


def test_a_large_matrix_shows_only_the_cells_that_hold_documents(site):
    chances = dict.fromkeys("abcdefghijk", 0.05) | {"a": 0.5}
    site.imported(*(line(name, id=name, label=name, probabilities=chances) for name in "abc"))
    assert [own.text for own in site.figure(**ALL).select("svg text.strong")] == ["1"] * 3


def test_a_class_called_low_keeps_its_values(site):
    site.write("reviews.csv", "text,label\ngood,high\ndull,low\nfine,low\n")
    site.settings["models"]["lexicon"]["labels"] = ["low", "high"]
    assert quoted(site, ["recall.low", "recall.high"], **ALL) == ["0.500", "1.000"]


def test_a_card_with_a_threshold_compares_recall(site):
    folder = shutil.copytree(CHECKPOINT, site.root / "mine")
    saved = json.loads((folder / "classifier.json").read_text())
    saved |= {
        "threshold": 0.05,
        "positive": saved["labels"][1],
        "goal": {"recall": 0.95, "rows": 9},
    }
    saved["card"] |= {
        "confusion": [[60, 30], [1, 9]],
        "baselines": [{"name": "Plain", "confusion": [[40, 50], [2, 8]]}],
    }
    (folder / "classifier.json").write_text(json.dumps(saved))
    site.settings["models"] = {"mine": "mine", "twin": "mine"}
    figure = site.figure(idiom="metrics", model="mine")
    assert tiles(figure)["Missed"] == "1 of 10"
    assert "for a recall of 95% on 9 validation documents" in figure.text
    assert "too few to promise it" in figure.text
    compared = [[*row[:2], row[2].split()[0]] for row in rows(figure.select("table")[1])]
    assert compared == [["This model", "1 of 10", "90.0%"], ["Plain", "2 of 10", "80.0%"]]
    names = ["recall.Plain", "reading-saved", "macro-f1.This model", "macro-f1.Plain.twin"]
    both = {"idiom": "metrics", "model": ["mine", "twin"]}
    assert quoted(site, names, **both) == ["0.800", "61%", "0.581", "0.421"]
    assert [row[0] for row in rows(site.figure(**both).table)] == ["mine", "twin", "Plain"]
    assert "do not compare" in site.figure(idiom="metrics", model=["mine", "demo"]).text
    assert "needs 'documents'" in site.error(idiom="metrics", model="mine", by="year")


def test_each_slice_has_its_counts_and_values(review):
    names, expected = [], []
    for year in (2002, 2003):
        for name in ("eager", "backwards"):
            truth, said = decisions(review, name, lambda record, year=year: record[4] == year)
            names += [f"recall.{year}.{name}", f"documents.{year}", f"sought.{year}"]
            expected += [f"{metrics.recall_score(truth, said):.3f}", str(len(truth))]
            expected.append(str(sum(truth)))
    keys = ALL | {"model": ["eager", "backwards"], "by": "Year"}
    assert quoted(review, names, **keys) == expected
    first, second = (decisions(review, name, bool)[1] for name in keys["model"])
    lead = f"{(sum(second) - sum(first)) / len(first):.1%}".replace("-", "−")
    assert quoted(review, ["lead.reading-saved"], **keys) == [lead]
    table = rows(review.figure(**keys).table)
    assert table[0][:5] == ["2001", "eager", "27", "0 of 0", "none"] and len(table) == 8
    spec = parse_spec(keys)
    drawing = BlockDrawing(spec, Project(review.settings, review.root).subject(spec))
    records = list(csv.DictReader(io.StringIO(drawing.export("csv").decode("utf-8-sig"))))
    leads = {own["slice"] for own in records if own["model"] == "eager − backwards"}
    assert leads == {"", "2001", "2002", "2003"}
    assert b"2003" in drawing.export("svg")


def test_a_slice_called_low_is_not_the_end_of_an_interval(review):
    truth, said = decisions(review, "lexicon", lambda record: record[5] != "high")
    names = ["accuracy.risk.low", "accuracy.low"]
    own, end = quoted(review, names, **ALL, model="lexicon", by="risk")
    assert own == f"{metrics.accuracy_score(truth, said):.3f}" != end


@pytest.mark.parametrize("by", ["abstract", "AB"])
def test_slices_by_the_text_publish_none_of_it(review, by):
    claims = {f"documents.no {by}": {"min": 20, "max": 20}}
    built = review.build(block(**ALL, model="eager", by=by, expect=claims))
    assert built.warnings == [] and not any(b"zebrafish" in own for own in built.files().values())
    assert [row[0] for row in rows(built.soup.table)] == [f"with {by}", f"no {by}", "All documents"]
    listed = review.command("check").output
    assert f"'with {by}', 'no {by}'" in listed and "titles" not in listed


def test_rows_that_flatter_are_a_warning_and_borrowed_splits_are_named(site):
    site.write("reviews.csv", "text,label\ngood,good\ndull,bad\n")
    folder = shutil.copytree(CHECKPOINT, site.root / "mine")
    splits = {"train": [Document("", "good").digest], "test": [Document("", "dull").digest]}
    saved = json.loads((folder / "splits.json").read_text())
    (folder / "splits.json").write_text(json.dumps(saved | {"texts": splits}))
    site.settings["models"]["mine"] = "mine"
    figure = site.figure(**ALL, model="mine", include_training=True)
    assert "flatters" in figure.select_one(".attention-warning").text
    site.settings["models"]["lexicon"]["splits"] = "mine"
    said = site.figure(**ALL, model="lexicon").text
    assert "Left out: 1 document from the training split of 'mine'." in said


def test_imported_texts_are_sliced_by_what_they_hold(site):
    texts = {"a": "Rats", "b": "Mice run far", "c": "Cats sit"}
    site.imported(*(line(t, id=n, title=t.split()[0], label="yes") for n, t in texts.items()))
    counts = [row[:2] for row in rows(site.figure(**ALL, by="abstract").table)]
    assert counts == [["with abstract", "2"], ["no abstract", "1"], ["All documents", "3"]]
    assert "Choose from 'title', 'text', 'label', 'reason'" in site.error(**ALL, by="year")


def test_check_names_the_values_that_slices_publish(review):
    review.configure(block(**ALL, model="eager", by="year"))
    assert "by 'year', for: '2001', '2002', '2003'" in review.command("check").output
    assert "Did you mean 'year'" in review.error(**ALL, model="eager", by="yaer")


def test_a_reader_reaches_each_models_misses_on_a_phone(review, visit):
    review.config["theme"] = MATERIAL
    built = review.build(block(**ALL, model=list(THRESHOLDS), id="m"))
    page = visit(built.index, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.select_option("[data-pick=model]", "backwards")
    page.click("[data-tip^='good, predicted as good']:visible")
    found = metrics.confusion_matrix(*decisions(review, "backwards"))[1, 1]
    for _ in range(2):
        assert page.locator(".attention-list:visible .attention-plain").count() == found
        page.reload()
