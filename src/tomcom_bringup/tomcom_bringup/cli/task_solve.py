"""`tomcom task solve`: a task's value at its start."""

from argparse import Namespace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

from tomcom_bringup.cli.common import Result, changes, say
from tomcom_ros.core.errors import InputError
from tomcom_tasks import World, load_task
from tomcom_tasks.model.chance import ChanceTask
from tomcom_tasks.pomdp.model import Pomdp
from tomcom_tasks.pomdp.solver import solve_pomdp
from tomcom_tasks.pomdp.task import PomdpTask

DIGITS = 6


def solve(options: Namespace) -> Result:
    task = load_task(options.task)
    parameters = task.parameters.changed(changes(options))
    if isinstance(task, PomdpTask):
        return _solve_file(task.pomdp, options.seconds)
    if isinstance(task, ChanceTask):
        raise InputError(
            f"{options.task}: its score depends on chance and the clock, so there is no value to "
            "solve for. Estimate it with `tomcom simulate --participant informed`."
        )
    value = float(task.value(World(task, parameters.seed).state[None])[0])
    say(f"The optimal return of {task.name} from its start, with everything known, is {value:g}.")
    if task.event_limit:
        say("That leaves out whatever later events bring, such as further jobs.")
    return {"value": value}


def _solve_file(pomdp: Pomdp, seconds: float) -> Result:
    solution = solve_pomdp(pomdp, rounds=None, seconds=seconds)
    # Rounded outwards, so that both stay bounds.
    value = float(Context(DIGITS, ROUND_FLOOR).create_decimal(solution.value))
    upper = float(Context(DIGITS, ROUND_CEILING).create_decimal(solution.upper))
    action = pomdp.action_names[solution.action(pomdp.start)]
    ending = "It has stopped rising." if solution.converged else "More --seconds may raise it."
    say(
        f"The best plan found begins with '{action}' and earns {value:g} from the start belief. "
        f"{ending} No plan earns more than {upper:g}. Costs count as negative rewards."
    )
    return {
        "value": value,
        "upper": upper,
        "action": action,
        "converged": solution.converged,
        "rounds": solution.rounds,
        "vectors": len(solution.vectors),
    }
