"""Numbers that stand together have one number of decimals."""

from random import Random

import pytest

from mkdocs_attention.figures import numbers


@pytest.mark.parametrize(
    ("values", "printed"),
    [
        ([0.25, 0.0213, -0.00001], ["0.250", "0.021", "0.000"]),
        ([-12.0, 3.25], ["−12.0", "3.2"]),
        ([0.9996, 0.5], ["1.00", "0.50"]),
        ([1234.5, 2], ["1234", "2"]),
        ([0.0], ["0.00"]),
        ([3.2e-9, 4e-10], ["3.20×10⁻⁹", "0.40×10⁻⁹"]),
    ],
)
def test_a_column_has_the_decimals_of_its_largest_value(values, printed):
    assert list(map(numbers.column(values), values)) == printed


def test_a_column_is_within_half_a_percent_of_its_largest_value():
    random = Random(0)
    for _ in range(300):
        values = [random.gauss(0, 10 ** random.uniform(-3, 3)) for _ in range(4)] + [1e-3]
        printed = list(map(numbers.column(values), values))
        assert len({len(text.partition(".")[2]) for text in printed}) == 1
        read = [float(text.replace("−", "-")) for text in printed]
        assert read == pytest.approx(values, abs=0.005 * max(map(abs, values)))
