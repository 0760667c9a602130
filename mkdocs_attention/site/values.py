"""The names of a figure's values, and the numbers that each can be."""

import math
import re

from mkdocs_attention.core.keys import Bounds

OF_CASE = ("prediction", "probability", "verdict", "threshold", "truth", "title", "reason")
OF_TASKS = ("score", "output", "log-probability", "unanswered")
"""Those of a case that only some kinds of model have."""
OF_WEIGHTS = ("top", "weight", "rank", "agreement", "ratio", "on-prompt")
NUMBER = "number"
"""The figure's number, which is its page's to give."""
SHARES = (
    *("cut-short", "first", "last", "held", "error", "neighbours", "variance"),
    *("unanswered", "on-prompt", "reading-saved"),
    *("previous", "self", "next", "special", "sink"),
    *("flip-rate", "unread"),
)
SCORES = ("accuracy", "macro-f1", "precision", "recall", "f1", "auc", "average-precision")
_CHANGES = ("comprehensiveness", "sufficiency")
_FAMILIAR = (
    *OF_CASE,
    *OF_WEIGHTS,
    *SCORES,
    *_CHANGES,
    "mistakes",
    "matched",
    "cut-short",
    *OF_TASKS,
)


def is_familiar(name: str) -> bool:
    """Whether a name is recognisably a value's, with no figure at hand to ask."""
    return re.sub(r"^top-?\d+$", "top", name.partition(".")[0]) in _FAMILIAR


def bounds_for(name: str, value: float) -> Bounds:
    kind = name.partition(".")[0].casefold()
    if kind in ("probability", "strength", "auprc", "token-f1", "iou-f1", *SCORES, *SHARES):
        return Bounds(0, 1)
    if kind in ("ratio", "log-probability"):
        return Bounds(least=0) if kind == "ratio" else Bounds(most=0)
    if kind in ("agreement", "work-saved", "shift", "over-chance", *_CHANGES):
        return Bounds(-1, 1)
    if isinstance(value, int) and kind != "weight":
        return Bounds(1 if kind in ("rank", "row", "column") else 0, math.inf, whole=True)
    return Bounds()
