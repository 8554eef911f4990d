"""`tomcom study run` and `resume`: open a study's console, anew or as it last ran."""

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from socket import socket
from subprocess import Popen

from filelock import FileLock

from tomcom_bringup.cli.common import Result, enter_domain, open_browser, say
from tomcom_bringup.cli.options import domain, lab, lsl, port, study_folder
from tomcom_bringup.runtime.devices import check_devices, check_room, configured
from tomcom_bringup.runtime.processes import stop_all, tie
from tomcom_display.server.serving import listen
from tomcom_display.voice.check import check_voice
from tomcom_hw.robot.settings import read_robot
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.signals import on_ending
from tomcom_ros.install.extras import require_lsl
from tomcom_sim.stand_ins.bench import require_libraries
from tomcom_study.session.console.address import Address, read_address, write_address
from tomcom_study.session.console.calibration import Calibration
from tomcom_study.session.console.conductor import Conductor
from tomcom_study.session.console.rig import Rig
from tomcom_study.session.console.server import Servers
from tomcom_study.session.console.wire import Setup
from tomcom_study.session.protocol.study import Study, load_study
from tomcom_study.session.rehearsal.rehearse import prepare
from tomcom_study.session.scenes.projector import Projector
from tomcom_study.session.store.folder import StudyFolder, console_lock, real_study
from tomcom_study.session.store.planning import RIG_LOCK, check_unchanged
from tomcom_study.session.store.teaching import owes_debriefing


def add_run(parser: ArgumentParser) -> None:
    study_folder(parser)
    lab(parser)
    lsl(parser)
    add = parser.add_argument
    add("--play", action="store_true", help="try it with mouse and keys; no session counts")
    add("--mouse", action="store_true", help="real participants use mouse and keys, no devices")
    add("--motion", action="store_true", help="let the arm move once you confirm")
    add("--domain", type=domain, metavar="N", help="ROS domain to share with a UR driver or rviz")
    add("--port", type=port, help="of the console (default: as last time, or a free one)")
    add("--screen-port", type=port, metavar="PORT", help="of the participant's screen, likewise")
    add("--headless", action="store_true", help="do not open a browser")


def do_run(options: Namespace) -> Result:
    folder = real_study(options.folder)
    with console_lock(folder.path) as locked:
        if not locked:
            raise InputError(
                f"{folder.path}: its console is running already. "
                "`tomcom study resume` prints the address."
            )
        waiting = [each for each in folder.sessions if each.stage or owes_debriefing(each)]
        if not any(each.belongs_to(played=options.play) for each in waiting):
            check_unchanged(folder)
        shared = {"lsl": options.lsl, "domain": options.domain}
        setup = _setup(folder, options).model_copy(update=shared)
        if setup.lsl:
            require_lsl()
        _check_voices(folder.study)
        _prepare_ros(folder, setup)
        folder.study.warm_up()
        last = read_address(folder.path)
        with (
            _listen(options.port, last.port if last else 0) as console,
            _listen(options.screen_port, last.screen_port if last else 0) as screen,
        ):
            ports = {"port": console.getsockname()[1], "screen_port": screen.getsockname()[1]}
            write_address(folder.path, address := Address(setup=setup, **ports))
            return _serve(folder, address, console, screen, options.headless)


def add_resume(parser: ArgumentParser) -> None:
    study_folder(parser)
    parser.add_argument("--headless", action="store_true", help="do not open a browser")


def do_resume(options: Namespace) -> Result:
    """With the same devices, addresses and token, so that open pages go on by themselves."""
    folder = real_study(options.folder)
    if (address := read_address(folder.path)) is None:
        raise InputError(f"{folder.path}: no console has run here. Use `tomcom study run`.")
    with console_lock(folder.path) as locked:
        if not locked:
            say("The console is running, and restores a crashed trial by itself.")
            return _announce(address)
        _check_voices(folder.study)
        _prepare_ros(folder, address.setup)
        with _listen(None, address.port) as console, _listen(None, address.screen_port) as screen:
            ports = {"port": console.getsockname()[1], "screen_port": screen.getsockname()[1]}
            if (now := address.model_copy(update=ports)) != address:
                write_address(folder.path, now)
            return _serve(folder, now, console, screen, options.headless or now == address)


def rehearse_live(options: Namespace) -> StudyFolder:
    """Open a rehearsal's console, with stand-ins for all devices, until Ctrl-C."""
    study = load_study(options.study)
    if study.form.watching:
        raise InputError("FetchFruit has no devices. Try it with `tomcom study run DIR --play`.")
    for condition in study.form.with_practice:
        check_room(study.task_of(condition))
    require_libraries()
    _check_voices(study)
    enter_domain(None)
    folder = prepare(
        options.study, options.folder, options.participants, options.seed, options.person
    )
    setup = Setup(motion=True, stand_ins=True, person=options.person)
    with console_lock(folder.path), listen(0) as console, listen(0) as screen:
        ports = {"port": console.getsockname()[1], "screen_port": screen.getsockname()[1]}
        _serve(folder, Address(setup=setup, **ports), console, screen, options.headless)
    return folder


