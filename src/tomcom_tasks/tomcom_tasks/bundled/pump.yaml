# A small water pump, whose eight choices can be learnt by heart in a few minutes.
# The study `planted` uses it. Of a choice's variants the first is right.
format: 1
name: pump
description: Assemble a small water pump with the robot.
family: procedure
reward: 20
repair: 2
priors: {wrong: 0.25, early: 0.02, skip: 0.01}
steps:
  bearing: {choices: [steel, ceramic]}
  seal: {after: bearing, choices: [blue, red]}
  spacer: {choices: [thin, thick]}
  impeller: {after: spacer, choices: [brass, plastic]}
  gasket: {choices: [cork, rubber]}
  screws: {after: gasket, choices: [long, short]}
  filter: {choices: [fine, coarse]}
  hose: {after: filter, choices: [clear, black]}
  # The robot's own work waits for none of hers, or its waiting would show her a wrong part.
  motor: {who: robot}
  cable: {after: motor, who: robot}
  switch: {after: cable, who: robot}
  leak_test: {after: [seal, impeller, screws, hose, switch], who: robot}
labels:
  bearing.choice: bearing
  seal.choice: seal
  spacer.choice: spacer
  impeller.choice: impeller
  gasket.choice: gasket
  screws.choice: screws
  filter.choice: filter
  hose.choice: hose
