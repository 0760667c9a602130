"""`check`'s way to run blocks: it notes what they, and the prose that quotes them, make public."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from mkdocs_attention.core.results.explanation import WITH_WORDS
from mkdocs_attention.core.tasks import TAGGING
from mkdocs_attention.corpus.roles import find_column
from mkdocs_attention.engine.imported import ImportedExplainer
from mkdocs_attention.figures.numbers import counted
from mkdocs_attention.figures.parts import Data
from mkdocs_attention.render.csv import table_holders
from mkdocs_attention.site.drawing import BlockDrawing
from mkdocs_attention.site.project import Project
from mkdocs_attention.site.subject import BlockSubject

_ALL = ("id", "title", "text", "text_pair", "label", "reason")
EXTENTS = {
    "text": ("The full text of", _ALL),
    "excerpts": ("Excerpts from", _ALL),
    "titles": ("At most the titles of", ("id", "title", "label", "reason")),
    "ids": ("At most the IDs of", ("id",)),
}
"""From the most to the least that an idiom publishes: its wording, and the roles of its columns."""
QUOTED = {
    "top": ("excerpts", ("text", "text_pair")),
    "output": ("written", ()),
    "title": ("titles", ("title",)),
    "truth": ("titles", ("label",)),
    "reason": ("titles", ("reason",)),
}
"""The inline values that print something of a figure's first document."""


@dataclass
class _Shown:
    """What is published of one corpus or imported file. The dicts are ordered sets."""

    ids: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    columns: dict[str, None] = field(default_factory=dict)
    pictures: dict[str, None] = field(default_factory=dict)
    slices: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    """Their names, by column."""

    def add(self, extent: str, ids: Iterable[str], columns: Iterable[str] = ()) -> None:
        self.ids[extent] |= dict.fromkeys(ids)
        self.columns |= dict.fromkeys(columns)


class Published:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._shown: dict[str, _Shown] = defaultdict(_Shown)
        self._prompts: dict[tuple[str, str], None] = {}
        self._editable: dict[str, None] = {}

    def draw(self, drawing: BlockDrawing) -> BlockDrawing:
        spec, subject = drawing.spec, drawing.drawn().subject
        for name, (idiom, options) in spec.idioms.items():
            if subject.count and idiom.published:
                for extent, ids in idiom.published(subject, options).items():
                    self._add(subject, extent, EXTENTS[extent][1], only=list(ids))
            elif subject.count and idiom.publishes in EXTENTS:
                roles = EXTENTS[idiom.publishes][1]
                self._add(subject, idiom.publishes, roles, getattr(options, "tracks", None) or ())
            if by := getattr(options, "by", None):
                self._shown[subject.collection.name].slices[by] |= _slice_names(drawing)
            if name == "image":
                for series in subject.series:
                    found = subject.findings(idiom.needs(options)[0], series)
                    pictures = (grids.picture for _, grids in found)
                    self._shown[series.model].pictures |= dict.fromkeys(map(self._name, pictures))
            if (
                subject.count
                and idiom.publishes in ("text", "excerpts", "titles")
                and _has_words(subject)
            ):
                self._add(subject, "written", ())
        for model in subject.models:
            if (info := subject.info(model)).prompt:
                self._prompts[f"the prompt of '{model}'", repr(info.prompt)] = None
            if info.answers:
                self._prompts[f"the answers of '{model}'", ", ".join(map(repr, info.answers))] = (
                    None
                )
        if drawing.editor:
            self._editable |= dict.fromkeys(subject.models)
        drawing.facts.on_print = partial(self._quote, subject)
        return drawing

    def lines(self, whole: Iterable[Path]) -> Iterator[str]:
        for corpus, shown in self._shown.items():
            yield f"From '{corpus}' the site publishes:"
            if shown.columns:
                yield f"  Columns: {', '.join(shown.columns)}"
            listed: set[str] = set()
            for extent, (wording, _) in EXTENTS.items():
                if ids := [id for id in shown.ids[extent] if id not in listed]:
                    yield f"  {wording} {counted(len(ids), 'document')}: {', '.join(ids)}"
                    listed.update(ids)
            if ids := list(shown.ids["written"]):
                documents = f"{counted(len(ids), 'document')}: {', '.join(ids)}"
                yield f"  A model's own words, which may quote {documents}"
            for column, slices in shown.slices.items():
                yield f"  Scores by '{column}', for: {', '.join(map(repr, slices))}"
            if shown.pictures:
                yield f"  Pictures: {', '.join(shown.pictures)}"
        yield from (f"The site publishes {what}: {text}" for what, text in self._prompts)
        for model in self._editable:
            yield f"The site publishes the weights and the vocabulary of '{model}'."
        if names := dict.fromkeys(map(self._name, whole)):
            files = counted(len(names), "file")
            yield f"The site publishes the whole of {files}: {', '.join(names)}"

    def _quote(self, subject: BlockSubject, kind: str) -> None:
        if subject.count and kind in QUOTED:
            self._add(subject, *QUOTED[kind], only=list(islice(subject.ids, 1)))

    def _add(
        self,
        subject: BlockSubject,
        extent: str,
        roles: Iterable[str],
        columns: Iterable[str] = (),
        only: Sequence[str] | None = None,
    ) -> None:
        collection, ids = subject.collection, subject.ids if only is None else only
        if collection.name:
            named = [collection.roles[role] for role in roles if role in collection.roles]
            named += (find_column(name, collection.columns) for name in columns)
            self._shown[collection.name].add(extent, ids, named)
        for name, explainer in subject.explainers.items():
            if not isinstance(explainer, ImportedExplainer):
                continue
            if not collection.name:  # A block's own text finds a line, with its title and labels.
                self._shown[name].add(extent, (case.id for case in subject.cases(name)))
            elif name == collection.name:
                self._add_lent(subject, extent, roles, ids)

    def _add_lent(
        self, subject: BlockSubject, extent: str, roles: Iterable[str], ids: Iterable[str]
    ) -> None:
        """A site's only corpus lends its titles and labels to an imported file's documents."""
        # Only a corpus's documents have columns.
        lent = [id for id in ids if subject.collection.get(id).columns]
        if lent:
            (name,) = self._project.settings.corpora
            known = self._project.corpus(name).roles
            self._shown[name].add(extent, lent, (known[role] for role in roles if role in known))

    def _name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self._project.root)).as_posix()


def _slice_names(drawing: BlockDrawing) -> dict[str, None]:
    tables = (own.table for _, own in table_holders(drawing.part, {}) if isinstance(own, Data))
    found = (row[0] for table in tables if table.columns[0] == "slice" for row in table.rows)
    return dict.fromkeys(str(name) for name in found if name)


def _has_words(subject: BlockSubject) -> bool:
    """Whether a prediction is an output, a token or an answer, or lists the tagged words."""
    return any(subject.info(model).task in (*WITH_WORDS, TAGGING) for model in subject.models)
