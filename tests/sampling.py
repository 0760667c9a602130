"""Sampled weights whose errors are known beforehand."""

from dataclasses import replace

import numpy as np

from mkdocs_attention.analyses.methods import shap

_WEIGH = shap.weigh


def stand_in(monkeypatch, unit=0.01, **evidence):
    """SHAP's errors become one `unit`, two, three and so on, row after row."""

    def weigh(model, instances, options):
        for found in _WEIGH(model, instances, replace(options, samples=40)):
            shape = found.weights.shape
            shape = (shape[0] + 1, shape[1]) if shape[1:] else shape
            errors = unit * np.arange(1, np.prod(shape) + 1).reshape(shape)
            yield replace(found, errors=errors, evidence=found.evidence | evidence)

    monkeypatch.setattr(shap, "weigh", weigh)


def sampled(found):
    """Of a written output. Each error is in hundredths: its row's number, and then its place."""

    def errors(row, count):
        return [float(f"{(10 * row + at + 1) / 100:.2g}") for at in range(count)]

    count = len(found.weights)
    words = [
        replace(own, errors=errors(row, count + row))
        for row, own in enumerate(found.output_words, 1)
    ]
    return replace(found, method="shap", errors=errors(0, count), output_words=words)
