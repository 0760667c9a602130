"""Stands in for the usual views of documents, where a block has `swap` or is `aligned`."""

from collections.abc import Sequence

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.text.words import count_words
from mkdocs_attention.figures import header
from mkdocs_attention.figures.facets import facet
from mkdocs_attention.figures.parts import Controls, Panels, Part, Stack
from mkdocs_attention.idioms import switches
from mkdocs_attention.idioms.base import Chosen
from mkdocs_attention.idioms.limits import check_marks
from mkdocs_attention.idioms.subject import Subject
from mkdocs_attention.idioms.what_if.drawing import Scales
from mkdocs_attention.idioms.what_if.readings import Versions
from mkdocs_attention.idioms.what_if.swapping import Swapping
from mkdocs_attention.idioms.what_if.together import Together
from mkdocs_attention.idioms.what_if.variants import Variants, check_swaps

MOST_TOGETHER = 8


def check_versions(subject: Subject, idioms: Sequence[Chosen]) -> None:
    """Before any model runs."""
    whole = [idiom.name for idiom, _ in idioms if idiom.covers_block(subject)]
    if subject.aligned and subject.swaps:
        raise SafeError("Give either 'swap' or 'aligned'.", key="aligned")
    if subject.aligned and subject.count > MOST_TOGETHER:
        raise SafeError(f"At most {MOST_TOGETHER} texts are shown together.", key="text")
    if not subject.swaps:
        return
    if whole:
        raise SafeError(
            f"'{whole[0]}' takes no 'swap'. To compare versions of a text in it, list them in "
            "'text'.",
            key="swap",
        )
    check_swaps(subject.swaps, subject.passages)
    copies = (
        len(subject.series) * len(subject.targets) * sum(switches.count(own) for _, own in idioms)
    )
    for model in subject.models:
        sizes = [len(Variants(own, subject.swaps)) * copies for own in subject.passages]
        if sum(n * len(own.text) for n, own in zip(sizes, subject.passages, strict=True)) > 10**6:
            words = map(count_words, subject.texts(read_by=model))
            check_marks(sum(n * count for n, count in zip(sizes, words, strict=True)))


def versions_of(subject: Subject, idioms: Sequence[Chosen]) -> list[Versions]:
    weighs = any(idiom.draw_weights for idiom, _ in idioms)
    places = range(subject.count if subject.swaps else 1)
    return [Versions(subject, place, weighs=weighs) for place in places]


def versions_part(subject: Subject, idioms: Sequence[Chosen], layout: str) -> Part:
    each = versions_of(subject, idioms)
    scales = Scales(each, layout)
    pickers = switches.pickers(options for _, options in idioms)
    if subject.aligned:
        whole = Together(each[0], idioms, layout, scales).part()
    else:
        drawings = [Swapping(own, idioms, layout, scales) for own in each]
        cases = [own.original for own in drawings]
        ids = header.document_keys(cases) if cases[1:] else [cases[0].id]
        pairs = zip(ids, drawings, strict=True)
        whole = Panels("document", [facet({"document": id}, own.part()) for id, own in pairs])
        pickers[:0] = [header.document_picker(cases)] if cases[1:] else []
    return Stack([Controls(pickers) if pickers else None, whole], "section")
