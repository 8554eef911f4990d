"""Small tasks with chance, a clock and covered regions, for the tests of several packages."""

SEAL = """
format: 1
name: seal
aspects:
  seal: {values: [none, in], known: true}
  lid: {values: [off, on], known: true}
actions:
  hammer:
    when: {seal: none}
    outcomes:
      - {name: seated, chance: 0.25, set: {seal: in}}
      - {name: cracked, chance: 0.5, reward: -8, label: It cracked}
      - {name: slipped, chance: 0.25}
  push:
    when: {seal: none}
    outcomes: [{chance: 0.9, set: {seal: in}}, {chance: 0.1, reward: -3}]
  close:
    who: robot
    when: {seal: in}
    outcomes: [{name: shut, chance: 0.8, set: {lid: on}}, {name: dropped, chance: 0.2}]
goal: {lid: on}
hints:
  lid: {about: lid}
"""

# The recipe changes behind a blind, one second into the run.
BLIND = """
format: 1
name: blind
aspects:
  blind: {values: [up, down], known: true}
  recipe: {values: [tea, coffee]}
  lamp: {values: [off, on], known: true}
  cup: {values: [empty, full], known: true}
actions:
  lift: {when: {blind: down}, set: {blind: up}}
  flip: {set: {lamp: {map: {off: on, on: off}}}}
  tea: {cases: [{when: {recipe: tea}, set: {cup: full}}, {reward: -9}]}
  coffee: {cases: [{when: {recipe: coffee}, set: {cup: full}}, {reward: -9}]}
goal: {cup: full}
clock:
  swap: {at: 1, set: {blind: down, recipe: coffee}}
regions:
  board: {shows: recipe, when: {blind: up}}
  table: {shows: [blind, lamp, cup]}
hints:
  recipe: {about: recipe}
"""
