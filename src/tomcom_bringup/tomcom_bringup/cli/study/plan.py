"""`tomcom study plan`: fix the order of conditions."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from tomcom_bringup.cli.common import Result, say
from tomcom_bringup.cli.options import Commands, design

if TYPE_CHECKING:
    from tomcom_study.session.store.entries import Settings


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("plan", parents=[design()], help="fix the order of conditions")
    parser.set_defaults(run=_run)
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="the study's folder; without it, only check")
    add("--amend", default="", metavar="REASON", help="change settings that are frozen")


def balance_warnings(settings: Settings) -> list[str]:
    from tomcom_study.session.protocol.order import imbalance

    if warning := imbalance(settings.orders[0], len(settings.orders)):
        print(f"Warning: {warning}", file=sys.stderr)
    return [warning] if warning else []


def _run(options: Namespace) -> Result:
    from tomcom_study.session.store import planning

    if options.out:
        settings = planning.plan(
            options.study, options.out, options.participants, options.seed, options.amend
        ).settings
    else:
        settings = planning.draft(options.study, options.participants, options.seed)
    for slot, order in enumerate(settings.orders, 1):
        say(f"{slot:3}  {', then '.join(order)}")
    if options.out:
        say(f"The plan is in {options.out}. Open its console with `tomcom study run`.")
    else:
        say("The study file is fine. Nothing was written; --out DIR makes the study's folder.")
    return {
        "seed": settings.seed,
        "orders": settings.orders,
        "warnings": balance_warnings(settings),
        "folder": options.out and str(options.out),
    }
