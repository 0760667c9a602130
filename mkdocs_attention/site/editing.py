"""`editable: true`: what a page needs to run the model on the reader's own text."""

from dataclasses import replace
from typing import Any

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.engine.portable import portable_model
from mkdocs_attention.figures.evidence import EvidenceNote
from mkdocs_attention.figures.legends import quantity
from mkdocs_attention.figures.parts import Disclosure
from mkdocs_attention.idioms.registry import IN_TEXT
from mkdocs_attention.idioms.subject import Series, Subject
from mkdocs_attention.render.html.markup import tag
from mkdocs_attention.render.html.parts import part_html
from mkdocs_attention.site.explained import ExplainedTexts
from mkdocs_attention.site.spec import Spec
from mkdocs_attention.site.subject import BlockSubject

METHODS = ("attention", "occlusion")
TARGET = "\ue000"
"""Stands in the wording for the class that is explained, which the reader's text may change."""


class Editor:
    """It refuses whatever the page's script could not draw again, before any weight is computed."""

    def __init__(self, spec: Spec, subject: Subject) -> None:
        faults = {
            "idiom": (set(spec.idioms) - set(IN_TEXT), "the five in-text idioms"),
            "layout": (spec.keys.layout == "fixed", "the layouts 'flow' and 'columns'"),
            "model": (len(subject.models) > 1, "one model"),
            "editable": (
                subject.has_versions,
                "one version of a text: no 'swap', and no list in 'text'",
            ),
        }
        _refuse(faults)
        self._spec, self._subject = spec, subject
        self._blocks = {series: _block(subject, series) for series in subject.series}
        first = self._blocks[subject.series[0]]
        self._explainer = first.explainers[first.models[0]]
        self._model = portable_model(self._explainer)
        windows = {own.spec.keys.window or self._explainer.window for own in self._blocks.values()}
        others = {series.method for series in subject.series} - set(METHODS)
        faults = {
            "method": (others, "the methods 'attention' and 'occlusion'"),
            "unit": (subject.unit != "word", "words as its unit"),
            "window": (len(windows) > 1, "one 'window'"),
        }
        _refuse(faults)
        self._reads_chunks = windows == {"chunks"}

    def html(self) -> str:
        """The button. web/editor.js makes the rest, at its first press."""
        info = self._explainer.info
        setup = {
            "labels": info.labels,
            "threshold": info.threshold,
            "positive": info.positive,
            "chunks": self._reads_chunks,
            "series": list(map(self._series, self._subject.series)),
        }
        # It shows only where the style sheet, and so the script, has come through.
        button = tag("button", "Edit the text", type="button", class_="attention-edit", hidden=True)
        return tag(
            "div", button, class_="attention-editor", data_deferred=self._model, data_setup=setup
        )

    def _series(self, series: Series) -> dict[str, Any]:
        subject, block = self._subject, self._blocks[series]
        first = next(iter(subject.comparable(series, subject.targets[0])))
        return {
            "method": series.method,
            "targets": block.targets,
            "against": first.against,
            "quantity": quantity(first, TARGET),
            "evidence": part_html(_meaning(first)),
        }


def _meaning(found: Explanation) -> Disclosure:
    """The evidence, less what it says of one text."""
    kept = {name: own for name, own in found.evidence.items() if isinstance(own, str)}
    note = EvidenceNote([replace(found, target=found.target and TARGET, evidence=kept)]).part()
    assert isinstance(note, Disclosure)
    return note if found.signed else replace(note, summary=note.summary.partition(" · ")[0])


def _block(subject: Subject, series: Series) -> BlockSubject:
    if isinstance(subject, ExplainedTexts):
        return subject.anew(series)
    assert isinstance(subject, BlockSubject)
    return subject


def _refuse(faults: dict[str, tuple[Any, str]]) -> None:
    for key, (is_fault, allowed) in faults.items():
        if is_fault:
            raise SafeError(f"An editable figure takes only {allowed}.", key=key)
