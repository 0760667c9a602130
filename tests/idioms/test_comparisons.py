"""Several models in one block: one target for all, and the same rows."""

import json
import shutil

import pytest
from scipy import stats

from mkdocs_attention import explain, figure
from mkdocs_attention.corpus.document import Document
from tests.formats.support import CHECKPOINT
from tests.sites import block, line, parse, weights_of

TEXT = "great cast dull plot fine"
RIVALS = """
import numpy as np
from lexicon import Lexicon, words

class Contrary(Lexicon):
    labels = ("BAD", "GOOD")
    def predict(self, texts):
        return [row[::-1] for row in super().predict(texts)]

class Three:
    labels = ("a", "b", "c")
    def __init__(self, *slopes):
        self.slopes = np.array(slopes)
    def predict(self, texts):
        odds = np.exp([self.slopes * sum(score for _, score in words(t)) for t in texts])
        return odds / odds.sum(axis=1, keepdims=True)

contrary, first, last = Contrary(), Three(1, 0, -1), Three(-1, 0, 1)
"""


@pytest.fixture
def rivals(site):
    site.write("rivals.py", RIVALS)
    site.write("weights.txt", "1")
    for name in ("contrary", "first", "last"):
        site.settings["models"][name] = {"source": f"rivals:{name}", "files": ["weights.txt"]}
    return site


def panels(drawn):
    return [[w for _, w in weights_of(panel)] for panel in drawn.select("[data-linked] > *")]


def agreement_row(drawn):
    return [cell.text for cell in drawn.select("tbody td")]


def test_models_that_disagree_look_opposite(rivals):
    keys = {"text": TEXT, "model": ["lexicon", "contrary"], "method": "occlusion"}
    drawn = rivals.figure(**keys, expect={"agreement": {"max": -0.99}})
    first, second = panels(drawn)
    assert first == [3, 0, -1.5, 0, 0.5] and second == [-3, 0, 1.5, 0, -0.5]
    legends = [legend.span.text.lower() for legend in drawn.select(".attention-legend")]
    assert legends == ["log-odds against (−) and for (+) good"] * 2
    assert agreement_row(drawn) == ["−1.00", "0 of 2"]


def test_with_more_classes_the_first_models_is_explained_afresh(rivals):
    keys = {"text": TEXT, "method": "occlusion"}
    drawn = rivals.figure(**keys, model=["first", "last"])
    alone = rivals.figure(**keys, model="last", target="a")
    first, second = panels(drawn)
    assert second == [weight for _, weight in weights_of(alone)]
    rho = float(agreement_row(drawn)[0].replace("−", "-"))
    assert rho == pytest.approx(stats.spearmanr(first, second).statistic, abs=0.005)


def test_a_store_of_each_models_own_class_serves_without_them(rivals):
    for name in ("first", "last"):
        rivals.figure(text=TEXT, method="occlusion", model=name)
    (rivals.root / "weights.txt").unlink()
    built = rivals.build(block(text=TEXT, method="occlusion", model=["first", "last"]), fresh=True)
    assert built.warnings == []
    assert [legend.span.text[-1] for legend in built.soup.select(".attention-legend")] == ["a", "c"]
    assert "of the weights' sizes" in built.soup.text


def test_heatmaps_of_two_models_share_their_targets(rivals):
    keys = {"documents": ["a", "b"], "idiom": "heatmap", "words": ["good-1", "dull-1"]}
    drawn = rivals.figure(**keys, model=["lexicon", "contrary"], method="occlusion")
    first, second = (
        [d["weights"][max(d["cells"])] for d in json.loads(grid["data-grid"])["documents"]]
        for grid in drawn.select(".attention-heatmap")
    )
    assert first == [2, 1.5] and second == [-2, -1.5]
    assert "for (+) the prediction of lexicon" in drawn.text


