"""`tomcom simulate`: the closed loop with a simulated person, without ROS."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tomcom_bringup.cli.common import Result, changes, counted, say
from tomcom_bringup.cli.options import TASK_HELP, count, settings
from tomcom_sim.episode import simulation, trace
from tomcom_tasks import load_task


def add_simulate(parser: ArgumentParser) -> None:
    settings(parser)
    add = parser.add_argument
    add("--task", default="sushi", help=TASK_HELP)
    add("--participant", default="mistaken", help="informed, mistaken, and more")
    add("--episodes", type=count, default=100)


def do_simulate(options: Namespace) -> Result:
    task = load_task(options.task)
    parameters = task.parameters.changed(changes(options))
    episodes: int = options.episodes
    threadpool_limits(1, "blas")
    played = simulation.simulate(task, parameters, options.participant, episodes)
    outcomes = (each.outcome for each in played)
    total = trace.total(tqdm(outcomes, "Simulating", episodes, unit="episode", delay=2))
    per_100 = 100 / max(total.actions, 1)
    say(
        f"{counted(episodes, 'episode')} of {task.name}: simulated '{options.participant}' with "
        f"policy '{parameters.policy}'\n"
        f"  actions  {total.actions}\n"
        f"  errors   {total.errors} ({total.errors * per_100:.1f} per 100 actions, "
        f"{total.belief_errors} from false beliefs, {total.guesses} from guessing)\n"
        f"  hints    {total.hints} ({total.hints * per_100:.2f} per 100 actions)\n"
        f"  dropped  {total.dropped} (decided, and refused by the gate)\n"
        f"  reward   {total.reward:g} ({total.reward / episodes:.2f} per episode, net of hints)"
    )
    if total.checks:
        say(f"  checks   {total.checks} (no errors, as they were right on what she could know)")
    if parameters.offers:
        say(f"  offers   {total.offers} ({total.accepted} accepted, {total.declined} declined)")
    if total.sentences:
        say(f"  spoken   {total.sentences} ({total.cut_off} of them cut off)")
    if total.unfinished:
        say(f"Cut off before the goal: {counted(total.unfinished, 'episode')}.")
    if total.failed:
        say(f"A plug-in failed in {counted(total.failed, 'episode')}, which may have cost hints.")
    return {"episodes": episodes, **asdict(total)}
