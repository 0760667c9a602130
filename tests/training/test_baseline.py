"""The linear baseline that `train` keeps, and the results that the card gives of it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score
from sklearn.pipeline import make_pipeline

from mkdocs_attention import explain
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.corpus.source import open_corpus
from mkdocs_attention.models.linear.model import load_linear
from mkdocs_attention.models.linear.regression import terms_of
from mkdocs_attention.models.lstm.model import load_lstm
from tests.sites import block

TEXT = "Bap den-den, a OTTER got unheard lul bap."


@pytest.fixture(scope="module")
def train(tmp_path_factory, planted, write_csv, run_train):
    """With some labels wrong, so that no measure is perfect. The LSTM reads only three words."""

    def trained(*options, **counts):
        folder, rows = tmp_path_factory.mktemp("baseline"), planted(**counts)
        for one, other in zip(rows[::7], reversed(rows), strict=False):
            one["decision"], other["decision"] = other["decision"], one["decision"]
        export = write_csv(folder / "export.csv", rows)
        said = run_train(export, "--out", folder / "mine", "--words", 3, "--epochs", 1, *options)
        return folder, said

    return trained


@pytest.fixture(scope="module")
def screener(train):
    return train("--recall", 0.8, "--positive", "Include", Include=50, Exclude=100)


@pytest.fixture
def screening(site, screener):
    shutil.copytree(screener[0], site.root, dirs_exist_ok=True)
    site.settings = {"models": {"plain": "mine/baseline"}, "corpora": {"export": "export.csv"}}
    return site


def rows_of(folder, split):
    digests = load_linear(folder / "mine/baseline").info.splits[split]
    corpus = open_corpus({"source": folder / "export.csv"}, Path())
    rows = [row for row in corpus if row.digest in digests]
    return [row.body for row in rows], np.array([row.labels[0] for row in rows])


def oracle(folder):
    return make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        LogisticRegression(C=10, class_weight="balanced", max_iter=1000),
    ).fit(*rows_of(folder, "train"))


def test_its_probabilities_are_scikit_learns(screener, train):
    for folder, _ in (screener, train(Include=20, Exclude=30, Defer=20)):
        texts = [TEXT, "unheard", *rows_of(folder, "test")[0]]
        found = [[*own.probabilities.values()] for own in explain(folder / "mine/baseline", texts)]
        assert np.array(found) == pytest.approx(oracle(folder).predict_proba(texts), abs=1e-4)


def test_by_default_a_weight_is_the_fall_in_log_odds_without_the_word(screener):
    found = explain(screener[0] / "mine/baseline", TEXT, target="Include")
    shortened = [TEXT[:start] + TEXT[end:] for start, end in found.spans]
    whole, *without = oracle(screener[0]).decision_function([TEXT, *shortened])
    assert found.method == "occlusion"
    assert found.weights == pytest.approx(whole - np.array(without), abs=2e-3)


@pytest.mark.parametrize("method", ["lime", "shap"])
def test_sampling_methods_find_the_planted_word(screener, method):
    found = explain(screener[0] / "mine/baseline", TEXT, method, target="Include")
    assert TEXT[slice(*found.spans[np.argmax(found.weights)])] == "OTTER"


def test_it_has_the_models_splits_and_its_own_threshold_and_results(screener):
    folder, said = screener
    info, lstm = load_linear(folder / "mine/baseline").info, load_lstm(folder / "mine").info
    assert (info.splits, info.positive, info.goal) == (lstm.splits, "Include", lstm.goal)
    fitted, (texts, truth) = oracle(folder), rows_of(folder, "val")
    positives = np.sort(fitted.predict_proba(texts)[truth == "Include", 1])[::-1]
    assert (info.goal.recall, info.goal.rows) == (0.8, len(positives))
    needed = int(np.ceil(0.8 * (len(positives) + 1)))
    assert info.threshold == pytest.approx(positives[needed - 1], rel=1e-3)

    texts, truth = rows_of(folder, "test")
    scores, truth, card = fitted.predict_proba(texts)[:, 1], truth == "Include", info.card
    assert card.confusion == confusion_matrix(truth, scores >= info.threshold).tolist()
    precision, auc = average_precision_score(truth, scores), roc_auc_score(truth, scores)
    assert card.ranked.average_precision.value == pytest.approx(precision) != 1
    assert card.ranked.auc.value == pytest.approx(auc)
    beside = lstm.card.baselines[0]
    assert (beside.confusion, beside.ranked) == (card.confusion, card.ranked)
    for text in (said, *(own.read_text() for own in folder.rglob("README.md"))):
        assert f"| {precision:.3f} (" in text and "Work saved at 80% recall" in text


def test_without_a_goal_the_rarer_of_two_classes_is_sought(train):
    _, said = train(Include=30, Exclude=10)
    assert "Recall of Exclude" in said and "Ranking by Exclude" in said


def test_terms_in_any_script():
    assert terms_of(["stress-induced", "a"]) == ["stress", "induced", "stress induced"]
    assert terms_of(["हिन्दी", "好", ":("]) == ["हिन्दी", "好", ":(", "हिन्दी 好", "好 :("]


def test_it_reads_a_long_text_whole_and_counts_unknown_words(screener):
    model = load_linear(screener[0] / "mine/baseline")
    (window,) = model.windows(Passage("unheard " * 6000 + "otter"))
    assert (len(window.spans), window.unknown) == (6001, 6000)
    assert model.logits([window]).argmax() == 1


def test_blocks_name_it_and_the_store_serves_a_build_without_it(screening):
    chosen = {"split": "test", "limit": 2}
    page = block(documents=chosen) + block(idiom="metrics", documents={"split": "test"})
    page += block(idiom="metrics") + block(idiom="faithfulness", documents=chosen)
    built = screening.build(page)
    assert built.warnings == [] and len(built.soup.select("figure.attention")) == 4
    before = built.files()
    shutil.rmtree(screening.root / "mine")
    assert screening.build(fresh=True).files() == before
    (warning,) = screening.build(block(text="new words"), fresh=True).warnings
    assert "the weights are absent from mine/baseline" in warning


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"method": "attention"}, "no attention weights to read in a linear baseline"),
        ({"method": "gradient"}, "a linear baseline gives none. Use 'occlusion'"),
        ({"idiom": "factors"}, "cannot with a linear baseline"),
        ({"editable": True}, "an LSTM from 'train'"),
    ],
)
def test_what_it_cannot_do_is_said(screening, keys, message):
    (warning,) = screening.build(block(text=TEXT, **keys)).warnings
    assert message in warning


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("terms.json", ["otter"], "coefficients.safetensors is damaged"),
        ("terms.json", {"a": 1}, "terms.json is damaged"),
        ("coefficients.safetensors", "", "coefficients.safetensors is damaged"),
        ("linear.json", [], "linear.json is damaged"),
        ("linear.json", {"format": 2}, "Upgrade"),
    ],
)
def test_a_damaged_file_is_named(screening, name, content, message):
    screening.write(f"mine/baseline/{name}", json.dumps(content))
    with pytest.raises(AttentionError, match=message):
        explain(screening.root / "mine/baseline", TEXT)
