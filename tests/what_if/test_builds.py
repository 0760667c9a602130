"""`swap` and lists of texts, from the block to the store, the prose and the files."""

import json
import random
import shutil
import xml.etree.ElementTree as ET

import pytest
from click.testing import CliRunner
from pytest import approx

from mkdocs_attention import AttentionError, explain, figure
from mkdocs_attention.cli.main import main
from mkdocs_attention.core.text.alignment import align
from mkdocs_attention.render.paper import on_paper
from mkdocs_attention.render.words import in_words
from tests import lexicon
from tests.editing.support import with_lstms
from tests.sites import block, line, parse, strengths_of, weights_of
from tests.what_if.support import SWAP, TEXT, chance, drawn, grouped, weights


def test_swaps_combine_for_one_target_and_the_table_has_them_all(site):
    table = grouped(drawn(site, text=TEXT, swap=SWAP, method="occlusion").export("csv"), "variant")
    assert len(table) == 9 and next(iter(table)) == "original"
    rows = table["good=awful+fine="]
    assert [row["word"] for row in rows] == ["Awful", "cast", "plot", "awful", "fun"]
    assert weights(rows) == approx([-3, 0, 0, -3, 0], abs=1e-4)
    assert (rows[0]["target"], rows[0]["prediction"]) == ("good", "bad")
    assert float(rows[0]["probability"]) == approx(chance(-6))


def test_the_page_holds_one_text_on_the_scale_of_all(site):
    found = site.figure(text="a fine plot", swap={"fine": ["awful"]}, method="occlusion")
    assert len(found.select(".attention-text")) == 1
    assert strengths_of(found) == [0, 0.17, 0]


def test_variants_of_a_long_text_add_little(site):
    keys = {"model": "demo", "corpus": "demo", "document": "captive-birds"}
    swap = {"the": ["a", "one", ""], "and": ["or", "but", ""]}
    plain, swapped = (len(drawn(site, **keys, **more).html()) for more in ({}, {"swap": swap}))
    assert swapped < 5 * plain


def test_prose_and_claims_quote_a_version(site):
    claims = {"prediction.with.awful": "bad", "probability.good.with.great+awful": {"max": 0.05}}
    page = block(id="s", text=TEXT, swap=SWAP, method="occlusion", expect=claims)
    page += block(id="t", text=["good fun", "dull fun"], method="occlusion")
    names = ["s.probability.good.with.fine=", "s.weight.awful.with.awful", "s.top-1.with.great"]
    names += ["t.probability.good.text.2", "t.weight.dull.text.2", "t.prediction.text.2"]
    built = site.build(page + " ".join(f"`attention:{name}`" for name in names))
    assert built.warnings == []
    said = [own.text for own in built.soup.select(".attention-value")]
    assert said == [f"{chance(4):.1%}", "−3", "great", f"{chance(-1.5):.1%}", "−1.5", "bad"]
    assert "is false" in site.error(text=TEXT, swap=SWAP, expect={"prediction.with.awful": "good"})
    assert "'awful'?" in site.error(text=TEXT, swap=SWAP, expect={"prediction.with.awfull": "bad"})
    both = {"good": ["dull"], "fine": ["dull"]}
    assert "'fine=dull'" in site.error(text=TEXT, swap=both, expect={"prediction.with.dull": "bad"})


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        (
            {"swap": {"good": ["a"], "plots": ["x"]}},
            ":6: No text here has 'plots' as a whole word. Did you mean 'plot'?",
        ),
        ({"swap": {"fine plod": ["x"]}}, "Did you mean 'fine plot'?"),
        ({"swap": {"fine plot": ["x"], "plot": ["y"]}}, "only within a longer phrase"),
        ({"swap": {word: list("abcd") for word in ("good", "cast", "fine", "fun")}}, "at most 256"),
        ({"swap": {"good": ["a"], "Good": ["b"]}}, "twice"),
        ({"swap": {"good": []}}, "empty list"),
        ({"swap": ["good"]}, "such as {good:"),
        ({"swap": {TEXT: [""]}}, "without any words"),
        ({"swap": SWAP, "idiom": "heatmap"}, "takes no 'swap'"),
        ({"swap": SWAP, "editable": True}, "no 'swap'"),
        ({"editable": True}, "With any model, 'swap'"),
        ({"text": ["one"]}, "put quotes around it"),
        ({"text": list("abcdefghi")}, "At most 8"),
    ],
)
def test_a_slip_is_located_before_any_prediction(site, keys, said):
    assert said in site.error(**{"text": TEXT} | keys)
    assert not (site.store / "predictions").exists()


def test_a_corpus_lends_no_word_to_a_page_s_error_and_no_label_to_a_variant(site):
    built = site.build(block(document="a", swap={"plots": ["x"]}))
    assert "'plot'" in built.warnings[0] and "'plot'" not in built.soup.text
    made = drawn(site, documents=["a", "b", "e"], swap={"good": ["awful"]})
    views = [{}, {"swap-good": "awful"}, {"document": "b"}]
    first, swapped, other = (" ".join(in_words(on_paper(made.part, own))) for own in views)
    assert "Ground truth" in first and "Ground truth" not in swapped
    assert "awful" in swapped and "none of the words" in other