def test_imported_and_python_explanations_follow_the_first_too(site):
    site.imported(
        line("a b c d", [1, 2, 3, 4], id="1", method="lime", target="yes"),
        line("a b c d", [1, 2, 3, 4], id="1", method="shap", target="no"),
    )
    drawn = site.figure(document="1", method=["lime", "shap"])
    assert panels(drawn) == [[1, 2, 3, 4], [-1, -2, -3, -4]]
    assert agreement_row(drawn)[0] == "−1.00"

    def thirds(texts):
        return [[0.6, 0.3, 0.1] if "great" in text else [0.1, 0.3, 0.6] for text in texts]

    def backwards(texts):
        return [row[::-1] for row in thirds(texts)]

    both = [explain(model, "great plot", labels=list("abc")) for model in (thirds, backwards)]
    first, second = panels(parse(figure(both).html))
    assert first[0] > 0 and second[0] == -first[0]


def test_attention_agrees_with_a_signed_method_by_size(site):
    drawn = site.figure(text=TEXT, method=["attention", "occlusion"])
    assert agreement_row(drawn) == ["1.00", "2 of 2"] and "weights' sizes" in drawn.text


@pytest.fixture
def trained(site):
    """Of 100 rows, a checkpoint remembers 50 as training, 20 as validation and 20 as test rows.
    The last 10 have no label."""
    texts = [f"{'good' if n % 3 else 'dull'} plot number {n}" for n in range(100)]
    labels = [("good", "bad")[n % 2] if n < 90 else "" for n in range(100)]
    rows = (f"r{n},{text},{labels[n]}\n" for n, text in enumerate(texts))
    site.write("reviews.csv", "id,text,label\n" + "".join(rows))

    def checkpoint(name, **ranges):
        shutil.copytree(CHECKPOINT, site.root / name)
        path = site.root / name / "splits.json"
        splits = {
            split: [Document("", texts[n]).digest for n in ns] for split, ns in ranges.items()
        }
        path.write_text(json.dumps(json.loads(path.read_text()) | {"texts": splits}))
        site.settings["models"][name] = name

    checkpoint("mine", train=range(50), val=range(50, 70), test=range(70, 90))
    checkpoint("other", train=range(75), test=range(75, 90))
    return site


def scored(site, **keys):
    """How many documents each model's matrix lists. They must be the same ones."""
    drawn = site.figure(idiom="metrics", **keys)
    listed = [
        {row.text.split()[-1] for row in panel.select(".attention-list > :not(:first-child)")}
        for panel in drawn.select("[data-when^=model]")
    ]
    assert listed and all(own == listed[0] for own in listed)
    assert f"on the same {len(listed[0])} documents" in drawn.text
    return list(map(len, listed))


@pytest.mark.parametrize("models", [["mine", "lexicon"], ["lexicon", "mine"]])
def test_metrics_score_every_model_on_the_same_held_out_rows(trained, models):
    assert scored(trained, model=models, documents="all") == [20, 20]
    assert scored(trained, model=models, documents={"split": "test"}) == [20, 20]
    assert scored(trained, model=models, documents={"split": ["val", "test"]}) == [40, 40]
    assert scored(trained, model=models, documents={"sample": 15}) == [15, 15]
    assert scored(trained, model=models, documents={"limit": 15}) == [15, 15]
    assert scored(trained, model=models, documents="all", include_training=True) == [90, 90]


@pytest.mark.parametrize("models", [["mine", "other"], ["other", "mine"]])
def test_what_any_model_saw_is_left_out_for_all(trained, models):
    assert scored(trained, model=models, documents="all") == [15, 15]
    assert scored(trained, model=models, documents={"split": "test"}) == [15, 15]


def test_a_stored_sample_of_all_rows_serves_without_the_model(trained):
    keys = {"model": "mine", "documents": {"sample": 15}}
    trained.figure(**keys, idiom="probabilities")
    (trained.root / "mine/weights.safetensors").unlink()
    built = trained.build(block(**keys, idiom="metrics"), fresh=True)
    assert built.warnings == [] and "that the model was trained on" in built.soup.text


