"""Flaws that only the task as a whole shows: dead ends, missing hints, buttons and regions."""

from collections.abc import Iterator, Sequence

import numpy as np

from tomcom_ros.core.records import BUTTONS_PER_BOARD, HUMAN, ROBOT
from tomcom_ros.files.document import MistakeError
from tomcom_tasks.checks.dead_ends import find_dead_end
from tomcom_tasks.checks.reachability import CLOCK, StateGraph, best_presses
from tomcom_tasks.model.arrays import Ints, States
from tomcom_tasks.model.rules import Rules, effects
from tomcom_tasks.model.task import EVENT, Task
from tomcom_tasks.screen.buttons import actions_without_button
from tomcom_tasks.solvers.bellman import DEAD_END

NAMED = 8
_NO_CLOCK = " Plans foresee no event of the clock, so presses alone must lead to the goal."
MOST_STATES, MOST_VALUES = 500, 10  # that are tried for each hidden rule


def check_ways(graph: StateGraph) -> bool:
    """Raises `MistakeError` if a run may be unable to end. True if that is ruled out."""
    task, stuck, certain = graph.task, graph.stuck.copy(), graph.complete
    if graph.complete and not stuck.any() and (graph.moves[:, 1] <= EVENT).all():
        raise MistakeError(("goal",), "This holds at the start. Change it, or a start value.")
    if not graph.complete and not task.event_limit:
        # The search was cut short, so the solver's values must reveal the dead ends.
        for i in np.flatnonzero(task.value(graph.states) <= -DEAD_END * task.turn_cost)[:100]:
            stuck[i] |= not _ends_by_presses(task, graph.states[i])
    if stuck.any():
        raise _dead_end(graph, graph.path_to(first := int(stuck.argmax())), graph.states[first])
    if not graph.complete:
        certain, path, state = find_dead_end(task)
        if state is not None:
            raise _dead_end(graph, path, state)
    begun = graph.states[graph.moves[graph.moves[:, 1] > EVENT][:1, 0]]
    if len(begun) and not _ends_by_presses(task, begun[0]):
        raise MistakeError(
            ("goal",),
            "Only an event leads here, and plans foresee no new work. Make it an action's effect. "
            "For a queue of jobs, let the goal be that none is open: events come before the end.",
        )
    return certain


def _dead_end(graph: StateGraph, path: Sequence[int], state: States) -> MistakeError:
    task, clock = graph.task, _NO_CLOCK * bool(graph.task.clock)
    if not path:
        return MistakeError(
            ("goal",),
            f"The goal is unreachable from the start. {_missing_value(graph)}"
            f"Add an action that leads there, or loosen a condition.{clock}",
        )
    names = ["(an event)" if action <= EVENT else task.actions[action].name for action in path]
    return MistakeError(
        {EVENT: ("events",), CLOCK: ("clock",)}.get(path[-1], ("actions", names[-1])),
        f"This leads to a dead end: after {', '.join(names)}, the goal cannot be reached "
        f"({_changes(task, state)}). Add an action that undoes it, or list that state under "
        f"'goal' and give the action a penalty as its reward.{clock}",
    )


def _ends_by_presses(task: Task, state: States) -> bool:
    costly = task.value(state[None])[0] <= -DEAD_END * task.turn_cost
    return not costly or bool(best_presses(task, state))


def _missing_value(graph: StateGraph) -> str:
    """Name a value that the goal needs and that never comes about."""
    task, rules = graph.task, graph.task.goal_rule
    for j, allowed in zip(rules.test_aspect, rules.test_allows, strict=True):
        if graph.complete and not allowed[graph.states[:, j]].any():
            aspect = task.aspects[j]
            return f"'{aspect.name}' never becomes '{aspect.values[allowed.argmax()]}'. "
    return ""


def _changes(task: Task, state: States) -> str:
    pairs = zip(task.aspects, task.decode(state), state != task.start, strict=True)
    return ", ".join(f"{aspect.name}: {value}" for aspect, value, moved in pairs if moved)


