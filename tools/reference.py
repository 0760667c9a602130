"""Writes the manual's references and gallery, and the JSON Schemas, from the source."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import yaml

from mkdocs_attention.analyses.registry import METHODS
from mkdocs_attention.core.keys import Key, Schema
from mkdocs_attention.corpus.query import QUERY_KEYS
from mkdocs_attention.corpus.source import CORPUS_KEYS
from mkdocs_attention.idioms.registry import IDIOMS, load_idiom
from mkdocs_attention.models.options import MODEL_KEYS, USE_KEYS
from mkdocs_attention.site.settings import SETTINGS_KEYS
from mkdocs_attention.site.spec import FIGURE_KEYS, SUBJECT_KEYS
from tools.api_reference import api_reference

REPOSITORY = Path(__file__).parent.parent
GENERATED = "<!-- Written by `make reference`. -->\n"
DIALECT = "https://json-schema.org/draft/2020-12/schema"


def owned_keys(owners: dict[str, Iterable[Key]]) -> dict[str, dict[Key, list[str]]]:
    """By name, each definition with the idioms or methods that use it."""
    found: dict[str, dict[Key, list[str]]] = {}
    alike: dict[str, Key] = {}
    for owner, keys in owners.items():
        for key in keys:
            first = alike.setdefault(row(key), key)
            found.setdefault(key.name, {}).setdefault(first, []).append(owner)
    return found


def row(key: Key, owners: Iterable[str] = ()) -> str:
    default = key.default
    if isinstance(default, tuple):
        default = ", ".join(map(str, default))
    shown = json.dumps(default) if isinstance(default, bool) else default
    values = (
        "An idiom from the [gallery](gallery.md)" if key.name == "idiom" else key.kind.describe()
    )
    values = re.sub(r"' or (?='[\w-]+' or )", "', ", values)
    parts = [key.help, f"*{values[0].upper()}{values[1:]}.*".replace("'", "`")]
    if owners:
        parts.append(f"For {', '.join(f'`{owner}`' for owner in owners)}.")
    default = "" if shown in (None, {}, "") else f"`{shown}`"
    return f"| `{key.name}` | {'<br>'.join(parts)} | {default} |"


IDIOM_KEYS = owned_keys({name: load_idiom(name).keys for name in IDIOMS})
METHOD_KEYS = owned_keys({name: method.keys for name, method in METHODS.items()})


def section(title: str, rows: Iterable[str]) -> str:
    return "\n".join([f"## {title}\n", "| Key | Meaning | Default |", "|---|---|---|", *rows, ""])


def reference() -> str:
    def owned(keys: dict[str, dict[Key, list[str]]]) -> Iterable[str]:
        return (row(key, owners) for uses in keys.values() for key, owners in uses.items())

    own_model_keys = (key for key in MODEL_KEYS if key.name not in {k.name for k in USE_KEYS})
    return "\n".join(
        [
            GENERATED,
            "# Reference of keys\n",
            "This page lists every key of a [block](concepts.md#blocks), and then every setting. "
            "The values that a key takes are in italics.\n",
            "The package's `schemas/` folder holds the same keys as JSON Schemas, for editors: "
            "`block.json` and `settings.json`.\n",
            section("What a block shows", map(row, SUBJECT_KEYS)),
            section("How a block uses its model", map(row, USE_KEYS)),
            section("How a block looks", map(row, FIGURE_KEYS)),
            section("Keys of idioms", owned(IDIOM_KEYS)),
            section("Keys of methods", owned(METHOD_KEYS)),
            section("Keys of a query", map(row, QUERY_KEYS)),
            section("Settings", map(row, SETTINGS_KEYS)),
            section("Settings of a model", map(row, own_model_keys)),
            "The keys that say [how a block uses its model](#how-a-block-uses-its-model) work here "
            "too.\n",
            section("Settings of a corpus", map(row, CORPUS_KEYS)),
        ]
    )


def gallery() -> str:
    examples = yaml.safe_load((REPOSITORY / "tools/gallery.yml").read_text("utf-8"))
    page = (
        f"{GENERATED}\n# Gallery\n\nHere is every [idiom](concepts.md#idioms), each under the "
        "[block](concepts.md#blocks) that draws it. The texts are fictional and model-labelled.\n"
    )
    entries = {}
    for name in IDIOMS:
        own = [examples[name]] if isinstance(examples[name], str) else examples[name]
        entries[name] = load_idiom(name).help, [f"idiom: {name}\n{keys}" for keys in own]
    entries |= {name: (own["help"], [own["block"]]) for name, own in examples["keys"].items()}
    for name, (help, sources) in entries.items():
        page += f"\n## `{name}`\n\n{help}\n\n"
        blocks = (f"```attention\n{source}" for source in sources)
        page += "\n".join(f"````markdown\n{b}```\n````\n\n{b}reveal: false\n```\n" for b in blocks)
    return page


def mapping(keys: Iterable[Key], **more: object) -> Schema:
    choices: dict[str, list[Schema]] = {}
    for key in keys:
        choices.setdefault(key.name, []).append({"description": key.help, **key.kind.schema()})
    properties = {name: of[0] if len(of) == 1 else {"anyOf": of} for name, of in choices.items()}
    return {"type": "object", "properties": properties, "additionalProperties": False, **more}


def block_schema() -> Schema:
    owned = (key for keys in (IDIOM_KEYS, METHOD_KEYS) for uses in keys.values() for key in uses)
    schema = mapping([*SUBJECT_KEYS, *USE_KEYS, *FIGURE_KEYS, *owned])
    query = mapping(QUERY_KEYS, additionalProperties=True)
    schema["properties"]["documents"]["anyOf"] = [{"type": ["string", "number", "array"]}, query]
    return {"$schema": DIALECT, "title": "An attention block", **schema}


def settings_schema() -> Schema:
    schema = mapping(SETTINGS_KEYS)
    for name, keys in (("models", MODEL_KEYS), ("corpora", CORPUS_KEYS)):
        entry = {"anyOf": [{"type": "string"}, mapping(keys, required=["source"])]}
        schema["properties"][name]["additionalProperties"] = entry
    return {"$schema": DIALECT, "title": "The settings of mkdocs-attention", **schema}


def files() -> dict[Path, str]:
    schemas = {"block": block_schema(), "settings": settings_schema()}
    return {
        REPOSITORY / "site_src/manual/reference.md": reference(),
        REPOSITORY / "site_src/manual/gallery.md": gallery(),
        REPOSITORY / "site_src/manual/api.md": f"{GENERATED}\n{api_reference()}",
    } | {
        REPOSITORY / f"mkdocs_attention/schemas/{name}.json": json.dumps(schema, indent=1) + "\n"
        for name, schema in schemas.items()
    }


if __name__ == "__main__":
    for path, content in files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(content, "utf-8")
