"""Seeded and bounded. ATTENTION_FUZZ=20 makes each run twenty times as long."""

import csv
import io
import json
import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_attention.analyses.registry import METHODS
from mkdocs_attention.corpus.query import QUERY_KEYS
from mkdocs_attention.idioms.registry import IDIOMS, IN_TEXT, load_idiom
from mkdocs_attention.site.spec import COMMON_KEYS
from tests.language.support import decoder
from tests.limits.oracle import GRID, MATRIX, as_block, check, furnish, running_texts
from tests.sites import Site, line

LENGTH = int(os.environ.get("ATTENTION_FUZZ", "1"))
PIECES = [
    *("good", "dull", "plot", "not", "a", "3.5", "don't", "COVID-19", ":(", "www.a.b/c?d=1"),
    *("<script>", "</svg>", "<a onclick=x>", "&amp;", "]]>", "<!--", '"', "'", "\\", "{{y}}", "%s"),
    *(
        "Café",
        "e\u0301",
        "\u0301",
        "İ",
        "ß",
        "🙂",
        "👩‍👩‍👧",
        "🇫🇮",
        "हिन्दी",
        "这部",
        "هذا",
        "\u0600",
    ),
    *("\u200b", "\u202e", "\xad", "\ufeff", "\uffff", "\x02", "\x0c", "\x85", "\u2028", "\t"),
    *(" ", " ", " ", " ", ". ", "\n", "\n\n", "\r\n", "x" * 70, "[SEP]", "*", "`", "=1+1"),
]
ODD = [
    *(None, True, "", " ", "all", "auto", "nan", "inf", "-0", "1e400", "²", "../x", "/", "\x00"),
    *(0, 1, -1, 2, 0.5, 1e-320, 1e30, 10**40, [], [[]], [None], ["a", "a"], {}, {"min": 2}),
    *({"a": {"b": []}}, {"min": 1, "max": 0}),
]
FACTS = ["prediction", "probability", "probability.good", "truth", "title", "top", "top-0"]
FACTS += ["top.good", "weight.good", "rank", "agreement", "accuracy", "first", "documents", "."]
WORDS = ["good", "plot", "plot-2", "the plot", "bad", "label", "year", "id", "-year", "-confidence"]


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("fuzz"))
    return site, furnish(site, decoder=str(decoder()))


def some_text(chance):
    return "".join(chance.choices(PIECES, k=chance.choice([1, 2, 5, 12, 40])))


def fitting(schema, chance):
    """A value of the right type, often at the edge of its range."""
    if "anyOf" in schema:
        return fitting(chance.choice(schema["anyOf"]), chance)
    if "enum" in schema:
        return chance.choice(schema["enum"])
    if "items" in schema:
        return [fitting(schema["items"], chance) for _ in range(chance.randint(1, 2))]
    if "minimum" in schema:
        least, most = schema["minimum"], min(schema["maximum"], 200)
        return min(max(chance.choice([least, most, -1, 0, 1, 2, 3]), least), most)
    if "properties" in schema:
        return {chance.choice(["min", "max"]): chance.random()}
    return chance.choice([*WORDS, some_text(chance)])


def some_keys(definitions, chance, share):
    return {
        k.name: fitting(k.kind.schema(), chance) for k in definitions if chance.random() < share
    }


