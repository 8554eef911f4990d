"""`tomcom task learn`: write a procedure from demonstrations."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tomcom_bringup.cli.common import Result, check_new, counted, say
from tomcom_ros.files.writing import write_file
from tomcom_study import learn_procedure
from tomcom_tasks import parse_task

UNSURE = 0.8


def add_learn(parser: ArgumentParser) -> None:
    parser.add_argument(
        "logs",
        nargs="+",
        type=Path,
        metavar="LOG",
        help="an action log (time,actor,action) or a recording of one run, or a folder of them",
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="a new task file; without it, the text is printed"
    )


def do_learn(options: Namespace) -> Result:
    if out := options.out:
        check_new(out)
    learned = learn_procedure(options.logs, name=out.stem if out else "learned")
    for warning in learned.warnings():
        print(f"Warning: {warning}", file=sys.stderr)
    if out:
        write_file(out, learned.text.encode())
        parse_task(learned.text, str(out))  # names the line of what only the user can mend
        unsure = sum(each.sure < UNSURE for each in learned.orderings)
        say(
            f"Learned {counted(len(learned.steps), 'step')} and "
            f"{counted(len(learned.orderings), 'ordering')} from "
            f"{counted(learned.demonstrations, 'demonstration')}. "
            f"Orderings less than {UNSURE:.0%} sure: {unsure}.\nTask: {out}"
        )
    elif not options.json:
        say(learned.text.rstrip("\n"))
    return {"after": learned.after}