def abridged(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    return ", ".join(names[:NAMED]) + f" and {len(names) - NAMED} more" * (len(names) > NAMED)


def button_flaws(task: Task) -> Iterator[MistakeError]:
    if names := actions_without_button(task, task.parameters.touch):
        yield MistakeError(
            ("actions", names[0]),
            "More actions can be offered at once than there are buttons "
            f"({BUTTONS_PER_BOARD} on each partner's board and {BUTTONS_PER_BOARD} shared), so "
            f"these work only on the screen: {abridged(names)}. Merge actions, or give them "
            "conditions that exclude each other.",
        )
    hers = [action for action in task.actions if action.actor == HUMAN and action.key]
    keys: dict[str, str] = {}
    for action in hers:
        if (other := keys.setdefault(action.key.lower(), action.name)) != action.name:
            place = ("actions", action.name, "key")
            yield MistakeError(place, f"'{other}' has this key too. Choose another.")


def uncorrectable_beliefs(task: Task) -> Iterator[MistakeError]:
    told = {j for hint in task.hints if hint.reliability for j in hint.aspects.tolist()}
    seen = {j for each in task.regions for j in each.aspects.tolist()}
    seen |= {j for each in task.senses for j in each.aspects.tolist()}
    by_cause: dict[str, list[str]] = {}
    for j, (cause, direct) in uncertain_aspects(task).items():
        if j not in told and (direct or j not in seen):
            by_cause.setdefault(cause, []).append(task.aspects[j].name)
    for cause, names in by_cause.items():
        listed, it = abridged([f"'{name}'" for name in names]), "each" if names[1:] else "it"
        yield MistakeError(
            ("aspects", names[0]),
            f"No hint can mend a false belief about {listed}, which {cause}. "
            f"Add a hint about {it}, or mark it 'known: true'.",
        )


def uncertain_aspects(task: Task) -> dict[int, tuple[str, bool]]:
    """The aspects that she can have wrong and that a rule reads: why, and whether directly."""
    rules = task.action_rules
    robots, _ = effects(rules, task.actions_of(ROBOT).start, len(task.actions))
    causes = dict.fromkeys(robots.tolist(), "the robot can change unseen")
    causes |= dict.fromkeys(task.set_by_world.tolist(), "an event can change unseen")
    for j, aspect in enumerate(task.aspects):
        if aspect.prior[task.start[j]] < 1:
            causes[j] = "the prior allows"
    found = {j: (cause, True) for j, cause in causes.items() if not task.known[j]}
    cases = [_reads_and_writes(rules, case) for case in range(len(rules.result))]
    queue = list(found)
    for j in queue:
        for target in {t for reads, writes in cases if j in reads for t in writes.tolist()}:
            if target not in found and not task.known[target]:
                found[target] = f"can follow from one about '{task.aspects[j].name}'", False
                queue.append(target)
    read = {j for reads, _ in cases for j in reads} | set(task.goal_rule.test_aspect.tolist())
    return {j: found[j] for j in sorted(found) if j in read}


def _reads_and_writes(rules: Rules, case: int) -> tuple[set[int], Ints]:
    tests = slice(*rules.first_test[case:][:2])
    own = slice(*rules.first_effect[rules.first_outcome[case:][:2]])
    targets, sources = rules.effect_target[own], rules.effect_source[own]
    return {*rules.test_aspect[tests].tolist(), *sources[sources != targets].tolist()}, targets


def covered_regions(task: Task) -> Iterator[MistakeError]:
    above, below = task.screen_margins
    for region in task.regions:
        _, top, _, height = region.box
        if top < above or top + height > 1.001 - below:
            yield MistakeError(
                ("regions", region.name, "box"),
                "The title, hints or buttons will cover part of this. "
                f"Keep it between {above} and {1 - below:g} from the top.",
            )


def revealing_buttons(graph: StateGraph) -> Iterator[MistakeError]:
    """She would learn a rule from a button's light, and the human model would not know."""
    task, hers = graph.task, len(graph.task.actions_of(HUMAN))
    states = graph.states[:: 1 + len(graph.states) // MOST_STATES]
    states = states[~task.done(states)]
    lit = task.offered(states)[:, :hers]
    seen = {j for region in task.regions for j in region.aspects.tolist()}
    seen |= {j for s in task.senses if not s.shown and s.name != "done" for j in s.aspects.tolist()}
    for j, aspect in enumerate(task.aspects):
        if not aspect.fixed or j in seen or aspect.prior[task.start[j]] == 1:
            continue
        believed = states.copy()
        for value in np.flatnonzero(aspect.prior)[:MOST_VALUES]:
            believed[:, j] = value
            if (differs := (task.offered(believed)[:, :hers] != lit).any(axis=0)).any():
                yield MistakeError(
                    ("actions", task.actions[differs.argmax()].name),
                    f"Whether this button is lit gives '{aspect.name}' away. Test that in 'cases' "
                    "and end them with one that always fits, or add a sense with 'offered'.",
                )
                break
