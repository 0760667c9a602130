"""What a drawing rests on: it is noted while the figure is drawn, and looked at again later."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.store import content_key, file_stamp
from mkdocs_attention.corpus.options import corpus_paths
from mkdocs_attention.corpus.stamps import stamp
from mkdocs_attention.engine.imported_files import imported_paths
from mkdocs_attention.models.options import parse_model
from mkdocs_attention.models.sources import Source, State, find_source

if TYPE_CHECKING:
    from mkdocs_attention.engine.model_handle import ModelHandle
    from mkdocs_attention.site.project import Project

Stamps = dict[str, str | None]
"""By an input's kind and name. None is for an input whose changes could not be noticed."""


class Inputs:
    """Whatever is opened for one figure and kept for the next must note its stamps for both."""

    def __init__(self, project: "Project") -> None:
        self._project = project
        self._noted: Stamps | None = None
        self._now: dict[str, str] = {}
        self._store_now: dict[str, str] = {}
        """Apart from the others, since a drawing may write to the store."""

    def refresh(self) -> None:
        self._now.clear()
        self._store_now.clear()

    @contextmanager
    def noting(self) -> Iterator[Stamps]:
        store, noted = self._project.store, Stamps()
        outer = self._noted, store.on_consult
        self._noted, store.on_consult = noted, partial(self.note, "store")
        try:
            yield noted
        finally:
            self._noted, store.on_consult = outer
            self._store_now.clear()

    def note(self, kind: str, name: str, stamped: str | None) -> None:
        self.note_all({f"{kind} {name}": stamped})

    def note_all(self, stamps: Mapping[str, str | None]) -> None:
        if self._noted is not None:
            self._noted |= stamps

    def note_now(self, kind: str, name: str = "") -> None:
        """For an input that is about to be read."""
        stamped = None
        with suppress(OSError):  # Reading it says what is wrong, if the figure needs that part.
            stamped = self._look(f"{kind} {name}")
        self.note(kind, name, stamped)

    def note_model(self, handle: "ModelHandle") -> None:
        """For a handle that has just been refreshed."""
        options, state = handle.options, handle.record.state
        source = find_source(options, self._project.root, state)
        name = json.dumps([options.written(), state])
        self.note("model", name, _model_stamp(source, state) if handle.is_stored else None)

    def note_failure(self) -> None:
        """What is drawn for want of a model's answer may be drawn better once the model runs."""
        self.note("model", "", None)

    def are_unchanged(self, stamps: Stamps) -> bool:
        try:
            return all(self._look(name) == stamped for name, stamped in stamps.items())
        except (AttentionError, OSError):  # The drawing will meet it too, and say what is wrong.
            return False

    def _look(self, input: str) -> str:
        kind, _, name = input.partition(" ")
        known = self._store_now if kind == "store" else self._now
        if input not in known:
            known[input] = _LOOKS[kind](name, self._project)
        return known[input]


def _model_stamp(source: Source, state: State) -> str:
    """A family's results may be superseded, and only files that are at hand tell the family."""
    return f"{type(source).__name__} {source.family(state)}"


def _model(name: str, project: "Project") -> str:
    options, state = json.loads(name)
    source = find_source(parse_model(options), project.root, state)
    return _model_stamp(source, state) if source.holds(state) else ""


def _imported(name: str, project: "Project") -> str:
    paths = filter(Path.is_file, imported_paths(project.root / name))
    return content_key([(file_stamp(path), crc32(path.read_bytes())) for path in paths])


def _corpus(name: str, project: "Project") -> str:
    """Its files are stamped where they lie, and a link may come to lead elsewhere."""
    entry: dict[str, Any] = json.loads(name)
    return content_key(list(map(str, corpus_paths(entry, project.root))))


def _fonts(name: str, project: "Project") -> str:
    from mkdocs_attention.render.typesetting.font_files import font_files

    return content_key([(str(path), stamped) for path, stamped in font_files().items()])


_LOOKS: dict[str, Callable[[str, "Project"], str]] = {
    "store": lambda name, project: project.store.stamp(name),
    "model": _model,
    "imported": _imported,
    "corpus": _corpus,
    "file": lambda name, project: stamp(Path(name)),
    "fonts": _fonts,
}
