import pytest

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters, parse_settings


def test_text_becomes_the_type_of_the_parameter():
    changed = Parameters().changed(parse_settings(["lapse = 1e-3", "seed=12", "policy=none"]))
    assert (changed.lapse, changed.seed, changed.policy) == (0.001, 12, "none")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("hint_cots=1", "Did you mean 'hint_cost'"),
        ("lapse=2", "'lapse' cannot be '2'.*less than or equal to 1"),
        ("hint_cost=nan", "'hint_cost' cannot be 'nan'"),
        ("seed=1.5", "'seed' cannot be"),
        ("leaf=green", "'debt' or 'published'"),
        ("lapse", "KEY=VALUE"),
    ],
)
def test_a_bad_setting_is_refused_with_the_reason(setting, message):
    with pytest.raises(InputError, match=message):
        Parameters().changed(parse_settings([setting]))
