import pytest

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.document import Document


def test_a_text_is_not_cut_short_at_a_number_sign():
    with pytest.raises(InputError, match=r"study, line 2: .*'#'.*quotes"):
        Document("name: Étude\ntext: Approuvé as protocol #123 by the board.\n", "study")


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ('"Press button #2"', "Press button #2"),
        ("|\n  Press button #2", "Press button #2"),
        ("bank  # 2 were tried, as in run #3", "bank"),
        ("bank #the default", "bank"),
        ("2 #1.5", "2"),
    ],
)
def test_quoted_number_signs_and_comments_are_read(line, value):
    assert Document(f"key: {line}", "file").data == {"key": value}
