"""Computes what batches lack, in this process."""

from collections.abc import Iterable, Iterator

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.engine.batch import Batch
from mkdocs_attention.engine.model_handle import ModelAbsent


class Executor:
    def complete(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """The same batches, each once it has all its results. Each result is stored as it comes."""
        for batch in batches:
            if missing := batch.missing:
                try:
                    answers = batch.work(missing).answers(batch.handle.model())
                    for entry, answer in zip(missing, answers, strict=True):
                        batch.receive(entry, answer)
                except ModelAbsent as absent:
                    batch.do_without_model(absent)
                except AttentionError:
                    batch.handle.on_failure()
                    raise
            yield batch

    def close(self) -> None:
        pass
