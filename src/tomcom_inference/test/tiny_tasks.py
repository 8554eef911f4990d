"""Tasks small enough to enumerate, and a way to play them by hand."""

from dataclasses import replace
from itertools import product

import numpy as np

from tomcom_inference import Tracker
from tomcom_ros.core.records import HUMAN, ROBOT, Evidence, Press
from tomcom_tasks import Task, World, parse_task

# The bank for one type of person, who is sure of a value that the task file lists.
PLAIN = {"unlisted": 0, "variants": 0, "inattentive": 0, "rationality_spread": 1, "unsure": 0}

# The robot fetches boxes. She packs one of the right size, then posts it to the right address.
PARCEL = """
format: 1
name: parcel
aspects:
  stage: {values: [packing, posting, sent], known: true}
  shelf: {values: [empty, small, large]}
  size:
    values: [small, large]
    prior: {small: 0.6, large: 0.4}
    drift: 0.1
    matters_when: {stage: packing}
  address:
    values: [north, south, west]
    prior: {north: 0.5, south: 0.3, west: 0.2}
    drift: 0.05
    matters_when: {stage: posting}
actions:
  fetch_small: {who: robot, when: {stage: packing}, set: {shelf: small}}
  fetch_large: {who: robot, when: {stage: packing}, set: {shelf: large}}
  clear: {when: {shelf: {not: empty}}, set: {shelf: empty}}
  pack:
    when: {stage: packing, shelf: {not: empty}}
    set: {shelf: empty}
    cases:
      - {when: {shelf: small, size: small}, set: {stage: posting}}
      - {when: {shelf: large, size: large}, set: {stage: posting}}
      - {reward: -3}
  north:
    when: {stage: posting}
    cases: [{when: {address: north}, set: {stage: sent}}, {reward: -4}]
  south:
    when: {stage: posting}
    cases: [{when: {address: south}, set: {stage: sent}}, {reward: -4}]
  west:
    when: {stage: posting}
    cases: [{when: {address: west}, set: {stage: sent}}, {reward: -4}]
goal: {stage: sent}
senses:
  box:
    reliability: 0.8
    readings:
      - {when: {stage: packing, shelf: small, size: small}, reading: fits}
      - {when: {stage: packing, shelf: large, size: large}, reading: fits}
      - {when: {stage: packing, shelf: large, size: small}, reading: rattles}
regions:
  shelf: {box: [0.1, 0.1, 0.2, 0.2], shows: shelf}
  label: {box: [0.7, 0.7, 0.2, 0.2], shows: address}
hints:
  shelf: {about: shelf, reliability: 0.9}
  size: {about: size, reliability: 0.8}
  address: {about: address, reliability: 0.7}
  box: {about: [shelf, size], reliability: 0.6}
habits:
  repeat: {weight: 0.7, after: {south: south, clear: [clear, pack]}}
parameters: {rationality: 1}
"""

# The prize is behind one of two doors. A growl says which, but only if she has the beast right.
DOORS = """
format: 1
name: doors
wait: true
aspects:
  place: {values: [hall, keyhole, out], known: true}
  prize: {values: [left, right], prior: {left: 0.5, right: 0.5}, concentration: 6}
  beast: {values: [guard, pet], prior: {guard: 0.6, pet: 0.4}, concentration: 10}
actions:
  listen: {set: {place: keyhole}, reward: -0.5}
  left:
    cases: [{when: {prize: left}, set: {place: out}}, {set: {place: hall}, reward: -4}]
  right:
    cases: [{when: {prize: right}, set: {place: out}}, {set: {place: hall}, reward: -4}]
goal: {place: out}
senses:
  growl:
    reliability: 0.8
    readings:
      - {when: {place: keyhole, prize: left, beast: guard}, reading: left}
      - {when: {place: keyhole, prize: right, beast: pet}, reading: left}
regions:
  sign: {box: [0.4, 0.4, 0.2, 0.2], shows: prize}
hints:
  prize: {about: prize, reliability: 0.9}
  beast: {about: beast, reliability: 0.9}
parameters: {rationality: 1}
"""

# She sees whether the seal is seated, but must look to know how well. Nothing shows a scratch.
SEALS = """
format: 1
name: seals
aspects:
  stage: {values: [loose, seated, closed], known: true}
  seal: {values: [none, ok, cocked, hammered]}
  shaft: {values: [smooth, scratched]}
  tool: {values: [press, clamp], prior: {press: 0.6, clamp: 0.4}}
actions:
  press:
    when: {stage: loose}
    cases:
      - when: {tool: press}
        outcomes: &seating
          - {chance: 0.5, set: {stage: seated, seal: ok}}
          - {chance: 0.2, set: {stage: seated, seal: cocked}}
          - {chance: 0.3}
      - {reward: -3}
  clamp: {when: {stage: loose}, cases: [{when: {tool: clamp}, outcomes: *seating}, {reward: -3}]}
  pull:
    when: {stage: seated}
    set: {stage: loose, seal: none}
    outcomes: [{chance: 0.75}, {chance: 0.25, set: {shaft: scratched}}]
  polish: {set: {shaft: smooth}}
  close:
    when: {stage: seated}
    cases:
      - when: {seal: ok, shaft: smooth}
        outcomes: [{chance: 0.8, set: {stage: closed}}, {chance: 0.2}]
      - {reward: -4}
goal: {stage: closed}
senses:
  rattle: {reliability: 0.7, readings: [{when: {stage: seated, seal: cocked}, reading: loud}]}
regions:
  seal: {box: [0.4, 0.4, 0.2, 0.2], shows: seal}
hints:
  tool: {about: tool, reliability: 0.9}
  seal: {about: [seal, shaft], reliability: 0.8}
parameters: {rationality: 1}
"""
# A hammer always seats the seal, and events decide how well.
HAMMER = """  hammer: {when: {stage: loose}, set: {stage: seated, seal: hammered}}
events:
  limit: 200
  cases:
    - {when: {seal: hammered}, set: {seal: ok}}
    - {when: {seal: hammered}, set: {seal: cocked}}
    - {when: {seal: hammered}, set: {seal: cocked}}
goal:"""