def some_block(idiom, chance):
    model = chance.choice(["lexicon", "lstm", "lstm", "given", ["lexicon", "lstm"]])
    if idiom == "image" or (idiom in ("matrix", "node-link", "heads") and chance.random() < 0.7):
        model = "given"
    if idiom == "layers" and chance.random() < 0.9:
        model = "decoder"
    keys = {"model": model, "idiom": idiom if chance.random() < 0.9 else [idiom, "ranking"]}
    keys |= chance.choice(
        [
            {"document": chance.choice("abcde")},
            {"documents": chance.choice(["all", ["b", "a"], some_keys(QUERY_KEYS, chance, 0.15)])},
            {"documents": "all"},
            {"text": some_text(chance)},
            {"text": some_text(chance), "text_pair": some_text(chance)},
        ]
    )
    if model == "given":
        own = {"image": "g", "matrix": "m", "node-link": "m", "heads": "m"}.get(idiom, "a")
        keys = {"model": model, "idiom": idiom, "document": own}
    elif chance.random() < 0.6:
        keys["method"] = chance.sample(list(METHODS), chance.choice([1, 1, 2]))
        for name in keys["method"]:
            keys |= {"samples": 10} if name in ("lime", "shap") else {}
            keys |= some_keys(METHODS[name].keys, chance, 0.2)
        keys |= {"target": chance.choice(["all", "good"])} if chance.random() < 0.2 else {}
    free = ("unit", "window", "layout", "caption", "reveal", "download")
    keys |= some_keys((key for key in COMMON_KEYS if key.name in free), chance, 0.25)
    keys |= some_keys(load_idiom(idiom).keys, chance, 0.35)
    if idiom == "plausibility" and chance.random() < 0.8:
        keys["rationale"] = "given"
    if chance.random() < 0.15:
        keys["width"] = chance.choice(["4cm", "200", "3000px", "1"])
    if chance.random() < 0.15:
        keys["expect"] = {chance.choice(FACTS): chance.choice([*ODD, *WORDS])}
    if chance.random() < 0.2:
        keys[chance.choice([*keys, *(key.name for key in COMMON_KEYS)])] = chance.choice(ODD)
    return keys


@pytest.mark.parametrize("idiom", IDIOMS)
def test_blocks_of_every_idiom(workshop, idiom):
    chance, drawn = random.Random(idiom), 0
    for tried in range(100 * LENGTH):
        if drawn and tried >= 14 * LENGTH:  # Some idioms refuse most blocks.
            break
        print(source := as_block(some_block(idiom, chance)))
        drawn += check(workshop[1], source) is not None
    assert drawn


def test_every_key_with_every_odd_value(workshop):
    cases = [({}, key) for key in COMMON_KEYS]
    cases += [({"idiom": name}, key) for name in IDIOMS for key in load_idiom(name).keys]
    cases += [({"method": name}, key) for name in METHODS for key in METHODS[name].keys]
    chance = random.Random(0)
    for keys, key in {id(key): (keys, key) for keys, key in cases}.values():
        for value in chance.sample(ODD, min(len(ODD), 4 * LENGTH)):
            print(source := as_block({"model": "lstm", "document": "a"} | keys | {key.name: value}))
            check(workshop[1], source)


def test_mangled_yaml(workshop):
    chance = random.Random(0)
    marks = [*PIECES, *"[]{}:,-?|>&!#%@\r\0", "\n  ", "\n---\n", "\n...\n", '"\\ud800"', '"\\0"']
    for _ in range(150 * LENGTH):
        source = "model: lexicon\ndocuments: {limit: 1}\nid: x\ncaption: c\nexpect: {top: [a]}\n"
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(source))
            source = source[:at] + chance.choice(marks) + source[at + chance.randint(0, 3) :]
        print(ascii(source))
        check(workshop[1], source)


TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@settings(max_examples=60 * LENGTH)
@given(
    TEXTS,
    st.sampled_from(IN_TEXT),
    st.sampled_from(["word", "token", "sentence"]),
    st.sampled_from(["lexicon", "lstm"]),
)
def test_any_text_is_shown_as_typed(workshop, text, idiom, unit, model):
    text = f"good {text}"
    keys = {"model": model, "text": text, "idiom": idiom, "unit": unit}
    typed = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
    assert running_texts(check(workshop[1], as_block(keys))) == [typed]


