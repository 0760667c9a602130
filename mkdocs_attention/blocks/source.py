"""Reads a block's YAML. Every scalar stays the text that was typed: `007` and `no` are IDs."""

from dataclasses import dataclass
from typing import Any

import yaml

from mkdocs_attention.errors import AttentionError

MOST_CHARACTERS = 1_000_000
MOST_VALUES = 50_000
MOST_NESTING = 8
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True)
class Source:
    keys: dict[str, Any]
    lines: dict[str, int]
    """The line of each top-level key, from 1."""


def read_block(text: str) -> Source:
    if len(text) > MOST_CHARACTERS:
        raise AttentionError(f"A block holds at most {MOST_CHARACTERS:,} characters.")
    try:
        _check_size(text)
        node = yaml.compose(text, _LOADER)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line = min(mark.line + 1, text.rstrip().count("\n") + 1) if mark else None
        raise AttentionError(
            f"Broken YAML: {error.problem}. A value with ': ', or one that starts with a sign "
            "such as * or [, needs quotes around it.",
            line=line,
        ) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise AttentionError(f"Broken YAML: {str(error).splitlines()[0]}.") from None
    if not isinstance(node, yaml.MappingNode):
        raise AttentionError("A block is lines of 'key: value', such as 'document: captive-birds'.")
    keys = _value(node)
    _refuse_cut_text(node, text)
    return Source(keys, {key.value: key.start_mark.line + 1 for key, _ in node.value})


def _check_size(text: str) -> None:
    """Walks the events first, so that nothing is built from input past the limits."""
    depth = 0
    for count, event in enumerate(yaml.parse(text, _LOADER)):
        line = event.start_mark.line + 1 if event.start_mark else None
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            raise AttentionError(
                "A value that starts with * needs quotes around it; blocks have no YAML aliases.",
                line=line,
            )
        if getattr(event, "anchor", None) or getattr(event, "tag", None):
            raise AttentionError(
                "A value that starts with & or ! needs quotes around it.", line=line
            )
        if depth > MOST_NESTING:
            raise AttentionError(f"A block nests at most {MOST_NESTING} deep.", line=line)
        if count > MOST_VALUES:
            raise AttentionError(f"A block holds at most {MOST_VALUES:,} values.", line=line)


def _value(node: yaml.Node) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return node.value if node.value or node.style else None
    if isinstance(node, yaml.SequenceNode):
        return [_value(item) for item in node.value]
    mapping = {}
    for key, item in node.value:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            raise AttentionError("A value that starts with { needs quotes around it.", line=line)
        if key.value in mapping:
            raise AttentionError(f"The key '{key.value}' is repeated.", line=line)
        mapping[key.value] = _value(item)
    return mapping


def _refuse_cut_text(node: yaml.MappingNode, text: str) -> None:
    """YAML would drop `#fail` from `text: late again #fail`, and the model never see it."""
    lines = text.split("\n")
    for key, item in node.value:
        plain = isinstance(item, yaml.ScalarNode) and not item.style
        if plain and (key.value in ("text", "text_pair", "caption") or not item.value):
            end = item.end_mark
            rest = lines[end.line][end.column :].strip() if end.line < len(lines) else ""
            if rest.startswith("#"):
                raise AttentionError(
                    f"YAML takes '{rest[:20]}' for a comment: put quotes around the {key.value}.",
                    line=end.line + 1,
                )
