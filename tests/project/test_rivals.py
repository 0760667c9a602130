"""A model's `splits` and `recall`."""

import csv
import io
import json
import math
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_attention import explain
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.results.recall import threshold_for
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.models.sources import DEMO_FOLDER
from mkdocs_attention.site.project import Project
from tests import lexicon, tiny_models
from tests.language.support import decoder
from tests.sites import block, line

# Log-odds of `good`, by the lexicon. The nine good ones in val are 3, 2, 2, 1.5, 0.5, 0.5, 0, …
VAL = ["great", "good", "good", "great dull", "fine", "fine", "plain", "dull", "awful"]
ROWS = [
    *(("val", "good", words) for words in VAL),
    *(("val", "bad", words) for words in ("awful awful", "great great")),
    *(("train", "good", "awful awful awful") for _ in range(4)),
    *(("test", "good", words) for words in ("good", "fine dull", "awful")),
    *(("test", "bad", words) for words in ("awful", "plain")),
]
TEXTS = [f"{words} number {number}" for number, (_, _, words) in enumerate(ROWS)]
RIVAL = {"source": "lexicon:model", "files": [], "splits": "lstm", "positive": "good"}
FIVE = {"documents": {"min": 5, "max": 5}}


def at(log_odds):
    return pytest.approx(1 / (1 + math.exp(-log_odds)), rel=2e-4)


def write_corpus(site, name="reviews.csv", **labels):
    table = io.StringIO()
    rows = [(f"r{n}", TEXTS[n], labels.get(f"r{n}", row[1])) for n, row in enumerate(ROWS)]
    csv.writer(table).writerows([("id", "text", "label"), *rows])
    site.write(name, table.getvalue())


def remember(site, splits):
    texts = {
        name: [Document("", t).digest for t, own in zip(TEXTS, splits, strict=True) if own == name]
        for name in ("train", "val", "test")
    }
    site.write("model/lstm/splits.json", json.dumps({"texts": texts, "titles": {}}))


@pytest.fixture
def rival(site):
    write_corpus(site)
    shutil.copytree(DEMO_FOLDER, site.root / "model/lstm")
    remember(site, [row[0] for row in ROWS])
    site.settings["models"] = {"lstm": "model/lstm", "rival": RIVAL | {"recall": 0.8}}
    return site


def info(site, **keys):
    models = site.settings["models"] | ({"rival": RIVAL | keys} if keys else {})
    return Project(site.settings | {"models": models}, site.root).explainer("rival").info


@given(st.lists(st.floats(1e-9, 1), min_size=1, max_size=60), st.floats(0.01, 1))
def test_the_threshold_is_the_highest_that_promises_the_recall(scores, recall):
    threshold = threshold_for(recall, scores)
    found = sum(score >= threshold for score in scores)
    above = sum(score > threshold * 1.001 for score in scores)
    assert found >= min(recall * (len(scores) + 1), len(scores)) > above


def test_the_threshold_is_set_on_the_lenders_validation_rows(rival):
    found = info(rival)
    assert found.threshold == at(-1.5)  # The 8th of 9, for 8 in 10.
    assert (found.lender, found.goal.recall, found.goal.rows) == ("lstm", 0.8, 9)
    assert info(rival, recall=0.5, splits="model/lstm").threshold == at(0.5)
    assert info(rival, recall=0.5, positive="bad").threshold == at(-6)
    assert info(rival, splits="lstm").threshold is None


def test_a_borrower_is_scored_on_the_test_rows_and_was_trained_on_none(rival):
    page = block(
        idiom="metrics",
        model="rival",
        documents="all",
        expect={"accuracy": {"min": 0.6, "max": 0.6}},
    )
    page += block(model="rival", document="r16", expect={"prediction": "good"})
    page += block(model="rival", document="r11")
    page += block(model="rival", documents={"split": "test"}, expect=FIVE)
    built = rival.build(page)
    assert built.warnings == []
    assert "trained on" not in built.soup.text and "split of 'lstm'" in built.soup.text


def test_it_follows_the_corpus_the_splits_and_the_model(rival):
    assert info(rival).threshold == at(-1.5)
    write_corpus(rival, r7="bad", r8="bad")
    assert info(rival).threshold == at(0)
    remember(rival, ["val"] * 4 + ["train"] * (len(ROWS) - 4))
    assert info(rival).threshold == at(1.5)
    code = rival.root / "lexicon.py"
    code.write_text(code.read_text().replace('"dull": -1.5', '"dull": -2.75'))
    assert info(rival).threshold == at(0.25)


