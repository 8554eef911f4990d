"""A task at a glance, for its author: as text, and as a page that needs no other file."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from tomcom_display.summary import step_graph
from tomcom_ros.core.records import HUMAN
from tomcom_tasks import Task, World
from tomcom_tasks.checks.reachability import best_run, explore
from tomcom_tasks.checks.review import abridged
from tomcom_tasks.model.rules import effects, tested
from tomcom_tasks.model.task import EVENT

PLAN_STEPS = 40
DRAWN_STATES = 150
EDGE_BYTES = 18  # the longest name that fits on an arrow; its UTF-8 length tracks its width
Rows = list[tuple[str, ...]]


class TaskSummary:
    def __init__(self, task: Task, seed: int) -> None:
        self.task = task
        self.reach = explore(task, DRAWN_STATES)  # None where chance decides more than the rules
        self._start = World(task, seed).state
        self.plan = best_run(task, seed, PLAN_STEPS)
        self.ends = bool(self.plan) and task.done(task.encode(self.plan[-1].state)[None])[0]

    def _names(self, aspects: Iterable[int]) -> str:
        return abridged([self.task.aspects[j].name for j in aspects])

    @cached_property
    def actions(self) -> list[tuple[str, str, set[int], set[int]]]:
        """Name, actor, the aspects that it depends on, and those that it changes."""
        return [
            (a.name, "person" if a.actor == HUMAN else a.actor, *self.task.reads_and_writes(i))
            for i, a in enumerate(self.task.actions)
        ]

    def aspects(self) -> Rows:
        rows: Rows = [("aspect", "values", "at the start", "she believes")]
        for aspect, value in zip(self.task.aspects, self.task.decode(self._start), strict=True):
            prior = abridged(self.task.describe_prior(aspect))
            belief = "the truth, always" if aspect.known else prior
            rows.append((aspect.name, abridged(aspect.values), value, belief))
        return rows

    def hints(self) -> Rows:
        task, rules = self.task, self.task.cost_rules
        rows: Rows = [("hint", "about", "style", "reliability", "cost")]
        for hint, cases in zip(task.hints, pairwise(rules.first_case), strict=True):
            costs = sorted(set(rules.result[slice(*cases)] * task.parameters.hint_cost))
            price = " or ".join(f"{cost:g}" for cost in costs)
            about = self._names(hint.aspects)
            rows.append((hint.name, about, hint.style, f"{hint.reliability:g}", price))
        return rows

    @cached_property
    def steps(self) -> step_graph.StepGraph | None:
        steps = self.task.ordered_steps()
        return step_graph.lay_out(steps) if steps else None

    def clock(self) -> Rows:
        rules = self.task.clock_rules
        rows: Rows = [("event", "at", "after", "limit", "depends on", "changes")]
        for i, event in enumerate(self.task.clock):
            reads, writes = self._names(tested(rules, i)), self._names(effects(rules, i, i + 1)[0])
            rows.append(
                (
                    event.name,
                    f"{event.at:g} s",
                    f"{event.after:g} s",
                    str(event.limit),
                    reads,
                    writes,
                )
            )
        return rows

    def graph(self) -> dict[str, Any] | None:
        """The reachable states in columns by their distance from the start, if they are few.

        An edge's `best` is its step in the best run, or 0.
        """
        task, reach = self.task, self.reach
        if not (reach and reach.complete):
            return None
        filled: Counter[int] = Counter()
        columns = [len(reach.path_to(i)) for i in range(len(reach.states))]
        heights = Counter(columns)
        tallest, done, nodes = max(heights.values()), task.done(reach.states), []
        for i, column in enumerate(columns):
            filled[column] += 1
            row = filled[column] + (tallest - heights[column]) / 2
            kind = "goal" if done[i] else "stuck" if reach.stuck[i] else "" if i else "start"
            title = task.describe(range(len(task.aspects)), reach.states[i])
            nodes.append({"x": 30 + 80 * column, "y": 44 * row, "kind": kind, "title": title})
        visits = [task.decode(self._start), *(step.state for step in self.plan)]
        best = {move: number for number, move in enumerate(pairwise(visits), start=1)}
        names = defaultdict(list)
        for before, action, after in reach.moves.tolist():
            if before != after:
                names[before, after].append("event" if action <= EVENT else self.actions[action][0])
        edges = [
            {
                "a": nodes[a],
                "b": nodes[b],
                "title": ", ".join(dict.fromkeys(each)),
                "best": best.get((task.decode(reach.states[a]), task.decode(reach.states[b])), 0),
            }
            for (a, b), each in names.items()
        ]
        size = {"width": 80 * max(columns) + 60, "height": 44 * (tallest + 1)}
        short = all(len(str(e["title"]).encode()) <= EDGE_BYTES for e in edges if e["best"])
        return {"nodes": nodes, "edges": edges, "short": short, **size}

    def text(self) -> str:
        actions: Rows = [("action", "who", "depends on", "changes")]
        for name, who, reads, writes in self.actions:
            actions.append((name, who, self._names(sorted(reads)), self._names(sorted(writes))))
        plan = " > ".join(s.action + " (robot)" * (s.actor != HUMAN) for s in self.plan)
        parts = [
            f"{self.task.name}\n{self.task.description}".strip(),
            self.task.sketch(),
            *(
                _columns(rows)
                for rows in (self.aspects(), actions, self.clock(), self.hints())
                if len(rows) > 1
            ),
            plan and f"A best run: {plan}{'' if self.ends else ' > ...'}",
        ]
        return "\n\n".join(filter(None, parts))

    def page(self) -> str:
        template = Path(__file__).with_name("page.html.j2").read_text(encoding="utf-8")
        pages = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        parts = {"it": self, "task": self.task, "graph": self.graph(), "sizes": step_graph}
        return pages.from_string(template).render(parts)


def _columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [min(40, max(map(len, column))) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
