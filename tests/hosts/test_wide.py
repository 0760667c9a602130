"""`wide: true` in the themes other than Material's."""

import pytest

from tests.browser import serving
from tests.hosts.test_themes import THEMES
from tests.pages.checks import AT_REST, sideways_scroll
from tests.sites import block

PAGE = (
    "# Home\n\n## One\n\n"
    + block(document="a", id="wide", wide=True, caption="Wide.")
    + "## Two\n\n"
    + block(document="b", id="plain")
)
MEASURE = """() => {
  const [wide, plain, caption] = ['#wide', '#plain', '#wide figcaption']
    .map(own => document.querySelector(own).getBoundingClientRect());
  const y = wide.top + 8, ends = [wide.left + 2, wide.right - 2];
  const bars = [...document.querySelectorAll('nav a, aside a, .sphinxsidebar a, .bs-sidebar a')]
    .filter(own => own.checkVisibility({visibilityProperty: true}) && !own.closest('header, .navbar'))
    .map(own => own.getBoundingClientRect());
  return {
    gain: wide.width - plain.width,
    column: plain.width,
    caption: [caption.left - plain.left, caption.right - plain.right].map(Math.round),
    seen: ends.every(x => document.elementFromPoint(x, y)?.closest('#wide')),
    covers: bars.some(bar => bar.width && bar.right > wide.left && bar.left < wide.right && bar.top < wide.bottom && bar.bottom > wide.top),
  };
}"""  # noqa: E501


@pytest.mark.parametrize("theme", THEMES)
def test_a_wide_figure_takes_free_room_and_leaves_the_column_as_it_was(theme, tmp_path, visit):
    site = THEMES[theme](tmp_path)
    site.plugins = ["search"]
    built = site.build(PAGE)
    with serving(tmp_path) as address:
        page = visit(f"{address}/{built.index.relative_to(tmp_path)}")
        for width in (360, 1100, 1280, 1440, 1920):
            page.set_viewport_size({"width": width, "height": 900})
            page.wait_for_function(AT_REST)
            page.eval_on_selector("#wide", "own => delete own.dataset.wide")
            before = page.evaluate(MEASURE)
            page.eval_on_selector("#wide", "own => { own.dataset.wide = '' }")
            page.wait_for_function(AT_REST)
            found = page.evaluate(MEASURE)
            assert found["seen"] and not found["covers"] and sideways_scroll(page) <= 1, width
            assert found["column"] == pytest.approx(before["column"], abs=2), width
            assert found["caption"] == [0, 0], width
        assert found["gain"] >= 200
