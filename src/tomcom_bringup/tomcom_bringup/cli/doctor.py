"""`tomcom doctor`: check ROS, the disk and each configured device, and say how to mend them."""

import re
import shutil
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from importlib import import_module
from pathlib import Path

from tomcom_bringup.cli.common import Result, counted, say
from tomcom_bringup.cli.options import lab
from tomcom_bringup.runtime.devices import configured, lab_parameters
from tomcom_bringup.runtime.processes import NODE_NAMES
from tomcom_display.voice.check import check_voice
from tomcom_hw.finding import Finding
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import VOICE
from tomcom_ros.files.cache import cache_folder
from tomcom_ros.install.environment import isolate, require_ros

# An hour with all devices records about half of this.
LEAST_FREE_BYTES = 2 * 10**9


def add_doctor(parser: ArgumentParser) -> None:
    lab(parser)
    parser.add_argument("--voice", action="store_true", help="also speak a sentence aloud")
    parser.add_argument("--out", type=Path, default="recordings", help="where you will record")


def do_doctor(options: Namespace) -> Result:
    findings = []
    for subject, check in _checks(options.lab, options.out, options.voice):
        try:
            found = check()
        except InputError as error:
            found = [Finding(subject, "cannot be used", str(error))]
        for finding in found:
            say(f"{'FAIL' if finding.cure else 'ok':4}  {finding.subject}: {finding.seen}")
            if finding.cure:
                say(f"      {finding.cure}")
        findings += found
    failures = sum(bool(finding.cure) for finding in findings)
    say(f"{counted(failures, 'check')} failed." if failures else "All checks passed.")
    return {"passed": not failures, "findings": [asdict(finding) for finding in findings]}


def _checks(
    lab: Path, recordings: Path, voice: bool
) -> Iterator[tuple[str, Callable[[], list[Finding]]]]:
    yield "ROS 2", _ros
    yield "recordings", partial(_disk, "recordings", recordings, "Name another with --out.")
    yield "cache", partial(_disk, "cache", cache_folder(), "Name another in TOMCOM_CACHE.")
    yield "lab", partial(_lab, lab)
    if voice:
        yield "voice", partial(_voice, lab)
    devices = configured(lab)
    if "gaze" in devices or (lab / "screen.yaml").exists():
        devices.append("screen")
    for device in devices:
        yield device, partial(import_module(f"tomcom_hw.{device}.doctor").check, lab)


def _ros() -> list[Finding]:
    isolate()
    require_ros()
    from tomcom_bringup.runtime.graph import hears_itself  # only now is ROS known to be there

    if hears_itself():
        return [Finding("ROS 2", "rclpy and tomcom_msgs load, and a message arrives")]
    cure = "Bring the loopback interface up, and let UDP pass on it."
    return [Finding("ROS 2", "a message to this very process does not arrive", cure)]


def _disk(subject: str, folder: Path, other: str) -> list[Finding]:
    folder = folder.resolve()
    existing = next(each for each in (folder, *folder.parents) if each.exists())
    try:
        with tempfile.TemporaryFile(dir=existing):
            free = shutil.disk_usage(existing).free
    except OSError as error:
        return [Finding(subject, f"{folder}: {error.strerror}", f"Make it writable. {other}")]
    cure = f"Free {LEAST_FREE_BYTES / 1e9:g} GB there. {other}" if free < LEAST_FREE_BYTES else ""
    return [Finding(subject, f"{free / 1e9:.1f} GB are free at {folder}", cure)]


def _lab(lab: Path) -> list[Finding]:
    lab_parameters(lab, Parameters())
    devices = configured(lab)
    states = [f"{each} {'is' if each in devices else 'is not'} configured" for each in NODE_NAMES]
    return [Finding("lab", f"in {lab}, {', '.join(states)}"), *_misnamed(lab)]


def _voice(lab: Path) -> list[Finding]:
    """Only an ear can tell that the loudspeaker is on."""
    check_voice(lab_parameters(lab, Parameters()).changed({"hint_channel": VOICE}), aloud="1, 2, 3")
    return [Finding("voice", "it counted to three; if you heard nothing, turn the volume up")]


def _misnamed(lab: Path) -> Iterator[Finding]:
    """Files with nearly a right name, whose device a run would silently leave out."""
    for name in (f"{each}.yaml" for each in (*NODE_NAMES, "screen", "parameters")):
        stem = name.removesuffix(".yaml").removesuffix("s")
        for path in sorted(lab.glob("*")) if not (lab / name).exists() else ():
            if re.fullmatch(rf"{stem}s?\.ya?ml(\.txt)?", path.name.lower()):
                yield Finding("lab", f"{path.name} is not read", f"Rename it to {name}.")
