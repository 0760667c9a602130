"""The Python interface: `explain` a text, and draw a `figure` of it."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any, cast, overload

from mkdocs_attention.analyses.registry import METHODS
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.keys import parse_keys
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.store import Store
from mkdocs_attention.core.text.units import Grouping
from mkdocs_attention.engine.engine import ModelExplainer
from mkdocs_attention.engine.explainer import Explainer
from mkdocs_attention.engine.interchange import checked_spans, checked_weights
from mkdocs_attention.engine.model_handle import LiveHandle, ModelHandle
from mkdocs_attention.models.options import MODEL_KEYS, ModelOptions
from mkdocs_attention.site.documents import own_documents
from mkdocs_attention.site.drawing import Drawing
from mkdocs_attention.site.explained import ExplainedTexts
from mkdocs_attention.site.figure import Figure
from mkdocs_attention.site.origin import Origin, block_for
from mkdocs_attention.site.project import Project
from mkdocs_attention.site.rationales import Rationales
from mkdocs_attention.site.rivals import as_rival
from mkdocs_attention.site.settings import model_options
from mkdocs_attention.site.spec import SUBJECT_KEYS, parse_spec
from mkdocs_attention.site.units import check_phrases

_NAMED_OTHERWISE = ("document", "documents", "text", "corpus", "model", "method", "window")
_EXPLAIN_KEYS = (
    *(key for key in SUBJECT_KEYS if key.name not in _NAMED_OTHERWISE),
    *(key for method in METHODS.values() for key in method.keys),
    *(key for key in MODEL_KEYS if key.name != "source"),
)


@dataclass(frozen=True, kw_only=True)
class Explained(Explanation):
    """An explanation that remembers how it was made, and shows itself in a notebook."""

    origin: Origin | None = field(default=None, compare=False, repr=False)

    @cached_property
    def variants(self) -> dict[str, Explanation]:
        """Under `swap`: each variant by its name, such as `good=dull`, for the same target."""
        from mkdocs_attention.idioms.what_if.readings import Versions

        subject = ExplainedTexts([(self, self.origin)])
        subject.swaps = parse_spec({"swap": _swap_of([self])}).keys.swap or ()
        if (versions := Versions(subject)).variants is None:
            return {}
        found = enumerate(versions.readings(subject.series[0], None))
        return {versions.variants.names(at)[0]: cast(Explanation, own.case) for at, own in found}

    def _repr_html_(self) -> str:
        return figure(self)._repr_html_()


@overload
def explain(model: object, text: str, method: str | None = None, **keys: Any) -> Explanation: ...


@overload
def explain(
    model: object, text: list[str], method: str | None = None, **keys: Any
) -> list[Explanation]: ...


def explain(
    model: object, text: str | list[str], method: str | None = None, **keys: Any
) -> Explanation | list[Explanation]:
    """Run a model on a text, and give each word a weight.

    The model stays loaded until one of its files or modules changes. No result is written to disk.

    Args:
        model: Anything that the settings take as a model's `source`: `"demo"`, a checkpoint's
            folder, a Hugging Face name, `"module:name"` or a `.jsonl` file. It may also be a
            function or a `Classifier` itself.
        text: One text, or a list of texts.
        method: How the weights are worked out, such as `"attention"`, `"occlusion"` or `"shap"`. By
            default, the method that a block would use for this model.
        **keys: The block keys `text_pair`, `target`, `against`, `generate`, `output`, `unit` and
            `swap`; the method's own keys, such as `samples`; and the model's settings, such as
            `labels`, `prompt`, `task` and `window`.

    Returns:
        An `Explanation`, or a list of them if `text` is a list.

    Raises:
        `AttentionError` if a key is unknown or has a wrong value, or the model cannot do what is
        asked.

    Example:
        from mkdocs_attention import explain

        text = "Rats were given aspirin."
        found = explain("demo", text, "occlusion", target="Relevant")
        print(found.prediction, found.top(3))
    """
    parsed = parse_keys(_EXPLAIN_KEYS, keys)
    texts = [text] if isinstance(text, str) else text
    if not isinstance(texts, list) or not all(isinstance(item, str) for item in texts):
        raise AttentionError(
            "'text' is a string or a list of strings. For a pair, add 'text_pair'."
        )
    if not texts:
        return []
    documents = own_documents(text, parsed["text_pair"])
    if parsed["swap"]:
        from mkdocs_attention.idioms.what_if.variants import check_swaps

        check_swaps(parsed["swap"], [document.passage for document in documents])
    origin = _origin(model, keys)
    subject = origin.subject(method, documents)
    if len(subject.series) > 1 or len(subject.targets) > 1:
        raise AttentionError("explain() takes one method and one target: call it for each.")
    found: list[Explanation] = [
        Explained(**{own.name: getattr(item, own.name) for own in fields(item)}, origin=origin)
        for item in subject.explanations(subject.series[0], subject.targets[0])
    ]
    return found[0] if isinstance(text, str) else found


def figure(
    explanation: Explanation | Sequence[Explanation],
    idiom: str | Sequence[str] = "background",
    **keys: Any,
) -> Figure:
    """Draw one explanation or several.

    Several texts get a picker, or with `aligned=True` they stand word against word. The same texts
    under several methods, models or prompts go side by side.

    Args:
        explanation: What `explain` or a converter such as `from_lime` returned, or a list of those.
        idiom: How to draw it, such as `"bar"` or `"ranking"`. A list shows each idiom.
        **keys: The keys that set how a block looks, such as `caption`, `layout` and `expect`, and
            the idiom's own, such as `scale`.

    Returns:
        A `Figure`.

    Raises:
        `AttentionError` if a key is wrong, the idiom cannot draw these explanations, or a claim in
        `expect` is false.

    Example:
        from mkdocs_attention import explain, figure

        text = "Rats were given aspirin."
        both = [explain("demo", text, method) for method in ("attention", "occlusion")]
        figure(both, "bar", caption="Two methods.").save("methods.html")
    """
    given = list(explanation) if isinstance(explanation, Sequence) else [explanation]
    if not given or not all(isinstance(item, Explanation) for item in given):
        raise AttentionError("figure() draws an Explanation, or a list of them.")
    for item in given:
        checked_spans([list(span) for span in item.spans], len(item.text))
        checked_weights(list(map(float, item.weights)), len(item.spans))
    of_explain = {key.name for key in (*SUBJECT_KEYS, *_EXPLAIN_KEYS)} - {"unit", "swap"}
    idioms = parse_spec({"idiom": idiom}).idioms.values()
    of_explain -= {key.name for own, _ in idioms for key in own.keys}
    if stray := [name for name in keys if name in of_explain]:
        raise AttentionError(f"The key '{stray[0]}' belongs to explain(), not to figure().")
    keys["swap"] = keys.get("swap") or _swap_of(given)
    spec = parse_spec(keys | {"idiom": idiom})
    made = [(item, item.origin if isinstance(item, Explained) else None) for item in _named(given)]
    block = partial(block_for, made, {"idiom": idiom} | keys)
    unit = None if keys.get("unit") is None else spec.keys.unit
    check_phrases(spec.keys.unit, (item.passage for item in given))
    marks = Rationales.in_file(_explainer(keys["rationale"], {})) if keys.get("rationale") else None
    subject = ExplainedTexts([(_in_unit(item, unit), own) for item, own in made], marks)
    subject.swaps, subject.regrouped = spec.keys.swap or (), unit
    subject.aligned = bool(spec.keys.aligned) and subject.count > 1
    source = block() if spec.keys.reveal else None
    drawing = Drawing(spec, subject, source, download=spec.keys.download is not False).drawn()
    if broken := drawing.broken_claims():
        raise broken[0]
    return Figure(drawing, block)


def _swap_of(given: Sequence[Explanation]) -> object:
    """As `explain` was given it."""
    origins = (item.origin for item in given if isinstance(item, Explained) and item.origin)
    return next((origin.keys["swap"] for origin in origins if "swap" in origin.keys), None)


def _named(given: Sequence[Explanation]) -> Iterator[Explanation]:
    """One model under two prompts is two models."""
    uses: dict[str, list[object]] = {}
    for item in given:
        own, use = uses.setdefault(item.model, []), (item.prompt, tuple(item.answers))
        own += [] if use in own else [use]
    for item in given:
        own = uses[item.model]
        number = own.index((item.prompt, tuple(item.answers))) + 1
        yield replace(item, model=f"{item.model}-{number}") if len(own) > 1 else item


def _origin(model: object, keys: Mapping[str, Any]) -> Origin:
    source = str(model) if isinstance(model, str | PathLike) else _import_name(model)
    given = {name: value for name, value in keys.items() if value is not None}
    names = {key.name for key in MODEL_KEYS}
    explainer = partial(_explainer, model, {k: v for k, v in given.items() if k in names})
    names.remove("window")  # A block takes it too, so the settings need not.
    settings = {"source": source} | {k: v for k, v in given.items() if k in names}
    return Origin(settings, {k: v for k, v in given.items() if k not in names}, explainer)


def _import_name(model: object) -> str:
    """`module:name` for a function or object; what a site could not import is left to fill in."""
    module = sys.modules.get(getattr(model, "__module__", ""))
    if module and module.__name__ != "__main__":
        for name, value in vars(module).items():
            if value is model:
                return f"{module.__name__}:{name}"
    return "YOUR_MODULE:NAME"


def _in_unit(explanation: Explanation, unit: Grouping | None) -> Explanation:
    if unit is not None:
        return explanation.regroup(unit)
    # Spans made by hand may overlap, or split a grapheme.
    return replace(explanation.regroup("token"), unit=explanation.unit)


def _explainer(model: object, keys: Mapping[str, Any]) -> Explainer:
    root = Path.cwd()
    if not isinstance(model, str | PathLike):
        from mkdocs_attention.models.custom.model import from_object

        name = getattr(model, "__name__", type(model).__name__)
        options = model_options({**keys, "source": name})
        live = from_object(model, options)
        return as_rival(ModelExplainer(name, LiveHandle(live, options)), options, _project(root))
    options = model_options({**keys, "source": model})
    name = Path(options.source).name
    if options.is_imported:
        return _project(root).open_model(name, options)
    explainer = ModelExplainer(name, _handle(options, root))
    as_rival(explainer, options, _project(root))
    # The model stays loaded for the next call; its results are the caller's to keep.
    explainer.handle.store = Store(None)
    return explainer


@lru_cache(maxsize=1)
def _project(root: Path) -> Project:
    """For the checkpoint and the corpus that `splits` and `corpus` name."""
    return Project({}, root, Store(None))


@lru_cache(maxsize=4)
def _handle(options: ModelOptions, root: Path) -> ModelHandle:
    return ModelHandle(options, root, Store(None))
