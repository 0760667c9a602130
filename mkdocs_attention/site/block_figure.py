"""What a page asks of a block's figure. The cache answers where it can, and else it is drawn."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import TYPE_CHECKING, Any, Self, TypeVar

from mkdocs_attention.site.inputs import Stamps
from mkdocs_attention.site.markup import FigureMarkup
from mkdocs_attention.site.project import Project

if TYPE_CHECKING:
    from mkdocs_attention.core.errors import AttentionError
    from mkdocs_attention.site.drawing import BlockDrawing
    from mkdocs_attention.site.spec import Spec

T = TypeVar("T")
_DRAWING = RLock()
"""A host may convert pages on several threads, and each figure must note its own inputs."""


class BlockFigure:
    """Only what succeeds is cached, so that every build meets each fault anew and reports it."""

    def __init__(self, project: Project, source: str) -> None:
        self._project, self._source = project, source
        self._command = project.draw
        """Kept, since a command may ask for values after it has let go of the project."""
        self._key = project.figure_key(source)
        self._drawing: BlockDrawing | None = None
        self._stamps: Stamps = {}
        self._answers: dict[str, Any] = {}
        self._markup: FigureMarkup | None = None
        self._is_sound = False

    def cached(self) -> Self | None:
        """Itself, if it was drawn before from the same inputs."""
        project = self._project
        if self._command or not (found := project.figures.get(self._key)):
            return None
        about, content = found
        if not project.inputs.are_unchanged(about["stamps"]):
            return None
        self._stamps, self._answers = about["stamps"], about["answers"]
        self._markup, self._is_sound = FigureMarkup(content, *about["markup"]), True
        return self

    def draw(self, spec: "Spec") -> "BlockDrawing":
        from mkdocs_attention.site.drawing import BlockDrawing

        project, keys = self._project, spec.keys
        reveal = project.settings.reveal if keys.reveal is None else keys.reveal
        download = project.settings.download if keys.download is None else keys.download
        with self._noting():
            subject = project.subject(spec)
            drawing = BlockDrawing(spec, subject, self._source if reveal else None, download)
            if drawing.is_fixed:
                project.inputs.note_now("fonts")
            with subject.guard():
                self._drawing = (self._command or BlockDrawing.drawn)(drawing)
        self._answers |= {"id": keys.id, "caption": keys.caption or ""}
        return self._drawing

    @property
    def drawing(self) -> "BlockDrawing":
        if self._drawing:
            return self._drawing
        from mkdocs_attention.site.block_text import read_block
        from mkdocs_attention.site.spec import parse_spec

        return self.draw(parse_spec(read_block(self._source).keys))

    @property
    def id(self) -> str | None:
        return self._answers["id"] or None

    @property
    def caption(self) -> str:
        return str(self._answers["caption"])

    def broken_claims(self) -> list["AttentionError"]:
        subject = self.drawing.subject
        with self._noting(), subject.guard():
            broken = self.drawing.broken_claims()
        if subject.is_private:  # The guard sees only what is raised.
            for claim in broken:
                claim.public = claim.gist
        self._is_sound = not broken
        return broken

    def markup(self) -> FigureMarkup:
        if self._markup is None:
            with self._noting():
                self._markup = self.drawing.markup()
            self._save()
        return self._markup

    def value(self, name: str) -> str:
        return self._answer(f"value {name}", lambda drawing: drawing.facts.text(name))

    def cued(self, phrase: str) -> Sequence[str]:
        """The words of a phrase that light up. It must weigh them all."""

        def checked(drawing: "BlockDrawing") -> list[str]:
            drawing.facts.check_words(words := self.words_in(phrase))
            return words

        return self._answer(f"cue {phrase}", checked)

    def words_in(self, phrase: str) -> list[str]:
        from mkdocs_attention.site.units import cue_words

        return cue_words(phrase, self._drawing.spec.keys.unit if self._drawing else "word")

    def _answer(self, question: str, read: Callable[["BlockDrawing"], T]) -> T:
        if question not in self._answers:
            drawing = self.drawing
            with self._noting(), drawing.subject.guard():
                self._answers[question] = read(drawing)
            self._save()
        answer: T = self._answers[question]
        return answer

    @contextmanager
    def _noting(self) -> Iterator[None]:
        """Even a step that fails may leave results in the drawing, for later steps to use."""
        if self._command:
            yield
            return
        with _DRAWING, self._project.inputs.noting() as noted:
            try:
                yield
            finally:
                # Steps that saw one input in two states make a figure that fits neither.
                known = self._stamps
                known |= {n: own if known.get(n, own) == own else None for n, own in noted.items()}

    def _save(self) -> None:
        if self._command or not self._is_sound or None in self._stamps.values():
            return
        if self._markup:
            about = {"stamps": self._stamps, "answers": self._answers, "markup": self._markup[1:]}
            self._project.figures.put(self._key, about, self._markup.content)
