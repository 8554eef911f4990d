# This lab's own parameters, shown with their defaults. Take the # from what you change.
# They override the task file's.

# All random numbers derive from it. (0 to 9223372036854775807)
# seed: 0

# seed draws them; lab waits for a report; observer does so without her buttons.
# outcomes: seed

# With false, no event of the task's clock fires by itself.
# clock: True

# Inverse temperature of her choice. (0 to 1000, in 1/reward)
# rationality: 3.0

# Chance of a press that ignores her belief. (0 to 1)
# lapse: 0.02

# Weights of habits, such as turn_back=-2,straight_on=1.
# habits: task

# Chance that she lets an idle tick pass whatever she believes. (0 to 1)
# dawdle: 0.3

# A pause this long counts as waiting at each tick; 0 is never. (0 to 600, in s)
# stall_seconds: 15.0

# Actions that she looks ahead. (1 to 2)
# person_depth: 1

# She values actions by a search to person_depth, or by the solver.
# person_values: search

# Chance that she notices a robot move without looking at it. (0 to 1)
# notice: 0.7

# Chance that she gives up a belief that her own press has refuted. (0 to 1)
# heed_outcome: 0.99

# How far beside a region gaze still counts. (0.001 to 1, in screen widths)
# gaze_width: 0.06

# Rate at which a look at a region reveals it. (0 to 1000, in 1/s)
# gaze_rate: 3.655

# Share of the time without gaze data that counts for each region. (0 to 1)
# blind_share: 0.1

# Expected loss up to which she counts as aware. (0 to 1000000, in reward)
# awareness_limit: 1.0

# bank, linearised, particle, dirichlet, or a plug-in.
# filter: bank

# Replaces the task's priors for the filter: {ASPECT: {VALUE: CHANCE}}, or a file of that.
# priors: 

# What her earlier trials showed of her. A study sets it for each trial.
# carried: 

# Most hypotheses that the bank keeps. (1 to 100000)
# hypotheses: 256

# Most world states that score a belief. (1 to 10000)
# states: 256

# Beliefs that the planner weighs. (1 to 1000)
# samples: 30

# Beliefs in the particle and Dirichlet filters. (2 to 100000)
# particles: 1000

# Dirichlet precision of her updating in those two filters. (1 to 1000000000)
# precision: 200.0

# Variance that the linearised filter adds to a logit per action. (0 to 100)
# process_noise: 0.09

# The bank also tries the rationality divided and multiplied by this. (1 to 100)
# rationality_spread: 2.5

# The bank's prior chance that she misses many or most hints. (0 to 1)
# inattentive: 0.15

# The bank's prior chance of a false belief that the task omits. (0 to 0.99)
# unlisted: 0.05

# The bank's prior chance that she does not know what she has not looked at. (0 to 1)
# unsure: 0.5

# Rate at which, in the bank, she forgets what a region shows. (0 to 1000, in 1/s)
# fading: 0.0

# The bank's chance that she doubts what has changed out of her sight. (0 to 1)
# suspect: 0.5

# Share of her choices that such a belief leads astray. (0 to 1)
# stray: 0.2

# Prior chance of a near variant of a rule, which is sought and named. (0 to 0.5)
# variants: 0.05

# The bank's chance, at each choice, that she finds a mistake by herself. (0 to 1)
# insight: 0.0

# Chance that no belief fits, above which tomcom says so. (0 to 1)
# unexplained_limit: 0.9

# Later steps and idle ticks that are awaited before an error's cause is named. (1 to 1000)
# hindsight: 20

# tomcom, threshold, deviation, learned, none, oracle, or a plug-in.
# policy: tomcom

# Whose hints pass the gate. The policy decides in any case.
# speaker: policy

# A plug-in that takes longer to answer counts as hung. (0.01 to 3600, in s)
# plugin_seconds: 2.0

# Cost of a plain hint; a task's hints cost multiples of it. (0 to 1000000, in reward)
# hint_cost: 1.5

# The participant's screen lets her set hint_cost.
# hint_control: False

# Past hints that stay on the participant's screen; 0 is no log. (0 to 10)
# hint_log: 0

# Least time from one hint to the next, whoever sends it. (0 to 3600, in s)
# hint_gap: 0.0

# Most hints about the same thing in a run; 0 is no limit. (0 to 1000)
# hint_repeats: 0

# A hint counts as missed, and may come again, only after its reading time.
# await_reading: False

# Tell her too when no belief explains what she does.
# say_unexplained: False

# Actions that the planner looks ahead. (1 to 2)
# planner_depth: 2

# debt charges for the false beliefs that remain; published does not.
# leaf: debt

# Later loss expected from one false belief. (0 to 1000000, in reward)
# debt: 3.0

# Share of its cost that a hint must gain, times the chance that she knows. (0 to 100)
# caution: 0.25

# The threshold policy speaks below this belief in the truth. (0 to 1)
# threshold: 0.4

# After an error the deviation policy may dictate, warn or tell everything.
# deviation: dictate

# Actions that the deviation policy dictates after an error. (1 to 100)
# dictations: 1

# Hints come as a card, by voice or both; gaze chooses by where she looks.
# hint_channel: card

# The language or voice, from `espeak-ng --voices`.
# voice: en

# How fast the voice speaks. (80 to 450, in words/min)
# voice_rate: 175

# A spoken hint costs this multiple of its card. (0 to 1000)
# voice_cost: 1.25

# A spoken hint has this share of its card's reliability. (0 to 1)
# voice_reliability: 0.9

# With hint_channel gaze: chance that she sees a card while looking away. (0 to 1)
# card_notice: 0.4

# A file from `tomcom train`. One for sushi comes with tomcom.
# learned_table: 

# Above 0, the learned policy goes on learning during a run. (0 to 1)
# learning_rate: 0.0

# Chance of a random choice while it goes on learning. (0 to 1)
# exploration: 0.001

# Bend a reach that she watches, if that makes its goal clearer.
# legible: False

# Least that a bend must add to her chance of naming the goal. (0 to 1)
# legible_gain: 0.1

# Most time that a bend may add to a reach. (0 to 5, in s)
# legible_seconds: 0.6

# She sees the tool this far from the board that she looks at. (0.05 to 2, in m)
# arm_view: 0.3

# Offer help when she is stuck, whatever policy and speaker are.
# offers: False

# Plan on action states or on raw features, or offer in each pause.
# offer_policy: states

# A file with the matrices of the action states, and the rewards of offers.
# offer_model: 

# Time that an offer waits for her answer. (0.05 to 600, in s)
# offer_seconds: 10.0

# false leaves the topic belief to a node of your own.
# inference: True

# false leaves the topic hints/requests to a node of your own.
# planner: True

# In the lab she presses on her screen, by touch, mouse or keys, and needs no board.
# touch: False

# Time without a step before an idle tick. (0.05 to 600, in s)
# idle_seconds: 3.0

# Time between updates from gaze alone; 0 is never. (0 to 600, in s)
# glance_seconds: 0.25

# Time that a hint stays on the screen. (0.05 to 600, in s)
# hint_seconds: 5.0

# Time that the robot takes for a move. (0 to 600, in s)
# robot_seconds: 2.5

# Time that a simulated person takes for a turn. (0.02 to 600, in s)
# person_seconds: 2.0
