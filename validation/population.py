"""Does a study that learns its priors prevent first errors? Simulated people, on sushi.

Everyone is `mistaken`. Of them, 70% also take salmon nigiri to be made with trout, to which the
task file gives 5%, and the others have that recipe right. In each of many independent studies with
`learn_priors: 5`, ten people cook once with tomcom's hints. New people then cook twice on the same
seed: with the priors that the study gives its eleventh participant, and with the task file's.

Exits with 1 unless the learnt priors prevent half of the first errors that the shared rule causes,
and `tomcom fit`'s kind of interval from each ten covers the true share in 90% of the studies.
"""

import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from _verdict import verdict
from simulated.runs import Mean, make_parser, parse_options, print_table, run_jobs

from tomcom_ros.core import topics
from tomcom_ros.core.chances import parse_chances
from tomcom_ros.core.journal import Journal, create_run
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Pause
from tomcom_sim.episode.loop import Episode
from tomcom_sim.people import registry
from tomcom_sim.people.person import Person
from tomcom_study.analysis.evaluation.intervals import ratio
from tomcom_study.population.likelihoods import Likelihoods, in_doubt, stacked
from tomcom_study.population.shares import interval
from tomcom_study.session.memory.earlier_people import showed
from tomcom_study.session.memory.parameters import trial_parameters
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.store.clock import FINISHED, TrialClock
from tomcom_study.session.store.entries import Event
from tomcom_study.session.store.planning import plan
from tomcom_study.session.store.session import Session
from tomcom_tasks import Task, load_task
from tomcom_tasks.model.arrays import States

RULE, VALUE, SHARE = "recipe_salmon_nigiri", "with trout", 0.7
MISTAKEN_RULES = 2
EARLIER, NEW = 10, 20  # people for each study
STUDY = """\
format: 1
name: population
task: sushi
participants: 1
learn_priors: 5
conditions: {told: {hints: tomcom}}
consent: {text: Simulated.}
trials: {seconds: 3600}
"""
LEAST_PREVENTED, LEAST_COVERAGE = 0.5, 0.9


@dataclass(frozen=True)
class Pair:
    """One new person. Each list has her episode with the task file's priors, then the learnt."""

    shares: bool
    erred: list[bool]  # at least once, because of the shared rule
    hints: list[int]
    reward: list[float]


@dataclass(frozen=True)
class Result:
    learnt: float  # the prior of the shared value
    shared_interval: tuple[float, float]
    others_covered: list[bool]  # for each false value of the other recipes
    pairs: list[Pair]


def sharing(task: Task, start: States, random: np.random.Generator) -> Person:
    person = registry.PARTICIPANTS["mistaken"](task, start, random)
    assert isinstance(person, Person)
    person.hold({RULE: VALUE if random.random() < SHARE else "correct"})
    return person


def study(seed: int) -> Result:
    # Through its module, since a worker gets only a copy of this script's names.
    registry.PARTICIPANTS["sharing"], task = sharing, load_task("sushi")
    with TemporaryDirectory() as place:
        (file := Path(place, "study.yaml")).write_text(STUDY)
        folder = plan(file, Path(place, "out"), participants=EARLIER + 1, seed=seed)
        people = [attend(folder.admit(0, video=False)) for _ in range(EARLIER)]
        eleventh = folder.admit(0, video=False)
        learnt = trial_parameters(eleventh, trial_of(eleventh))
    intervals = {
        (aspect.name, value): interval(rows, i) if len(rows) else (0.0, 1.0)
        for aspect in (task.aspects[j] for j in in_doubt(task))
        for rows in [stacked(people, aspect.name, aspect.values)]
        for i, value in enumerate(aspect.values)
    }
    seeds = np.random.default_rng([seed, 1]).integers(2**62, size=NEW).tolist()
    return Result(
        parse_chances(learnt.priors).get(RULE, {}).get(VALUE, 0.05),
        intervals[RULE, VALUE],
        [intervals[key][0] <= share <= intervals[key][1] for key, share in others(task).items()],
        [pair(task, learnt.changed({"seed": each})) for each in seeds],
    )


def trial_of(session: Session) -> Stage:
    return next(stage for stage in session.stages if stage.scored)


