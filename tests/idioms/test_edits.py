import csv
import io
import math
import random

import pytest
from scipy import stats

from mkdocs_attention import explain, figure
from tests import lexicon
from tests.sites import Site, block, line

WORDS = [*lexicon.SCORES, "plot", "cast", "the"]


def chance(text):
    read = " ".join(text.split()[: lexicon.model.max_words])
    return lexicon.model.predict([read])[0][1]


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def values(site, names, **keys):
    prose = " ".join(f"`attention:e.{name}`" for name in names)
    built = site.build(block(**{"idiom": "edits", "documents": "all", "id": "e"} | keys) + prose)
    assert built.warnings == []
    return built.soup.figure, built.soup.select("main > p")[-1].text.split()


@pytest.mark.parametrize("threshold", [None, 0.9])
@pytest.mark.parametrize("seed", range(3))
def test_flips_and_shifts_are_those_of_the_model_run_by_hand(site, seed, threshold):
    generator = random.Random(seed)
    texts = [" ".join(generator.choices(WORDS, k=generator.randint(1, 14))) for _ in range(60)]
    site.write("reviews.csv", "id,text\n" + "".join(f"d{n},{t}\n" for n, t in enumerate(texts)))
    if threshold:
        site.settings["models"]["lexicon"] |= {"threshold": threshold, "positive": "good"}
    pairs = [(chance(text), chance(f"great fine {text}")) for text in texts]
    cut = threshold or 0.5 + 1e-9
    flipped = sum((before >= cut) != (after >= cut) for before, after in pairs)
    shift = math.fsum(after - before for before, after in pairs) / 60
    low = float(stats.binomtest(flipped, 60).proportion_ci(method="wilson").low)
    expect = {
        "flipped": {"min": flipped, "max": flipped},
        "shift": {"min": shift - 1e-4, "max": shift + 1e-4},
        "flip-rate.low": {"min": low - 1e-6, "max": low + 1e-6},
    }
    drawn, _ = values(site, ["edited"], prepend="great fine", expect=expect)
    assert f"{flipped} of 60" in drawn.text
    crossing = [n for n, (a, b) in enumerate(pairs) if (a >= cut) != (b >= cut)]
    worst = max(abs(pairs[n][1] - pairs[n][0]) for n in crossing)
    first = pairs[int(drawn.select_one("tbody th").text.split()[0][1:])]
    assert abs(first[1] - first[0]) == pytest.approx(worst, abs=1e-5)


def test_a_swap_counts_only_the_documents_that_it_changes(site):
    drawn, found = values(site, ["edited", "flipped"], swap={"dull": "great"})
    assert found == ["2", "1"]
    assert "Left out: 3 documents that it does not change." in drawn.text


def test_words_that_are_taken_out_are_named_together(site):
    drawn, _ = values(site, ["edited"], swap={"dull": "", "plot": "cast", "great": ""})
    assert "“plot” → “cast”, “dull” and “great” taken out" in drawn.text


def test_an_edit_that_the_model_never_reaches_is_no_reassurance(site):
    drawn, found = values(site, ["flipped"], documents=["a", "d"], append="awful awful awful")
    assert found == ["0"]
    assert "In 2 documents the edit lies beyond" in drawn.select_one(".attention-warning").text


def test_lists_and_models_are_compared_in_one_table(site):
    site.settings["models"]["strict"] = {"source": "lexicon:model", "files": []}
    site.settings["models"]["strict"] |= {"threshold": 0.9999999, "positive": "good"}
    names = ["flipped.lexicon.1", "flipped.lexicon.2", "flipped.strict.1"]
    keys = {"model": ["lexicon", "strict"], "documents": ["b", "c"]}
    drawn, found = values(site, names, prepend=["great great great", "the"], **keys)
    assert found == ["1", "0", "0"]
    assert len(drawn.select("table")[0].select("tbody tr")) == len(drawn.select("option")) == 4


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({}, "give 'prepend', 'append' or 'swap'"),
        ({"swap": {"absent": "x"}}, "None of these documents has a word"),
        ({"prepend": list("abcd"), "append": list("efgh")}, "at most 12 edits"),
        ({"prepend": "x", "target": "god"}, "good"),
    ],
)
def test_faults_are_named(site, keys, cause):
    (warning,) = site.build(block(idiom="edits", documents="all", **keys)).warnings
    assert cause in warning


def test_imported_weights_cannot_read_an_edit(site):
    site.imported(line("A dull plot", id="a"))
    (warning,) = site.build(block(idiom="edits", documents="all", prepend="x")).warnings
    assert "needs a model" in warning


def test_an_edit_stays_text_in_the_page_and_the_spreadsheet(tmp_path):
    found = explain(lexicon.model, ["dull plot", "dull cast"])
    drawn = figure(found, "edits", prepend="=great <b>&amp;")
    assert "<b>" not in drawn.html
    drawn.save(tmp_path / "e.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "e.csv").read_text("utf-8-sig"))))
    assert {row["edit"] for row in rows} == {"“=great <b>&amp;” put first"}
    assert next(row["value"] for row in rows if row["from"] == "bad") == "2"


def test_a_document_that_would_lose_its_every_word_is_left_out(site):
    site.write("reviews.csv", "id,text\na,Awful.\nb,An awful but good plot\n")
    keys = {"idiom": "edits", "documents": "all", "swap": {"awful": ""}}
    drawn = site.figure(**keys, expect={"edited": 1, "flipped": 1})
    assert "Left out: 1 document" in drawn.text
    assert not drawn.select(".attention-facts .attention-interval"), "one document has no spread"


@pytest.mark.parametrize("text", ["", " ", ["good", ""]])
def test_a_blank_edit_is_refused(site, text):
    assert "blank text" in site.error(idiom="edits", text="a plot", append=text)


def test_the_target_is_followed_in_each_models_spelling(site):
    source = site.settings["models"]["lexicon"]
    site.settings["models"] = {
        "soft": source | {"labels": ["not good", "good"]},
        "loud": source | {"labels": ["Not_Good", "Good"]},
    }
    keys = {"idiom": "edits", "text": "fine", "append": "awful", "target": "not good"}
    claims = {"shift": {"min": 0.5}, "shift.loud": {"min": 0.5}}
    assert "for not good" in site.figure(**keys, model=["soft", "loud"], expect=claims).text
