# A one-stage gearbox: 20 steps and a final test, three shared tools, and ten choices.
# Of a choice's variants the first is right.
format: 1
name: gearbox
description: Assemble a one-stage gearbox with the robot.
family: procedure
tools: [press, pliers, wrench]
reward: 30
priors: {wrong: 0.25}
steps:
  clean: {who: both, label: clean housing}
  gasket: {after: clean, choices: [dry, with sealant], repair: 3, priors: {wrong: 0.3}}

  # The input shaft. A bearing from the wrong bin does not fit, so she sees that at once.
  bearing_in: {after: clean, tools: press, choices: [left bin, right bin], obvious: true}
  clip_in: {after: bearing_in, tools: pliers}
  key_in: {}
  pinion: {after: key_in, choices: [hub in, hub out], repair: 3}
  shaft_in: {after: [clip_in, pinion]}

  # The output shaft. One seal in ten goes in cocked, and must be pulled and pressed again.
  bearing_out: {after: clean, who: robot, tools: press}
  clip_out: {after: bearing_out, who: robot, tools: pliers}
  key_out: {who: both}
  gear: {after: key_out, who: both}
  spacer: {after: gear, choices: [thin, thick]}
  shaft_out: {after: [clip_out, spacer]}
  seal: {after: shaft_out, tools: press, fails: 0.1}

  # Closing and filling.
  grease: {after: [shaft_in, shaft_out], choices: [moly, lithium], repair: 2, priors: {wrong: 0.2}}
  cover: {after: [grease, gasket]}
  bolts: {after: cover, choices: [M6x20, M6x25]}
  torque:
    after: bolts
    tools: wrench
    choices: {setting: [10 Nm, 25 Nm], pattern: [cross, circle]}
    priors: {wrong: 0.3}
  plug: {tools: wrench, choices: [copper washer, steel washer], priors: {wrong: 0.2}}
  oil: {after: [torque, plug, seal], choices: [VG220, VG68], repair: 3, priors: {wrong: 0.2}}
  final_test: {after: oil, who: robot, tools: wrench, cost: 0}
