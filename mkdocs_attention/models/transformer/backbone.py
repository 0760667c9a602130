"""Any Hugging Face network, with a head or without: its tokens, attention and states."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby, islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mkdocs_attention.core.errors import AttentionError, SafeError
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.tasks import BACKBONE, SIMILARITY, TEXT_TO_TEXT
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.models.base import Floats, Integers, Visit, Window, is_sink
from mkdocs_attention.models.capabilities import (
    USE_REMOVAL,
    Attends,
    HasGradients,
    HasNeurons,
    HasStates,
    Pools,
    RollsOut,
    Translates,
    refusal,
)
from mkdocs_attention.models.device import TorchModel
from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.models.transformer.arithmetic import Arithmetic
from mkdocs_attention.models.transformer.blocks import Listener
from mkdocs_attention.models.transformer.forward import Forward
from mkdocs_attention.models.transformer.halves import divided, markers, opening, share_table
from mkdocs_attention.models.transformer.internals import fired_neurons, layer_states
from mkdocs_attention.models.transformer.loading import Pretrained, length_limit
from mkdocs_attention.models.transformer.taps import Run, Taps
from mkdocs_attention.models.transformer.tokens import Tokens

TRIAL_TOKENS = 7
_ALL_PAIRS = "attention from each token to each"


@dataclass(frozen=True, kw_only=True)
class Steps(Window):
    """The tokens that a decoder apart reads."""

    source: Window
    """Those that its encoder does."""


class Backbone(TorchModel, Attends, RollsOut, Translates, HasStates, HasNeurons, Pools):
    """Any family, through the library's own forward pass. A subclass adds a head.

    Where there is a decoder apart, what a window shows is the encoder's, unless it is `Steps`.
    """

    is_pretrained = True
    reads_segments = True

    def __init__(self, network: Any, tokenizer: Any, device: str) -> None:
        super().__init__(device)
        self.config = config = network.config.get_text_config()
        """That of the part which reads text, where a model takes pictures too."""
        self.network = network.to(self.device)
        self._arithmetic = Arithmetic(network, self.device)
        self.called = f"this '{network.config.model_type}' model"
        self.has_decoder = bool(network.config.is_encoder_decoder)
        self.lacks = (RollsOut,) if self.has_decoder else (Translates,)
        # No one attention stands for a model with three, so none is its default method.
        self.info = ModelInfo((), has_attention=not self.has_decoder, task=BACKBONE)
        self._tokenizer = tokenizer
        self.tokens = Tokens(tokenizer, length_limit(network, tokenizer))
        has_types = "token_type_ids" in tokenizer.model_input_names
        self.takes_types = has_types and self.reads_segments
        pad_id = getattr(config, "pad_token_id", None)
        stand_ins: Sequence[Any] = tokenizer.pad_token_id, pad_id, tokenizer.eos_token_id, 0
        self.known_ids = range(network.get_input_embeddings().weight.shape[0])
        self.padding: int = next(id_ for id_ in stand_ins if id_ in self.known_ids)
        self.marks = {*self.tokens.reserved, pad_id, getattr(network.config, "pad_token_id", None)}
        """The ids that a network may treat as no ordinary token."""
        ordinary = (id_ for id_ in self.known_ids if id_ not in self.marks)
        trial = list(islice(ordinary, min(TRIAL_TOKENS, self.tokens.limit)))
        self._forward = Forward(self.network, self.takes_types, self.tokens.limit, trial)
        self._encoder = self._forward
        if self.has_decoder:
            share_table(network)
            self._encoder = Forward(network.get_encoder(), False, self.tokens.limit, trial)

    def windows(self, passage: Passage) -> Iterator[Window]:
        return self.tokens.windows(passage)

    def encode(self, window: Window) -> Integers:
        """[token, id then type]."""
        if max(window.ids) not in self.known_ids:
            raise SafeError(
                "The text has a token that was added to the tokenizer but not to the model. "
                "Call resize_token_embeddings() before training."
            )
        types = window.segments if self.takes_types and window.segments else [0] * len(window.ids)
        return np.array([window.ids, types], dtype=np.int64).T

    def attention(self, windows: Sequence[Window]) -> Iterator[Floats]:
        return map(self._rows_read, windows)

    def layers_and_heads(self) -> tuple[int, int]:
        return self._taps.layers, self._taps.heads

    def self_attention(self, window: Window, visit: Visit) -> None:
        if not self._taps.read(self._reading(window), len(window.ids), visit):
            raise self._refusal(_ALL_PAIRS)

    def token_name(self, id_: int) -> str:
        return self.tokens.name(id_)

    def run(self, window: Window, listen: Listener | None = None, **outputs: bool) -> Any:
        """The library's own pass over one window."""
        ids, types = self._groups([self.encode(window)])[0]
        return self._forward(ids, types, listen, **outputs)

    @cached_property
    def opening(self) -> tuple[int, ...]:
        """What a decoder apart is given before an output."""
        return opening(self.network, self._tokenizer, self.tokens)

    def opening_of(self, window: Window) -> tuple[int, ...]:
        return window.opening or self.opening

    def given_output(self, text: Passage) -> Window:
        if (window := next(self.tokens.windows(text), None)) is None:
            raise SafeError("The output has no words for the model to read.")
        return self.as_output(window, ended=True)

    def as_output(self, text: Window, ended: bool) -> Window:
        kept = [at for at, span in enumerate(text.spans) if span]
        before, after = self.opening_of(text)[1:], markers(self.tokens)[1][:ended]
        ids = [*before, *(text.ids[at] for at in kept), *after]
        spans = [*[None] * len(before), *(text.spans[at] for at in kept), *[None] * len(after)]
        return replace(text, ids=ids, spans=spans, segments=None)

    def decoder_input(self, translation: Window) -> Window:
        ids, spans = [self.opening[0], *translation.ids[:-1]], [None, *translation.spans[:-1]]
        return replace(translation, ids=ids, spans=spans)

    def steps(self, original: Window, text: Window) -> Window:
        said = self.as_output(text, ended=False)
        ids, spans = [self.opening[0], *said.ids], [None, *said.spans]
        return Steps(text.passage, spans, ids, source=divided(original)[0])

    def attention_of(self, part: str, original: Window, translation: Window) -> list[Floats]:
        ids, types = self._groups([self.encode(original)])[0]
        steps = torch.tensor([self.decoder_input(translation).ids], device=self.device)
        found = self._forward(
            ids, types, decoder_input_ids=steps, **self._decoder_attentions(original)
        )
        # Some families pad their input.
        keys = len((translation if part == "decoder" else original).ids)
        return [layer[0, ..., :keys].cpu().numpy() for layer in found[f"{part}_attentions"]]

    def readout(self, window: Window) -> Floats:
        """Without a head to say otherwise, every token counts alike."""
        return np.full(len(window.ids), 1 / len(window.ids), dtype=np.float32)

    def embed(self, window: Window) -> tuple[Tensor, Tensor]:
        ids = torch.tensor([*self.encode(window)[:, 0], self.padding], device=self.device)
        embeddings = self.network.get_input_embeddings()(ids)
        if not isinstance(embeddings, Tensor):
            raise refusal(self, HasGradients)
        return embeddings[:-1], embeddings[-1]

    def state_size(self) -> int:
        return int(self._encoder.config.hidden_size)

    def hidden_states(self, window: Window) -> list[Floats]:
        return layer_states(self._encoder.config, self._reading(window), len(window.ids))

    def neurons(self, window: Window) -> list[Floats]:
        stack = self._decoder if isinstance(window, Steps) else self._encoder
        return fired_neurons(stack, self._reading(window), len(window.ids))

    def pooled(self, window: Window) -> Floats:
        shares = self.readout(window)
        if self.has_decoder and self.info.task not in (BACKBONE, TEXT_TO_TEXT, SIMILARITY):
            # Its head reads the decoder.
            states = self.run(window, output_hidden_states=True).decoder_hidden_states
            return np.asarray(shares @ states[-1][0].cpu().numpy())
        last = self.hidden_states(window)[-1]
        if self.info.task == BACKBONE and is_sink(last):
            return np.asarray(last[1:].mean(axis=0))
        return shares @ last

    def _reading(self, window: Window) -> Run:
        """A pass of the stack that reads the window."""
        if isinstance(window, Steps):
            states = self._reading(window.source)()[0]
            ids, types = self._groups([self.encode(window)])[0]
            return partial(self._decoder, ids, types, encoder_hidden_states=states)
        if not self.has_decoder:
            return partial(self.run, window)
        return partial(self._encoder, *self._groups([self.encode(window)])[0])

    def _decoder_attentions(self, read: Window) -> dict[str, Any]:
        """The inputs that ask for them without the encoder's, which take 800 MB in BART."""
        return {"encoder_outputs": self._reading(read)(), "output_attentions": True}

    @cached_property
    def _decoder(self) -> Forward:
        decoder = Forward(self.network.get_decoder(), False, 0, self._forward.trial)
        # BART's halves have one config, whose depth is the encoder's.
        decoder.depth = getattr(decoder.config, "decoder_layers", decoder.depth)
        return decoder

    @property
    def _taps(self) -> Taps:
        if self._encoder.taps is None:
            raise self._refusal(_ALL_PAIRS)
        return self._encoder.taps

    def _groups(self, rows: Sequence[Integers]) -> list[tuple[Tensor, Tensor]]:
        """Ids and types [row, token] for each run of rows of one length."""
        # GPT-2 has no special tokens, so removing every word would leave it nothing to read.
        filled = (row if len(row) else np.array([[self.padding, 0]]) for row in rows)
        groups = (torch.from_numpy(np.stack(list(run))) for _, run in groupby(filled, key=len))
        return [(group[..., 0].to(self.device), group[..., 1].to(self.device)) for group in groups]

    def _rows_read(self, window: Window) -> Floats:
        readout = self.readout(window)
        if self.has_decoder:
            # The head reads a step of the decoder, which looks at the text by cross-attention.
            across = self.run(window, **self._decoder_attentions(window)).cross_attentions
            return np.stack([readout @ layer[0].cpu().numpy() for layer in across])
        rows = np.zeros((*self.layers_and_heads(), *readout.shape), dtype=np.float32)

        def keep(layer: int, queries: slice, weights: Floats) -> None:
            rows[layer] += readout[..., queries] @ weights

        self.self_attention(window, keep)
        return rows

    def _refusal(self, what: str) -> AttentionError:
        return SafeError(f"There is no {what} in {self.called}. {USE_REMOVAL}", key="method")


def load(pretrained: Pretrained, options: ModelOptions) -> Backbone:
    return Backbone(pretrained.network, pretrained.tokenizer, options.device)