def test_a_pruned_store_serves_a_build_without_the_model(site):
    page = block(model="small", document="a", swap={"good": ["awful", ""]}, method="occlusion")
    page += block(model="small", text=["a good cast", "an awful cast"], method="occlusion")
    page += block(model="small", text="a dull plot", swap={"dull": "great"}, idiom="probabilities")
    before = with_lstms(site).build(page).files()
    shutil.rmtree(site.store)
    assert site.command("compute", "--prune").exit_code == 0
    (site.root / "small/weights.safetensors").unlink()
    done = site.mkdocs("build", "--strict", python=["-X", "importtime"])
    imported = {own.rpartition("|")[2].strip() for own in done.stderr.splitlines()}
    assert done.returncode == 0 and not imported & {"torch", "numpy"}
    assert site.build(fresh=True).files() == before
    assert "The full text of 1 document: a" in site.command("check").output


def test_texts_share_a_scale_and_a_target_and_what_differs_is_marked(site):
    found = site.figure(text=["a fine plot", "not a very awful plot"], method="occlusion")
    first, second = found.select(".attention-text")
    assert dict(weights_of(second))["awful"] == approx(-3, abs=1e-4)
    assert (strengths_of(first), max(strengths_of(second))) == ([0, 0.17, 0], 1)
    assert [word.text for word in found.select(".changed")] == ["fine", "not", "very", "awful"]
    assert len(found.select(".attention-legend")) == 1


def test_texts_that_share_nothing_stand_apart(site):
    found = site.figure(text=["the cast is good and fun", "what an awful evening we had"])
    assert "not aligned" in found.text and not found.select(".changed, [data-cells]")


def test_imported_weights_are_found_by_their_texts(site):
    site.imported(line("a dull film"), line("other words"), line("a good film"))
    found = site.figure(text=["a good film", "a dull film"])
    assert [own.text for own in found.select(".attention-text")] == ["a good film", "a dull film"]
    assert "needs a model" in site.error(text="a good film", swap={"good": "dull"})


def test_columns_hold_each_text_once_and_in_order():
    chosen = random.Random(0)
    for _ in range(300):
        texts = ["".join(chosen.choices("abc", k=chosen.randint(1, 9))) for _ in range(3)]
        columns = align(texts, [range(len(text) + 1) for text in texts])
        for at, text in enumerate(texts):
            assert [text[slice(*own[at])] for own in columns if own[at][0] < own[at][1]] == [*text]
        assert all(any(start < end for start, end in own) for own in columns)


def lefts(svg, word):
    def walk(element, x):
        shift = element.get("transform", "").removeprefix("translate(").replace(",", " ").split()
        x += float(shift[0].rstrip(")")) if shift else 0
        if element.tag.endswith("text") and element.text == word:
            yield round(x + float(element.get("x", 0)), 1)
        for child in element:
            yield from walk(child, x)

    return list(walk(ET.fromstring(svg), 0))


def test_an_exported_pair_is_aligned_too(site):
    svg = drawn(site, text=["a fine plot here", "not a very awful plot here"]).export("svg", 300)
    first, second = lefts(svg, "plot")
    assert first == second


def test_python_gives_the_variants_and_draws_both_figures(tmp_path):
    found = explain(lexicon.model, TEXT, "occlusion", swap=SWAP)
    variant = found.variants["good=awful"]
    assert (variant.target, variant.text) == ("good", "Awful cast, fine plot, awful fun")
    assert variant.probabilities["good"] == approx(chance(-5.5))
    made = figure(found)
    assert made.html == figure(explain(lexicon.model, TEXT, "occlusion"), swap=SWAP).html
    assert "swap: {good: [awful, not good]" in made.block
    made.save(tmp_path / "it.svg", view={"swap-good": "not good", "swap-fine": "nothing"})
    assert "Not" in (tmp_path / "it.svg").read_text()
    with pytest.raises(AttentionError, match="Did you mean 'plot'"):
        explain(lexicon.model, TEXT, swap={"plots": "x"})

    pair = figure(explain(lexicon.model, ["good fun", "awful fun"], "occlusion"), aligned=True)
    assert dict(weights_of(parse(pair.html)))["awful"] == approx(-3, abs=1e-4)
    assert "text: [good fun, awful fun]" in pair.block


@pytest.mark.parametrize(
    "given", [["--set=swap={patients: [mice]}"], ["--text=A trial in mice"]], ids=["swap", "texts"]
)
def test_the_command_prints_each_version_for_one_target(given):
    command = [
        "explain",
        "--model=demo",
        "--method=occlusion",
        "--text=A trial in patients",
        *given,
    ]
    lines = CliRunner().invoke(main, [*command, "--json"]).stdout.splitlines()
    first, second = map(json.loads, lines)
    alone = explain("demo", "A trial in mice", "occlusion", target=first["target"])
    assert (second["text"], second["weights"]) == (alone.text, approx(alone.weights, abs=1e-4))
    assert CliRunner().invoke(main, command).stdout.count("Prediction") == 2


def test_a_word_past_one_text_s_window_is_no_difference(site):
    words = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    found = site.figure(text=[words, f"zero {words}"])
    assert [word.text for word in found.select(".changed")] == ["zero"]
    assert "2 words of text 1 and 3 words of text 2" in found.text


def test_documents_share_a_scale_only_if_told_to(site):
    keys = {"documents": ["a", "b"], "swap": {"plot": "story"}, "method": "occlusion"}
    own, shared = (site.figure(**keys, domain=domain) for domain in ("auto", "shared"))
    assert max(strengths_of(own.select_one(".attention-text"))) == 1
    assert max(strengths_of(shared.select_one(".attention-text"))) == 0.67


def test_a_word_that_moved_says_which_occurrence_it_is(site):
    made = drawn(site, text=TEXT, swap={"fine": "great"})
    rows = " ".join(in_words(on_paper(made.part, {"swap-fine": "great"})))
    assert "Good-1" in rows and "good-2" in rows
