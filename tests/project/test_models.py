import json
import shutil

import pytest

from mkdocs_attention.models.sources import DEMO_FOLDER
from mkdocs_attention.site.project import Project
from mkdocs_attention.site.spec import parse_spec
from tests.sites import weights_of


@pytest.fixture
def model(site):
    return site.settings["models"]["lexicon"]


def test_a_threshold_changes_the_prediction_and_the_default_target(site, model):
    model |= {"threshold": 0.9, "positive": "good"}
    figure = site.figure(document="c", method="occlusion")
    assert "Prediction bad (81.8% for good, under the threshold of 90.0%)" in figure.text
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


def test_a_threshold_decides_which_documents_are_surest(site, model):
    model |= {"threshold": 0.1, "positive": "good"}
    site.write("reviews.csv", "id,text\nclose,dull dull fine\nclear,fine\n")
    assert (
        site.figure(documents={"sort": "confidence", "limit": 1}).select_one(".attention-text").text
        == "fine"
    )


def test_a_model_without_files_follows_what_its_module_read(site):
    module = "from lexicon import SCORES, model\nSCORES['good'] = float(open(PATH).read())\n"
    site.write("mine.py", module.replace("PATH", repr(str(site.root / "score.txt"))))
    site.settings["models"] = {"m": "mine:model"}
    for score, weight in (("2", 0.75), ("3", 0.8)):
        site.write("score.txt", score)
        assert weights_of(site.figure(text="good film"))[0] == ("good", weight)


def test_training_rows_are_known_in_the_raw_export(site, real_data):
    raw = {"source": str(real_data / "studytypeteller/train.csv"), "id": "pmid", "label": "none"}
    subject = Project({"corpora": {"raw": raw}}, site.root).subject(
        parse_spec({"model": "demo", "documents": {"split": "train"}})
    )
    assert subject.count >= 1575  # of 1,581; a few titles are too short to tell


def test_a_model_trained_without_titles_is_given_none(site):
    shutil.copytree(DEMO_FOLDER, site.root / "mine")
    settings = site.root / "mine/classifier.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"reads_titles": False}))
    site.settings = {"models": {"m": "mine"}, "corpora": {"c": "demo"}}
    figure = site.figure(document="captive-birds")
    assert figure.select_one(".attention-title").text.startswith("Feather")
    assert figure.select_one(".attention-text").text.startswith("Captive parrots")


def test_multi_label_audits_count_documents_to_which_no_label_applies(site):
    site.write(
        "tags.py", "def tag(texts): return [[0.9 * ('x' in t), 0.9 * ('y' in t)] for t in texts]"
    )
    site.write("reviews.csv", "id,text,label\n1,x y a,x;y\n2,x y b,[]\n3,c,[]\n4,x y,\n")
    site.settings["models"] = {
        "m": {"source": "tags:tag", "labels": ["x", "y"], "multi_label": True}
    }
    claims = {"documents": {"min": 3, "max": 3}, "precision.x": {"min": 0.5, "max": 0.5}}
    assert site.figure(documents="all", idiom="metrics", expect=claims)
    assert site.figure(documents={"label": "Y"}).select_one(".attention-text").text == "x y a"
    ranking = site.figure(documents="all", idiom="ranking", min_documents=1)
    (heading,) = ranking.select(".attention-heading")
    assert heading.text.startswith("x · 3 documents;")


def test_an_error_on_the_page_lists_no_private_name(site):
    site.write("reviews.csv", "id,text\nconfidential,hush\n")
    assert "confidential" not in site.error(document="zzz")
    assert "hush" not in site.error(documents="all", idiom="heatmap", words=["zebra"])
    site.settings["corpora"] = {"c": "gone.csv"}
    assert str(site.root) not in site.error(document="a")
