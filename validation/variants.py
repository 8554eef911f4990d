"""Is the unlisted belief that hindsight names her true one? Simulated people on sushi, no hints.

A variant is listed in a report from a chance of 0.2, and counts as named from 0.5. Exits with 1
unless most that are named for `unlisted` are hers, and one is named in at most a tenth of the
episodes of each other person, who holds none. This says nothing about people.
"""

import argparse
import sys
from collections import Counter

import yaml
from _verdict import verdict
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tomcom_inference import look_back
from tomcom_sim import Trace, simulate
from tomcom_study.analysis.evaluation.unlisted import Found, found_in
from tomcom_tasks import Task, load_task

NAMED = 0.5
MOST_FALSE_ALARMS = 0.1
PEOPLE = ("unlisted", "informed", "hasty", "mistaken")


def held(task: Task, trace: Trace) -> Counter[tuple[str, str]]:
    """The errors that each of her unlisted beliefs caused. Their values spell out their stacks."""
    errors: Counter[tuple[str, str]] = Counter()
    for before, evidence in zip(trace.beliefs, trace.evidence[1:], strict=False):
        name = trace.causes.get(evidence.step) if evidence.actor == "human" else None
        for aspect, value in zip(task.aspects, before, strict=True):
            if aspect.name == name and value not in aspect.values:
                errors[aspect.name, value] += 1
    return errors


def spelt(found: Found) -> tuple[str, str]:
    (recipe,) = yaml.safe_load(found.addition)["recipes"].values()
    return found.aspect, ", ".join(recipe["variants"][found.variant])


def count(task: Task, trace: Trace) -> Counter[str]:
    causes = (each.cause for each in look_back(task, trace.parameters, trace.evidence))
    listed = {spelt(each): each.chance for each in found_in(filter(None, causes))}
    named, hers = {key for key in listed if listed[key] >= NAMED}, held(task, trace)
    repeated = {key for key in hers if hers[key] > 1}
    return Counter(
        {
            "episodes": 1,
            "with one listed": int(bool(listed)),
            "with one named": int(bool(named)),
            "named": len(named),
            "named rightly": len(named & hers.keys()),
            "hers": len(hers),
            "hers listed": len(listed.keys() & hers.keys()),
            "repeated": len(repeated),
            "repeated named": len(named & repeated),
        }
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1, help="the defaults were chosen on 100")
    options = parser.parse_args()
    if options.episodes < 1 or options.seed < 0:
        parser.error("Give at least 1 episode, and a seed of at least 0.")
    threadpool_limits(1)
    task = load_task("sushi")
    parameters = task.parameters.changed({"policy": "none", "seed": options.seed})
    results: dict[str, Counter[str]] = {}
    for person in PEOPLE:
        runs = tqdm(simulate(task, parameters, person, options.episodes), person, options.episodes)
        results[person] = own = sum((count(task, trace) for trace in runs), Counter())
        print(
            f"{person}: a variant is listed in {own['with one listed']} of {own['episodes']} "
            f"episodes, and named in {own['with one named']}."
        )
    her = results.pop("unlisted")
    print(
        f"Of {her['named']} named for unlisted, {her['named rightly']} are hers.\n"
        f"Of her {her['hers']} that caused an error, {her['hers listed']} are listed and "
        f"{her['named rightly']} named.\n"
        f"Of the {her['repeated']} that caused several, {her['repeated named']} are named."
    )
    return verdict(
        {"most named variants are hers": 2 * her["named rightly"] > her["named"]}
        | {
            f"one is named in at most {MOST_FALSE_ALARMS:.0%} of {person}'s episodes": (
                own["with one named"] <= MOST_FALSE_ALARMS * own["episodes"]
            )
            for person, own in results.items()
        }
    )


if __name__ == "__main__":
    sys.exit(main())
