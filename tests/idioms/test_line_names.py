from random import Random

import numpy as np

from mkdocs_attention.figures.line_names import name_spots

XS = [0, 0.01, 0.05, 0.1, 0.2, 0.5, 0.8, 1]


def test_a_name_is_crossed_by_no_line_and_is_nearest_to_its_own():
    random, named = Random(0), 0
    for _ in range(200):
        levels = [random.random() for _ in range(3)]
        lines = [[min(1, level + random.random() / 8) for _ in XS] for level in levels]
        for own, spot in enumerate(
            name_spots(["lime", "attention", "random"], XS, lines, 170) or ()
        ):
            named += 1
            along = np.array([np.interp(np.linspace(*spot[:2]), XS, line) for line in lines])
            assert not ((spot.low <= along) & (along <= spot.high)).any()
            assert abs(along - (spot.low + spot.high) / 2).min(axis=1).argmin() == own
    assert named > 100


def test_lines_that_run_together_are_left_to_a_legend():
    assert name_spots(["a", "b"], XS, [[0.5] * 8, [0.51] * 8], 170) is None
