"""The time to plan a legible reach, on the stand-in's bench with random lit buttons."""

import sys
from time import perf_counter

import numpy as np

from tomcom_hw.robot.layout import layout_of
from tomcom_hw.robot.settings import RobotSettings
from tomcom_planner.motion.reach import plan_reach
from tomcom_ros.core.parameters import Parameters
from tomcom_sim.stand_ins.ur_bench import BUTTONS, demo_settings

REACHES = 500
LIMIT_SECONDS = 0.05


def main() -> int:
    layout = layout_of(RobotSettings.model_validate(demo_settings("stand-in")))
    random, buttons, parameters = np.random.default_rng(0), list(BUTTONS), Parameters(legible=True)
    seconds, bent = [], []
    for _ in range(REACHES):
        lit = [buttons[i] for i in random.permutation(18)[: random.integers(2, 19)]]
        watched = (lit[0][0], lit[0][0], lit[1][0], "")[random.integers(4)]
        began = perf_counter()
        plan = plan_reach(layout, layout.rest, lit, watched, parameters)
        seconds.append(perf_counter() - began)
        if plan and plan.via:
            bent.append((plan.straight_clarity, plan.clarity, plan.extra_seconds))
    print(f"planning: median {np.median(seconds) * 1e3:.1f} ms, most {max(seconds) * 1e3:.1f} ms")
    straight, clarity, extra = np.mean(bent, axis=0)
    print(
        f"{len(bent)} of {REACHES} reaches bend. On average, the model's chance of the goal rises "
        f"from {straight:.2f} to {clarity:.2f}, for {extra:.2f} s more."
    )
    return int(max(seconds) > LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
