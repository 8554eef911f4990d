# yaml-language-server: $schema=../../config/task.schema.json
format: 1
name: pump_service
description: Change the filter of a coolant pump.
family: procedure
tools: [wrench]
reward: 20
steps:
  switch_off: {}
  close_valve: {}
  drain: {after: [switch_off, close_valve], mistake: 6, priors: {early: {close_valve: 0.2}}}
  open_housing: {after: drain, tools: wrench, obvious: true}
  clean_housing: {after: open_housing, who: both}
  fit_filter: {after: clean_housing, choices: [arrow up, arrow down], repair: 3}
  fit_ring: {after: clean_housing, choices: [greased, dry], fails: 0.1, label: fit O-ring}
  close_housing: {after: [fit_filter, fit_ring], who: both, tools: wrench}
  open_valve: {after: close_housing}
  leak_test: {after: open_valve, who: robot}
  switch_on: {after: leak_test}
