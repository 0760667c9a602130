"""`predict`, and the tables that it writes."""

import json
import os
import random
import shutil
import tracemalloc
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from mkdocs_attention.corpus.document import Document
from mkdocs_attention.corpus.readers import decoding
from mkdocs_attention.engine import engine
from mkdocs_attention.models.sources import DEMO_FOLDER
from tests import lexicon
from tests.scale.support import WORDS
from tests.test_manual import follow

ODD = ["=1+1", "+x", "-2+3", "@SUM(A1)", "\t=x", "-1", "Café 🙂", 'a "b",\nc', "_x0041_\x01"]


def test_records_are_ranked_and_keep_their_cells(predict):
    done = predict("reviews.csv")
    assert list(done.rows[0]) == [
        *("id", "title", "prediction", "probability.bad", "probability.good", "split"),
        *("text", "label", "reason", "year", "secret"),
    ]
    assert [row["id"] for row in done.rows] == list("aecdb")
    for row in done.rows:
        read = " ".join(f"{row['title']} {row['text']}".split()[:12])
        ((bad, good),) = lexicon.model.predict([read])
        found = float(row["probability.bad"]), float(row["probability.good"])
        assert found == pytest.approx((bad, good), rel=1e-5)
        assert row["prediction"] == ("good" if good > 0.5 else "bad")
        assert row["secret"] == f"SECRET-{row['id']}"
    assert done.stdout.startswith("Ranked 5 records in ranked.csv: 4 (80%) predicted 'good'; 2 so")
    assert done.stdout.count("\n") == 1 and not Path(".cache").exists()


def test_no_record_is_dropped(predict, table):
    title = "A long title about a fine film"
    rows = [("1", "", "..."), ("2", title, "good"), ("2", "", "Good!"), ("", title, "dull")]
    done = predict(table(("id", "title", "abstract"), *rows, ("5", "", "x" * 2_000_001)))
    assert [(row["id"], row["prediction"], row["remark"]) for row in done.rows] == [
        ("2", "good", ""),
        ("2", "good", "Duplicate: same text as 2"),
        ("", "bad", "Duplicate: same title as 2"),
        ("1", "", "Not scored: no text"),
        ("5", "", "Not scored: too long"),
    ]
    assert "2 not scored" in done.stdout and "2 marked as duplicates" in done.stdout


def test_near_certain_records_are_still_told_apart(predict, table):
    done = predict(table(["text"], *(["great " * count] for count in (7, 9, 8))))
    assert [row["id"] for row in done.rows] == ["2", "3", "1"]


def test_a_threshold_decides_and_belongs_to_its_class(predict, site):
    def predicted(*more, **keys):
        return [row["prediction"] for row in predict("reviews.csv", *more, **keys).rows]

    assert predicted("--threshold", 0.9, positive="GOOD") == ["good"] * 2 + ["bad"] * 3
    site.settings["models"]["lexicon"] |= {"threshold": 0.9, "positive": "good"}
    site.configure("")
    assert predicted(model="lexicon", positive=None) == ["good"] * 2 + ["bad"] * 3
    assert predicted(model="lexicon", positive="bad") == ["bad"] * 3 + ["good"] * 2
    assert not site.store.exists()


def test_a_checkpoints_rows_are_marked_and_set_a_rivals_threshold(predict, site, table):
    shutil.copytree(DEMO_FOLDER, site.root / "lstm")
    splits = {"train": ["great"], "val": ["fine", "dull"], "test": ["awful"]}
    texts = {name: [Document("", text).digest for text in own] for name, own in splits.items()}
    site.write("lstm/splits.json", json.dumps({"texts": texts, "titles": {}}))
    rows = [(text, "good", "mine") for text in ("great", "fine", "plain", "dull", "awful")]
    export = table(("text", "label", "split"), *rows)
    done = predict(export, model="lstm", positive=None)
    assert {row["text"]: row["split"] for row in done.rows if row["split"]} == {
        text: name for name, own in splits.items() for text in own
    }
    assert "predicted 'Relevant'; 3 used to train the model" in done.stdout
    assert done.rows[0]["file.split"] == "mine"
    done = predict(export, "--set=splits=lstm", "--set=recall=0.6", f"--set=corpus={export}")
    assert [row["prediction"] for row in done.rows] == ["good"] * 4 + ["bad"]
    assert "from a probability of 0.182 up; 3 used to train 'lstm'" in done.stdout
    assert "; of the 1 with no 'split', 1 predicted 'good'." in done.stdout


