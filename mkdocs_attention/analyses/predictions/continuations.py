"""The likeliest next tokens, and the probability of those that the block names."""

from collections.abc import Iterator, Sequence
from math import exp

from mkdocs_attention.analyses.base import Job, Request
from mkdocs_attention.analyses.progress import progress
from mkdocs_attention.analyses.reading import read
from mkdocs_attention.analyses.scores import finite
from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.results.language import BLANKS, Candidate, NextToken
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.targets import Continuations
from mkdocs_attention.core.tasks import TEXT_TO_TEXT
from mkdocs_attention.core.text.spacing import Joined, following
from mkdocs_attention.models.base import Model, Window
from mkdocs_attention.models.capabilities import Predicts, Writes, require

LIKELIEST = 10


def run(model: Model, request: Request, jobs: Sequence[Job]) -> Iterator[NextToken]:
    writer = require(model, Writes)
    aim = request.aim
    typed = tuple(_as_read(text) for text in (aim.target, aim.against) if text is not None)
    with progress("Predicting", len(jobs), "text") as bar:
        for job in jobs:
            reading = read(model, job.passage, "first", Continuations(typed))
            (window,) = reading.windows
            if len(set(window.continuations)) < len(typed):
                raise SafeError("'target' and 'against' are the same to the model.", key="against")
            logs = finite(require(model, Predicts).logits([window]))[0].tolist() if typed else []
            found: dict[tuple[int, ...], Candidate] = {}
            asked = zip(window.continuations, typed, map(exp, logs), strict=True)
            for ids, text, chance in [*asked, *writer.likeliest(window, LIKELIEST)]:
                name = token_name(text, ids, [each.name for each in found.values()])
                is_plain = text in typed or _is_plain(text, job.passage.text, model.info)
                found.setdefault(
                    ids, Candidate(name, ids, chance, "" if is_plain else _exact(text))
                )
            names = [each.name for each in found.values()][: len(typed)]
            ranked = sorted(found.values(), key=lambda each: -each.probability)
            yield NextToken(ranked, names, window.extent, reading.cut_short)
            bar.update()


def likeliest_names(model: Model, window: Window, count: int) -> tuple[tuple[str, float], ...]:
    found: dict[str, float] = {}
    for ids, text, chance in require(model, Writes).likeliest(window, count):
        found[token_name(text, ids, list(found))] = chance
    return tuple(found.items())


def token_name(text: str, ids: Sequence[int], taken: Sequence[str] = ()) -> str:
    """Without its space, unless that is all there is, or all that tells it from another."""
    plain = text.strip() or text.translate(BLANKS)
    if not any(map(str.isprintable, plain)):
        plain = " ".join(f"U+{ord(sign):04X}" for sign in plain)
    names = (name for name in (plain, _exact(text)) if plain and name not in taken)
    return next(names, f"{plain} (token {ids[0]})".strip())


def _exact(text: str) -> str:
    """With its white space in sight, or with a sign that it goes on from the last word."""
    return ("" if text[:1].isspace() else "…") + text.translate(BLANKS)


def _as_read(typed: str) -> str:
    """The reverse of `_exact`."""
    text = typed.translate({ord(sign): blank for blank, sign in BLANKS.items()})
    return Joined(text[1:]) if text.startswith("…") and text[1:].strip("… ") else text


def _is_plain(token: str, text: str, info: ModelInfo) -> bool:
    """Whether it is what its name would stand for in a block, after this text."""
    if not any(map(str.isprintable, plain := token.strip())):
        return False
    before = (info.prompt or "{text}").replace("{text}", text).rstrip(" ")
    return info.task == TEXT_TO_TEXT or following(before, plain) == token
