"""Arranges a block's documents, series, targets and idioms into one tree of parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.facets import Level, facet, in_turn
from mkdocs_attention.figures.parts import Controls, Line, Panels, Part, Picker, SmallPrint, Stack
from mkdocs_attention.idioms import prompted
from mkdocs_attention.idioms.base import Chosen, Fact, Scope, View
from mkdocs_attention.idioms.limits import check_limits
from mkdocs_attention.idioms.per_document import DocumentViews
from mkdocs_attention.idioms.subject import CASES, COMPARABLE_WEIGHTS, Need, Subject


def compose(
    subject: Subject, idioms: Sequence[Chosen], layout: str, *, editable: bool = False
) -> View:
    idioms = _as_drawn(subject, idioms)
    titled, parts, facts = len(idioms) > 1, list[Part](), dict[str, Fact]()
    if len(subject.targets) > 1:
        targets = list(map(str, subject.targets))
        parts.append(Controls([Picker("target", "Explain", targets, evident=True)]))
    above: list[object] = []
    for at_once, run in groupby(idioms, key=lambda chosen: chosen[0].covers_block(subject)):
        if at_once:
            for chosen in run:
                analyses = [need.analysis for need in chosen[0].needs(chosen[1])]
                introduced = subject.count == 1 and analyses in above
                parts.append(_block(subject, chosen, layout, titled, introduced, facts))
                above.append(analyses)
        elif subject.has_versions:
            from mkdocs_attention.idioms.what_if.compose import versions_part

            parts.append(versions_part(subject, list(run), layout))
        else:
            views = DocumentViews(subject, list(run), layout, titled=titled, editable=editable)
            parts.append(views.part())
    parts += prompted.of_figure(subject, idioms)
    if omitted := [Line(note, "note") for note in _omissions(subject)]:
        parts.append(SmallPrint(omitted))
    return View(parts[0] if len(parts) == 1 else Stack(parts), facts)


def fetch_all(subject: Subject, idioms: Sequence[Chosen]) -> None:
    """Has all that `compose` would read computed and stored."""
    idioms = _as_drawn(subject, idioms)
    if subject.has_versions:
        from mkdocs_attention.idioms.what_if.compose import versions_of

        each = [chosen for chosen in idioms if not chosen[0].covers_block(subject)]
        for versions in versions_of(subject, each) if each else ():
            versions.fetch()
        idioms = [chosen for chosen in idioms if chosen not in each]
    for need in _needs(subject, idioms):
        subject.fetch(need)


def _as_drawn(subject: Subject, idioms: Sequence[Chosen]) -> list[Chosen]:
    """Refuses a block that is past a limit."""
    found = [(idiom.drawing(subject), options) for idiom, options in idioms]
    if subject.has_versions:
        from mkdocs_attention.idioms.what_if.compose import check_versions

        # Versions of a text are never pooled.
        found = [(replace(i, draw_block=None) if i.draw_weights else i, own) for i, own in found]
        check_versions(subject, found)
    check_limits(subject, found)
    return found


def _needs(subject: Subject, idioms: Sequence[Chosen]) -> list[Need]:
    """Each once."""
    found: list[Need] = []
    for idiom, options in idioms:
        in_text = idiom.draw_weights and not idiom.covers_block(subject)
        found += [COMPARABLE_WEIGHTS] if in_text else idiom.needs(options)
    if subject.leader is None:
        found = [replace(need, comparable=False) for need in found]
    # Weights bring their predictions with them, and may share a pass of the model.
    return sorted(dict.fromkeys(found), key=lambda need: need == CASES)


def _block(
    subject: Subject,
    chosen: Chosen,
    layout: str,
    titled: bool,
    introduced: bool,
    facts: dict[str, Fact],
) -> Part:
    """Adds its own to `facts`. Where they share a plain name, the first drawing's stays."""
    idiom, options = chosen
    assert idiom.draw_block
    repeats = {
        "series": {series.name: series for series in subject.series},
        "model": {series.model: series for series in subject.series},
        "once": {"": subject.series[0]},
    }[idiom.repeats]
    needs, levels = idiom.needs(options), []
    is_aimed = idiom.repeats == "series" or any(
        own.analysis and own.analysis.aimed for own in needs
    )
    targets = subject.targets if is_aimed or idiom.seeks else subject.targets[:1]
    for name, series in repeats.items():
        scopes = (
            Scope(subject, series, target, options, layout, needs, introduced) for target in targets
        )
        views = list(map(idiom.draw_block, scopes))
        for fact, value in views[0].facts.items():
            facts.setdefault(fact, value)
            if len(repeats) > 1:
                facts[f"{fact}.{name}"] = value
        panels = [facet({"target": t}, view.part) for t, view in zip(targets, views, strict=True)]
        keys = series.keys if idiom.repeats == "series" else {"model": name}
        levels.append(Level(keys, Panels("target", panels), name))
    parts: list[Part | None] = [Line(idiom.title, "heading") if titled else None]
    if subject.notice and idiom.publishes != "text":  # else the text's header says it
        parts.append(Line(f"{subject.notice}s" if subject.count > 1 else subject.notice, "note"))
    return facet(
        {"panel": idiom.title if titled else None}, Stack([*parts, *in_turn(levels)], "section")
    )


def _omissions(subject: Subject) -> Iterator[str]:
    if subject.matched > (count := subject.count + sum(subject.unscored.values())):
        noun = "matching held-out document" if subject.held_out else "matching document"
        yield f"Showing {count:,} of {numbers.counted(subject.matched, noun)}."
    if subject.wordless:
        yield f"Left out: {numbers.counted(subject.wordless, 'document')} without any words."