def test_text_stays_text(predict, table):
    ids = ["007", "1e3", "2019-08-01", *"abcdef"]
    rows = [(id, odd, f"plain {id}", odd) for id, odd in zip(ids, ODD, strict=True)]
    export = table(("id", "title", "text", "=own"), *rows)
    done = predict(export)
    assert Path("ranked.csv").read_bytes().startswith(b"\xef\xbb\xbfid,title,")
    inert = [f"'{odd}" for odd in ODD[:5]] + ODD[5:]
    assert [row["id"] for row in done.rows] == ids
    assert [row["title"] for row in done.rows] == [row["'=own"] for row in done.rows] == inert
    assert "Excel would alter IDs such as 007" in done.stderr
    predict(export, out="ranked.xlsx")
    sheet = CalamineWorkbook.from_path("ranked.xlsx").get_sheet_by_index(0, load_merged_cells=False)
    assert [row[:2] + row[4:5] for row in sheet.to_python()[1:]] == [[*r[:2], 0.5] for r in rows]
    predict(table(["text"], ["x" * 40_000]), out="long.xlsx", fails="Write a .csv file")
    assert not Path("long.xlsx").exists()


def test_faults_leave_the_input_and_an_earlier_output_alone(predict, site):
    before = site.write("ranked.csv", "earlier").read_text(), Path("reviews.csv").read_text()
    os.link("reviews.csv", "linked.csv")
    for out in ("reviews.csv", "theme/../reviews.csv", "linked.csv"):
        predict("reviews.csv", out=out, fails="is what is being read")
    predict("reviews.csv", out="ranked.pdf", fails="must end in .csv, .xlsx or .ris")
    predict("reviews.csv", out="reviews.csv/x.csv", fails="Cannot write")
    predict("reveiws.csv", fails="Did you mean 'reviews.csv'")
    predict("reviews.csv", positive=None, fails="Add --positive with one of 'bad', 'good'")
    predict("reviews.csv", positive="god", fails="Did you mean 'good'")
    predict("reviews.csv", "--threshold", 2, fails="'threshold' must be")
    site.write("broken.py", "def model(texts):\n    return [[0.5, 1 / len(t) ** 9] for t in texts]")
    predict("reviews.csv", "--set=labels=bad,good", model="broken:model", fails="Document 'a'")
    assert (Path("ranked.csv").read_text(), Path("reviews.csv").read_text()) == before


def test_the_manuals_example(tmp_path):
    assert "Ranked 2 records in ranked.csv: 1 (50%)" in follow("predict.md", "", tmp_path)
    assert (tmp_path / "ranked.csv").read_text(encoding="utf-8").split("\n")[1].startswith('"11"')


def test_a_folder_of_texts(predict, site):
    site.write("texts/one.txt", "dull")
    site.write("texts/two.txt", "good")
    assert [row["id"] for row in predict("texts").rows] == ["two", "one"]


@pytest.mark.parametrize("ending", ["csv", "ris", "jsonl"])
def test_memory_does_not_hold_the_texts(ending, predict, site, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK", 20_000)
    monkeypatch.setattr(engine, "BATCH", 8)
    start, form = {
        "csv": ("title,abstract,notes\n", "t,{0},{1}\n"),
        "ris": ("", "TY  - JOUR\nAB  - {0}\nN1  - {1}\nER  - \n"),
        "jsonl": ("", '{{"text": "{0}", "notes": "{1}"}}\n'),
    }[ending]
    chance, peaks = random.Random(0), []
    for count in (2, 150, 450):
        texts = (" ".join(chance.choices(WORDS, k=5)) for _ in range(count))
        site.write(f"big.{ending}", start + "".join(form.format(t, "n" * 30_000) for t in texts))
        tracemalloc.start()
        predict(f"big.{ending}", out="ranked.ris")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert Path("ranked.ris").read_text(encoding="utf-8").count("ER  - ") == count
    # Each record keeps its ID and scores, which are far less than its notes.
    assert peaks[2] - peaks[1] < 300 * 30_000 / 5
