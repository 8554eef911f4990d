format: 1
name: Café
description: Light the lamp.
language: fr
words: {score: Points}
labels: {try: Essayer}
turn_cost: 2
aspects:
  switch: {values: [off, on], label: wall switch, labels: {off: éteint}}
  fuse: {values: [yes, no], prior: {yes: 0.75, no: 0.25}, concentration: 4, drift: 1e-3}
  lamp: {values: [off, on], known: true, matters_when: [{switch: on}]}
  door: {values: [open, shut], start: shut}
actions:
  flip:
    - {who: human, key: f, set: {switch: {map: {off: on, on: off}}}}
    - {who: robot, when: {switch: {not: on}}, set: {switch: {to: on}}}
  try:
    cases:
      - {when: {fuse: [yes]}, set: {lamp: {from: switch}}, reward: -1}
      - {}
  écouter: {reward: -0.5}
goal: {lamp: on}
events:
  limit: 1
  cases: [{when: {switch: on}, set: {door: open}}]
senses:
  hum: {readings: [{when: {fuse: yes, switch: on}, reading: hum}], reliability: 0.8}
  draught: {shows: door}
regions:
  wall: {box: [0, 0.1, 0.5, 0.5], shows: switch}
hints:
  fuse:
    about: fuse
    text: "Is the fuse whole? {fuse}"
    reliability: 0.9
    cost: [{when: {switch: on}, cost: 3}, 2]
    style: flash
habits:
  again: {weight: 1.5, after: {flip: [try]}}
parameters: {lapse: 0.1, filter: bank}
