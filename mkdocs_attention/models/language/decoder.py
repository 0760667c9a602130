"""A causal language model of any family, through the library's own forward pass."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from inspect import signature
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from mkdocs_attention.models.base import Floats, Integers, Window
from mkdocs_attention.models.capabilities import HasGradients, refusal
from mkdocs_attention.models.device import is_out_of_memory
from mkdocs_attention.models.language.logits import log_probabilities_at, logits_at
from mkdocs_attention.models.language.model import LanguageModel
from mkdocs_attention.models.language.rows import (
    ReusesPrompt,
    Row,
    hosts_of,
    token_log_probabilities,
)
from mkdocs_attention.models.language.tree import Tree
from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.models.transformer.arithmetic import setting
from mkdocs_attention.models.transformer.blocks import Listener
from mkdocs_attention.models.transformer.loading import Pretrained
from mkdocs_attention.models.transformer.passes import embedded_as

TREE_TOKENS = 512
"""In one pass. More would fill the processor no better, and each attends over all the others."""
LEAST_TREE_TOKENS = 32
NEAR = 16
"""How many of a context's last tokens belong to its ending."""
LIBRARY = "library"
"""As a precision: float32 by the library's very operations, against which the others are tried."""
# Past any of these lengths a family attends in another way, of which a tree's mask knows nothing.
_REACHES = ("window_size", "attention_chunk_size", "original_max_position_embeddings")


