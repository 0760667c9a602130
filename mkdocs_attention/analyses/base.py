"""What an analysis is, and what it is asked. Light to import: its code loads when it first runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

from mkdocs_attention.core.iterators import in_bursts
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.targets import Aim, Target
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.units import Grouping

if TYPE_CHECKING:
    from mkdocs_attention.models.base import Model

BURST_SECONDS = 0.05


@dataclass(frozen=True)
class Request:
    """What is wanted of every document."""

    analysis: "Analysis"
    options: Any = None
    """An instance of the analysis's `options`."""
    unit: Grouping = "word"
    window: str = "first"
    aim: Aim = field(default_factory=Aim)
    """Without a target, it is each document's prediction."""
    inline: bool = False
    """Whether the text is a block's own, and so public."""
    tag: str | None = None
    """For a token classifier: the tag to explain, if not the predicted one."""

    @property
    def asked_precision(self) -> str | None:
        """None where the analysis offers no choice of arithmetic."""
        return getattr(self.options, "precision", None)


@dataclass(frozen=True)
class Job:
    """What a request comes to for one document."""

    passage: Passage
    target: Target | None = None
    ranking: Sequence[float] | None = None
    """The weights whose order is tested."""


@dataclass(frozen=True, kw_only=True)
class Analysis:
    name: str
    kind: str
    """Its folder in the store."""
    module: str
    """In this package, with a function `run(model, request, jobs)` that yields their results."""
    result: type
    """The type of what it yields and the store keeps."""
    revision: int = 1
    """Raised whenever its results change, which retires the stored ones."""
    digits: int = 6
    """How many significant digits are kept."""
    costly: bool = False
    """Whether it runs the model many times for each text, so that texts share no batch."""
    joint: bool = False
    """Whether a text's result depends on the others, so that they are stored together."""
    chunks: bool = True
    """Whether it can read a long text to its end. The others read its first window."""
    aimed: bool = False
    """Whether it follows the block's `target` and `against`, whatever the method."""
    improved: bool = False
    """Whether its results for transformers outside the BERT family are better than format 1's."""

    def is_sealed(self, value: Any) -> bool:
        """Whether a result, as the store keeps it, has words or tokens that the model chose."""
        return False

    def basis(self, request: Request, info: ModelInfo) -> Request | None:
        """What must be known of a document before its job can be stated."""
        return None

    def reads_basis(self, request: Request, info: ModelInfo) -> bool:
        """Whether `job` needs more of a case than its text."""
        return True

    def superseded(self, request: Request) -> Request | None:
        """An earlier release's form of the request. Its results serve for want of the model."""
        return None

    def job(self, request: Request, basis: Case, info: ModelInfo) -> Job:
        return Job(basis.passage)

    def key(self, request: Request, job: Job, precision: str | None) -> tuple[object, ...]:
        """All that a result depends on, beside the model and the text."""
        return request.window, self.revision

    def case(self, request: Request, job: Job, basis: Case, result: Any, info: ModelInfo) -> Case:
        """The document with what is now known of it."""
        return basis

    def run(self, model: "Model", request: Request, jobs: Sequence[Job]) -> Iterator[Any]:
        module = import_module(f"{__package__}.{self.module}")
        # Setting the model up takes longer than some results do. A costly one is never held back.
        bursts = in_bursts(module.run(model, request, jobs), 0 if self.costly else BURST_SECONDS)
        for burst in model.computing(bursts):
            yield from burst