def test_a_pruned_store_serves_without_either_model(rival):
    tiny_models.build(rival.root / "model/bert", labels=("bad", "good"))
    keys = {"source": "model/bert", "splits": "model/lstm", "recall": 0.8, "positive": "good"}
    rival.settings["models"] = {"rival": keys}
    rival.write("docs/index.md", block(document="r16"))
    for _ in range(2):
        done = rival.command("compute", "--prune")
        assert done.exit_code == 0 and "0 unused" in done.output, done.output
    assert "0 new results" in done.output
    shutil.rmtree(rival.root / "model")
    done = rival.mkdocs("build", "--strict", python=["-X", "importtime"])
    assert done.returncode == 0, done.stderr[-600:]
    assert " numpy\n" not in done.stderr and " torch\n" not in done.stderr


def test_the_corpus_is_the_one_with_the_validation_rows(rival):
    rival.write("new.csv", f"id,text,label\nx,{TEXTS[0]},good\n")
    write_corpus(rival, "again.csv", r7="bad", r8="bad")
    rival.settings["corpora"] = {"new": "new.csv", "old": "reviews.csv", "again": "again.csv"}
    assert info(rival).threshold == at(-1.5)
    assert info(rival, recall=0.8, corpus="again").threshold == at(0)


@pytest.mark.parametrize("corpora", [{}, {"reviews": "reviews.csv"}])
def test_imported_explanations_take_a_threshold(rival, corpora):
    rival.imported(
        *(
            line(text, id=f"r{n}", label=ROWS[n][1], probabilities={"bad": bad, "good": good})
            for n, text in enumerate(TEXTS)
            for bad, good in lexicon.model.predict([text])
        )
    )
    given = {"source": "given.jsonl", "splits": "model/lstm", "recall": 0.8, "positive": "good"}
    rival.settings |= {"models": {"rival": given}, "corpora": corpora}
    assert info(rival).threshold == at(-1.5)
    rival.figure(document="r16", expect={"prediction": "good"})
    rival.figure(documents={"split": "test"}, expect=FIVE)


@pytest.mark.parametrize("kind", ["prompt", "hypothesis"])
def test_zero_shot_classifiers_take_a_threshold(rival, kind):
    if kind == "prompt":
        source, keys = decoder(), {"prompt": "{text} it is"}
    else:
        names = "contradiction", "neutral", "entailment"
        source, keys = tiny_models.build(rival.root / "nli", labels=names), {"hypothesis": "a {}"}
    keys |= {"labels": {"bad": "dull", "good": "fun"}}
    chances = sorted(own.probabilities["good"] for own in explain(source, TEXTS[:9], **keys))
    found = info(rival, source=str(source), files=None, recall=0.8, **keys)
    assert found.threshold == pytest.approx(chances[1], rel=2e-4) and found.threshold < chances[1]


def test_explain_takes_the_keys(rival, monkeypatch):
    monkeypatch.chdir(rival.root)
    keys = {"splits": "model/lstm", "recall": 0.8, "positive": "good", "corpus": "reviews.csv"}
    for model in (lexicon.model, "lexicon:model"):
        found = explain(model, "fine but dull", **keys)
        assert (found.prediction, found.threshold) == ("good", at(-1.5))


def test_a_checkpoint_takes_another_recall_on_its_own_rows(rival):
    write_corpus(rival, **{f"r{n}": "Relevant" for n in range(len(ROWS))})
    keys = {"source": "model/lstm", "recall": 0.5, "positive": "Relevant"}
    rival.settings["models"]["rival"] = keys
    found = info(rival)
    chances = [e.probabilities["Relevant"] for e in explain(rival.root / "model/lstm", TEXTS[:11])]
    assert sum(chance >= found.threshold for chance in chances) == 6
    assert found.card.outdated and not found.lender


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"splits": "lsmt"}, "Did you mean 'lstm'"),
        ({"splits": "rival"}, "remembers none"),
        ({"splits": None, "recall": 0.8}, "Name one with 'splits'"),
        ({"positive": None, "recall": 0.8}, "needs 'positive', one of 'bad', 'good'"),
        ({"recall": 0.8, "threshold": 0.1}, "leave out 'threshold'"),
        ({"recall": 95}, "'recall' must be"),
        ({"recall": 0.8, "splits": "demo"}, "No corpus has the checkpoint's validation rows"),
        ({"recall": 0.8, "corpus": "reveiws"}, "Did you mean 'reviews'"),
        ({"recall": 0.8, "labels": ["x", "good"]}, "not one of the model's classes"),
    ],
)
def test_faults(rival, keys, message):
    with pytest.raises(AttentionError, match=message):
        info(rival, **keys)