@pytest.mark.parametrize("idiom", ["metrics", "threshold"])
def test_no_model_reads_a_row_that_cannot_count(trained, idiom):
    trained.write(
        "logged.py",
        "from lexicon import model\n\ndef read(texts):\n"
        "    with open(__file__ + '.log', 'a') as log:\n"
        "        log.writelines(f'{text.split()[-1]} ' for text in texts)\n"
        "    return model.predict(texts)\n\nread.labels = model.labels\n",
    )
    trained.settings["models"]["rival"] = {"source": "logged:read", "files": [], "splits": "mine"}
    keys = {"idiom": idiom, "model": "rival", "documents": "all"}
    trained.configure(block(**keys, expect={"documents": 20, "matched": 100}))
    for command in ("compute", "check"):
        done = trained.command(command)
        assert done.exit_code == 0, done.output
    said = trained.figure(**keys).text
    read = (trained.root / "logged.py.log").read_text().split()
    assert {int(own) for own in read if own.isdigit()} == set(range(70, 90))
    assert "10 documents without a label" in said and "50 documents from the training" in said
    assert "20 documents from the validation" in said and "Showing" not in said
    only_seen = keys | {"documents": ["r1", "r2", "r60", "r95"]}
    assert "No labelled document here is held out" in trained.error(**only_seen)


def test_a_target_is_found_in_each_models_spelling(rivals):
    keys = {"text": TEXT, "model": ["lexicon", "contrary"], "method": "occlusion"}
    first, second = panels(rivals.figure(**keys, target="bad"))
    assert first == [-3, 0, 1.5, 0, -0.5] and second == [3, 0, -1.5, 0, 0.5]
    assert rivals.figure(**keys, target="all") and rivals.figure(
        **keys, target="bad", against="good"
    )


@pytest.mark.parametrize("keys", [{"idiom": "metrics"}, {"idiom": "edits", "append": "a"}])
def test_against_is_refused_where_no_word_is_weighed(site, keys):
    assert "takes no 'against'" in site.error(**keys, documents="all", against="bad")


def test_against_is_found_in_each_models_spelling(site):
    source = site.settings["models"].pop("lexicon")
    for name, label in (("soft", "not good"), ("loud", "Not_Good")):
        site.settings["models"][name] = source | {"labels": [label, "good"]}
    drawn = site.figure(text=TEXT, model=["soft", "loud"], target="good", against="not good")
    assert panels(drawn) == [[3, 0, -1.5, 0, 0.5]] * 2


def test_the_remembered_splits_are_slices(trained):
    keys = {"idiom": "metrics", "model": "mine", "documents": "all", "include_training": True}
    counts = {"documents.train": 50, "documents.val": 20, "documents.test": 20}
    assert trained.figure(**keys, by="split", expect=counts)


@pytest.mark.parametrize(
    ("model", "query", "said"),
    [
        ("mine", {"split": "test", "sort": "confidence"}, ""),
        ("mine", {"split": "val"}, "20 documents that steered"),  # `train` set its threshold.
        ("borrower", {"split": "val"}, ""),
        ("tuned", {"split": "val"}, "20 documents from the validation split"),
        ("lexicon", {"correct": True}, "chosen by their predictions"),
        ("lexicon", {"sort": "confidence", "limit": 9}, "chosen by their predictions"),
    ],
)
def test_scores_that_are_circular_carry_a_warning(trained, model, query, said):
    models = trained.settings["models"]
    models["borrower"] = models["lexicon"] | {"splits": "mine"}
    models["tuned"] = models["borrower"] | {"recall": 0.9, "positive": "good"}
    drawn = trained.figure(idiom="threshold", model=model, documents=query)
    warnings = "".join(own.text for own in drawn.select(".attention-warning"))
    assert said in warnings and bool(warnings) == bool(said)