class Decoder(LanguageModel, HasGradients, ReusesPrompt):
    _prompt: tuple[object, list[tuple[Tensor, Tensor]]] = (None, [])
    """The last prompt that was reused, and each layer's keys and values for it."""

    def precision(self, wanted: str) -> str:
        found = self._arithmetic.precision(wanted)
        return "float32" if (wanted, found) == ("auto", "bfloat16") and not self._narrows else found

    def log_probabilities(self, rows: Sequence[Row], precision: str) -> Tensor:
        read = [np.concatenate([self._context(row), row.output[:-1]]) for row in rows]
        room = self._tree_reach - max(map(len, read)) if len(rows) > 1 else 0
        if room >= LEAST_TREE_TOKENS:
            return self._in_tree(rows, read, precision, int(min(room, TREE_TOKENS)))
        return self._in_rows(rows, read, precision)

    def next_logits(self, window: Window) -> Tensor:
        return logits_at(self.network, self._pass(self._tensor([window.ids]), "float32"), 0, [-1])[
            0
        ]

    def greedy(self, window: Window, most: int) -> list[int]:
        return self._generate(window, most)[len(window.ids) :]

    def run(self, window: Window, listen: Listener | None = None, **outputs: bool) -> Any:
        """Its logits are for the last token alone."""
        head = self.network.get_output_embeddings()
        with head.register_forward_pre_hook(lambda _, inputs: (inputs[0][:, -1:], *inputs[1:])):
            return super().run(window, listen, **outputs)

    def readout(self, window: Window) -> Floats:
        """A token is predicted from the state of the one before it."""
        count = len(window.ids)
        if not window.written:
            return np.eye(1, count, count - 1, dtype=np.float32).ravel()
        return np.eye(window.written, count, count - window.written - 1, dtype=np.float32)

    def reusable(self, window: Window) -> int:
        """The prompt's instructions, where the family's cache is of keys and values alone."""
        fits = len(window.ids) + sum(map(len, window.continuations)) <= self._tree_reach
        return next(at for at, span in enumerate(window.spans) if span) if fits else 0

    def from_embeddings(self, window: Window, embeddings: Tensor, precision: str) -> Tensor:
        outputs = window.continuations or [tuple(window.ids[-window.written :])]
        tails = [np.array(() if window.written else own[:-1], dtype=np.int64) for own in outputs]
        hosts, columns = hosts_of(tails), dict[int, Tensor]()
        if len(set(hosts)) > 1 and len(window.ids) + sum(map(len, tails)) <= self._tree_reach:
            hosts = [0] * len(hosts)
        for host in dict.fromkeys(hosts):
            guests = [at for at, own in enumerate(hosts) if own == host]
            tree = Tree([np.concatenate([window.ids, tails[at]]) for at in guests])
            found = self._embedded(
                window, embeddings, precision, tree, [outputs[at] for at in guests]
            )
            columns |= dict(zip(guests, found, strict=True))
        if window.written:
            return columns[0]
        return torch.stack([columns[at].sum(dim=1) for at in range(len(hosts))], dim=1)

    def _embedded(
        self,
        window: Window,
        embeddings: Tensor,
        precision: str,
        tree: Tree,
        outputs: Sequence[Sequence[int]],
    ) -> Sequence[Tensor]:
        """[row, token] for the output of each of the tree's sequences, from one pass."""
        count, skipped = len(embeddings), len(window.ids) - embeddings.shape[1]
        nodes, start = np.arange(len(tree.ids)), len(window.ids) - window.written - 1
        inputs = self._after(window.ids[:skipped], count, precision) if skipped else {}
        if skipped or (tree.depths < nodes).any():
            inputs |= self._placed(tree, nodes[skipped:], nodes)
        batch = self._tensor(tree.ids[skipped:]).expand(count, -1)
        pairs = zip(tree.paths, outputs, strict=True)
        places = np.concatenate([path[start : start + len(own)] for path, own in pairs]) - skipped
        table, run = self.network.get_input_embeddings(), self._pass(batch, precision, **inputs)
        with embedded_as(table, batch[:, : embeddings.shape[1]], embeddings) as replaced:
            found = log_probabilities_at(
                self.network,
                run,
                np.repeat(np.arange(count), len(places)),
                np.tile(places, count),
                self._tensor(np.tile(np.concatenate(outputs), count)),
            )
        if not replaced:
            raise refusal(self, HasGradients)
        return found.view(count, -1).split_with_sizes([len(own) for own in outputs], dim=1)

    @torch.no_grad()
    def _after(self, prompt: Sequence[int], rows: int, precision: str) -> dict[str, Any]:
        """The inputs that put so many rows after a prompt."""
        if self._prompt[0] != (prompt, precision):
            cache, inputs = self._new_cache()
            logits_at(
                self.network, self._pass(self._tensor([prompt]), precision, **inputs), 0, [-1]
            )
            self._prompt = (prompt, precision), [(own.keys, own.values) for own in cache.layers]
        cache, inputs = self._new_cache()
        for layer, states in enumerate(self._prompt[1]):
            cache.update(*(own.expand(rows, -1, -1, -1) for own in states), layer)
        return inputs

    def _in_tree(
        self, rows: Sequence[Row], read: Sequence[Integers], precision: str, size: int
    ) -> Tensor:
        tree = Tree(read)
        asked = np.concatenate(
            [path[_scored(row) :] for row, path in zip(rows, tree.paths, strict=True)]
        )
        ids = np.concatenate([row.output[row.first :] for row in rows])
        found = torch.empty(len(ids), device=self.device)
        cache, inputs = self._new_cache()
        exact = tree.at_or_below(_endings(rows, tree) if precision == "bfloat16" else asked[:0])
        for new, seen in tree.passes(size, cache, exact):
            here = np.flatnonzero(np.isin(asked, new))
            wanted, places = np.unique(np.searchsorted(new, asked[here]), return_inverse=True)
            batch, placed = self._tensor(tree.ids[None, new]), self._placed(tree, new, seen)
            run = self._pass(batch, "float32" if exact[new[0]] else precision, **inputs, **placed)
            found[here] = token_log_probabilities(
                logits_at(self.network, run, 0, wanted), *map(self._tensor, (places, ids[here]))
            )
        return found

    def _placed(self, tree: Tree, new: Integers, seen: Integers) -> dict[str, Any]:
        """The inputs that tell each new node where it stands, and what it sees."""
        masks: Any = tree.mask(new, seen).to(self.device)
        window = getattr(self.config, "sliding_window", None)
        if window and tree.depths[new].max() >= window:
            near = tree.mask(new, seen, window).to(self.device)
            by_layer = getattr(self.config, "layer_types", None)
            masks = {"full_attention": masks, "sliding_attention": near} if by_layer else near
        return {"position_ids": self._tensor(tree.depths[None, new]), "attention_mask": masks}

    def _in_rows(self, rows: Sequence[Row], read: Sequence[Integers], precision: str) -> Tensor:
        """Padding goes on the right, where no token that counts can see it."""
        guests: dict[int, list[int]] = {}
        for at, host in enumerate(hosts_of(read)):
            guests.setdefault(host, []).append(at)
        hosts = sorted(guests, key=lambda host: -len(read[host]))
        found: dict[int, Tensor] = {}

        def work(part: slice) -> None:
            own = [self._tensor(read[host]) for host in hosts[part]]
            batch = pad_sequence(own, batch_first=True, padding_value=self.padding)
            members = [(line, at) for line, host in enumerate(hosts[part]) for at in guests[host]]
            cells = [
                line * batch.shape[1] + np.arange(len(read[at]))[_scored(rows[at]) :]
                for line, at in members
            ]
            wanted, places = np.unique(np.concatenate(cells), return_inverse=True)
            run = self._pass(batch, precision)
            logits = logits_at(self.network, run, *np.divmod(wanted, batch.shape[1]))
            ids = np.concatenate([rows[at].output[rows[at].first :] for _, at in members])
            logs = token_log_probabilities(logits, self._tensor(places), self._tensor(ids))
            found.update(
                zip((at for _, at in members), logs.split([*map(len, cells)]), strict=True)
            )

        self.in_batches([len(read[host]) for host in hosts], work)
        return torch.cat([found[at] for at in range(len(rows))])

    @cached_property
    def _fuses_attention(self) -> bool:
        """Whether the family's weights are the same when they are never held."""
        if not self.network._supports_sdpa or getattr(self.config, "attn_logit_softcapping", None):
            return False

        def fused(rows: Sequence[Row], read: Sequence[Integers]) -> Tensor:
            with setting(self.config, "_attn_implementation", "sdpa"):
                return self._in_rows(rows, read, LIBRARY)

        return self._agrees(fused)

    @cached_property
    def _narrows(self) -> bool:
        """Whether the family runs in bfloat16 at all. How well is checked for each text."""
        return self._agrees(partial(self._in_rows, precision="bfloat16"), within=1)

    @cached_property
    def _tree_reach(self) -> float:
        """How many tokens a tree's pass may see. It is 0 for a family that misreads a tree."""
        in_tree = partial(self._in_tree, precision="float32", size=8)
        if not self._agrees(in_tree):
            return 0
        reaches = [getattr(self.config, name, None) for name in _REACHES]
        # Older families cut their causal mask from a square of a fixed size.
        reaches += [own.shape[-1] for own in self.network.buffers() if own.ndim == 4]
        if window := getattr(self.config, "sliding_window", None):
            with setting(self.config, "sliding_window", 3):
                reaches += [] if self._agrees(in_tree) else [window]
        return min(filter(None, reaches), default=np.inf)

    @torch.no_grad()
    def _agrees(
        self, quick: Callable[[Sequence[Row], Sequence[Integers]], Tensor], within: float = 1e-3
    ) -> bool:
        """Whether a quicker way gives the library's numbers, for removals from a short text."""
        trial = np.array(self._forward.trial, dtype=np.int64)
        rows = [Row(np.delete(trial, at)[:-2], trial[-2:]) for at in range(len(trial) - 2)]
        read = [np.concatenate([row.context, row.output[:-1]]) for row in rows]
        try:
            plain = self._in_rows(rows, read, LIBRARY)
            error = (quick(rows, read) - plain).abs().max()
        # A family that expects another kind of cache or mask may fail in any way.
        except Exception as failure:
            if isinstance(failure, RuntimeError) and is_out_of_memory(failure):
                raise
            return False
        # Beside the removals' own effects, which are tiny in a network that has learned little.
        return bool(error <= 2e-6 + within * plain.view(len(rows), -1).std(dim=0).max())

    def _new_cache(self) -> tuple[Any, dict[str, Any]]:
        """One that forgets nothing, and the inputs that hand it to the network."""
        from transformers import DynamicCache

        cache = DynamicCache()
        # Older versions of the library have the longer name.
        name = (
            "cache" if "cache" in signature(self.network.forward).parameters else "past_key_values"
        )
        return cache, {name: cache, "use_cache": True}

    def _context(self, row: Row) -> Integers:
        """GPT-2 has no start token, so removing every word would leave it nothing to read."""
        return row.context if len(row.context) else np.array([self.padding], dtype=np.int64)

    def _pass(self, ids: Tensor, precision: str, **inputs: Any) -> Callable[[], Any]:
        fuses = precision != LIBRARY and self._fuses_attention

        def run() -> Any:
            with ExitStack() as stack:
                if fuses:
                    stack.enter_context(setting(self.config, "_attn_implementation", "sdpa"))
                if precision != LIBRARY:
                    stack.enter_context(self._arithmetic.of(precision))
                return self._forward(ids, torch.zeros_like(ids), **inputs)

        return run


def _endings(rows: Sequence[Row], tree: Tree) -> Integers:
    """The nodes from which on to read in float32: none, unless they leave most to bfloat16.

    In a long context one word moves a score so little that bfloat16 would drown it. Most of that
    rounding arises in the scored tokens and those just before them.
    """
    ending = NEAR + max(len(row.output) for row in rows)
    pairs = zip(rows, tree.paths, strict=True)
    found = [path[len(row.context) - NEAR] for row, path in pairs if len(row.context) >= 3 * ending]
    return np.array(found, dtype=np.int64)


def _scored(row: Row) -> int:
    """The first token whose state predicts a scored one, counted from the end of what is read."""
    return row.first - len(row.output)


def load(pretrained: Pretrained, options: ModelOptions) -> Decoder:
    return Decoder(pretrained, options)
