"""Attention rollout (Abnar and Zuidema, 2020): attention followed back through every layer."""

from collections.abc import Iterator, Sequence

from mkdocs_attention.methods.task import Options, Task, Weighing
from mkdocs_attention.models.base import Model


def weigh(model: Model, tasks: Sequence[Task], options: Options) -> Iterator[Weighing]:
    for task in tasks:
        layers, flow = model.self_attention(task.window)
        for layer in layers[::-1]:
            # Half passes through the heads' mean, and half through the residual connection.
            flow = (flow @ layer.mean(axis=0) + flow) / 2
        yield task.from_tokens(flow)
