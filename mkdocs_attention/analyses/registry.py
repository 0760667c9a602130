"""Every method, with its keys and all that a figure says of it."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from mkdocs_attention.analyses.base import Job, Request
from mkdocs_attention.analyses.kinds import Method
from mkdocs_attention.analyses.probes.registry import INDEX, SEED
from mkdocs_attention.core.keys import Choice, Either, Integer, key

MOST_SAMPLES, MOST_STEPS = 100_000, 1_000
MOST_AUTO_SAMPLES = 20_000
"""The most that `samples: auto` reads of one chunk."""
NOMINAL_SAMPLES = 1_000
"""What `samples: auto` counts as in a limit. Stored results of revision 1 have it by default."""


@dataclass(frozen=True)
class AttentionOptions:
    layer: int = key(INDEX, "The layer to read, from 0; negative counts from the end.", -1)
    head: int | str = key(
        Either(Choice("mean"), INDEX),
        "The head to read, from 0; negative counts from the end.",
        "mean",
    )


@dataclass(frozen=True)
class Arithmetic:
    precision: str = key(
        Choice("auto", "float32", "bfloat16"),
        "A transformer's arithmetic; 'auto' is bfloat16 where that is quicker and changes little.",
        "auto",
    )


@dataclass(frozen=True)
class PathOptions(Arithmetic):
    steps: int | str = key(
        Either(Choice("auto"), Integer(1, MOST_STEPS)),
        "Points on the path from the baseline; 'auto' adds points until the sum converges.",
        "auto",
    )


@dataclass(frozen=True)
class SamplingOptions(Arithmetic):
    samples: int | str = key(
        Either(Choice("auto"), Integer(10, MOST_SAMPLES)),
        "How many shortened texts the model reads, per chunk; 'auto' reads until the weights "
        f"settle, and at most {MOST_AUTO_SAMPLES:,}.",
        "auto",
    )
    seed: int = key(SEED, "Seeds the random samples.", 0)


def nominal_samples(options: object) -> int:
    """The samples of each chunk that limits count: none for a method that draws none."""
    samples = getattr(options, "samples", 0)
    return samples if isinstance(samples, int) else NOMINAL_SAMPLES


class _UsuallyExact(Method):
    """For a classifier, `auto` is float32."""

    def key(self, request: Request, job: Job, precision: str | None) -> tuple[object, ...]:
        # Format 1 names no precision for these. And bfloat16 that was never checked is no `auto`.
        named = None if precision == "float32" else request.asked_precision
        return super().key(request, job, named)


class _Sampling(Method):
    """The first estimators were noisier, but not wrong."""

    def superseded(self, request: Request) -> Request:
        options = replace(request.options, samples=nominal_samples(request.options))
        return replace(request, analysis=replace(self, revision=1), options=options)


class _Integrating(Method):
    """Revision 2 integrated less closely, but was not wrong."""

    def superseded(self, request: Request) -> Request:
        return replace(request, analysis=replace(self, revision=2))


_UNSIGNED = "It is the same for every class, and does not say which way the {unit} pushed."
_IN_MEASURE: dict[str, Any] = {
    "signed": True,
    "measure": "{measure}",
    "reading": "{reading}",
    "costly": True,
}
_sampling = partial(_Sampling, options=SamplingOptions, revision=2, **_IN_MEASURE)
_ALL = (
    Method(
        name="attention",
        title="Attention",
        meaning="A weight is the share of the model's attention that a {unit} received. "
        + _UNSIGNED,
        signed=False,
        options=AttentionOptions,
    ),
    Method(
        name="rollout",
        title="Attention rollout",
        meaning="A weight is a {unit}'s share of attention traced back through every layer. "
        + _UNSIGNED,
        signed=False,
    ),
    _UsuallyExact(
        name="gradient",
        title="Gradient × input",
        meaning="A weight estimates what a {unit} adds to {whole}, from the "
        "slope at this very text. A larger change may have another effect.",
        signed=True,
        measure="{measure} slope",
        reading="Read its sign and rank, and not its size as the effect of a removal.",
        options=Arithmetic,
    ),
    _Integrating(
        name="integrated-gradients",
        title="Integrated gradients",
        meaning="The weights share out the change in {whole} from a baseline text to this one.",
        options=PathOptions,
        revision=3,
        **_IN_MEASURE,
    ),
    Method(
        name="lrp",
        title="LRP",
        meaning="The weights pass the model's score for {target} back through the layers, in "
        "proportion to what each input contributed.",
        signed=True,
        measure="Relevance",
        reading="The network's biases take part of the score, so relevance has no fixed unit, and "
        "does not add up to it. Read its sign, and its size beside the others in this text.",
    ),
    _UsuallyExact(
        name="occlusion",
        title="Occlusion",
        meaning="A weight is the fall in {whole} when that one {unit} is "
        "removed. Those that stand in for each other can all look unimportant.",
        options=Arithmetic,
        **_IN_MEASURE,
    ),
    _sampling(
        name="lime",
        title="LIME",
        meaning="The weights are those of a linear model, fitted to {whole} on "
        "copies of the text with parts removed.",
    ),
    _sampling(
        name="shap",
        title="SHAP",
        meaning="A weight is what a {unit} adds to {whole}, averaged over the "
        "orders in which the text could be built up.",
    ),
)
METHODS = {method.name: method for method in _ALL}


def find_method(name: str) -> Method:
    """Imported weights may come from a method that is not ours."""
    return METHODS.get(name) or Method(name=name, title=name, signed=True, measure="Weight")
