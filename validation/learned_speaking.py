"""Can a robot learn from reward when to speak (van Zoelen, 2019)? All partners are simulated.

Exits with 1 unless, in Blocks World for Teams, messages fall as exploration falls, and a learned
policy finishes sooner than silence with at most 18 messages a game and no repeats, and unless on
sushi it removes errors, though planning earns more. An interrupted run goes on where it was.
"""

import sys

from _verdict import verdict
from blocks_world.report import grid, policy
from simulated.runs import TUNING_SEED, make_parser, parse_options
from simulated.speaking import sushi

PARTS = {"grid": grid, "policy": policy, "sushi": sushi}


def main() -> int:
    parser = make_parser(__doc__)
    parser.set_defaults(episodes=12)
    parser.add_argument("--seeds", type=int, default=10, help="how many, from --seed on")
    parser.add_argument("--lessons", type=int, default=150, help="episodes of training on sushi")
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    options = parse_options(parser)
    seeds = range(options.seed, options.seed + options.seeds)
    if len(seeds) < 2 or options.lessons < 1 or TUNING_SEED in seeds:
        parser.error(f"Give at least 2 seeds, without {TUNING_SEED}, and at least 1 lesson.")
    checks: dict[str, bool] = {}
    for part in options.part or PARTS:
        checks |= PARTS[part](seeds, options)
    return verdict(checks)


if __name__ == "__main__":
    sys.exit(main())
