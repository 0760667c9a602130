"""A language model that reads its input with an encoder, and writes with a decoder apart."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from mkdocs_attention.models.base import Floats, Integers, Window
from mkdocs_attention.models.capabilities import HasGradients, refusal
from mkdocs_attention.models.language.logits import logits_at
from mkdocs_attention.models.language.model import LanguageModel
from mkdocs_attention.models.language.rows import Row, hosts_of, token_log_probabilities
from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.models.transformer.blocks import Listener
from mkdocs_attention.models.transformer.halves import divided, forced_token
from mkdocs_attention.models.transformer.loading import Pretrained
from mkdocs_attention.models.transformer.passes import embedded_as


class EncoderDecoder(LanguageModel, HasGradients):
    def precision(self, wanted: str) -> str:
        return self._arithmetic.precision(wanted)

    def log_probabilities(self, rows: Sequence[Row], precision: str) -> Tensor:
        """Rows with one context share its encoding."""
        sharing: dict[bytes, list[int]] = {}
        for at, row in enumerate(rows):
            sharing.setdefault(row.context.tobytes(), []).append(at)
        groups = sorted(sharing.values(), key=lambda own: -len(rows[own[0]].context))
        contexts = [rows[own[0]].context for own in groups]
        found: dict[int, Tensor] = {}

        def work(part: slice) -> None:
            ids, mask = self._padded(contexts[part])
            states = self._encoded(ids, mask, precision)
            lines = [
                (source, guests)
                for source, own in enumerate(groups[part])
                for guests in _lines(rows, own)
            ]
            lines.sort(key=lambda line: -len(rows[line[1][0]].output))

            def decode(some: slice) -> None:
                sources, guests = zip(*lines[some], strict=True)
                own = [[rows[at] for at in each] for each in guests]
                logs = self._scored(states[[*sources]], mask[[*sources]], own, precision)
                found.update(zip((at for each in guests for at in each), logs, strict=True))

            # A line's keys and values for the input cost about as much as a sixth of its tokens.
            sizes = [len(rows[own[0]].output) + ids.shape[1] // 6 for _, own in lines]
            self.in_batches(sizes, decode)

        self.in_batches([len(context) for context in contexts], work)
        return torch.cat([found[at] for at in range(len(rows))])

    def next_logits(self, window: Window) -> Tensor:
        return logits_at(self.network, partial(self.run, window), 0, self._tensor([-1]))[0]

    @torch.no_grad()
    def own_opening(self, window: Window) -> tuple[int, ...]:
        """Unless its settings force it to, a BART need not write `<s>` first."""
        start, rest = self.opening[:1], self.opening[1:]
        if not rest or forced_token(self.network) is not None:
            return ()
        return () if self.next_logits(replace(window, opening=start)).argmax() == rest[0] else start

    def greedy(self, window: Window, most: int) -> list[int]:
        opening = self.opening_of(window)
        inputs = {
            "decoder_input_ids": self._tensor([opening]),
            "decoder_start_token_id": opening[0],
            # The library's cache has too few layers, where T5's decoder is the deeper half.
            "use_cache": getattr(self.config, "num_decoder_layers", 0) <= self._encoder.depth,
        }
        return self._generate(window, most, **inputs)[len(opening) :]

    def run(self, window: Window, listen: Listener | None = None, **outputs: Any) -> Any:
        """The decoder's last steps are those that write the window's output, or its first token."""
        read, said = divided(window)
        ids, types = self._groups([self.encode(read)])[0]
        steps = self._tensor([[*self.opening_of(window), *said[:-1]]])
        return self._forward(ids, types, listen, decoder_input_ids=steps, **outputs)

    def attention(self, windows: Sequence[Window]) -> Iterator[Floats]:
        """Cross-attention on the input; on the output so far, the decoder's self-attention."""
        for window in windows:
            first = len(self.opening_of(window)) - 1
            found = self.run(window, **self._decoder_attentions(divided(window)[0]))
            across, within = (
                torch.cat(found[f"{part}_attentions"])[:, :, first:].cpu().numpy()
                for part in ("cross", "decoder")
            )
            if not window.written:
                yield across[:, :, 0]
                continue
            # The opening is not in the window, and its share is to count as special tokens' does.
            if None in window.spans:
                across[..., window.spans.index(None)] += within[..., : first + 1].sum(axis=-1)
            last = np.zeros_like(within[..., :1])
            yield np.concatenate([across, within[..., first + 1 :], last], axis=-1)

    def pooled(self, window: Window) -> Floats:
        """A prompted classifier decides from the state of the step that writes its answer."""
        if not self.answers:
            return super().pooled(window)
        states = self.run(window, output_hidden_states=True).decoder_hidden_states
        return np.asarray(states[-1][0, -1].cpu())

    def embed(self, window: Window) -> tuple[Tensor, Tensor]:
        read, said = divided(window)
        embeddings, padding = super().embed(read)
        return torch.cat([embeddings, self._table(self._tensor(said))]), padding

    def from_embeddings(self, window: Window, embeddings: Tensor, precision: str) -> Tensor:
        read, said = divided(window)
        count, start = len(embeddings), len(read.ids)
        ids = self._tensor([read.ids]).expand(count, -1)
        mask, table = torch.ones_like(ids), self._encoder.network.get_input_embeddings()
        with embedded_as(table, ids, embeddings[:, :start]) as replaced:
            states = self._encoded(ids, mask, precision)
        if not replaced:
            raise refusal(self, HasGradients)
        outputs, opening = [said] if said else window.continuations, self.opening_of(window)
        rows = [Row(_ids(()), _ids(own), 0, opening) for own in outputs]
        if said:
            begun = self._table(self._tensor([opening])).expand(count, -1, -1)
            steps = self._tensor([[*opening, *said[:-1]]]).expand(count, -1)
            with embedded_as(self._table, steps, torch.cat([begun, embeddings[:, start:-1]], 1)):
                return torch.stack(self._scored(states, mask, [rows] * count, precision))
        columns: dict[int, Tensor] = {}
        for guests in _lines(rows, range(len(rows))):
            logs = self._scored(states, mask, [[rows[at] for at in guests]] * count, precision)
            sums = torch.stack([own.sum() for own in logs]).view(count, -1)
            columns.update(zip(guests, sums.T, strict=True))
        return torch.stack([columns[at] for at in range(len(rows))], dim=1)

    def _scored(
        self, states: Tensor, mask: Tensor, lines: Sequence[Sequence[Row]], precision: str
    ) -> list[Tensor]:
        """For each row. A line's rows follow its states, and its first row starts with the rest."""
        opening = lines[0][0].opening or self.opening  # One output is scored at a time.
        steps, _ = self._padded([_ids([*opening, *own[0].output[:-1]]) for own in lines])
        width, first = steps.shape[1], len(opening) - 1
        rows = [(line, row) for line, own in enumerate(lines) for row in own]
        cells = [at * width + first + np.arange(row.first, len(row.output)) for at, row in rows]
        wanted, places = np.unique(np.concatenate(cells), return_inverse=True)
        encoded = self._encoding(last_hidden_state=states)
        given = {"attention_mask": mask, "encoder_outputs": encoded, "decoder_input_ids": steps}
        # The ids are not looked at, where their states are given.
        run = partial(self._forward, mask, mask, None, **given)
        with self._computing(precision):
            logits = logits_at(self.network, run, *map(self._tensor, divmod(wanted, width)))
        ids = self._tensor(np.concatenate([row.output[row.first :] for _, row in rows]))
        logs = token_log_probabilities(logits, self._tensor(places), ids)
        return list(logs.split([len(own) for own in cells]))

    def _encoded(self, ids: Tensor, mask: Tensor, precision: str) -> Tensor:
        with self._computing(precision):
            states: Tensor = self._encoder(ids, mask, attention_mask=mask)[0]
        return states

    def _computing(self, precision: str) -> AbstractContextManager[None]:
        """An exact gradient comes from the library's very operations, which LRP's rules know."""
        is_plain = precision != "bfloat16" and torch.is_grad_enabled()
        return nullcontext() if is_plain else self._arithmetic.of(precision)

    def _padded(self, rows: Sequence[Integers]) -> tuple[Tensor, Tensor]:
        """Ids and their mask. An input without a token is given one, to have something to read."""
        own = [self._tensor(row if len(row) else [self.padding]) for row in rows]
        ids = pad_sequence(own, batch_first=True, padding_value=self.padding)
        return ids, pad_sequence([torch.ones_like(row) for row in own], batch_first=True)

    @cached_property
    def _encoding(self) -> Any:
        """The kind of record in which the family's encoder returns its states."""
        return type(self._encoder.over(self._encoder.trial))

    @property
    def _table(self) -> Any:
        return self.network.get_decoder().get_input_embeddings()


def _lines(rows: Sequence[Row], chosen: Sequence[int]) -> list[list[int]]:
    """Those that one line of a batch can score, each led by the one that has to be read."""
    lines: dict[int, list[int]] = {}
    for at, host in enumerate(hosts_of([rows[at].output[:-1] for at in chosen])):
        lines.setdefault(host, [chosen[host]]).extend([chosen[at]] if at != host else [])
    return list(lines.values())


def _ids(tokens: Sequence[int]) -> Integers:
    return np.array(tokens, dtype=np.int64)


def load(pretrained: Pretrained, options: ModelOptions) -> EncoderDecoder:
    return EncoderDecoder(pretrained, options)
