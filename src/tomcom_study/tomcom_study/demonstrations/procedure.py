"""Learning a procedure, from reading the demonstrations to the text of its task file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tomcom_study.demonstrations.findings import LearnedStep, Ordering, learned_steps
from tomcom_study.demonstrations.graph import learn_graph
from tomcom_study.demonstrations.model import Constants
from tomcom_study.demonstrations.reading import Given, read_demonstrations
from tomcom_study.demonstrations.writing import task_text

FEW_DEMONSTRATIONS = 5


@dataclass(frozen=True)
class LearnedProcedure:
    """Its steps have the names that the demonstrations use."""

    name: str
    steps: list[LearnedStep]
    demonstrations: int
    orderings: list[Ordering]  # none of which the others imply

    @property
    def after(self) -> dict[str, list[str]]:
        """Every step, with its direct predecessors."""
        return {step.name: [each.earlier for each in step.after] for step in self.steps}

    @property
    def text(self) -> str:
        """The task file. Raises `InputError` if the person did no step."""
        return task_text(self.name, self.steps, self.demonstrations)

    def warnings(self) -> Iterator[str]:
        if self.demonstrations < FEW_DEMONSTRATIONS:
            yield "So few demonstrations cannot tell a rule from chance. Check each ordering."
        for each in self.orderings:
            if each.broken:
                yield (
                    f"'{each.later}' came before '{each.earlier}' in {each.broken} of "
                    f"{each.broken + each.kept} demonstrations, which counts as a mistake. "
                    "If it is allowed, remove that ordering."
                )
        for step in self.steps:
            if step.rare:
                yield (
                    f"'{step.name}' is in only {step.done} of the demonstrations. "
                    "If it is misspelt or no step of the task, correct those and learn again."
                )
            elif 2 * step.repeated > step.done:
                yield (
                    f"Most demonstrations repeat '{step.name}', and a repeat counts as an error. "
                    "If the task needs it again, give each time a name of its own in the logs."
                )


def learn_procedure(
    demonstrations: str | Path | Sequence[Given], *, name: str = "learned"
) -> LearnedProcedure:
    """Learn which step waits for which, who does it, and which mistakes people make.

    A demonstration is an action log, a recording, or a sequence of `Press`; a folder stands for
    those in it. Some may hold early, skipped and repeated steps. The same demonstrations, in any
    order, give the same procedure. Raises `InputError`.
    """
    given = [demonstrations] if isinstance(demonstrations, str | Path) else list(demonstrations)
    tries = read_demonstrations(given)
    graph = learn_graph([[step for _, step in each] for each in tries], Constants())
    steps = learned_steps(graph, tries)
    return LearnedProcedure(name, steps, len(tries), [o for step in steps for o in step.after])
