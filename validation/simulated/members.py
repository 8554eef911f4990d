"""Every member of the panel on sushi, under the planner and under each baseline."""

from argparse import Namespace
from collections.abc import Sequence

from simulated.runs import TUNING_SEED, Run, averaged, cut, gain, per_100, play, print_table
from tomcom_sim import Outcome, total
from tomcom_sim.people.registry import PANEL

LEAST_CUT = 0.6
MOST_LOSS = 0.5
NONE, TOMCOM = "policy=none", "policy=tomcom"
# The strongest baselines known. `tuning` and `other_thresholds` fail if they find a stronger one.
THRESHOLD = "policy=threshold threshold=0.25"
OTHER_THRESHOLDS = ("policy=threshold threshold=0.4", "policy=threshold threshold=0.55")
BEST_DEVIATION = "policy=deviation deviation=warn"
COMPARED = (NONE, TOMCOM, THRESHOLD)
DEVIATIONS = (
    *(f"policy=deviation dictations={k}" for k in (1, 2, 3)),
    *(f"policy=deviation deviation={variant}" for variant in ("warn", "everything")),
)
# For a fair comparison, the planner and the threshold each tune one parameter over three values.
PLANNERS = (TOMCOM, f"{TOMCOM} debt=3", f"{TOMCOM} debt=5")
GRIDS = (*PLANNERS, THRESHOLD, *OTHER_THRESHOLDS)
ALL = "all"
Results = dict[tuple[str, str], list[Outcome]]


def _results(settings: Sequence[str], episodes: int, seed: int, options: Namespace) -> Results:
    """By person and settings."""
    played = play((Run(who, s) for s in settings for who in PANEL), episodes, seed, options)
    results = {(run.participant, run.settings): outcomes for run, outcomes in played.items()}
    for s in settings:
        results[ALL, s] = averaged([results[who, s] for who in PANEL])
    return results


def tuning(options: Namespace) -> dict[str, bool]:
    episodes = max(2, options.episodes // 25)
    results = _results([NONE, *GRIDS, *DEVIATIONS], episodes, TUNING_SEED, options)
    print_table(
        f"Tuning, on other seeds: {episodes} episodes for each member, all members together.",
        ["settings", "errors cut", "belief errors cut", "hints/100", "over none"],
        (_row(s, results) for s in (*GRIDS, *DEVIATIONS)),
    )
    rivals = {TOMCOM: PLANNERS, THRESHOLD: OTHER_THRESHOLDS, BEST_DEVIATION: DEVIATIONS}
    return {
        f"no setting of its kind beats '{chosen}'": not any(
            gain(results[ALL, s], results[ALL, chosen]).positive for s in others
        )
        for chosen, others in rivals.items()
    } | {
        "the planner earns more than none": gain(results[ALL, TOMCOM], results[ALL, NONE]).value > 0
    }


def _row(settings: str, results: Results) -> list[object]:
    these, alone = results[ALL, settings], results[ALL, NONE]
    cuts = (f"{cut(these, alone, kind):.0%}" for kind in ("errors", "belief_errors"))
    return [settings, *cuts, f"{per_100(these, 'hints'):.2f}", gain(these, alone)]


def other_thresholds(options: Namespace) -> dict[str, bool]:
    """Tuning has too few episodes to tell the thresholds apart."""
    episodes = max(2, options.episodes // 2)
    results = _results(COMPARED, episodes, options.seed, options)
    results |= _results(OTHER_THRESHOLDS, episodes, options.seed, options)
    thresholds = sorted([THRESHOLD, *OTHER_THRESHOLDS])
    leads = {s: gain(results[ALL, TOMCOM], results[ALL, s]) for s in thresholds}
    print_table(
        f"Each threshold, over all members: {episodes} paired episodes for each.",
        [
            "settings",
            "errors cut",
            "belief errors cut",
            "hints/100",
            "over none",
            "planner over it",
        ],
        ([*_row(s, results), lead] for s, lead in leads.items()),
    )
    return {
        f"at most {MOST_LOSS} behind each threshold": all(
            lead.value >= -MOST_LOSS for lead in leads.values()
        ),
        f"no threshold beats '{THRESHOLD}'": not any(
            gain(results[ALL, s], results[ALL, THRESHOLD]).positive for s in OTHER_THRESHOLDS
        ),
    }


def members(options: Namespace) -> dict[str, bool]:
    # In two sweeps, so that closed_loop.py finds its episodes among those kept.
    results = _results(COMPARED, options.episodes, options.seed, options)
    results |= _results([BEST_DEVIATION], options.episodes, options.seed, options)
    people, others = (*PANEL, ALL), (NONE, BEST_DEVIATION, THRESHOLD)
    over = {who: [gain(results[who, TOMCOM], results[who, s]) for s in others] for who in people}
    cuts = {who: cut(results[who, TOMCOM], results[who, NONE], "belief_errors") for who in people}
    print_table(
        f"The planner on sushi: {options.episodes} paired episodes for each member, 95% intervals.",
        [
            *("person", "errors/100 alone", "belief errors cut", "hints/100"),
            *("over none", "over deviation", "over threshold"),
        ],
        (
            [
                who,
                f"{per_100(results[who, NONE], 'errors'):.1f}",
                f"{cuts[who]:.0%}" if total(results[who, NONE]).belief_errors else "-",
                f"{per_100(results[who, TOMCOM], 'hints'):.2f}",
                *over[who],
            ]
            for who in people
        ),
    )
    print_table(
        "Each policy, over all members.",
        ["settings", "errors cut", "belief errors cut", "hints/100", "over none"],
        (_row(s, results) for s in (TOMCOM, THRESHOLD, BEST_DEVIATION)),
    )
    return {
        "more reward than none, over all members": over[ALL][0].positive,
        "more reward than the best deviation setting, over all members": over[ALL][1].positive,
        "more reward than both for mistaken": all(each.positive for each in over["mistaken"][:2]),
        f"at least {LEAST_CUT:.0%} of mistaken's belief errors cut": cuts["mistaken"] >= LEAST_CUT,
        f"no member loses over {MOST_LOSS}": all(over[w][0].value >= -MOST_LOSS for w in PANEL),
        f"at most {MOST_LOSS} behind the threshold": over[ALL][2].value >= -MOST_LOSS,
        "every episode ends": not any(total(each).unfinished for each in results.values()),
    }
