from tomcom_bringup.cli.doctor import _lab


def test_a_lab_file_with_a_wrong_name_fails_the_check(tmp_path):
    for name in ("gaze.yml", "Button.yaml", "robot.yaml", "robot.yml", "robot.previous"):
        (tmp_path / name).touch()
    cures = {finding.seen: finding.cure for finding in _lab(tmp_path) if finding.cure}
    assert cures == {
        "gaze.yml is not read": "Rename it to gaze.yaml.",
        "Button.yaml is not read": "Rename it to buttons.yaml.",
    }