def test_odd_ids_titles_and_labels_of_a_corpus(workshop):
    (site, project), chance = workshop, random.Random(0)
    original, drawn = (site.root / "reviews.csv").read_text(), 0
    for idiom in [name for name in IDIOMS if name != "image"] * LENGTH:
        rows = [
            [f"{n}{some_text(chance)}", *(some_text(chance) for _ in "ttr"), chance.choice(labels)]
            for n, labels in enumerate([["good"], ["bad"], ["", "good"], ["bad", "Good"]])
        ]
        csv.writer(table := io.StringIO()).writerows(
            [["id", "title", "text", "reason", "label"], *rows]
        )
        site.write("reviews.csv", table.getvalue())
        project.refresh()
        print(idiom, ascii(rows))
        drawn += check(project, f"model: lstm\ndocuments: all\nidiom: {idiom}") is not None
    site.write("reviews.csv", original)
    project.refresh()
    assert drawn > 5


def test_what_longer_runs_have_found(site):
    site.imported(line("a\r\nb") | {"spans": [[1, 2]], "weights": [1]})
    assert "covers only line ends" in site.error(documents="all")
    project = furnish(site)
    site.imported(line("a\x02b") | {"spans": [[0, 3]], "weights": [1]})
    assert check(project, "model: given\ndocuments: all\nidiom: heatmap") is not None


def some_line(chance):
    text = f"a{some_text(chance)}\ud800"[: chance.choice([-1, 99])]
    starts = chance.choices(range(len(text)), k=chance.randint(1, 6))
    sizes = chance.choice([[0], [1], [-1, 0.3, 0], [5e-324, 1e-310], [1e30, -1e30, 1e-30]])
    classes = [some_text(chance) for _ in range(chance.choice([1, 2, 3]))]
    record = line(text) | {
        "spans": [[at, chance.randint(at + 1, min(at + 6, len(text)))] for at in starts],
        "weights": chance.choices(sizes, k=len(starts)),
        "probabilities": {name: chance.choice([0, 1, 0.5]) for name in classes},
    }
    optional = {
        "method": chance.choice([*METHODS, some_text(chance)]),
        "title": some_text(chance),
        "reason": some_text(chance),
        "label": chance.choice([classes[0], classes, [], "other"]),
        "target": chance.choice([*classes, "other"]),
        "positive": classes[0],
        "threshold": chance.choice([0.5, 1, 7, float("nan")]),
        "multi_label": True,
        "pair_at": chance.randrange(len(text) + 1),
        "evidence": {
            chance.choice(["fit", "samples", "residual", "baseline", "chunks", "unknown_share"]): (
                chance.choice(ODD)
            )
        },
    }
    return record | {name: value for name, value in optional.items() if chance.random() < 0.3}


def test_lines_of_the_import_format(workshop):
    (site, project), chance = workshop, random.Random(0)
    original, drawn = (site.root / "given.jsonl").read_text(), 0
    for _ in range(180 * LENGTH):
        idiom = chance.choice(list(IDIOMS)[:17])
        lines = [some_line(chance) for _ in range(chance.choice([1, 1, 3]))]
        if idiom == "image":
            lines = [
                GRID | {"grid": [[chance.choice([0, 5e-324, 1e30])]], "alt": some_text(chance)}
            ]
        elif idiom in ("matrix", "node-link", "heads"):
            matrix = [chance.choices([0, 5e-324, 1, 1e30], k=2) for _ in "ab"]
            lines = [MATRIX | {"rows": chance.choices(["", 7, *PIECES], k=2), "matrix": matrix}]
        if chance.random() < 0.25:
            lines[0][chance.choice([*lines[0], "names", "columns"])] = chance.choice(ODD)
        site.write("given.jsonl", "".join(json.dumps(record) + "\n" for record in lines))
        project.refresh()
        keys = {"model": "given", "documents": "all", "idiom": idiom}
        keys |= some_keys(load_idiom(idiom).keys, chance, 0.2)
        keys |= {"unit": chance.choice(["word", "token", "sentence"])}
        print(keys, ascii(lines))
        drawn += check(project, as_block(keys)) is not None
    site.write("given.jsonl", original)
    project.refresh()
    assert drawn > 40
