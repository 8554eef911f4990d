"""One side of step.py. It uses only public names, so that it runs on any release.

For each line of episodes on stdin, it prints the time of each step but those of the first episode.
"""

import json
import sys
from dataclasses import fields
from time import process_time

from threadpoolctl import threadpool_limits

from tomcom_planner import Assistant
from tomcom_ros import Evidence
from tomcom_tasks import Task, load_task, parse_task


def times(task: Task, episodes: list[list[dict[str, object]]]) -> list[float]:
    names, seconds = {each.name for each in fields(Evidence)}, []
    for episode in episodes:
        assistant = Assistant(task, task.parameters)
        for record in episode:
            known = {k: tuple(v) if isinstance(v, list) else v for k, v in record.items()}
            evidence = Evidence(**{name: known[name] for name in names})  # type: ignore[arg-type]
            start = process_time()
            assistant.update(evidence)
            seconds.append(process_time() - start)
    return seconds[len(episodes[0]) :]


if __name__ == "__main__":
    threadpool_limits(1)
    for number, line in enumerate(sys.stdin):
        # Under a new name it is a new task, which remembers nothing of these episodes.
        sushi = parse_task(load_task("sushi").text, f"round {number}")
        print(json.dumps(times(sushi, json.loads(line))), flush=True)
