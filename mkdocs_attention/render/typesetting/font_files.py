"""Where this machine's fonts lie."""

import os
from functools import cache
from pathlib import Path

from platformdirs import user_fonts_path


def font_folders() -> list[Path]:
    system = (
        "/usr/share/fonts",
        "/usr/local/share/fonts",
        "/Library/Fonts",
        "/System/Library/Fonts",
    )
    windows = Path(os.environ.get("SYSTEMROOT", "C:/Windows"), "Fonts")
    return [*map(Path, system), windows, user_fonts_path(), Path.home() / ".fonts"]


@cache
def font_files() -> dict[Path, int]:
    """Those that can be read, with the time of each one's last change."""
    paths = sorted(p for folder in font_folders() for p in folder.rglob("*.[oOtT][tT][fFcC]"))
    return {path: path.stat().st_ctime_ns for path in paths if os.access(path, os.R_OK)}
