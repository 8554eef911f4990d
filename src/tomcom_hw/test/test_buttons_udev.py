"""The udev rule, against Arduino's own list of the Uno's USB ids."""

import re
from pathlib import Path

import pytest

RULES = Path(__file__).resolve().parents[3] / "firmware/70-tomcom-buttons.rules"
BOARDS = Path("/usr/share/arduino/hardware/arduino/avr/boards.txt")


@pytest.mark.skipif(not BOARDS.exists(), reason="needs arduino-core-avr")
def test_every_uno_gets_the_same_name_and_rights():
    listed = re.findall(r"^uno\.vid\.\d=0x(\w+)\nuno\.pid\.\d=0x(\w+)", BOARDS.read_text(), re.M)
    rule = r'^SUBSYSTEM=="tty", ATTRS{idVendor}=="(\w+)", ATTRS{idProduct}=="(\w+)",(.*)'
    rules = re.findall(rule, RULES.read_text().replace("\\\n", ""), re.M)
    assert len(listed) >= 4
    assert {(vendor.lower(), product.lower()) for vendor, product in listed} <= {
        (vendor, product) for vendor, product, _ in rules
    }
    [effect] = {effect for *_, effect in rules}
    assert 'SYMLINK+="tomcom/board-$attr{serial}"' in effect
