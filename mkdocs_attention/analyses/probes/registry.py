"""The probes and their keys."""

from dataclasses import dataclass
from typing import Any

from mkdocs_attention.analyses.base import Job, Request
from mkdocs_attention.analyses.kinds import Probe
from mkdocs_attention.analyses.probes.kinds import AlongText, Linking, OfInput
from mkdocs_attention.analyses.tasks.registry import predicting, target_for
from mkdocs_attention.analyses.tasks.scores import THE_SCORE
from mkdocs_attention.core.keys import Choice, Either, Integer, Several, key
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.layers import MOST_POSITIONS, FollowedCase, Layers
from mkdocs_attention.core.results.links import StoredLinks
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.results.outcomes import Grids
from mkdocs_attention.core.results.states import States
from mkdocs_attention.core.results.summaries import Factors, Projected
from mkdocs_attention.core.targets import Aim, ClassTarget
from mkdocs_attention.core.tasks import RANKING

INDEX, SEED = Integer(-200, 199), Integer(0, 2**32 - 1)


def layer_key(help: str = "The layer to show, from 0; negative counts from the end.") -> Any:
    return key(INDEX, help, -1)


def _half_key() -> Any:
    return key(
        Choice("encoder", "decoder"), "Which half of an encoder-decoder; `encoder` by default."
    )


@dataclass(frozen=True)
class LinksOptions:
    layer: int | None = layer_key()
    """None for them all."""
    part: str | None = key(
        Choice("cross", "encoder", "decoder"),
        "Which attention of an encoder-decoder to show. The default is `cross`, or `encoder` for "
        "a model that writes no output.",
    )


@dataclass(frozen=True)
class StatesOptions:
    layer: int = layer_key()
    part: str | None = _half_key()


@dataclass(frozen=True)
class FactorsOptions:
    factors: int | str = key(
        Either(Choice("auto"), Integer(1, 24)),
        "How many factors to find. `auto` stops where more would add little.",
        "auto",
    )
    layers: tuple[int, ...] | None = key(
        Several(INDEX), "The layers whose neurons count, from 0; all by default."
    )
    seed: int = key(SEED, "The random seed of the fit.", 0)
    part: str | None = _half_key()


@dataclass(frozen=True)
class ProjectionOptions:
    map: str = key(Choice("pca", "tsne"), "How to reduce the vectors to two dimensions.", "pca")
    seed: int = key(SEED, "The random seed of the fit.", 0)


@dataclass(frozen=True)
class LayersOptions:
    positions: int = key(
        Integer(1, MOST_POSITIONS),
        "The most tokens that get a column: the last of a text, or the first of an output.",
        40,
    )


class Lens(Probe):
    """It follows a target, as a signed method does."""

    def basis(self, request: Request, info: ModelInfo) -> Request:
        return predicting(request, info)

    def job(self, request: Request, basis: Case, info: ModelInfo) -> Job:
        if info.task == RANKING and request.aim == Aim():
            # The log-odds of its second class, whichever class is the likelier.
            return Job(basis.passage, ClassTarget(THE_SCORE, 1))
        return Job(basis.passage, target_for(request, basis, info))

    def key(self, request: Request, job: Job, precision: str | None) -> tuple[object, ...]:
        assert job.target
        return self.revision, request.options.positions, job.target.key

    def is_sealed(self, value: Any) -> bool:
        return bool(value.get("positions"))

    def case(self, request: Request, job: Job, basis: Case, result: Any, info: ModelInfo) -> Case:
        assert job.target
        return FollowedCase(**basis.fields(), target=job.target, labels=info.labels)


def _probe(name: str, result: type, sort: type[Probe] = OfInput, **facts: Any) -> Probe:
    return sort(name=name, kind=name, module=f"probes.{name}", result=result, **facts)


LINKS = _probe("links", StoredLinks, Linking, chunks=False)
STATES = _probe("states", States, AlongText, chunks=False, joint=True, improved=True)
FACTORS = _probe("factors", Factors, AlongText, chunks=False, revision=2, digits=4, improved=True)
PROJECTION = _probe("projection", Projected, joint=True, digits=4)
LAYERS = Lens(
    name="layers", kind="layers", module="probes.layers", result=Layers, chunks=False, aimed=True
)
GRIDS = Probe(name="image", kind="image", module="", result=Grids)
"""It has no code: only an imported file holds these."""
