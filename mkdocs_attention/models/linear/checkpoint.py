"""The files of a linear baseline."""

import json
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import load, save

from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.models.checkpoints import as_json, info_files, read_info, reading, require
from mkdocs_attention.models.linear import SETTINGS
from mkdocs_attention.models.linear.regression import Regression

FORMAT = 1
TERMS = "terms.json"
WEIGHTS = "coefficients.safetensors"
_ARRAYS = ("idf", "coefficients", "intercepts")


def linear_files(regression: Regression, info: ModelInfo) -> dict[str, bytes]:
    arrays = {name: np.ascontiguousarray(getattr(regression, name)) for name in _ARRAYS}
    own = {TERMS: as_json(list(regression.terms)), WEIGHTS: save(arrays)}
    return info_files(SETTINGS, FORMAT, info) | own


def read_linear(folder: Path) -> tuple[Regression, ModelInfo]:
    info, _ = read_info(folder / SETTINGS, FORMAT)
    with reading(folder / TERMS) as content:
        terms = msgspec.convert(json.loads(content), list[str])
    with reading(folder / WEIGHTS) as content:
        found = load(content)
        arrays = [found[name] for name in _ARRAYS]
        rows, classes = len(terms), len(info.labels)
        require([own.shape for own in arrays] == [(rows,), (rows, classes), (classes,)])
        require(all(np.isfinite(own).all() for own in arrays))
    return Regression(terms, *arrays), info
