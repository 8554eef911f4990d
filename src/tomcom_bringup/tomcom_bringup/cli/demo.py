"""`tomcom demo`: the live graph, with a simulated person or with you."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from tomcom_bringup.cli.common import Result, begin_live_run, changes, say
from tomcom_bringup.cli.options import live
from tomcom_bringup.runtime.devices import check_room
from tomcom_display.voice.check import check_voice
from tomcom_ros.core.errors import InputError
from tomcom_sim.people.registry import check_participant
from tomcom_sim.stand_ins.bench import bench, require_libraries
from tomcom_tasks import load_task


def add_demo(parser: ArgumentParser) -> None:
    live(parser)
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--play", action="store_true", help="play yourself, by mouse or keys")
    who.add_argument("--devices", action="store_true", help="use the drivers, against stand-ins")
    parser.add_argument("--participant", default="muddled", help="the simulated person")


def do_demo(options: Namespace) -> Result:
    task = load_task(options.task)
    parameters = task.parameters.changed(changes(options))
    check_participant(options.participant, task, parameters.seed)
    if options.devices:
        if options.domain is not None:
            raise InputError(
                "With --devices the demo confirms the arm by itself, so it needs a domain of its "
                "own. Leave out --domain, and join the one that it prints."
            )
        check_room(task)
        require_libraries()
    check_voice(parameters)
    folder = begin_live_run(
        task,
        parameters,
        options.out,
        simulated=not options.play,
        domain=options.domain,
        lsl=options.lsl,
    )
    from tomcom_bringup.runtime.live import Setting, run_live  # only now is ROS known to be there

    if options.play:
        for line in task.briefing():
            say(line)
    setting = Setting(
        folder=folder,
        seconds=options.seconds or (inf if options.play else 60),
        port=options.port,
        headless=options.headless,
        lsl=options.lsl,
        play=options.play,
        participant="" if options.play else options.participant,
    )
    if not options.devices:
        return run_live(setting)
    say("Starting stand-ins for the arm, the button boards and the eye tracker.")
    with TemporaryDirectory() as lab, bench(Path(lab)) as stand_ins:
        return run_live(replace(setting, lab=Path(lab), motion=True, bench=stand_ins))
