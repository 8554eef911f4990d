"""Does hindsight name the true cause of an error? Simulated people on sushi, without hints.

Exits with 1 unless it is right for at least 70% of `mistaken`'s errors, and more often than each
episode's commonest cause, and tomcom says that it cannot explain her after at most 0.5% of
`informed`'s presses. This says nothing about people.
"""

import argparse
import sys
from collections import Counter

from _verdict import verdict
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tomcom_inference import Tracker, look_back
from tomcom_sim import Trace, simulate
from tomcom_tasks import Task, load_task

LEAST_RIGHT = 0.7
MOST_UNEXPLAINED = 0.005
PEOPLE = ("mistaken", "informed", "hasty", "unlisted")


def count(task: Task, trace: Trace) -> Counter[str]:
    counts: Counter[str] = Counter()
    names = [aspect.name for aspect in task.aspects]
    for press in look_back(task, trace.parameters, trace.evidence):
        if cause := press.cause:
            true = trace.causes[cause.step]
            kind = "belief" if true else "slip"
            counts[kind] += 1
            counts[f"{kind} right"] += cause.aspect == true
            counts["chances"] += round(1000 * cause.chance)
            if true:
                believed = trace.beliefs[cause.number - 1][names.index(true)]
                listed = believed in task.aspects[names.index(true)].values
                same = cause.value == believed if listed else cause.kind == "unlisted"
                counts["value right"] += same and cause.aspect == true
    tracker = Tracker(task, trace.parameters)
    for evidence in trace.evidence:
        situation = tracker.update(evidence)
        if evidence.actor == "human":
            counts["presses"] += 1
            counts["unexplained"] += not situation.awareness().explained
    counts["commonest"] = max(Counter(trace.causes.values()).values(), default=0)
    counts["errors"] = len(trace.causes)  # an error that hindsight misses counts as wrong
    counts["right"] = counts["belief right"] + counts["slip right"]
    return counts


def share(counts: Counter[str], part: str, whole: str) -> str:
    return f"{counts[part] / counts[whole]:.1%}" if counts[whole] else "-"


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
        results[person] = sum((count(task, trace) for trace in runs), Counter())

    heads = ("right", "common", "stated", "slips", "aspects", "values")
    print("person     errors" + "".join(f"{each:>9}" for each in heads) + "  unexplained presses")
    for person, counts in results.items():
        shares = [
            share(counts, "right", "errors"),
            share(counts, "commonest", "errors"),
            f"{counts['chances'] / 1000 / max(counts['errors'], 1):.1%}",
            share(counts, "slip right", "slip"),
            share(counts, "belief right", "belief"),
            share(counts, "value right", "belief"),
            share(counts, "unexplained", "presses"),
        ]
        print(f"{person:9}{counts['errors']:8}" + "".join(f"{each:>9}" for each in shares))
    mistaken, informed = results["mistaken"], results["informed"]
    return verdict(
        {
            f"right for {LEAST_RIGHT:.0%} of mistaken's errors": (
                mistaken["right"] >= LEAST_RIGHT * max(mistaken["errors"], 1)
            ),
            "right more often than each episode's commonest cause, known in hindsight": (
                mistaken["right"] > mistaken["commonest"]
            ),
            f"at most {MOST_UNEXPLAINED:.1%} of informed's presses are unexplained": (
                informed["unexplained"] <= MOST_UNEXPLAINED * informed["presses"]
            ),
        }
    )


if __name__ == "__main__":
    sys.exit(main())
