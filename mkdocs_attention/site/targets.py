"""The keys `target` and `against`, checked against a block's models, methods and idioms."""

from collections.abc import Sequence

from mkdocs_attention.analyses.kinds import Probe
from mkdocs_attention.analyses.tasks.registry import task_for
from mkdocs_attention.core.errors import AttentionError, SafeError, blaming, unknown
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.targets import Aim
from mkdocs_attention.core.tasks import GENERATION, REGRESSION, TEXT_TO_TEXT, WITH_CLASSES
from mkdocs_attention.corpus.classes import spelled_as
from mkdocs_attention.idioms.subject import Subject
from mkdocs_attention.site.spec import Spec

MOST_TARGETS = 20


def targets_of(spec: Spec, subject: Subject, aim: Aim) -> Sequence[str | None]:
    """The subject need only have its series."""
    asked = spec.keys.target
    if not (asked or aim.against):
        return (None,)
    if aim.against and all(idiom.seeks for idiom, _ in spec.idioms.values()):
        cause = "This idiom weighs no words, so it takes no 'against'. 'target' names its class."
        raise SafeError(cause, key="against")
    with blaming(key := "target" if asked else "against"):
        aimed = _aimed_models(spec, subject, aim, key)
        return _named(asked, aimed) if asked else (None,)


def own_name(target: str | None, info: ModelInfo) -> str | None:
    """A class as this model spells it."""
    return (
        spelled_as([target], info.labels)[target]
        if target and info.task in WITH_CLASSES
        else target
    )


def _aimed_models(spec: Spec, subject: Subject, aim: Aim, key: str) -> list[ModelInfo]:
    """Those whose results the key changes. If there are none, it is a slip."""
    needs = [need for idiom, own in spec.idioms.values() for need in idiom.needs(own)]
    infos = [subject.info(series.model) for series in subject.series]
    seeks = any(idiom.seeks for idiom, _ in spec.idioms.values())
    if seeks or any(need.analysis and need.analysis.aimed for need in needs):
        return infos
    looks_inside = needs and all(isinstance(need.analysis, Probe) for need in needs)
    if looks_inside and not any(info.task in WITH_CLASSES for info in infos):
        raise SafeError(f"This idiom is the same whatever is predicted, so it takes no '{key}'.")
    pairs = zip(subject.series, infos, strict=True)
    if aimed := [
        info for own, info in pairs if subject.has_target(own) or task_for(info, aim).focused
    ]:
        return aimed
    noun = "token" if infos[0].task in (GENERATION, TEXT_TO_TEXT) else "class"
    raise AttentionError(
        f"'{subject.series[0].method}' is the same for every {noun}, so it takes no '{key}'. For "
        f"weights for and against a {noun}, try 'method: occlusion'."
    )


def _named(asked: Sequence[str], models: Sequence[ModelInfo]) -> Sequence[str]:
    """Classes as the first model spells them. Tokens and words stay as they were typed."""
    classes = [info.labels for info in models if info.task in (*WITH_CLASSES, REGRESSION)]
    classes = [labels for labels in classes if labels]  # An imported map names none.
    if not classes:
        return _few(asked)
    spelled = [set(spelled_as(own, classes[0]).values()) for own in classes]
    shared = {name.casefold(): name for name in classes[0] if all(name in c for c in spelled)}
    if asked == ("all",) and "all" not in shared:
        asked = tuple(shared.values()) or asked
    for name in _few(asked):
        if name.casefold() not in shared:
            raise unknown("class", name, shared.values())
    return [name if name in classes[0] else shared[name.casefold()] for name in asked]


def _few(targets: Sequence[str]) -> Sequence[str]:
    if len(targets) > MOST_TARGETS:
        raise AttentionError(f"A block has at most {MOST_TARGETS} targets.")
    return targets
