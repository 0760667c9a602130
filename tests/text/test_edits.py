"""Edits change whole words in any script, and leave the rest of a passage as it stands."""

from dataclasses import replace

import pytest

from mkdocs_attention import explain
from mkdocs_attention.core.text.edits import Edit
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.idioms.subject import CASES
from mkdocs_attention.site.project import Project
from mkdocs_attention.site.spec import parse_spec


@pytest.mark.parametrize(
    ("text", "old", "new", "wanted"),
    [
        ("Good, good, GOOD goodness", "good", "not bad", "Not bad, not bad, NOT BAD goodness"),
        ("An RCT of it", "RCT", "audit", "An audit of it"),
        ("Phone home", "phone", "iPad", "iPad home"),
        ("not  very\ngood at all", "very good", "bad", "not  bad at all"),
        ("Very very good, very.", "very", "", "good,."),
        ("a (very good) very big one", "very", "", "a (good) big one"),
        ("这部电影很好看", "好看", "无聊", "这部电影很无聊"),
        ("הסרט טוב מאוד", "טוב", "רע", "הסרט רע מאוד"),
        ("Хороший фильм", "хороший", "скучный", "Скучный фильм"),
        ("a b", "a", r"\1 $&", r"\1 $& b"),
    ],
)
def test_a_swap_replaces_whole_words(text, old, new, wanted):
    assert Edit(swaps=((old, new),)).apply(Passage(text)).text == wanted


def test_swaps_happen_at_once_and_the_longer_wins():
    edit = Edit(swaps=(("he", "she"), ("she", "he"), ("she said", "they said")))
    assert edit.apply(Passage("He knew she left, she said")).text == "She knew he left, they said"


def test_titles_and_pairs_keep_their_boundaries():
    edit = Edit("First.", "Last.", (("good", "very dull"),))
    assert edit.apply(Passage.join("a good film", "Good", "is it good")) == Passage.join(
        "a very dull film", "First. Very dull", "is it very dull Last."
    )
    assert Edit("前言。", "完。").apply(Passage("正文。")).text == "前言。正文。完。"


def test_a_subject_reads_the_edited_documents_without_their_labels(tmp_path):
    spec = parse_spec({"corpus": "demo", "model": "demo", "documents": {"limit": 2}})
    subject = Project({}, tmp_path).subject(spec)
    need = replace(CASES, edit=Edit(prepend="In mice."))
    found = subject.findings(need, subject.series[0])
    for before, (after, _) in zip(subject.cases("demo"), found, strict=True):
        assert (after.id, after.text) == (before.id, f"In mice. {before.text}")
        assert before.truth
        assert after.truth is None
        alone = explain("demo", after.text)
        assert after.probabilities == pytest.approx(alone.probabilities, abs=1e-5)
