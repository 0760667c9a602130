import pytest

from tests.sites import weights_of


@pytest.fixture
def model(site):
    return site.settings["models"]["lexicon"]


def test_a_threshold_changes_the_prediction_and_the_default_target(site, model):
    model |= {"threshold": 0.9, "positive": "good"}
    figure = site.figure(document="c", method="occlusion")
    assert "Prediction bad 18.2% (good from 90.0%)" in figure.text
    assert dict(weights_of(figure))["great"] == -3


def test_a_threshold_needs_its_class(site, model):
    model["threshold"] = 0.9
    assert "'threshold' needs 'positive', one of 'bad', 'good'" in site.error(document="a")


def test_labels_rename_but_never_swap_classes(site):
    site.settings["models"] = {"m": {"source": "demo", "labels": ["out", "in"]}}
    assert "Prediction out" in site.figure(text="Mice and rats were killed").text
    site.settings["models"]["m"]["labels"] = ["Relevant", "Not Relevant"]
    assert "would swap" in site.error(text="Mice")


def test_gold_labels_that_match_no_class_name_both_sets(site):
    site.write("reviews.csv", "id,text,label\na,great,1\nb,dull,0\n")
    assert "has '0', '1', and the model 'bad', 'good'" in site.error(document="a")
    site.settings["corpora"]["reviews"] = {
        "source": "reviews.csv",
        "label_map": {0: "bad", 1: "GOOD"},
    }
    assert "Ground truth good" in site.figure(document="a").text


def test_no_gold_label_shows_none(site):
    assert "Ground truth" not in site.figure(document="e").text


@pytest.mark.parametrize("idiom", ["background", "heatmap", "ranking", "position"])
def test_specimens_are_called_fictional_under_any_model(site, idiom):
    text = site.figure(corpus="demo", documents="all", idiom=idiom).text
    assert "Fictional, model-labelled" in text and "Ground truth" not in text


def test_models_side_by_side_each_give_their_verdict(site):
    figure = site.figure(text="A great trial in mice", model=["lexicon", "demo"])
    first, second = figure.select("[data-linked] > *")
    assert "lexiconPrediction good" in first.text and "Relevant" in second.text
    assert [word for word, _ in weights_of(first)] == [word for word, _ in weights_of(second)]


def test_a_missing_folder_is_not_taken_for_a_hub_id(site):
    (site.root / "model").mkdir()
    site.settings["models"] = {"m": "model/typo"}
    assert "There is no model at" in site.error(text="word")


def test_the_document_at_fault_is_named(site):
    site.write("reviews.csv", "id,text\na,good\nb,...\n")
    assert "Document 'b': " in site.error(documents=["a", "b"])
