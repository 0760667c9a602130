import pytest

from mkdocs_attention.figures.axes import Axis, Bands
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.table import Table


@pytest.mark.parametrize("ticks", [(), (0, 1)])
def test_the_title_of_the_x_axis_is_within_the_picture(ticks):
    axis = Axis(0, 1, ticks=ticks, title="Share")
    picture = Plot(Table(["name"], [["a"]]), axis, Bands("name"), [], "").laid_out().part
    (title,) = (own for own in picture.shapes if getattr(own, "text", "") == "Share")
    assert picture.height - 10 < title.y < picture.height
