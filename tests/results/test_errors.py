"""The standard errors of sampled weights, from a method to a file."""

import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from mkdocs_attention import explain, figure
from mkdocs_attention.cli.main import main
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.engine.interchange import from_record
from mkdocs_attention.figures.evidence import EvidenceNote
from mkdocs_attention.render.words import in_words
from tests import lexicon
from tests.language.support import decoder
from tests.sampling import sampled, stand_in
from tests.sites import line, parse
from tests.written.support import traced

TEXT = "The cast is good. The plot is dull."
LONG = "The plot is fine and so on and so forth until the cast turns awful"


def said(*found):
    return parse(figure(list(found) if found[1:] else found[0], "heatmap").html).text


def test_errors_are_kept_to_two_digits(monkeypatch):
    stand_in(monkeypatch, unit=0.01234)
    found = explain(lexicon.model, "good but dull", "shap")
    assert list(found.errors) == [0.012, 0.025, 0.037] and found.evidence["values"] == "sampled"
    assert not explain(lexicon.model, "good but dull", "occlusion").errors


def test_a_chunks_errors_count_by_its_share_as_its_weights_do(monkeypatch):
    stand_in(monkeypatch)
    found = explain(lexicon.model, LONG, "shap", window="chunks")
    sizes = [chunk.words for chunk in found.chunks]
    wanted = [size / sum(sizes) * 0.01 * n for size in sizes for n in range(1, size + 1)]
    assert len(sizes) == 2 and found.errors == pytest.approx(wanted, rel=0.05)


def test_an_output_has_errors_for_each_word_and_for_their_sum(monkeypatch):
    stand_in(monkeypatch)
    found = explain(decoder("llama"), "the film is", "shap", output="very good", samples=10)
    first, second = (own.errors for own in found.output_words)
    assert first == pytest.approx(0.01 * np.arange(1, 5))
    assert second == pytest.approx(0.01 * np.arange(6, 11))
    assert found.errors == pytest.approx([0.11, 0.12, 0.13])


def test_a_sum_of_sampled_weights_claims_no_error(monkeypatch):
    stand_in(monkeypatch)
    found = explain(lexicon.model, TEXT, "shap")
    assert found.regroup("word").errors == list(found.errors) == list(found.mirrored().errors)
    summed = found.regroup("sentence")
    assert not summed.errors and "±" not in figure(summed).html
    assert "two seeds" in figure(summed).html
    assert replace(found, errors=[0.0] * 8).regroup("sentence").errors == [0, 0]
    written = sampled(traced(TEXT)).regroup("sentence")
    assert not (written.errors or any(own.errors for own in written.output_words))


def test_errors_follow_spans_that_are_out_of_order():
    record = line("a b", spans=[[2, 3], [0, 1]], standard_errors=[0.2, 0.1])
    assert from_record(record).regroup("word").errors == [0.1, 0.2]


def test_errors_survive_the_file():
    plain = from_record(line("a b c", standard_errors=[0.1, 0, 0.3]))
    assert from_record(json.loads(plain.to_json())).errors == [0.1, 0, 0.3]
    written = sampled(traced())
    again = from_record(json.loads(written.to_json()))
    assert again.errors == written.errors
    assert [own.errors for own in again.output_words] == [o.errors for o in written.output_words]
    assert "errors" not in traced().to_json()


@pytest.mark.parametrize("errors", [[0.1], [0.1, -1], [0.1, "x"], [0.1, float("nan")], "none"])
def test_a_file_with_wrong_errors_is_refused(errors):
    with pytest.raises(AttentionError, match="standard_errors"):
        from_record(line("a b", standard_errors=errors))


@pytest.mark.parametrize("errors", [[], [0.1]])
def test_so_is_one_with_wrong_errors_for_an_output_word(errors):
    record = json.loads(sampled(traced()).to_json())
    record["output_words"][1]["standard_errors"] = errors
    with pytest.raises(AttentionError, match="standard_errors"):
        from_record(record)


def test_the_small_print_says_how_many_samples_and_whether_exact(monkeypatch):
    stand_in(monkeypatch, samples=1234, stability=0.9986)
    rough = explain(lexicon.model, "good but dull", "shap")
    assert "1,234 samples · stability 0.99" in said(rough) and "two standard errors" in said(rough)
    stand_in(monkeypatch, unit=0, samples=8, stability=1.0)
    exact = explain(lexicon.model, "fine but dull", "shap")
    assert "8 samples · exact" in said(exact) and "±" not in said(exact)
    assert "data-error" not in figure(exact).html
    assert "exact" not in EvidenceNote([exact, rough]).part().summary


def test_an_unsettled_result_says_so_wherever_it_is_shown(monkeypatch, tmp_path):
    stand_in(monkeypatch, samples=20_000, stability=0.8, unsettled=1)
    found = explain(lexicon.model, TEXT, "shap")
    warning = "SHAP did not settle within 20,000 samples: another seed may give another ranking."
    for idiom in ("background", "ranking", "hierarchy", "heatmap", "position"):
        drawn = figure(found, idiom)
        (shown,) = parse(drawn.html).select(".attention-warning")
        assert shown.text == f"{warning} Set 'samples' higher, or use 'unit: sentence'."
        assert not shown.find_parent("details")
        drawn.save(tmp_path / "figure.svg")
        assert "did not settle" in (tmp_path / "figure.svg").read_text()
    assert warning in " ".join(in_words(EvidenceNote([found]).part()))
    assert "did not settle:" in figure(from_record(json.loads(found.to_json()))).html
    chunked = explain(lexicon.model, LONG, "shap", window="chunks")
    assert "did not settle in 2 of 2 chunks" in figure(chunked).html
    settled = replace(chunked, evidence={})
    assert "did not settle for 1 of these 2 texts" in said(found, settled)


def test_the_audits_and_the_command_line_say_so_too(monkeypatch, site):
    stand_in(monkeypatch, samples=20_000, unsettled=1)
    tested = site.figure(documents=["a", "b"], method="shap", idiom="faithfulness")
    assert "did not settle for 2 of these 2" in tested.select_one(".attention-warning").text
    command = ["explain", "--model", "demo", "--text", "Aspirin in mice", "--method", "shap"]
    printed = CliRunner().invoke(main, command).stdout
    assert all(own in printed for own in ("did not settle", " ± 0.04", "two standard errors"))
    as_json = CliRunner().invoke(main, [*command, "--json"])
    assert "did not settle" in as_json.stderr
    assert json.loads(as_json.stdout)["standard_errors"] == [0.01, 0.02, 0.03]
