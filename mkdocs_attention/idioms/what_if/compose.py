"""Stands in for the usual views of documents, where a block has `swap` or is `aligned`."""

from collections.abc import Sequence

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.text.words import count_words
from mkdocs_attention.figures import header
from mkdocs_attention.figures.facets import facet
from mkdocs_attention.figures.parts import Controls, Panels, Part, Stack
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
    copies = len(subject.series) * len(subject.targets) * len(idioms)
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
    if subject.aligned:
        return Together(each[0], idioms, layout, scales).part()
    drawings = [Swapping(own, idioms, layout, scales) for own in each]
    parts = [own.part() for own in drawings]
    cases = [own.versions.readings(own.models[0], subject.targets[0])[0].said for own in drawings]
    if len(parts) == 1:
        return facet({"document": cases[0].id}, parts[0])
    picker = header.document_picker(cases)
    panels = [facet({"document": id}, part) for id, part in zip(picker.keys, parts, strict=True)]
    return Stack([Controls([picker]), Panels("document", panels)], "section")
