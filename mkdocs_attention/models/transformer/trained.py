"""What `train --base` keeps beside a Hugging Face model's own files: its splits and results."""

from dataclasses import replace
from pathlib import Path

from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.models.checkpoints import blaming, info_files, read_info, require
from mkdocs_attention.models.layout import TRAINING

FORMAT = 1


def training_files(info: ModelInfo) -> dict[str, bytes]:
    return info_files(TRAINING, FORMAT, info)


def with_training(info: ModelInfo, folder: Path) -> ModelInfo:
    if not (path := folder / TRAINING).is_file():
        return info
    trained, _ = read_info(path, FORMAT)
    with blaming(path):
        require(tuple(trained.labels) == tuple(info.labels))
    return replace(trained, has_attention=info.has_attention, multi_label=info.multi_label)
