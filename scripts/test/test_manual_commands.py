"""The manual's commands, taken from its text and run as printed."""

import os
import re
import shlex
from itertools import takewhile

import pytest
from manual_commands import (
    NOT_RUN,
    PAGES,
    ROOT,
    Reader,
    blocks,
    commands,
    mentions,
    reason_not_to_run,
)

from tomcom_bringup.cli import _parser

ALL = [command for page in PAGES for command in commands(page)]
MENTIONED = sorted({text for page in PAGES for text in mentions(page)})
LIKE_A_COMMAND = r"(?m)^\s*(\$|tomcom|pip|make|python|sudo|ros2|docker) [\w-]"
# These take a second or two, and need no earlier command.
QUICK = r"tomcom (task check examples/|offers show|calibrate screen)"

needs_clone = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a clone")


def pages_with(pattern):
    def runnable(page):
        return [c for c in commands(page) if re.match(pattern, c) and not reason_not_to_run(c)]

    return [
        pytest.param(page, runnable(page), id=str(page.relative_to(ROOT)))
        for page in PAGES
        if runnable(page)
    ]


def test_every_rule_for_leaving_a_command_out_still_has_one():
    assert [rule for rule in NOT_RUN if not any(re.match(rule, c) for c in ALL)] == []


def test_no_command_hides_in_a_block_that_is_not_run():
    for page in PAGES:
        for language, text in blocks(page):
            assert language in ("sh", "", "csv", "python", "text", "toml", "yaml"), page
            assert language == "sh" or not re.search(LIKE_A_COMMAND, text), page


def test_what_sentences_mention_exists(capsys):
    """Such a command is only named, or has placeholders, so it is not run."""
    for text in MENTIONED:
        if re.match(r"tomcom [a-z]", text):
            with pytest.raises(SystemExit) as end:
                _parser().parse_args([*text.partition(" --")[0].split()[1:], "--help"])
            assert end.value.code == 0, text
            known = re.findall(r"--[\w-]+", capsys.readouterr().out)
            assert set(re.findall(r"--[\w-]+", text)) <= set(known), text
        elif target := re.match(r"make (\w+)", text):
            assert f"\n{target[1]}:" in (ROOT / "Makefile").read_text(), text
        else:
            assert not text.startswith("pip install "), f"Put this in a shell block: {text}"


def test_tomcom_knows_every_printed_option_even_of_commands_that_need_devices():
    printed = [shlex.split(command)[1:] for command in ALL if command.startswith("tomcom ")]
    assert printed
    for words in printed:
        assert _parser().parse_args(list(takewhile(lambda word: word not in (">", "|"), words)))


def test_every_file_url_of_git_names_a_host_as_pip_23_demands():
    assert [command for command in ALL if "git+file:///" in command] == []


@needs_clone
@pytest.mark.parametrize(("page", "printed"), pages_with(QUICK))
def test_the_quick_commands_run(page, printed, tmp_path):
    reader = Reader(page, tmp_path)
    for command in printed:
        reader.type(command)


@needs_clone
@pytest.mark.long
@pytest.mark.timeout(3600)
@pytest.mark.parametrize(("page", "printed"), pages_with(""))
def test_a_page_s_commands_run_in_their_order(page, printed, tmp_path):
    if any("DATA" in command.split() for command in printed) and not os.getenv("TOMCOM_DATA"):
        pytest.skip("needs outside data: set TOMCOM_DATA to its folder")
    reader = Reader(page, tmp_path)
    for command in printed:
        reader.type(command)
        if re.match(r"pip install .*tomcom", command):
            use_and_uninstall(reader)


def use_and_uninstall(reader):
    """The installation works, and pip accepts the command that it prints for a missing extra."""
    python, tomcom = (shlex.quote(str(reader.venv / "bin" / name)) for name in ("python", "tomcom"))
    reader.type(f"{tomcom} task check examples/kit_assembly/task.yaml")
    reader.type("pip uninstall --yes pyserial")
    ask = "from tomcom_ros.install.extras import how_to_install; print(how_to_install('buttons'))"
    reader.type(reader.type(f'{python} -c "{ask}"').removeprefix("Run: ").strip())
    reader.type(f"{python} -c 'import serial'")
    reader.type("pip uninstall --yes tomcom")
