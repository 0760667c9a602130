"""Queries by word, and by where models disagree."""

import pytest

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.tasks import GENERATION, REGRESSION, TAGGING
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.corpus.classes import disagree
from mkdocs_attention.corpus.search import Search
from mkdocs_attention.site.project import Project
from mkdocs_attention.site.spec import parse_spec
from tests.sites import block


@pytest.mark.parametrize(
    ("asked", "found", "passed"),
    [
        ("trial", ["A TRIAL.", "(trial)", "trial-based", "the trial’s"], ["trials", "mistrial"]),
        ("clinical trial", ["Clinical\n trial"], ["clinical. Trial", "preclinical trial"]),
        ("double-blind", ["double blind", "Double-Blind"], ["double", "blind double"]),
        ("united", ["@united why"], ["reunited"]),
        ("@united", ["@United why"], ["united"]),
        ("C++", ["in c++ too"], ["in C too"]),
        ("3", ["phase 3."], ["3.5", "30"]),
        ("café", ["CAFE\u0301"], ["cafe"]),
        ("straße", ["STRASSE"], ["straßen"]),
        ("iyi", ["İyi"], ["iyilik"]),
        ("电影", ["这部电影不好看"], ["电视"]),
        ("हिन्दी", ["हिन्दी फ़िल्म"], ["हिन्द"]),
        ("हिन्द", [], ["हिन्दी"]),
        ("فيلم", ["هذا فيلم رائع"], ["الفيلم"]),
        ("🙂", ["ok🙂"], ["ok"]),
    ],
)
def test_whole_words_in_any_case_and_script(asked, found, passed):
    search = Search((asked,))
    assert [text for text in found + passed if search.finds(Passage(text))] == found


@pytest.fixture
def rivals(site):
    """`wary` says good only from 90%, so it parts from `lexicon` on c and d."""
    lexicon = site.settings["models"]["lexicon"]
    site.settings["models"] |= {
        "wary": lexicon | {"labels": ["BAD", "GOOD"], "threshold": 0.9, "positive": "GOOD"},
        "same": dict(lexicon),
        "other": lexicon | {"labels": ["neg", "pos"]},
    }
    return site


def chosen(site, query, model=("lexicon", "wary")):
    spec = parse_spec({"documents": query, "model": list(model)})
    return "".join(Project(site.settings, site.root).subject(spec).ids)


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ({"contains": "DULL"}, "bc"),
        ({"contains": ["feelings", "turns awful"]}, "cd"),
        ({"contains": ["film the", "verdict"]}, "e"),
        ({"contains": "great", "label": "bad"}, "c"),
        ({"disagree": "true"}, "cd"),
        ({"disagree": "false"}, "abe"),
        ({"disagree": "true", "contains": "awful"}, "d"),
        ({"disagree": "true", "correct": "false", "sort": "-confidence", "limit": "1"}, "d"),
        ({"prediction": "good"}, "acde"),
    ],
)
def test_they_combine_with_other_conditions(rivals, query, ids):
    assert chosen(rivals, query) == ids


def test_any_two_models_may_part_and_other_conditions_ask_the_first(rivals):
    assert chosen(rivals, {"disagree": True}, ["lexicon", "same", "wary"]) == "cd"
    assert chosen(rivals, {"prediction": "good"}, ["wary", "lexicon"]) == "ae"


def test_columns_keep_their_names(rivals):
    rivals.write("reviews.csv", "id,text,Contains,disagree\na,nuts,milk,maybe\nb,milk,nuts,no\n")
    assert chosen(rivals, {"contains": "nuts"}, ["lexicon"]) == "b"
    assert chosen(rivals, {"disagree": "maybe"}, ["lexicon"]) == "a"


def test_what_cannot_be_asked(rivals):
    assert "two models" in rivals.error(model="lexicon", documents={"disagree": True})
    assert "a word or a phrase" in rivals.error(model="lexicon", documents={"contains": " "})
    rivals.write("reviews.csv", "id,text\na,good\n")
    said = rivals.error(model=["lexicon", "other"], documents={"disagree": True})
    assert "'lexicon' has 'bad', 'good', and 'other' has 'neg', 'pos'" in said


def test_other_kinds_of_model_part_by_their_own_predictions():
    def token(**chances):
        return Case(text="a", task=GENERATION, probabilities=chances)

    def tagged(tag):
        return Case(text="a", task=TAGGING, probabilities={"O": 1}, tags=[((0, 1), tag)])

    assert disagree([token(cat=0.3, dog=0.2), token(cat=0.1, dog=0.2)])
    assert not disagree([token(cat=0.3), token(cat=0.5, dog=0.2)])
    assert disagree([tagged("PER"), tagged("LOC")]) and not disagree([tagged("PER"), tagged("per")])
    with pytest.raises(SafeError, match="a score does not"):
        disagree([Case(text="a", task=REGRESSION, score=1.0)] * 2)
    with pytest.raises(SafeError, match="same kind"):
        disagree([token(cat=1), Case(text="a", probabilities={"cat": 1})])


def test_compute_fetches_all_that_the_queries_need(rivals):
    keys = {"model": ["lexicon", "wary"], "documents": {"disagree": True, "contains": "cast"}}
    idioms = ("background", "position", "metrics", "probabilities")
    rivals.configure("".join(block(**keys, idiom=idiom) for idiom in idioms))
    assert rivals.command("compute").exit_code == 0
    stored = sorted(rivals.store.rglob("*"))
    assert rivals.build(fresh=True).warnings == [] and sorted(rivals.store.rglob("*")) == stored


def test_the_picker_names_each_verdict_where_models_part(rivals):
    keys = {"model": ["lexicon", "wary"], "documents": ["a", "c"], "idiom": "probabilities"}
    agreed, parted = (own.text for own in rivals.figure(**keys).select("option"))
    assert agreed == "✓ A good film · predicted good, truth good"
    assert parted == "Mixed feelings · ✗ lexicon: good · ✓ wary: BAD"
