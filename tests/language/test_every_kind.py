"""Every kind of model, through every idiom and interface."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from mkdocs_attention import AttentionError, explain, figure
from mkdocs_attention.cli.main import main
from mkdocs_attention.engine.interchange import from_record
from mkdocs_attention.idioms.registry import IDIOMS, IN_TEXT
from mkdocs_attention.render.words import in_words
from mkdocs_attention.site.drawing import Drawing
from mkdocs_attention.site.project import Project
from mkdocs_attention.site.spec import parse_spec
from tests.inside.support import drawn
from tests.language.kinds import KINDS, PAIRED, ROWS, furnish
from tests.sites import parse, weights_of

QUERIES = {
    "correct": {"correct": False},
    "by score": {"sort": "score"},
    "by confidence": {"sort": "confidence"},
}
VIEWS = {
    name: {"idiom": name} for name in IDIOMS if name not in (*IN_TEXT[:3], "image", "plausibility")
}
VIEWS["edits"] |= {"prepend": "fun"}
VIEWS["ranking"] |= {"min_documents": 1}
VIEWS |= {name: {"documents": query} for name, query in QUERIES.items()}
INSIDE = {"matrix", "node-link", "heads", "states", "factors", "projection"}
NO_CLASSES = {"metrics", "threshold", "edits", "chunks", "correct"}
NO_CHANCES = NO_CLASSES | {"faithfulness", "by confidence"}
WRITTEN = NO_CHANCES | {"by score", "states", "factors", "projection"}
REFUSED = {
    "classifier": {"by score"},
    "class contrast": {"by score", "faithfulness", "metrics", "threshold", "edits"},
    "prompted": {"by score"},
    "entailment": {"by score"},
    "next token": NO_CLASSES | {"by score"},
    "token contrast": NO_CLASSES | INSIDE | {"by score", "faithfulness"},
    "output": WRITTEN - {"states", "factors"},
    "generated": WRITTEN,
    "regression": NO_CHANCES | {"probabilities"},
    "reranker": {"metrics", "threshold", "correct"},  # Its corpus has no labels.
    "tagger": NO_CLASSES | INSIDE | {"by score"},  # Those would ignore its target.
    "answerer": NO_CLASSES | {"by score"},
    "encoder": NO_CHANCES | {"probabilities"},
    "backbone": set(VIEWS) - INSIDE - {"study"},
}
SAID = {
    "class contrast": "Log ratio for fair (−)",
    "prompted": "of the weight fell on the prompt",
    "next token": "Next token “",
    "token contrast": "for “bad” (−) and for “good” (+)",
    "output": "Given output a fun film",
    "generated": "The model writes ",
    "regression": "Score ",
    "reranker": "Score ",
    "tagger": "Tag of “plot”",
    "answerer": "Answer “",
    "encoder": "Cosine similarity 0.",
}
EXPLAINED = [kind for kind in KINDS if kind != "backbone"]


@pytest.mark.parametrize("kind", KINDS)
def test_each_view_is_drawn_or_refused_at_a_key(site, kind):
    keys = furnish(site, kind)
    project, refused = Project(site.settings, site.root), {}
    for name, view in VIEWS.items():
        spec = parse_spec({"documents": "all"} | keys | view)
        try:
            drawing = Drawing(spec, project.subject(spec), download=True).drawn()
        except AttentionError as error:
            refused[name] = error
            continue
        said = " ".join(in_words(drawing.part))
        assert drawing.html() and len(drawing.export("csv").splitlines()) > 1, name
        assert not {"None", "nan", "inf"} & set(said.split()), name
        has_classes = not REFUSED[kind] >= NO_CLASSES
        assert has_classes or not any(own in said for own in ("class", "× wrong")), name
    assert refused.keys() == REFUSED[kind]
    assert all(error.key for error in refused.values())


def arguments(kind):
    source, settings, keys = KINDS[kind]()
    return source, settings | keys | ({"text_pair": ROWS[0][1]} if kind in PAIRED else {})


def explained(kind, method=None):
    source, keys = arguments(kind)
    return explain(source, ROWS[0][0], method, **keys)


def shown(html):
    """All but the evidence and the legend, which an imported line words otherwise."""
    soup = parse(str(html))
    lines = soup.select(".attention-header, .attention-warning, .attention-listing")
    return weights_of(soup), [line.text for line in lines]


@pytest.mark.parametrize("kind", EXPLAINED)
def test_a_figure_s_block_and_its_line_of_json_draw_it_again(site, kind):
    found = explained(kind, "gradient")
    made = figure(found)
    assert "data-weight" in found._repr_html_()
    note = made.block.splitlines()[1].partition("settings: ")[2]
    site.settings = {"models": yaml.safe_load(note)}
    built = site.build(made.block)
    assert built.warnings == [] and shown(built.soup.figure) == shown(made.html)

    record = json.loads(found.to_json())
    assert record["format"] == (1 if kind == "classifier" else 2)
    assert json.loads(from_record(record).to_json()) == record
    again = from_record(json.loads(json.dumps(record, sort_keys=True)))
    assert json.loads(again.to_json()) == record
    assert not found.has_tokens or list(again.probabilities) == list(found.probabilities)
    aim = KINDS[kind]()[2]
    for keys in ({}, aim):
        assert shown(site.imported(record).figure(documents="all", **keys)) == shown(made.html)


@pytest.mark.parametrize("kind", EXPLAINED)
def test_the_command_says_what_the_model_gave(kind):
    source, keys = arguments(kind)
    pairs = [
        f"--set={n}={json.dumps(v) if n in ('prompt', 'labels') else v}" for n, v in keys.items()
    ]
    command = ["explain", f"--model={source}", f"--text={ROWS[0][0]}", *pairs]
    assert SAID.get(kind, "Prediction: ") in CliRunner().invoke(main, command).stdout
    assert (
        CliRunner().invoke(main, [*command, "--json"]).stdout.strip() == explained(kind).to_json()
    )


def test_queries_order_and_bound_by_score_unless_a_column_has_that_name(site):
    furnish(site, "regression")
    scores = {
        f"d{n}": explain(KINDS["regression"]()[0], row[0]).score for n, row in enumerate(ROWS)
    }
    ranked = sorted(scores, key=scores.get, reverse=True)
    assert list(drawn(site, documents={"sort": "score"}).subject.ids) == ranked
    least = (scores[ranked[1]] + scores[ranked[2]]) / 2
    drawing = drawn(site, documents={"sort": "-score", "score": {"min": least}})
    assert list(drawing.subject.ids) == ranked[1::-1]
    assert drawing.facts.broken_claims({"score": {"min": least}}) == []
    site.write("rows.csv", "id,text,score\na,good,2\nb,bad,1\n")
    assert list(drawn(site, documents={"sort": "score"}).subject.ids) == ["b", "a"]


SECOND = Path(__file__).parent.parent / "formats/2/explanations.jsonl"


def test_lines_of_format_2_open_whole(site):
    lines = [json.loads(line) for line in SECOND.read_text().splitlines()]
    assert len({line["task"] for line in lines}) == 9
    for line in lines:
        assert json.loads(from_record(line).to_json()) == line
        assert weights_of(site.imported(line).figure(documents="all"))
    shutil.copy(SECOND, site.root / "given.jsonl")
    assert "a file holds one task" in site.error(documents="all")


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"task": None}, "task"),
        ({"task": "regresion"}, "Did you mean 'regression'"),
        ({"score": float("nan")}, "score"),
        ({"focus": [3, 99]}, "a span of 'focus'"),
        ({"asked": ["zz"]}, "'asked'"),
        ({"output": None}, "needs 'output'"),
        (
            {"output_words": [{"span": [0, 1], "weights": [1], "output_weights": [0]}]},
            "4 'weights'",
        ),
    ],
)
def test_a_wrong_line_of_format_2_is_refused(change, said):
    lines = map(json.loads, SECOND.read_text().splitlines())
    with pytest.raises(AttentionError, match=said):
        from_record(next(line for line in lines if "output" in line) | change)
