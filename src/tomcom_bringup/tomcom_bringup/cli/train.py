"""`tomcom train`: learn the table of the `learned` policy."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tomcom_bringup.cli.common import Result, changes, check_new, counted, say
from tomcom_bringup.cli.options import TASK_HELP, count, settings
from tomcom_planner.policies.learning.learner import Table
from tomcom_planner.policies.learning.table_file import rules, table_text
from tomcom_planner.policies.learning.task_table import new_table, table_for
from tomcom_ros.core.errors import InputError
from tomcom_ros.files.writing import write_file
from tomcom_sim.people.registry import check_participant
from tomcom_study.analysis.training import learning
from tomcom_study.analysis.training.curve import curve_files, learning_curve, write_curve
from tomcom_study.replay.source import from_recording
from tomcom_tasks import load_task

EPISODES = 500


def add_train(parser: ArgumentParser) -> None:
    settings(parser)
    add = parser.add_argument
    add(
        "recordings",
        nargs="*",
        type=Path,
        metavar="BAG",
        help="go on from the first one's table, through each in turn; none: simulate",
    )
    add("--task", help=f"{TASK_HELP} (default: sushi)")
    add(
        "--participant",
        action="append",
        help="whom to simulate; may be repeated (default: mistaken)",
    )
    add("--episodes", type=count, help="to simulate (default: 500)")
    add(
        "--out",
        type=Path,
        default=Path("learned.yaml"),
        metavar="FILE",
        help="a new file for the table; the learning curve goes beside it (default: %(default)s)",
    )


def do_train(options: Namespace) -> Result:
    out: Path = options.out
    check_new(out)
    for path in curve_files(out):
        check_new(path)
    table, result = _from_recordings(options) if options.recordings else _from_simulation(options)
    say("\n".join(["", *rules(table), ""]))
    say(f"Use it with --policy learned --set learned_table={out}")
    return {"file": str(out), "rules": rules(table), **result}


def _from_simulation(options: Namespace) -> tuple[Table, Result]:
    task = load_task(options.task or "sushi")
    parameters = task.parameters.changed(changes(options))
    people, episodes = options.participant or ["mistaken"], options.episodes or EPISODES
    for name in people:
        check_participant(name, task, parameters.seed)
    table = new_table(task, parameters.hint_cost)
    if parameters.learned_table:
        table = table_for(task, parameters)
        table.cost = parameters.hint_cost
    threadpool_limits(1, "blas")
    given = learning.train(table, task, parameters, people, episodes)
    curve = learning_curve(list(tqdm(given, "Training", episodes, unit="episode")))
    write_file(options.out, table_text(table).encode())
    picture = write_curve(curve, options.out)
    say(f"{counted(episodes, 'episode')} of {task.name} with simulated {', '.join(people)}")
    say("  up to episode  exploration  hints  errors  reward over silence")
    for row in curve.to_dict("records"):
        say(
            f"  {row['episode']:13d}  {row['exploration']:11.3f}  {row['hints']:5.1f}  "
            f"{row['errors']:6.1f}  {row['gain']:+19.2f}"
        )
    say(f"The learning curve is {picture}")
    return table, {"episodes": episodes, "curve": str(picture)}


def _from_recordings(options: Namespace) -> tuple[Table, Result]:
    if options.task or options.participant or options.episodes:
        raise InputError("--task, --participant and --episodes are for simulation. Leave them out.")
    sources = [from_recording(path, changes(options)) for path in options.recordings]
    table = table_for(sources[0].task, sources[0].parameters)
    for path, source in zip(options.recordings, sources, strict=True):
        if not source.parameters.learning_rate:
            raise InputError(
                f"{path}: nothing was learnt in this run, as learning_rate was 0. "
                "To learn from it now, add --set learning_rate=0.05."
            )
        table_for(source.task, source.parameters.changed({"learned_table": table_text(table)}))
        learning.train_on_run(table, source)
    write_file(options.out, table_text(table).encode())
    say(f"Learnt from {counted(len(sources), 'run')}.")
    return table, {"runs": len(sources)}
