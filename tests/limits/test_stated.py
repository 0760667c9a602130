"""Each number in the manual's table of limits: one more is refused, by an error that names it."""

import re
from functools import partial
from math import ceil, isqrt

import pytest
from click.testing import CliRunner
from PIL import Image

from mkdocs_attention import AttentionError, explain, figure
from mkdocs_attention.cli.main import main
from mkdocs_attention.site.project import Project
from tests import tiny_models
from tests.conftest import REPOSITORY
from tests.export.checks import weighted
from tests.language.support import decoder
from tests.limits.oracle import GRID, MATRIX, as_block, place
from tests.sites import block, line

MODELS = """
from lexicon import model

def boundless(texts):
    return model.predict(texts)

boundless.labels = model.labels
"""


def stated():
    table = (REPOSITORY / "site_src/manual/scale.md").read_text().partition("## Limits")[2]
    rows = re.findall(r"^\| (.+) \| (.*\d.*) \|$", table, re.MULTILINE)
    return {what: re.findall(r"\d+(?:,\d+)*", most) for what, most in rows}


def written(source):
    """A case takes a site and a number, and gives the refusal."""
    return lambda site, n: place(Project(site.settings, site.root), source(n)).detail


def lexicon(keys, documents=lambda n: ()):
    def case(site, n):
        site.write("models.py", MODELS)
        site.settings["models"]["boundless"] = "models:boundless"
        site.write("reviews.csv", "\n".join(["text", "good", *documents(n)]))
        return written(lambda n: as_block({"model": "lexicon"} | keys(n)))(site, n)

    return case


def documents(idiom):
    return lexicon(lambda n: {"documents": "all", "idiom": idiom}, lambda n: ["good"] * (n - 1))


def imported(lines, **keys):
    def case(site, n):
        site.imported(*lines(n))
        return written(lambda n: as_block({"documents": "all"} | keys))(site, n)

    return case


def classes(count):
    return {str(number): 0 for number in range(count)}


def heads(count, side):
    return [MATRIX | {"rows": ["a"] * side, "matrix": [[[0] * side] * side] * count}]


def series(site, n, **keys):
    site.settings["models"] = {f"m{at}": "lexicon:model" for at in range(n)}
    return site.error(model=list(site.settings["models"]), text="a", **keys)


def long_line(site, n):
    with (site.imported().root / "given.jsonl").open("wb") as file:
        file.truncate(n)
    return site.error(documents="all")


def transformer(idiom, units, words):
    def case(site, n):
        sizes = {"hidden_size": units(n), "num_hidden_layers": 1, "num_attention_heads": 1}
        tiny_models.build(site.root / "tiny", limit=512, **sizes)
        site.settings["models"] = {"tiny": "tiny"}
        whole, rest = divmod(words(n), 500)
        site.write("reviews.csv", "\n".join(["text", *["a " * 500] * whole, "a " * rest]))
        return site.error(documents="all", idiom=idiom)

    return case


def states_values(site, n):
    """The error gives the limit in words, for this many units."""
    error = transformer("states", lambda n: 1000, lambda n: ceil(n / 1000))(site, n)
    return f"{int(re.search(r'at most ([0-9,]+) words', error)[1].replace(',', '')) * 1000:,}"


def factors(site, n):
    tiny_models.build(site.root / "tiny", limit=n + 2)
    with pytest.raises(AttentionError) as refusal:
        figure(explain(site.root / "tiny", "a " * n), "factors")
    return str(refusal.value)


def picture(site, n):
    Image.new("1", (isqrt(n) + 1, isqrt(n) + 1)).save(site.root / "white.png")
    return site.imported(GRID).error(document="g", idiom="image")


def png(site, n):
    """At 50 inches a PNG is 15,000 pixels wide, and a line of text is 61 high."""
    lines = ceil(n / 15_000 / 60)
    with pytest.raises(AttentionError) as refusal:
        figure(weighted("a\n" * lines)).save(site.root / "tall.png", "50in")
    return str(refusal.value)


def views(site, n):
    site.imported(*(line("a", id=str(at)) for at in range(ceil(n / 5))))
    site.configure(block(documents="all", idiom="all"))
    return site.command("export", "--all-views", "--out", str(site.root / "out")).output


def train(site, *arguments):
    rows = "".join(f"{word} {'a' * n},{word}\n" for word in ("good", "bad") for n in range(1, 21))
    arguments = [
        site.write("rows.csv", f"text,label\n{rows}"),
        "--out",
        site.root / "m",
        *arguments,
    ]
    return CliRunner().invoke(main, ["train", *map(str, arguments)]).output


def vectors(site, n):
    return train(site, "--vectors", site.write("vectors.txt", "good" + " 1" * n))


def sampled(words):
    return {"text": "a " * words, "window": "chunks", "method": "shap", "samples": 100_000}


def traces(n):
    """Five idioms, and 200 words of output."""
    spans, count = [[2 * at, 2 * at + 1] for at in range(200)], ceil(n / 1000)
    output = {"text": "b " * 200, "spans": spans, "log_probabilities": [-1] * 200}
    words = [
        {"span": span, "weights": [1] * count, "output_weights": [1] * number}
        for number, span in enumerate(spans, 1)
    ]
    fields = {"format": 2, "task": "text-generation", "output": output, "output_words": words}
    return [line("a " * count, **fields)]


