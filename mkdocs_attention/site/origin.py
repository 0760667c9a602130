"""From calls of the Python interface back to the block that draws the same figure."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import yaml

from mkdocs_attention.analyses.registry import METHODS
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.engine.explainer import Explainer
from mkdocs_attention.site.documents import Collection
from mkdocs_attention.site.spec import parse_spec
from mkdocs_attention.site.subject import BlockSubject

IMPORT_FILE = "explanations.jsonl"


@dataclass(frozen=True, eq=False)
class Origin:
    """How `explain` was called."""

    model: Mapping[str, Any]
    """The model's settings."""
    keys: Mapping[str, Any]
    """Those of its keys that a block has too."""
    explainer: Callable[[], Explainer]

    def subject(self, method: str | None, documents: Sequence[Document]) -> BlockSubject:
        by_id = {document.id: document for document in documents}
        spec = parse_spec({**self.keys, "method": method, "documents": list(by_id)})
        return BlockSubject(spec, [self.explainer()], Collection(by_id))


def block_for(made: Sequence[tuple[Explanation, Origin | None]], keys: Mapping[str, Any]) -> str:
    """`keys` are those of `figure`. Comments say what the site needs beside the block."""
    known = [(explanation, origin) for explanation, origin in made if origin]
    explanations = [explanation for explanation, _ in made]
    is_computed = len(known) == len(made)
    notes, subject = _computed(known, keys) if is_computed else _imported(explanations)
    if keys.get("unit") and any(item.signed and item.unit != keys["unit"] for item in explanations):
        notes.append("The figure adds up smaller units; the block may weigh each one afresh.")
    own = {name: value for name, value in keys.items() if value is not None}
    if own["idiom"] == "background":
        del own["idiom"]
    lines = [f"{name}: {_written(value)}" for name, value in (subject | own).items()]
    return "\n".join([*(f"# {note}" for note in notes), *lines])


def _computed(
    made: Sequence[tuple[Explanation, Origin]], drawn: Mapping[str, Any]
) -> tuple[list[str], dict[str, Any]]:
    models = {explanation.model: origin.model for explanation, origin in made}
    methods = list(dict.fromkeys(explanation.method for explanation, _ in made))
    keys = {name: value for _, origin in made for name, value in origin.keys.items()}
    series = {(explanation.model, explanation.method) for explanation, _ in made}
    differing = [name for item, origin in made for name in _differences(item, origin, keys)]
    differing += ["model" for item, origin in made if origin.model != models[item.model]]
    if differing or len(series) < len(models) * len(methods):
        raise AttentionError(
            f"No one block draws these explanations: they differ in '{[*differing, 'method'][0]}'."
        )
    named = {name: model for name, model in models.items() if model != {"source": "demo"}}
    notes = [f"Under 'models' in the settings: {_written(named)}"] if named else []
    first = made[0][0]
    texts = [item for item, _ in made if (item.model, item.method) == (first.model, first.method)]
    if len(texts) == 1 or drawn.get("aligned"):
        bodies = [own.text[: own.pair_at - 1] if own.pair_at else own.text for own in texts]
        shown: dict[str, Any] = {"text": _one_or_all(bodies)}
    else:
        notes.append(f"The corpus 'texts' holds the {len(texts)} texts, in order, one to a row.")
        shown = {"corpus": "texts", "documents": "all"}
        keys.pop("text_pair", None)
    chosen = {"model": _one_or_all(list(models)), "method": _one_or_all(methods)}
    return notes, chosen | shown | keys


def _differences(item: Explanation, origin: Origin, keys: Mapping[str, Any]) -> Iterator[str]:
    own = [key.name for key in METHODS[item.method].keys] if item.method in METHODS else []
    aimed = ["target", "against"] if item.signed or item.focus else []
    for name in ["unit", "window", "text_pair", "generate", "output", *own, *aimed]:
        if origin.keys.get(name) != keys.get(name):
            yield name


def _imported(explanations: Sequence[Explanation]) -> tuple[list[str], dict[str, Any]]:
    methods = list(dict.fromkeys(explanation.method for explanation in explanations))
    notes = [
        f"Write each explanation's to_json() as a line of {IMPORT_FILE}.",
        f"Under 'models' in the settings: {_written({'imported': IMPORT_FILE})}",
    ]
    return notes, {"model": "imported", "method": _one_or_all(methods), "documents": "all"}


def _one_or_all(names: list[str]) -> str | list[str]:
    return names[0] if len(names) == 1 else names


class _Dumper(yaml.SafeDumper):
    """Escapes line ends and tabs, which Markdown would otherwise change on their way in."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = None if text.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def _written(value: object) -> str:
    """As YAML on one line."""
    plain = json.loads(json.dumps(value, default=str))
    options: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 10**9}
    style = isinstance(plain, list | dict)
    line = yaml.dump([plain], Dumper=_Dumper, default_flow_style=style, **options).strip()
    return str(line[1:-1] if style else line[2:])
