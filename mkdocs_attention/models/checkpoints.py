"""What the folders from `train` share: safetensors and JSON, so loading one never runs code."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import msgspec
from safetensors import SafetensorError

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.files import trying_to
from mkdocs_attention.core.results.model_info import Card, Goal, ModelInfo

SPLITS = "splits.json"
_DAMAGE = (KeyError, RuntimeError, SafetensorError, TypeError, ValueError, msgspec.ValidationError)


class _Description(msgspec.Struct):
    labels: tuple[str, ...]
    reads_titles: bool
    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] | None
    positive: str | None
    card: Card
    goal: Goal | None = None


class _Splits(msgspec.Struct):
    texts: Mapping[str, Sequence[str]]
    titles: Mapping[str, Sequence[str]]


def info_files(name: str, version: int, info: ModelInfo, **own: object) -> dict[str, bytes]:
    """The file of that name, with a kind of model's `own` settings, and the splits."""
    shared = {field: getattr(info, field) for field in _Description.__struct_fields__}
    return {
        name: as_json({"format": version, **own, **shared}, indent=2),
        SPLITS: as_json(_Splits(info.splits, info.title_splits)),
    }


def read_info(path: Path, newest: int) -> tuple[ModelInfo, dict[str, Any]]:
    """What `info_files` wrote, and all of its settings."""
    with reading(path) as content:
        settings = json.loads(content)
        if settings["format"] > newest:
            raise AttentionError(
                f"The model in {path.parent} has format {settings['format']}, and this version "
                f"reads format {newest}. Upgrade mkdocs-attention."
            )
        own = msgspec.convert(settings, _Description)
        require(len(set(own.labels)) == len(own.labels))
        require(own.threshold is None or own.positive in own.labels)
    with reading(path.with_name(SPLITS)) as content:
        splits = msgspec.convert(json.loads(content), _Splits)
    shared = msgspec.structs.asdict(own)
    return ModelInfo(**shared, splits=splits.texts, title_splits=splits.titles), settings


@contextmanager
def reading(path: Path) -> Iterator[bytes]:
    """Not mapped from disk: the file may be replaced while `mkdocs serve` holds the model."""
    with blaming(path), trying_to("read", path):
        yield path.read_bytes()


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise AttentionError(
            f"{path} is damaged, or belongs to another model. Restore it, or train again."
        ) from error


def require(sound: object) -> None:
    if not sound:
        raise ValueError("inconsistent checkpoint")


def as_json(value: object, indent: int | None = None) -> bytes:
    return (json.dumps(msgspec.to_builtins(value), indent=indent) + "\n").encode()
