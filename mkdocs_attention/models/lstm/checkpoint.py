"""The files of a trained LSTM."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import msgspec
from safetensors.torch import load, save

from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.models.checkpoints import (
    as_json,
    blaming,
    info_files,
    read_info,
    reading,
    require,
)
from mkdocs_attention.models.lstm.network import Network, Shape
from mkdocs_attention.models.lstm.vocabulary import Vocabulary

FORMAT = 1
SETTINGS = "classifier.json"
WEIGHTS = "weights.safetensors"
VOCABULARY = "vocabulary.json"


@dataclass(frozen=True)
class Checkpoint:
    network: Network
    vocabulary: Vocabulary
    max_words: int
    info: ModelInfo


class _Sizes(msgspec.Struct):
    max_words: Annotated[int, msgspec.Meta(gt=0)]
    shape: Shape


def checkpoint_files(checkpoint: Checkpoint) -> dict[str, bytes]:
    """The content of each file. Weights are stored at half precision, and computed with at full."""
    network, words = checkpoint.network, checkpoint.max_words
    weights = {name: value.cpu().half() for name, value in network.state_dict().items()}
    return info_files(SETTINGS, FORMAT, checkpoint.info, max_words=words, shape=network.shape) | {
        VOCABULARY: as_json(list(checkpoint.vocabulary.words)),
        WEIGHTS: save(weights),
    }


def read_checkpoint(folder: Path) -> Checkpoint:
    info, settings = read_info(folder / SETTINGS, FORMAT)
    with blaming(folder / SETTINGS):
        own = msgspec.convert(settings, _Sizes)
        require(len(info.labels) == own.shape.classes)
    with reading(folder / VOCABULARY) as content:
        vocabulary = Vocabulary(json.loads(content))
        require(len(vocabulary) == own.shape.words)
    with reading(folder / WEIGHTS) as content:
        network = _network(content, own.shape)
    info = replace(info, has_attention=own.shape.attention)
    return Checkpoint(network, vocabulary, own.max_words, info)


def _network(content: bytes, shape: Shape) -> Network:
    weights = {name: value.float() for name, value in load(content).items()}
    require(weights["embedding.weight"].shape == (shape.words, shape.embedding))
    require(weights["output.weight"].shape == (shape.classes, 2 * shape.hidden))
    require(all(value.sum().isfinite() for value in weights.values()))
    network = Network(shape)
    network.load_state_dict(weights)
    return network.eval().requires_grad_(False)
