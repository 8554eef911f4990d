"""Do hints help on the gearbox? Paired episodes with simulated people, as in closed_loop.py.

Exits with 1 unless, as a procedure and in the explicit form, `tomcom` removes half of `mistaken`'s
belief errors and raises her net reward, with an interval that excludes 0.
"""

import sys
from pathlib import Path

from _verdict import verdict
from simulated.runs import Run, cut, gain, make_parser, parse_options, play, print_table

from tomcom_sim import total

TASKS = {
    "procedure": "gearbox",
    "explicit": str(Path(__file__).parents[1] / "src/tomcom_tasks/test/explicit_gearbox.yaml"),
}
POLICIES = {"mistaken": ("none", "tomcom", "threshold"), "informed": ("none", "tomcom")}
LEAST_CUT = 0.5


def main() -> int:
    parser = make_parser(__doc__)
    parser.set_defaults(episodes=100)
    options = parse_options(parser)
    runs = {
        (form, who, policy): Run(who, f"policy={policy}", task)
        for form, task in TASKS.items()
        for who, policies in POLICIES.items()
        for policy in policies
    }
    played = play(runs.values(), options.episodes, options.seed, options)
    rows, claims = [], {}
    for (form, who, policy), run in runs.items():
        these, alone = played[run], played[runs[form, who, "none"]]
        removed, gained, sums = cut(these, alone, "belief_errors"), gain(these, alone), total(these)
        means = (f"{count / len(these):.2f}" for count in (sums.belief_errors, sums.hints))
        rows.append([form, who, policy, *means, f"{removed:.0%}", gained])
        if (who, policy) == ("mistaken", "tomcom"):
            claims[f"{form}: belief errors cut by at least {LEAST_CUT:.0%}"] = removed >= LEAST_CUT
            claims[f"{form}: more net reward than without hints"] = gained.positive
    print_table(
        f"{options.episodes} episodes each; all is per episode, and gains have 95% intervals.",
        ["form", "person", "policy", "belief errors", "hints", "belief errors cut", "gain"],
        rows,
    )
    ended = not any(total(each).unfinished for each in played.values())
    return verdict(claims | {"every episode ends": ended})


if __name__ == "__main__":
    sys.exit(main())
