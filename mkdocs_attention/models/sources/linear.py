"""The folder in which `train` keeps its linear baseline."""

from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from mkdocs_attention.models.digests import is_lfs_pointer
from mkdocs_attention.models.linear import SETTINGS
from mkdocs_attention.models.sources.base import State, not_at_hand
from mkdocs_attention.models.sources.pretrained import FolderSource

if TYPE_CHECKING:
    from mkdocs_attention.models.base import Model


class LinearSource(FolderSource):
    def matches(self, recorded: State) -> bool:
        """Without any files at hand, the store tells what they were."""
        if (self._inside(self.path) / SETTINGS).is_file():
            return True
        return not self._weights() and any(PurePosixPath(own).name == SETTINGS for own in recorded)

    def load(self, state: State) -> "Model":
        from mkdocs_attention.models.linear.model import load_linear

        if not (weights := self._weights()) or any(map(is_lfs_pointer, weights)):
            raise not_at_hand(f"the weights are absent from {self.name}")
        return load_linear(self._inside(self.path))
