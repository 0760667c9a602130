"""What every source of a model can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_attention.core.errors import AttentionError, SafeError
from mkdocs_attention.models.options import ModelOptions

if TYPE_CHECKING:
    from mkdocs_attention.models.base import Model

_PACKAGE = Path(__file__).parent.parent.parent
# A wheel holds the checkpoint; a checkout of the repository keeps it beside its recipe.
DEMO_FOLDER = (
    _PACKAGE / "demo" / "model"
    if (_PACKAGE / "demo" / "model").is_dir()
    else _PACKAGE.parent / "model" / "screening"
)
COMPUTE_AND_COMMIT = (
    "Where the model is at hand, run 'mkdocs-attention compute' and commit the store."
)

State = dict[str, str]
"""Hashes that together fix what a model computes."""


@dataclass(frozen=True)
class Source(ABC):
    options: ModelOptions
    root: Path

    @property
    def name(self) -> str:
        return self.options.source

    @property
    def path(self) -> Path:
        return DEMO_FOLDER if self.name == "demo" else self.root / Path(self.name).expanduser()

    @property
    def is_durable(self) -> bool:
        """Whether its state says enough for results to outlive the process."""
        return True

    @abstractmethod
    def matches(self, recorded: State) -> bool:
        """Whether the settings name a source of this kind. `recorded` is the last state stored."""

    @abstractmethod
    def state(self, recorded: State) -> State: ...

    def holds(self, recorded: State) -> bool:
        """Whether that is still its state, as far as can be told without loading it."""
        return self.state(recorded) == recorded

    @abstractmethod
    def load(self, state: State) -> "Model": ...

    def revision(self, state: State) -> int:
        """Raised for the models whose stored results were wrong, which retires them.

        It is told without loading the model, and is 0 if nothing at hand tells.
        """
        return 0

    def task(self, state: State) -> str | None:
        """What its files say that the model is for, if they are at hand."""
        return None

    def family(self, state: State) -> str | None:
        """A whole Hugging Face model's `model_type`, if its files are at hand."""
        return None

    def watched(self) -> list[Path]:
        return []


def not_at_hand(cause: str) -> AttentionError:
    return SafeError(f"A result is not in the store, and {cause}. {COMPUTE_AND_COMMIT}")
