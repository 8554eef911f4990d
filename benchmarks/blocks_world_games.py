"""Games of Blocks World for Teams per second of CPU time, with the learner at work."""

import sys
from pathlib import Path
from time import process_time

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "validation"))

from blocks_world.experiments import play
from blocks_world.game import BELIEFS, GOALS, new_team

from tomcom_planner.policies.learning.learner import Learner, Schedule

GAMES = 200
LEAST_PER_SECOND = 50


def main() -> int:
    rates = []
    for about in ((BELIEFS,), (GOALS,), (BELIEFS, GOALS)):
        began = process_time()
        play(new_team(about, Learner(), 1200), range(GAMES), "benchmark", Schedule(0.1))
        rates.append(GAMES / (process_time() - began))
        print(f"{' and '.join(about)}: {rates[-1]:.0f} games a second")
    return int(min(rates) < LEAST_PER_SECOND)


if __name__ == "__main__":
    sys.exit(main())