def attend(session: Session) -> Likelihoods:
    """As a rehearsal, with the journals but without the bag, which nothing here reads."""
    stage = trial_of(session)
    task, path = session.task(stage), session.trial_path(stage)
    parameters = trial_parameters(session, stage)
    create_run(path, task.text, parameters, 0, simulated=True)
    journal, clock = Journal(path, topics.EVIDENCE), TrialClock(path)
    clock.mark(Pause(stamp=0, paused=False))
    for evidence in Episode(task, parameters, "sharing").evidence():
        journal.append(evidence)
    clock.mark(Pause(stamp=evidence.stamp, paused=True, reason=FINISHED))
    for each in session.stages:
        session.add(Event(stamp=evidence.stamp, kind="done", stage=each.id))
    return showed(session)[stage.id]


def others(task: Task) -> dict[tuple[str, str], float]:
    """The true shares of the other recipes' false values, as `mistaken` draws them."""
    rules = [task.aspects[j] for j in in_doubt(task)]
    return {
        (aspect.name, value): MISTAKEN_RULES / len(rules) / (len(aspect.values) - 1)
        for aspect in rules
        for value in aspect.values[1:]
        if aspect.name != RULE
    }


def pair(task: Task, learnt: Parameters) -> Pair:
    episodes = [Episode(task, each, "sharing") for each in (learnt.changed({"priors": ""}), learnt)]
    shares = task.by_name(task.decode(episodes[0].person.belief))[RULE] == VALUE
    outcomes = [each.run() for each in episodes]
    erred = [RULE in each.trace.causes.values() for each in episodes]
    return Pair(
        shares, erred, [each.hints for each in outcomes], [each.reward for each in outcomes]
    )


def row(title: str, studies: list[list[Pair]]) -> list[object]:
    """The people of one study share its priors, so intervals are over studies."""
    counts = np.array([len(each) for each in studies], np.float64)

    def change(measure: str) -> str:
        sums = [sum(np.diff(getattr(p, measure))[0] for p in each) for each in studies]
        return "{:+.2f} [{:+.2f}, {:+.2f}]".format(*ratio(np.array(sums, np.float64), counts))

    erred = (sum(p.erred[i] for each in studies for p in each) for i in range(2))
    return [title, int(counts.sum()), *erred, change("hints"), change("reward")]


def main() -> int:
    parser = make_parser(__doc__)
    parser.set_defaults(episodes=500)
    options = parse_options(parser)
    count = max(-(-options.episodes // NEW), 2)
    results = run_jobs(study, [1000 * options.seed + i for i in range(count)], options)
    kinds = {"everyone": (True, False), "who share the rule": (True,), "who do not": (False,)}
    groups = {
        title: [[p for p in each.pairs if p.shares in kind] for each in results]
        for title, kind in kinds.items()
    }
    print_table(
        f"{count} studies. Learnt priors against the task file's, per episode, with 95% intervals.",
        ["people", "pairs", "first errors, file", "first errors, learnt", "hints", "net reward"],
        [row(title, studies) for title, studies in groups.items()],
    )
    before, after = (
        np.array([sum(p.erred[i] for p in each) for each in groups["who share the rule"]], float)
        for i in range(2)
    )
    prevented = ratio(before - after, before)
    learnt = Mean.of(each.learnt for each in results)
    lows, highs = np.array([each.shared_interval for each in results]).T
    shared = float(np.mean((lows <= SHARE) & (highs >= SHARE)))
    rare = float(np.mean([each.others_covered for each in results]))
    print("\nFirst errors prevented: {:.0%} [{:.0%}, {:.0%}].".format(*prevented))
    print(f"The learnt prior of the shared value: {learnt.value:.2f} ± {learnt.margin:.2f}.")
    print(f"Its interval is {np.mean(highs - lows):.2f} wide, and covers {SHARE} in {shared:.0%}.")
    print(f"The other recipes' intervals cover their true shares in {rare:.0%}.")
    return verdict(
        {
            f"{LEAST_PREVENTED:.0%} of first errors prevented": prevented[0] >= LEAST_PREVENTED,
            f"coverage of {LEAST_COVERAGE:.0%}": min(shared, rare) >= LEAST_COVERAGE,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
