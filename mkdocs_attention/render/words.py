"""A figure in words, for text and manual pages. It says no more than a picture of it shows."""

from collections.abc import Iterator

from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.legends import quantity
from mkdocs_attention.figures.parts import Line, Part, Picture, Pinned, Stack, Tabular
from mkdocs_attention.figures.prose import Prose, visible
from mkdocs_attention.render.paper import leaves, on_paper

RANKED = 10
_ONE_LINE = dict.fromkeys(range(32), " ")


def in_words(part: Part) -> list[str]:
    printed = on_paper(part)
    said = list(_lines(printed))
    # A header leaves out a title that the running text starts with.
    texts = (own.explanation for own in leaves(printed) if isinstance(own, Prose))
    titles = dict.fromkeys(own.title for own in texts if own.passage.body_at)
    said[:0] = (title for title in titles if title not in said)
    return list(filter(None, (line.translate(_ONE_LINE).strip() for line in said)))


def _lines(part: str | Part | None) -> Iterator[str]:
    match part:
        case str():
            yield part
        case Line():
            yield part.text
        case Prose(chances=[_, *_]):
            pairs = zip(part.explanation.words, part.chances, strict=True)
            yield " ".join(f"{visible(word)} ({numbers.share(chance)})" for word, chance in pairs)
            if part.explanation.weights:
                yield _ranking(part)
        case Prose():
            yield _ranking(part)
        case Picture():
            yield part.label
        case Pinned():
            yield part.body.label
        case Tabular():
            for row in part.rows:
                first, *cells = (" ".join(_lines(cell)) for cell in row)
                named = zip(part.headings[1:], cells, strict=False)
                yield f"{first}: {', '.join(map(' '.join, named))}"
        case Stack():
            lines = [line for child in part.parts for line in _lines(child)]
            is_number = part.parts and getattr(part.parts[0], "role", "") == "figure"
            yield from [": ".join(reversed(lines))] if is_number else lines


def _ranking(prose: Prose) -> str:
    found, words = prose.explanation, prose.explanation.words
    shown = {index for _, index, _ in prose.words}
    heaviest = [index for index in found.order if index in shown][:RANKED]
    ranked = ", ".join(f"{words[at]} {numbers.weight(found.weights[at])}" for at in heaviest)
    return f"{prose.quantity or quantity(found, found.target)}: {ranked}"