# She does not see how a bet turns out.
BETS = """
format: 1
name: bets
aspects:
  bets: {values: [0, 1, 2, 3], known: true}
  prize: {values: [left, right], prior: {left: 0.5, right: 0.5}, concentration: 6}
actions:
  left: {set: &on {bets: {map: {0: 1, 1: 2, 2: 3}}}, cases: [{when: {prize: left}}, {reward: -4}]}
  right: {set: *on, cases: [{when: {prize: right}}, {reward: -4}]}
goal: {bets: 3}
hints:
  prize: {about: prize, reliability: 0.9}
parameters: {rationality: 1}
"""

# She sorts twelve parts. The file lists one false belief about the bin, and none with green.
NEXT = {n: n + 1 for n in range(12)}
SORTING = f"""
format: 1
name: sorting
aspects:
  sorted: {{values: {list(range(13))}, known: true}}
  bin: {{values: [red, blue], prior: {{red: 0.9, blue: 0.1}}, drift: 0.01}}
actions:
  red: {{cases: [{{when: {{bin: red}}, set: {{sorted: {{map: {NEXT}}}}}}}, {{reward: -3}}]}}
  blue: {{cases: [{{when: {{bin: blue}}, set: {{sorted: {{map: {NEXT}}}}}}}, {{reward: -3}}]}}
  green: {{reward: -3}}
  black: {{reward: -3}}
goal: {{sorted: 12}}
"""


def parcel() -> Task:
    return parse_task(PARCEL)


def forgetful_parcel() -> Task:
    """She may forget, and does not see what the robot puts on the shelf unless it is small."""
    text = PARCEL.replace("small, large]}", "small, large], fades_after: 10}")
    text = text.replace(
        "    drift: 0.1\n", "    drift: 0.1\n    unsure: 0.3\n    fades_after: 20\n"
    )
    return parse_task(text.replace("shows: shelf}", "shows: shelf, when: {shelf: {not: large}}}"))


def bets() -> Task:
    return parse_task(BETS)


def doors() -> Task:
    return parse_task(DOORS)


def seals() -> Task:
    return parse_task(SEALS)


def hammered() -> Task:
    return parse_task(SEALS.replace("goal:", HAMMER))


def all_states(task: Task):
    return np.array(list(product(*(range(len(a.values)) for a in task.aspects))), np.int16)


def multiplied_out(task: Task, beliefs, states):
    """[..., state]: factored beliefs as joint ones."""
    joint = beliefs[..., task.offsets[:-1] + states].prod(axis=-1)
    return joint / joint.sum(axis=-1, keepdims=True)


def marginals(task: Task, joint, states):
    """[..., entry]: joint beliefs as factored ones."""
    flags = np.zeros((len(states), task.offsets[-1]))
    np.put_along_axis(flags, task.offsets[:-1] + states, 1.0, axis=1)
    return joint @ flags


def random_belief(task: Task, random):
    return np.concatenate([random.dirichlet(np.full(len(a.values), 2)) for a in task.aspects])


class Script:
    """Makes the evidence of a run, one call for each. Keywords set the evidence's other fields."""

    def __init__(self, task: Task, seed: int = 0) -> None:
        self.task, self.world = task, World(task, seed)
        self.evidence = [Evidence(number=0, step=0, state=task.decode(self.world.state))]

    def idle(self, **fields) -> "Script":
        state, step = self.task.decode(self.world.state), self.world.step
        self.evidence.append(Evidence(number=len(self.evidence), step=step, state=state, **fields))
        return self

    def human(self, action: str, **fields) -> "Script":
        return self.press(HUMAN, action, **fields)

    def robot(self, action: str, **fields) -> "Script":
        return self.press(ROBOT, action, **fields)

    def press(self, actor: str, action: str, **fields) -> "Script":
        self.world.press(Press(source="test", sequence=0, actor=actor, action=action))
        self.idle(**fields)
        self.evidence[-1] = replace(self.evidence[-1], actor=actor, action=action)
        return self


def random_run(task: Task, seed: int, length: int) -> list[Evidence]:
    """Presses, ticks, looks and hints that owe nothing to any belief."""
    random, script = np.random.default_rng(seed), Script(task, seed)
    while len(script.evidence) < length and not script.world.done:
        fields = {
            "hints": tuple(hint.name for hint in task.hints if random.random() < 0.08),
            "attention": tuple(random.choice([0, 0, 0, 0.1, 0.4, 60], len(task.regions))),
        }
        if random.random() < 0.2 or not script.world.offered():
            script.idle(**fields)
        else:
            action = task.actions[random.choice(script.world.offered())]
            script.press(action.actor, action.name, **fields)
    return script.evidence


def track(task: Task, evidence, **settings):
    """The situation after each evidence."""
    tracker = Tracker(task, task.parameters.changed(settings))
    return [tracker.update(each) for each in evidence]


def eventful():
    """A missed robot move, a look, errors, and hints about rules that matter now and later."""
    script = Script(parcel()).robot("fetch_large").idle().human("pack", attention=(0.1, 0.05))
    script.robot("fetch_small", hints=("address",)).human("clear").robot("fetch_small")
    script.human("pack", hints=("box",)).human("south").idle(hints=("size",)).human("south")
    return script.human("north", hints=("address",)).evidence
