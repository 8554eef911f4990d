import pytest

from tomcom_ros.files.table import decimal_marks, number


@pytest.mark.parametrize("cell", ["1,250.75", "1.250,75", "1\u202f250,75", "1'250.75", "1250,75"])
def test_grouped_digits_are_read(cell):
    assert (number(cell), number(f"\N{MINUS SIGN}{cell}")) == (1250.75, -1250.75)


def test_one_mark_alone_is_a_decimal_mark_and_two_alike_are_not():
    assert [number(cell) for cell in ("1,250", "1.250", "1,250,000")] == [1.25, 1.25, 1250000]


@pytest.mark.parametrize("cell", ["1,25.75", "1,250,75", "12 5", "1.2.3"])
def test_other_groups_are_no_number(cell):
    assert number(cell) is None


@pytest.mark.parametrize(
    ("cell", "mark"),
    [("2,5", ","), ("1.250,5", ","), ("1,250.5", "."), ("1,250", ""), ("1.250.000", "")],
)
def test_which_cells_show_the_decimal_mark(cell, mark):
    assert decimal_marks([cell, "7"]) == mark
