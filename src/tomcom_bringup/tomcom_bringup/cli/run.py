"""`tomcom run`: a person does the task at the lab's own devices."""

from argparse import ArgumentParser, Namespace
from math import inf

from tomcom_bringup.cli.common import Result, begin_live_run, changes
from tomcom_bringup.cli.options import lab, live
from tomcom_bringup.runtime.devices import check_devices, configured, lab_parameters
from tomcom_display.voice.check import check_voice
from tomcom_ros.core.errors import InputError
from tomcom_tasks import load_task


def add_run(parser: ArgumentParser) -> None:
    live(parser)
    lab(parser)
    parser.add_argument("--motion", action="store_true", help="let the arm move once you confirm")


def do_run(options: Namespace) -> Result:
    lab_folder = options.lab.resolve()
    task = load_task(options.task)
    parameters = lab_parameters(lab_folder, task.parameters).changed(changes(options))
    devices = configured(lab_folder)
    if "buttons" not in devices and (options.motion or not parameters.touch):
        raise InputError(
            f"{lab_folder}: there is no buttons.yaml. Run `tomcom calibrate buttons`, "
            "or play on the screen with `tomcom demo --play`."
        )
    needed = [*devices, "robot"] if options.motion else devices
    check_devices(lab_folder, task, needed, options.motion, parameters.touch)
    check_voice(parameters)
    folder = begin_live_run(task, parameters, options.out, domain=options.domain, lsl=options.lsl)
    from tomcom_bringup.runtime.live import Setting, run_live  # only now is ROS known to be there

    return run_live(
        Setting(
            folder=folder,
            seconds=options.seconds or inf,
            port=options.port,
            headless=options.headless,
            lsl=options.lsl,
            lab=lab_folder,
            motion=options.motion,
        )
    )
