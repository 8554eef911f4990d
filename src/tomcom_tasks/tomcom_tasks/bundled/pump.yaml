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
  housing: {who: robot}
  bearing: {after: housing, choices: [steel, ceramic]}
  seal: {after: housing, choices: [blue, red]}
  shaft: {after: [bearing, seal], who: robot}
  spacer: {after: shaft, choices: [thin, thick]}
  impeller: {after: spacer, choices: [brass, plastic]}
  gasket: {after: housing, choices: [cork, rubber]}
  cover: {after: [impeller, gasket], who: robot}
  screws: {after: cover, choices: [long, short]}
  filter: {after: cover, choices: [fine, coarse]}
  hose: {after: filter, choices: [clear, black]}
  leak_test: {after: [screws, hose], who: robot}
labels:
  bearing.choice: bearing
  seal.choice: seal
  spacer.choice: spacer
  impeller.choice: impeller
  gasket.choice: gasket
  screws.choice: screws
  filter.choice: filter
  hose.choice: hose
