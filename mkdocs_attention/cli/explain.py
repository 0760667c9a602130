"""`explain`: one text, in the terminal or as JSON."""

import codecs
import io
import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import click

from mkdocs_attention import api
from mkdocs_attention.cli.common import config_option, setting
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.evidence import EvidenceNote
from mkdocs_attention.figures.legends import quantity
from mkdocs_attention.figures.prompts import Unanswered
from mkdocs_attention.figures.verdicts import prediction_line, rule, with_probability
from mkdocs_attention.idioms.what_if.readings import Versions
from mkdocs_attention.render.words import in_words
from mkdocs_attention.site.explained import ExplainedTexts

FOR, AGAINST = (245, 140, 30), (70, 150, 235)
LISTED, LISTED_FOR_WORD = 8, 3
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@click.command()
@click.option("--model", required=True, help="A source, or a name from the config given by -f.")
@click.option(
    "--text",
    "texts",
    required=True,
    multiple=True,
    help="The text; - reads it from standard input. Repeat it to compare texts.",
)
@click.option("--method", help="By default attention, or occlusion for a model without any.")
@click.option("--target", help="The class or next token to explain, or the word to tag.")
@click.option(
    "--set", "pairs", multiple=True, metavar="KEY=VALUE", help="A block's or model's key."
)
@click.option(
    "--json", "as_json", is_flag=True, help="Print a line of the import format for each text."
)
@config_option
def explain(
    model: str,
    texts: tuple[str, ...],
    method: str | None,
    target: str | None,
    pairs: tuple[str, ...],
    as_json: bool,
    config: Path | None,
) -> None:
    """Weigh the words of a text, or of several versions of it."""
    keys: dict[str, Any] = {"source": model}
    root = Path.cwd()
    if config:
        from mkdocs_attention.hosts.sites import open_site

        with open_site(config) as site:
            project = site.project
        if model in project.settings.models:
            keys, root = project.settings.models[model].written(), project.root
    keys |= {"target": target, "method": method} | dict(map(setting, pairs))
    given = [_piped() if text == "-" else text for text in texts]
    with chdir(root):
        found = api.explain(keys.pop("source"), given if given[1:] else given[0], **keys)
        named = _versions(found if isinstance(found, list) else [found], bool(keys.get("swap")))
    for number, (name, own) in enumerate(named):
        if as_json:
            click.echo(_lossless(replace(own, id=name or own.id).to_json()))
            for warning in EvidenceNote([own]).warnings(_CONTROL.sub("\ufffd", name)):
                click.echo(warning.text, err=True)
        else:
            heading = click.style(_CONTROL.sub("\ufffd", f"[{name}]"), bold=True) + "\n"
            click.echo("\n" * bool(number) + heading * bool(name) + coloured(own))


def _versions(found: Sequence[Explanation], swaps: bool) -> list[tuple[str, Explanation]]:
    """Each with its name, and all for the target of the first."""
    made = [cast(api.Explained, own) for own in found]
    if swaps:
        return [
            (f"{own.id} {name}".strip(), each)
            for own in made
            for name, each in own.variants.items()
        ]
    if len(made) == 1:
        return [("", made[0])]
    subject = ExplainedTexts([(own, own.origin) for own in made])
    readings = Versions(subject).readings(subject.series[0], None)
    return [(own.case.id, cast(Explanation, own.case)) for own in readings]


def _piped() -> str:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict")
    try:
        return sys.stdin.read().strip()
    except UnicodeDecodeError:
        raise AttentionError("Standard input is not UTF-8: send it in that encoding.") from None


def _lossless(line: str) -> str:
    """JSON is read as UTF-8. In any other encoding, only its own escapes mean the same to all."""
    is_utf8 = codecs.lookup(sys.stdout.encoding or "utf-8").name == "utf-8"
    return line if is_utf8 else json.dumps(json.loads(line))


def coloured(explanation: Explanation) -> str:
    """The text on a shaded ground, then the top words, which survive a pipe without colour."""
    text = _CONTROL.sub("\ufffd", explanation.text)
    top = max(map(abs, explanation.weights)) or 1
    pieces, position = [], 0
    for (start, end), weight in zip(explanation.spans, explanation.weights, strict=True):
        strength = abs(weight) / top
        red, green, blue = (
            round(255 - (255 - c) * strength) for c in (AGAINST if weight < 0 else FOR)
        )
        word = text[start:end]
        shaded = click.style(word, fg=(0, 0, 0), bg=(red, green, blue)) if strength > 0.05 else word
        pieces += [text[position:start], shaded]
        position = end
    pieces.append(click.style(text[position:], dim=explanation.cut_short))
    words = [text[start:end] for start, end in explanation.spans]
    heaviest = ", ".join(
        f"{words[at]} {numbers.estimate(explanation.weights[at], explanation.error(at))}"
        for at in explanation.order[:LISTED]
    )
    evidence = EvidenceNote([explanation])
    lines = [
        *(click.style(_CONTROL.sub("\ufffd", line), bold=True) for line in _verdict(explanation)),
        "",
        "".join(pieces),
        "",
        _CONTROL.sub("\ufffd", f"{quantity(explanation, explanation.target)}: {heaviest}"),
        *(click.style(warning.text, bold=True) for warning in evidence.warnings()),
        *(sentence for _, sentence in evidence.sampling()),
    ]
    if explanation.prompt and isinstance(share := explanation.evidence.get("special_share"), float):
        lines.append(f"{numbers.share(share)} of the weight fell on the prompt.")
    if explanation.output_words:
        lines += ["", *(_CONTROL.sub("\ufffd", line) for line in _output_words(explanation))]
    if explanation.cut_short:
        side = "last" if any(find_words(text[: explanation.spans[0][0]])) else "first"
        lines.append(f"The model read the {side} {numbers.counted(len(words), explanation.unit)}.")
    return "\n".join(lines)


def _verdict(found: Explanation) -> Iterator[str]:
    if found.has_classes and found.score is None:
        chances = sorted(found.probabilities.items(), key=lambda item: -item[1])[:LISTED]
        verdict = ", ".join(with_probability(name, value) for name, value in chances)
        ruled = "" if found.threshold is None else f"; it predicts {rule(found)}"
        yield f"Prediction: {found.prediction} ({verdict}{ruled})"
    elif said := prediction_line(found):
        yield from in_words(said)
    if unanswered := Unanswered([found], quotes=True).line():
        yield from in_words(unanswered)


def _output_words(found: Explanation) -> Iterator[str]:
    """Each with its probability, and the words that weigh most for it."""
    names = [*found.words, *(f"[{own.word}]" for own in found.output_words)]
    yield "Each word of the output, and what weighs most for it. Its earlier words are in brackets."
    width = max(len(own.word) for own in found.output_words)
    for own in found.output_words:
        weights = [*own.weights, *own.output_weights[:-1]]
        order = sorted(range(len(weights)), key=lambda at: -abs(weights[at]))[:LISTED_FOR_WORD]
        errors = own.errors or [0.0] * len(weights)
        heaviest = ", ".join(
            f"{names[at]} {numbers.estimate(weights[at], errors[at])}" for at in order
        )
        yield f"{own.word:<{width}} {numbers.chance(own.probability):>8}  ← {heaviest}"