def lens_cells(site, n):
    """Twenty targets, two layers, and over fifty columns for each document."""
    site.settings["models"] = {"tiny": str(decoder())}
    site.write("reviews.csv", "\n".join(["text", *["good " * 55] * ceil(n / 2000)]))
    targets = [*"abcdefghijklmnopqrst"]
    return site.error(documents="all", idiom="layers", positions=50, target=targets)


CASES = {
    "Characters in a block": [written(lambda n: "text: ".ljust(n, "a"))],
    "Values in a block": [written(lambda n: f"documents: [{'a,' * n}]")],
    "Depth of nesting": [written(lambda n: f"text: {'[' * n}{']' * n}")],
    "Characters in a caption": [lexicon(lambda n: {"text": "a", "caption": "a" * n})],
    "Models × methods": [series],
    "Targets": [
        imported(lambda n: [line("a", method="lime", probabilities=classes(n))], target="all")
    ],
    "Characters in a document": [lexicon(lambda n: {"document": "2"}, lambda n: ["a" * n])],
    "Chunks of a document": [lexicon(lambda n: {"text": "a " * 12 * n, "window": "chunks"})],
    "`samples`": [lexicon(lambda n: {"text": "a", "method": "lime", "samples": n})],
    "`steps`": [lexicon(lambda n: {"text": "a", "method": "integrated-gradients", "steps": n})],
    "Samples × the words": [
        lexicon(lambda n: {"model": "boundless", "text": "a " * (isqrt(n) + 1)})
    ],
    "Samples × the chunks": [lexicon(lambda n: sampled(12 * ceil(n / 100_000)))],
    "Samples over a block's": [
        lexicon(
            lambda n: {"documents": "all", "idiom": "position", "method": "lime", "samples": 10**5},
            lambda n: ["good"] * (n // 10**5),
        )
    ],
    "Tokens to `generate`": [lexicon(lambda n: {"text": "a", "generate": n})],
    "`labels`": [lexicon(lambda n: {"text": "a", "prompt": "{text}", "labels": [*classes(n)]})],
    "Phrases": [
        lexicon(lambda n: {"text": "a", "unit": [f"a {at}" for at in range(n)]}),
        lexicon(lambda n: {"text": "a", "unit": ["a ".ljust(n, "a")]}),
    ],
    "Documents in a picker": [documents("bar")],
    "Views in a figure": [
        imported(
            lambda n: [
                line("a", id=str(at), method="lime", probabilities=classes(20))
                for at in range(ceil(n / 100))
            ],
            target="all",
            idiom="all",
        )
    ],
    "Weighted words": [imported(lambda n: [line("a " * ceil(n / 5))], idiom="all")],
    "Weights for the words": [imported(traces, idiom="all")],
    "`heatmap`": [
        documents("heatmap"),
        imported(lambda n: [line("a " * n)], idiom="heatmap", words="a"),
    ],
    "`metrics`": [
        imported(lambda n: [line("a", probabilities=classes(n), label="0")], idiom="metrics")
    ],
    "`threshold`": [partial(series, idiom="threshold")],
    "`edits`": [lexicon(lambda n: {"text": "a", "idiom": "edits", "append": [*classes(n)]})],
    "`plausibility`": [lexicon(lambda n: {"text": "a", "idiom": "plausibility", "top": n})],
    "Words or phrases in `swap`": [
        lexicon(lambda n: {"text": "a", "swap": dict.fromkeys(classes(n), "b")}),
        lexicon(lambda n: {"text": "a", "swap": {"a": "b" * n}}),
    ],
    "Variants": [
        lexicon(lambda n: {"text": "a", "swap": {"a": [*classes(n - 1)]}}),
        lexicon(
            lambda n: {"documents": "all", "swap": {"good": [*classes(99)]}},
            lambda n: ["good"] * (n // 100),
        ),
    ],
    "Texts shown": [lexicon(lambda n: {"text": [*classes(n)]})],
    "`matrix`": [
        imported(lambda n: heads(1, n), idiom="heads"),
        imported(lambda n: heads(n, 1), idiom="heads"),
        imported(lambda n: heads(ceil(n / 300**2), 300), idiom="heads"),
    ],
    "`states`": [
        documents("states"),
        transformer("states", lambda n: n, lambda n: 1),
        states_values,
        lexicon(
            lambda n: {"model": "demo", "text": "a", "idiom": "states", "tracks": [*"abcdefgh"[:n]]}
        ),
    ],
    "`factors`": [factors],
    "`layers`": [lexicon(lambda n: {"text": "a", "idiom": "layers", "positions": n}), lens_cells],
    "`projection`": [documents("projection")],
    "`image`": [
        imported(lambda n: [GRID | {"grid": [[[0]]] * n}], idiom="image"),
        imported(lambda n: [GRID | {"grid": [[0] * n]}], idiom="image"),
        picture,
    ],
    "Documents in `matrix`": [documents("matrix")],
    "Characters in an imported line": [long_line],
    "Classes in an imported file": [imported(lambda n: [line("a", probabilities=classes(n))])],
    "Pixels in an exported PNG": [png],
    "Pictures of one figure": [views],
    "`train`": [lambda site, n: train(site, "--words", n), vectors],
}


@pytest.mark.parametrize("what", stated())
def test_one_more_than_the_manual_allows_is_refused(site, what):
    (cases,) = (cases for start, cases in CASES.items() if what.startswith(start))
    for case, most in zip(cases, stated()[what], strict=True):
        refusal = case(site, int(most.replace(",", "")) + 1)
        assert re.search(rf"(?<![\d,:]){most.replace(',', ',?')}(?!,?\d)", refusal), refusal
