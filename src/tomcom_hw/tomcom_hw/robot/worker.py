"""The child processes that hold ur_rtde's objects, which can hang, crash and keep the GIL.

They speak JSON lines: {"value": ...} or, just before they exit, {"error": ...}.
"""

import ctypes
import json
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from time import monotonic, sleep

RATE = 125.0
VARIABLES = [
    "timestamp",
    "actual_q",
    "actual_qd",
    "actual_TCP_pose",
    "actual_TCP_speed",
    "safety_mode",
    "robot_mode",
    "runtime_state",
    "speed_scaling",
    "target_speed_fraction",
    "payload",
    "payload_cog",
]
PR_SET_PDEATHSIG = 1

Say = Callable[[object], None]


def read_state(address: str, say: Say) -> None:
    from rtde_receive import RTDEReceiveInterface

    arm = RTDEReceiveInterface(address, RATE, VARIABLES)
    last = arm.getTimestamp()
    while arm.isConnected():
        # The getters repeat their last values for ever, so only a new time makes a sample.
        time = arm.getTimestamp()
        if time == last:
            sleep(0.002)
            continue
        if not time > last:
            raise RuntimeError("the controller's time jumped back")
        last = time
        motion = [arm.getActualQ(), arm.getActualQd()]
        motion += [arm.getActualTCPPose(), arm.getActualTCPSpeed()]
        modes = [arm.getSafetyMode(), arm.getRobotMode(), arm.getRuntimeState()]
        scaling = arm.getSpeedScaling() * arm.getTargetSpeedFraction()
        say([monotonic(), *motion, *modes, scaling, [arm.getPayload(), *arm.getPayloadCog()]])
        sleep(0.004)
    raise RuntimeError("the connection was closed")


def control(address: str, say: Say, registers: str = "lower") -> None:
    from rtde_control import RTDEControlInterface

    # The input for an external force sensor is of no use here, and another client may hold it.
    flags = RTDEControlInterface.FLAG_UPLOAD_SCRIPT | RTDEControlInterface.FLAG_NO_EXT_FT
    if registers == "upper":
        flags |= RTDEControlInterface.FLAG_UPPER_RANGE_REGISTERS
    arm = RTDEControlInterface(address, RATE, flags)
    say(True)
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        # On a lost link the library would connect again, and then send the command after all.
        if not arm.isConnected():
            raise RuntimeError("the connection was closed")
        say(getattr(arm, method)(*arguments))
    os._exit(0)


def main(parent: str, job: str, address: str, *options: str) -> None:
    # A thread could not watch the parent while the library keeps the GIL, but the kernel can.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != int(parent):
        return
    # The library prints to standard output.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    try:
        jobs: dict[str, Callable[..., None]] = {"state": read_state, "control": control}
        jobs[job](address, lambda v: print(json.dumps({"value": v}), file=answers), *options)
    except Exception as error:
        with suppress(OSError):
            print(json.dumps({"error": str(error)}), file=answers)
        # The library's destructors can block.
        os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
