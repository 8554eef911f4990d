"""One filter for each of her actions, all run side by side."""

from dataclasses import dataclass

from tomcom_inference.action_states.features import FeatureMaker, Features
from tomcom_inference.action_states.hmm import STATES
from tomcom_inference.action_states.model import parse_model
from tomcom_inference.belief.situation import Situation
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import ActionState, ActionStates
from tomcom_tasks.model.arrays import Floats
from tomcom_tasks.model.task import Task


@dataclass(frozen=True)
class Estimate:
    situation: Situation
    features: Features
    chances: Floats  # [action, state]

    def record(self) -> ActionStates:
        evidence, actions = self.situation.evidence, []
        for action, chances in enumerate(self.chances):
            preconditions, reaction, activity, effects = self.features.values[action].tolist()
            actions.append(
                ActionState(
                    action=self.situation.task.actions[action].name,
                    state=STATES[chances.argmax()],
                    probabilities=tuple(chances.tolist()),
                    due=action in self.features.due,
                    preconditions=bool(preconditions),
                    reaction=reaction,
                    activity=activity,
                    effects=bool(effects),
                )
            )
        return ActionStates(
            stamp=evidence.stamp, number=evidence.number, step=evidence.step, actions=tuple(actions)
        )


class Estimator:
    """Give it the situation after every evidence of a run."""

    def __init__(self, task: Task, parameters: Parameters) -> None:
        self._hmm = parse_model(parameters.offer_model).hmm
        self._features = FeatureMaker(task)
        self._chances: Floats | None = None

    def update(self, situation: Situation) -> Estimate:
        features = self._features.update(situation)
        self._chances = self._hmm.update(self._chances, features.values)
        return Estimate(situation, features, self._chances)
