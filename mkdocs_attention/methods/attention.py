"""The model's own attention, from the position that its classifier reads."""

from collections.abc import Iterator, Sequence

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.methods.task import Options, Task, Weighing
from mkdocs_attention.models.base import Model


def weigh(model: Model, tasks: Sequence[Task], options: Options) -> Iterator[Weighing]:
    for task, weights in zip(tasks, model.attention([t.window for t in tasks]), strict=True):
        layer = _resolve("layer", options["layer"], len(weights))
        if options["head"] == "mean":
            # A model with one attention has no layer to speak of.
            which = {} if weights.shape[:2] == (1, 1) else {"layer": layer}
            yield task.from_tokens(weights[layer].mean(axis=0), **which)
        else:
            head = _resolve("head", options["head"], len(weights[layer]))
            yield task.from_tokens(weights[layer, head], layer=layer, head=head)


def _resolve(key: str, index: int, count: int) -> int:
    if not -count <= index < count:
        has = f"one {key}, number 0" if count == 1 else f"{count} {key}s, from 0 to {count - 1}"
        raise AttentionError(f"There is no {key} {index}: the model has {has}.", key=key)
    return index % count
