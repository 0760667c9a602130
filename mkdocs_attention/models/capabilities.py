"""What a model may be able to do, beyond cutting a text into windows.

An analysis asks for what it needs with `require`, so it works on any model with those methods.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol, cast, runtime_checkable

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.targets import Written
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.units import Unit
from mkdocs_attention.models.base import Flags, Floats, Model, T, Visit, Window

if TYPE_CHECKING:
    from torch import Tensor


@runtime_checkable
class Predicts(Protocol):
    def logits(self, windows: Sequence[Window]) -> Floats:
        """[window, output]: for a classifier, an output is a label. It does its own batching."""

    def logits_keeping(
        self, window: Window, units: Sequence[Unit], keep: Flags, precision: str
    ) -> Floats:
        """A row for each row of `keep` [sample, unit], with the other units taken out."""


@runtime_checkable
class Prompted(Protocol):
    def unanswered(self, window: Window, logits: Floats) -> float:
        """The share of the probability that fell on none of the answers."""


@runtime_checkable
class Writes(Protocol):
    def likeliest(self, window: Window, count: int) -> list[tuple[tuple[int], str, float]]:
        """The likeliest next tokens: each one's id, text and probability."""

    def write(self, passage: Passage, most: int | None) -> tuple[Written, bool]:
        """The likeliest token at each step, and whether the model ended the text itself."""

    def as_written(self, passage: Passage, text: str) -> Written: ...


@runtime_checkable
class Attends(Protocol):
    def attention(self, windows: Sequence[Window]) -> Iterator[Floats]:
        """For each window, [layer, head, token]: the weights that the head reads by.

        With a written output it is [layer, head, written token, token].
        """


@runtime_checkable
class SelfAttends(Protocol):
    def layers_and_heads(self) -> tuple[int, int]: ...

    def self_attention(self, window: Window, visit: Visit) -> None:
        """Shows `visit` all of it, in order of layer and query, to keep only what it needs."""

    def token_name(self, id_: int) -> str:
        """What to call a special token."""


@runtime_checkable
class RollsOut(SelfAttends, Protocol):
    def readout(self, window: Window) -> Floats:
        """How much the head reads of each token's last state; for each written token, if any."""


@runtime_checkable
class Translates(Protocol):
    """It has a decoder apart from its encoder."""

    def given_output(self, text: Passage) -> Window:
        """As much as the decoder can write of it, with the markers that it writes around it."""

    def as_output(self, text: Window, ended: bool) -> Window:
        """The text's tokens with those markers; the last only if the output has `ended`."""

    def decoder_input(self, translation: Window) -> Window:
        """What the steps that write a translation see: a start token, and the tokens before."""

    def steps(self, original: Window, text: Window) -> Window:
        """A window whose states and neurons are the decoder's, as it reads the text's tokens."""

    def attention_of(self, part: str, original: Window, translation: Window) -> list[Floats]:
        """[head, query, key] by layer. A decoder's query is the step that writes that token."""


@runtime_checkable
class HasGradients(Protocol):
    least_tokens: int
    """With fewer tokens than this, most of a pass is overhead."""

    def embed(self, window: Window) -> tuple["Tensor", "Tensor"]:
        """The tokens' embeddings [token, dimension], and that of the padding token."""

    def from_embeddings(self, window: Window, embeddings: "Tensor", precision: str) -> "Tensor":
        """Logits for variants [row, token, dimension] of the window's embeddings."""

    def in_batches(self, lengths: Sequence[int], work: Callable[[slice], T]) -> list[T]:
        """Run `work` on stretches of rows of these lengths, as many as fit in memory."""


@runtime_checkable
class HasRelevance(Protocol):
    def linearised(self, window: Window) -> tuple["Tensor", "Tensor"]:
        """Inputs [token, dimension], and logits whose gradient times those inputs is LRP."""


@runtime_checkable
class HasStates(Protocol):
    def state_size(self) -> int: ...

    def hidden_states(self, window: Window) -> list[Floats]:
        """For each layer, its output [token, unit]."""


@runtime_checkable
class HasNeurons(Protocol):
    def neurons(self, window: Window) -> list[Floats]:
        """For each layer, how strongly [token, neuron] fires; never below zero."""


@runtime_checkable
class HasLayers(Protocol):
    network: Any
    """The library's, whose head can read the state after any layer."""

    def run(self, window: Window) -> Any: ...


@runtime_checkable
class Pools(Protocol):
    def pooled(self, window: Window) -> Floats:
        """The one vector that the classifier decides from."""


USE_REMOVAL = "Use 'occlusion', 'lime' or 'shap'."
_TRANSFORMER = "needs a transformer, whose tokens attend to each other"
_INSIDE = (
    "This idiom looks inside the model, and cannot with {}. It needs an LSTM from 'train', or "
    "a Hugging Face model."
)
# The block's key to blame, and what to say of a model that lacks the capability.
_REFUSALS: dict[type, tuple[str, str]] = {
    Predicts: (
        "idiom",
        "This needs a prediction, and {} has no trained head to make one. The idioms 'heads', "
        "'matrix', 'node-link', 'states', 'factors' and 'projection' need none. To compare two "
        "texts with a bare encoder, set 'task: sentence-similarity'.",
    ),
    Writes: ("model", "This needs a language model, and {} is none."),
    Attends: ("method", f"There are no attention weights to read in {{}}. {USE_REMOVAL}"),
    SelfAttends: (
        "model",
        f"This idiom {_TRANSFORMER}, or a matrix computed elsewhere: {{}} gives no such weights.",
    ),
    RollsOut: (
        "method",
        f"This method {_TRANSFORMER} in one stack, with no decoder apart: {{}} gives no such "
        f"weights. {USE_REMOVAL}",
    ),
    Translates: ("part", "'part' is for a translation model or other encoder-decoder, not for {}."),
    HasGradients: ("method", f"This method needs gradients, and {{}} gives none. {USE_REMOVAL}"),
    HasRelevance: (
        "method",
        "'lrp' has rules for the LSTM and for Hugging Face models, and none for {}. " + USE_REMOVAL,
    ),
    HasStates: ("model", _INSIDE),
    HasNeurons: ("model", _INSIDE),
    HasLayers: (
        "model",
        "'layers' puts each layer's state through the model's head, so it needs a Hugging Face "
        "transformer, and {} is none. For an LSTM's inside, use 'states' or 'factors'.",
    ),
    Pools: ("model", _INSIDE),
}


def can(model: Model, capability: type) -> bool:
    return isinstance(model, capability) and capability not in model.lacks


def require(model: Model, capability: type[T]) -> T:
    if not can(model, capability):
        raise refusal(model, capability)
    return cast(T, model)


def refusal(model: Model, capability: type) -> SafeError:
    key, message = _REFUSALS[capability]
    return SafeError(message.format(model.called), key=key)
