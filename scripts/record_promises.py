"""Add to promises.txt what users can now rely on. A test fails if one of its lines stops holding.

No line is ever removed here, so that an addition cannot hide a break.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import Mock, patch

from aiohttp import web

import python_api
from tomcom_bringup.cli import _parser
from tomcom_bringup.launch_arguments import ARGUMENTS
from tomcom_display import server as display
from tomcom_display.feed import Feed
from tomcom_inference.filters import FILTERS
from tomcom_planner.assistant import POLICIES
from tomcom_ros import topics
from tomcom_ros.parameters import Parameters
from tomcom_sim.participants import PARTICIPANTS
from tomcom_study.console import server as console
from tomcom_tasks.loading import BUNDLED, FAMILIES

ROOT = Path(__file__).resolve().parents[1]
RECORD = Path(__file__).with_name("promises.txt")


def commands(parser: argparse.ArgumentParser) -> Iterator[str]:
    name, own = f"command {parser.prog}", []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for each in action.choices.values():
                yield from commands(each)
        elif not isinstance(action, argparse._HelpAction):
            own.append(action)
    places = [action for action in own if not action.option_strings]
    needed = [(each.option_strings or ["ARGUMENT"])[-1] for each in own if _needed(each)]
    yield f"{name} needs ({', '.join(needed)})"
    for action in own:
        for flag in action.option_strings or [f"argument {places.index(action) + 1}"]:
            yield f"{name} {flag}{_values(action)}"
            yield from (f"{name} {flag} may be {choice}" for choice in action.choices or ())


def _needed(action: argparse.Action) -> bool:
    """In some Pythons, argparse calls even a `*` argument required."""
    return action.required and action.nargs != "*"


def _values(action: argparse.Action) -> str:
    if action.nargs == 0:
        return ""
    own_machine = isinstance(action.default, Path) and action.default.is_absolute()
    default = (
        "" if action.default in (None, []) or own_machine else f", by default {action.default}"
    )
    return f" takes {action.nargs or 1}{default}"


def settings() -> Iterator[str]:
    yield from (f"parameter {name}={default!r}" for name, default in Parameters())
    for launch, arguments in ARGUMENTS.items():
        yield from (f"launch {launch} {name}:={each.default!r}" for name, each in arguments.items())
    tasks = [path.stem for path in BUNDLED.glob("*.yaml")]
    kinds = {"task": tasks, "family": list(FAMILIES), "filter": list(FILTERS)}
    kinds |= {"policy": list(POLICIES), "participant": list(PARTICIPANTS)}
    yield from (f"name tomcom.{kind} {name}" for kind, names in kinds.items() for name in names)


def routes() -> Iterator[str]:
    """Without the pages' own scripts, styles and pictures."""
    apps = {name: web.Application() for name in ("display", "console", "screen")}
    with patch.object(web, "Application", side_effect=apps.values()):
        display.Server(0, Feed(), Feed(), Mock()).close()
        console.Servers(Mock(), "", "")
    for name, app in apps.items():
        for route in app.router.routes():
            path = route.resource.canonical if route.resource else ""
            if route.method != "HEAD" and not path.startswith(tuple(console.FOLDERS)):
                yield f"route {name} {route.method} {path}"


def graph() -> Iterator[str]:
    yield from (f"topic {t.name} {t.record.__name__}, {t.delivery.value}" for t in topics.ALL)
    # The nodes make the others themselves. Their source is read, so that this needs no ROS.
    for path in ROOT.glob("src/*/tomcom_*/**/*node.py"):
        source = path.read_text("utf-8")
        made = r'(create_publisher|create_service|ActionServer)\(\s*(?:self,\s*)?(\w+),\s*"(.+?)"'
        for call, kind, name in re.findall(made, source):
            what = {"create_service": "service", "ActionServer": "action"}.get(call, "topic")
            yield f"{what} {name} {kind}"
        named = r'(?:\(topics\.\w+, name=|^TOPIC = )"(.+?)"'
        yield from (f"topic {name}" for name in re.findall(named, source, re.M))


def messages() -> Iterator[str]:
    """With each field's place, since a recording has no names."""
    interfaces = ROOT / "src/tomcom_msgs"
    for path in [*interfaces.glob("msg/*.msg"), *interfaces.glob("action/*.action")]:
        parts = re.sub("#.*", "", path.read_text("utf-8")).split("---")
        for part, text in zip(("", " result", " feedback"), parts, strict=False):
            name = f"message {path.stem}{part}"
            lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
            yield from (f"{name} {line}" for line in lines if "=" in line)
            fields = (line for line in lines if "=" not in line)
            yield from (f"{name} field {i:2} {line}" for i, line in enumerate(fields, 1))


def present() -> set[str]:
    parts = python_api.promises(), commands(_parser()), settings(), routes(), graph(), messages()
    return {line for part in parts for line in part}


def recorded() -> set[str]:
    return set(RECORD.read_text("utf-8").splitlines()) if RECORD.exists() else set()


if __name__ == "__main__":
    RECORD.write_text("\n".join(sorted(recorded() | present())) + "\n", "utf-8")
