"""Nodes as processes of their own, for `ros2 launch` or for whoever starts them."""

import ctypes
import json
import signal
import socket
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, STDOUT, Popen, TimeoutExpired
from typing import IO

from tomcom_bringup.runtime.run_nodes import NODES, links_of
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import OPTIONAL_NODES, Parameters

Options = Mapping[str, object]

PR_SET_PDEATHSIG = 1
MARKERS_STOP_SECONDS = 1
# ROS would not start without a writable ~/.ros/log. The recording holds every node's troubles.
NO_LOG_FILE = "--disable-external-lib-logs"

# Each has a package in tomcom_hw and a file in the lab folder, and this name for its node.
NODE_NAMES = {"robot": "ur5", "buttons": "buttons", "gaze": "gaze"}
# By executable, which for all but `chain` is also the node's name.
MODULES = {
    **{name: place.partition(":")[0] for name, place in NODES.items()},
    **{name: f"tomcom_hw.{device}.node" for device, name in NODE_NAMES.items()},
    "chain": "tomcom_bringup.chain",
    "lsl": "tomcom_study.lsl_node",
    "markers": "tomcom_display.markers_node",
    "participant": "tomcom_sim.node",
    "replay": "tomcom_study.replay_node",
}


@dataclass(frozen=True)
class Process:
    executable: str
    parameters: Options = field(default_factory=dict)
    composed: tuple[str, ...] = ()  # the nodes that `chain` runs

    @property
    def nodes(self) -> tuple[str, ...]:
        return self.composed or (self.executable,)

    @property
    def name(self) -> str:
        return "+".join(self.nodes)

    @property
    def package(self) -> str:
        return MODULES[self.executable].partition(".")[0]

    def command(self, *ros_arguments: str) -> list[str]:
        """Needs neither `ros2` nor an installed executable."""
        module = [sys.executable, "-m", MODULES[self.executable], *self.composed]
        return [*module, "--ros-args", *ros_arguments, *as_arguments(self.parameters)]

    def start(
        self, environment: Mapping[str, str] | None = None, log: IO[bytes] | None = None
    ) -> Popen[bytes]:
        # Its troubles reach the terminal through /diagnostics, so it need not print them as well.
        command = self.command(NO_LOG_FILE, "--log-level", "info" if log else "error")
        return Popen(
            command,
            env=environment,
            stdin=DEVNULL,
            stdout=log or 2,
            stderr=STDOUT,
            # It ends when this process says so or dies, and not in a race at Ctrl-C.
            start_new_session=True,
            preexec_fn=tie(),
        )


def tie() -> Callable[[], object]:
    """A `preexec_fn` that makes the new process end with this one."""
    return partial(ctypes.CDLL(None).prctl, PR_SET_PDEATHSIG, int(signal.SIGTERM))


def stop_all(running: Collection[Popen[bytes]], seconds: float) -> None:
    """Ask them to end, and kill each that takes longer than `seconds`."""
    for process in running:
        process.terminate()
    for process in running:
        with suppress(TimeoutExpired):
            process.wait(seconds)
        process.kill()
        process.wait()


@contextmanager
def drawing_markers(lab: Path | None) -> Iterator[None]:
    """In a process of their own, so that drawing can neither hold up a decision nor end a run."""
    process = Process("markers", {"lab": str(lab)} if lab else {}).start()
    try:
        yield
    finally:
        stop_all([process], MARKERS_STOP_SECONDS)


def free_port(port: int) -> int:
    """That one, or any for 0. It is chosen once, so that pages find a respawned display again."""
    try:
        with socket.create_server(("127.0.0.1", port)) as probe:
            return int(probe.getsockname()[1])
    except OSError:
        raise InputError(f"Port {port} cannot be used. Choose another, or 0.") from None


def as_arguments(parameters: Options) -> list[str]:
    """JSON, so that ROS takes a folder named 2024 or `a: b` for a text."""
    texts = (f"{key}:={json.dumps(value, ensure_ascii=False)}" for key, value in parameters.items())
    return [part for text in texts for part in ("-p", text)]


def run_processes(
    folder: Path, parameters: Parameters, display: Options | None, *, arm: bool = False
) -> list[Process]:
    """The nodes of every run. `display` has that node's parameters, or is None to leave it out."""
    from tomcom_planner.chain import uses_plugin  # here, as it loads the numerical libraries

    run, links = {"run": str(folder)}, links_of(parameters)
    # A plug-in that hangs must hold up no press.
    apart = tuple(name for name in links if name in OPTIONAL_NODES and uses_plugin(parameters))
    chain = tuple(name for name in links if name not in apart)
    return [
        *([] if display is None else [Process("display", {**run, **display})]),
        Process("recorder", run),
        *([Process("chain", run, apart)] if apart else []),
        Process("chain", {**run, "arm": arm}, (*chain, "robot")),
    ]


def device_processes(
    lab: Path,
    devices: Iterable[str],
    motion: bool,
    video: Path | None = None,
    *,
    publish_video: bool = False,
) -> list[Process]:
    """None of them needs the run's folder, so they may run on another computer."""
    options: dict[str, Options] = {
        "robot": {"motion": motion},
        "gaze": {"video_folder": str(video or ""), "publish_video": publish_video},
    }
    return [
        Process(NODE_NAMES[each], {"lab": str(lab), **options.get(each, {})}) for each in devices
    ]
