"""Puts a checkpoint's folder in place whole, and never over anything unasked."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.files import trying_to
from mkdocs_attention.models import layout
from mkdocs_attention.models.lstm.checkpoint import SETTINGS, VOCABULARY, WEIGHTS

KINDS = {
    SETTINGS: (WEIGHTS, VOCABULARY),
    layout.TRAINING: ("config.json", layout.WEIGHTS, *layout.TOKENIZER_FILES),
}
"""For an LSTM and a fine-tuned encoder: the file that tells it, and its others."""


def check_destination(folder: Path, force: bool) -> None:
    """Cheap, so that a run is refused before its training rather than after."""
    with trying_to("write to", folder):
        if folder.is_file():
            raise AttentionError(f"{folder} is a file. --out names a folder for the model.")
        if folder.is_dir() and any(folder.iterdir()):
            if not any((folder / name).is_file() for name in (SETTINGS, WEIGHTS, layout.TRAINING)):
                raise AttentionError(
                    f"{folder} holds files that are not a trained model. Choose a new folder."
                )
            if not force:
                raise AttentionError(
                    f"{folder} already holds a model. Choose another --out, or add --force."
                )
        nearest = next((above for above in folder.resolve().parents if above.exists()), folder)
        TemporaryDirectory(dir=nearest).cleanup()


def save_checkpoint(files: Mapping[str, bytes], folder: Path, force: bool) -> None:
    """Files that the user keeps beside a replaced model stay."""
    check_destination(folder, force)  # Another run may have finished meanwhile.
    with trying_to("write to", folder):
        folder = folder.resolve()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as workshop:
            draft, old = Path(workshop, "new"), Path(workshop, "old")
            if folder.exists():
                shutil.copytree(folder, draft, symlinks=True)
            draft.mkdir(exist_ok=True)
            _remove_model(draft)
            for name, content in files.items():
                _write(draft, name, content)
            try:
                if folder.exists():
                    folder.rename(old)
                draft.rename(folder)
            finally:
                if old.exists() and not folder.exists():
                    old.rename(folder)


def _remove_model(draft: Path) -> None:
    """One of another kind would leave files that are taken for the new one's."""
    for sign, others in KINDS.items():
        if (draft / sign).is_file():
            for path in [path for pattern in (sign, *others) for path in draft.glob(pattern)]:
                path.unlink(missing_ok=True)


def _write(draft: Path, name: str, content: bytes) -> None:
    """Never through a link, be it the file or its folder."""
    path = draft / name
    if path.parent.is_symlink():
        path.parent.unlink()
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_bytes(content)
