"""Do hints help on sushi? Paired episodes with simulated people, which say nothing about people.

Exits with 1 unless `mistaken` makes at least 45% fewer errors with `tomcom` than with `none` and
earns more, and `informed` gets at most 0.5 hints per 100 actions.
"""

import sys

from _verdict import verdict
from simulated.members import COMPARED, NONE, THRESHOLD, TOMCOM
from simulated.runs import Run, cut, gain, make_parser, parse_options, per_100, play, print_table

from tomcom_sim import total

LEAST_CUT = 0.45
MOST_NEEDLESS_HINTS = 0.5


def main() -> int:
    options = parse_options(make_parser(__doc__))
    people = ("mistaken", "informed")
    runs = {
        (who, s.split()[0].removeprefix("policy=")): Run(who, s)
        for who in people
        for s in (NONE, TOMCOM, THRESHOLD)
    }
    # All that the panel compares, so that each finds the other's episodes among those kept.
    every = (Run(who, s) for who in people for s in COMPARED)
    played = play(every, options.episodes, options.seed, options)
    results = {key: played[run] for key, run in runs.items()}
    print_table(
        f"{options.episodes} episodes each; gains are per episode, with 95% intervals.",
        ["person", "policy", "errors/100", "errors cut", "hints/100", "gain"],
        (
            [
                who,
                policy,
                f"{per_100(outcomes, 'errors'):.2f}",
                f"{cut(outcomes, results[who, 'none']):.1%}",
                f"{per_100(outcomes, 'hints'):.2f}",
                gain(outcomes, results[who, "none"]),
            ]
            for (who, policy), outcomes in results.items()
        ),
    )
    helped, unassisted = results["mistaken", "tomcom"], results["mistaken", "none"]
    alone = total(unassisted)
    print(
        f"\nUnassisted, {alone.belief_errors / max(alone.errors, 1):.0%} of mistaken's errors come "
        f"from false beliefs, in runs of {alone.belief_errors / max(alone.error_sequences, 1):.1f}."
    )
    return verdict(
        {
            f"errors cut by at least {LEAST_CUT:.0%}": cut(helped, unassisted) >= LEAST_CUT,
            "more net reward than without hints": gain(helped, unassisted).value > 0,
            f"at most {MOST_NEEDLESS_HINTS} hints per 100 of informed's actions": (
                per_100(results["informed", "tomcom"], "hints") <= MOST_NEEDLESS_HINTS
            ),
            "every episode ends": not any(total(each).unfinished for each in results.values()),
        }
    )


if __name__ == "__main__":
    sys.exit(main())