def _check_voices(study: Study) -> None:
    """Of every condition, or the first to speak might fail in the middle of a session."""
    for group in study.by_group.values():
        for condition in group.settled:
            check_voice(group.parameters(condition))


def _prepare_ros(folder: StudyFolder, setup: Setup) -> None:
    if folder.study.form.watching:
        return
    if setup.domain is not None:
        # The nodes of a console that died may still be closing its recording, in that domain.
        with FileLock(folder.path / RIG_LOCK):
            pass
    enter_domain(setup.domain)


def _setup(folder: StudyFolder, options: Namespace) -> Setup:
    studies = folder.study.by_group.values()
    cells = [(s.task_of(each), s.parameters(each)) for s in studies for each in s.settled]
    if not options.motion and any(parameters.legible for _, parameters in cells):
        say("Without --motion no arm moves, so 'legible' has no effect.")
    if options.play and options.mouse:
        raise InputError("--play is for trying out, and --mouse for real people. Leave out one.")
    if folder.study.form.watching:
        if options.motion:
            raise InputError("FetchFruit's actor moves on her screen. Leave out --motion.")
        if options.domain is not None:
            raise InputError("FetchFruit has no ROS nodes. Leave out --domain.")
        return Setup(mouse=not options.play)
    if options.play or options.mouse:
        if options.motion:
            flag = "--play" if options.play else "--mouse"
            raise InputError(f"{flag} uses no devices. Leave out {flag} or --motion.")
        return Setup(mouse=options.mouse)
    lab_folder = options.lab.resolve()
    devices = configured(lab_folder)
    boards = options.motion or not all(parameters.touch for _, parameters in cells)
    for device in ["buttons"] * boards + ["robot"] * options.motion:
        if device not in devices:
            raise InputError(
                f"{lab_folder}: there is no {device}.yaml. Run `tomcom calibrate {device}`, "
                "or use mouse and keys: --play to try it, --mouse for real people."
            )
    if options.motion and "gaze" not in devices and any(each.legible for _, each in cells):
        say("A reach bends only while she watches it, so without gaze.yaml none will.")
    for task, parameters in cells:
        check_devices(lab_folder, task, devices, options.motion, parameters.touch)
    if options.domain is None and "robot" in devices and read_robot(lab_folder).official_driver:
        raise InputError(
            f"{lab_folder}: robot.yaml takes the arm's state from the official driver. "
            "Name that driver's ROS domain with --domain N."
        )
    return Setup(lab=lab_folder, motion=options.motion, tracker="gaze" in devices)


def _listen(chosen: int | None, last: int) -> socket:
    """On the chosen port, or else on the last one if that is free, or else on any."""
    try:
        return listen(last if chosen is None else chosen)
    except InputError:
        if chosen is not None:
            raise
        return listen(0)


def _announce(address: Address) -> Result:
    say(f"Console: {address.url}\nParticipant's screen: {address.screen_url}")
    return {"console": address.url, "screen": address.screen_url}


@contextmanager
def _learning(folder: StudyFolder) -> Iterator[None]:
    """Work out what each person showed once she is through, before a trial needs it."""
    command = [sys.executable, "-m", "tomcom_study.session.memory.earlier_people", str(folder.path)]
    running = [Popen(command, preexec_fn=tie())] if folder.study.form.learn_priors else []
    try:
        yield
    finally:
        stop_all(running, 5)


def _serve(
    folder: StudyFolder, address: Address, console: socket, screen: socket, headless: bool
) -> Result:
    setup = address.setup
    nodes = [sys.executable, "-m", "tomcom_bringup.study_rig_node", setup.model_dump_json()]
    rig = Projector() if folder.study.form.watching else Rig(nodes)

    def calibrate() -> Calibration:
        command = [sys.executable, "-m", "tomcom_bringup.cli", "calibrate", "gaze"]
        return Calibration(command, setup.lab or Path(), tie())

    stop = asyncio.Event()

    async def serve(conductor: Conductor) -> None:
        _announce(address)
        say("Ctrl-C pauses a trial and ends the console.")
        if setup.domain is not None:
            say(f"The nodes are in ROS domain {setup.domain}.")
        if setup.stand_ins:
            say("A simulated person does the trials at stand-ins. You turn her pages and answer.")
        if setup.played:
            say("These sessions are played, and count in no result. For real people, use --mouse.")
        for each in conductor.roster:
            if each.stage and not each.belongs_to(played=setup.played):
                say(f"{each.pseudonym} goes on only {'with' if each.played else 'without'} --play.")
        if not headless:
            open_browser(address.url)
        await Servers(conductor, address.token, address.screen_url).serve(console, screen, stop)

    with (
        on_ending(lambda _: stop.set()),  # also while the rig closes its recording
        closing(Conductor(folder, setup, rig, calibrate)) as conductor,
        _learning(folder),
    ):
        asyncio.run(serve(conductor))
    return {"participants": {each.pseudonym: each.status for each in folder.sessions}}
