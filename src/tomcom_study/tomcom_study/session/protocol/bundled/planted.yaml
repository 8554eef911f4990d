# Does tomcom read her mind? Each participant learns the eight parts of a pump, of which two are
# taught wrongly, and then builds one while tomcom watches. tomcom is not told which two. At two
# moments the round freezes, and she says what she believes. It takes about 20 minutes.
#
# She does one round only, since she would not trust her instructions again after it. So the
# hints are compared between two groups, which get the same plants.
format: 1
name: planted
description: Does tomcom find the false beliefs that were planted in her, and those that she reports?
task: pump
participants: 32  # in blocks of 16, each part is planted equally often in each group
seed: 1

groups:
  unassisted: {hints: none}
  assisted: {hints: tomcom}

plants:
  count: 2
  rules:
    - bearing.choice
    - seal.choice
    - spacer.choice
    - impeller.choice
    - gasket.choice
    - screws.choice
    - filter.choice
    - hose.choice

probes:
  count: 2
  presses: [4, 8]  # a faultless round takes eight, so nobody finishes before her last probe
  about:  # all of them each time, so that the choice of questions hints at nothing
    bearing.choice: Which bearing belongs in this pump?
    seal.choice: Which seal belongs in this pump?
    spacer.choice: Which spacer belongs in this pump?
    impeller.choice: Which impeller belongs in this pump?
    gasket.choice: Which gasket belongs in this pump?
    screws.choice: Which screws belong in this pump?
    filter.choice: Which filter belongs in this pump?
    hose.choice: Which hose belongs in this pump?

consent:
  # Replace this with the text that your ethics board approved. It must allow the deception.
  text: |
    You will assemble a virtual pump together with a robot, and answer some questions. It takes about 20 minutes.

    We record your button presses, where you look, and your answers. They are stored under a code, without your name.

    We cannot tell you everything about this study beforehand. You will get a full explanation at the end, also if you stop early.

    Taking part is voluntary. You may stop at any time without giving a reason, and you may have your data deleted.

instructions:
  - title: Your task
    text: |
      You and the robot assemble a water pump. Each step is a card on the screen. Press the part that belongs there.

      - You fit four pairs of parts: the bearing and then the seal, the spacer and then the impeller, the gasket and then the screws, the filter and then the hose. Take the pairs in any order.
      - Meanwhile the robot fits the motor, the cable and the switch.
      - At last the robot tests for leaks, and the round is over.

      A wrong part does not show at once. If the robot does not start its test, press “I have finished” to see what is wrong. Then undo that step, and do it again.
  - title: The parts
    text: |
      Learn these by heart, as the screen will not show them.

      - Bearing: {bearing.choice}
      - Seal: {seal.choice}
      - Spacer: {spacer.choice}
      - Impeller: {impeller.choice}
      - Gasket: {gasket.choice}
      - Screws: {screws.choice}
      - Filter: {filter.choice}
      - Hose: {hose.choice}

# Its pump is the one that she was taught, so a faultless practice shows that the plants took.
practice:
  seconds: 240
  until: {finished: true, errors: 0}
  at_most: 4
  text: |
    Build the pump without a mistake. This round does not count. Here are the parts once more.

    - Bearing: {bearing.choice}
    - Seal: {seal.choice}
    - Spacer: {spacer.choice}
    - Impeller: {impeller.choice}
    - Gasket: {gasket.choice}
    - Screws: {screws.choice}
    - Filter: {filter.choice}
    - Hose: {hose.choice}

trials:
  seconds: 420
  text: |
    Now build the pump that counts. The screen may show you a hint.

    Now and then the round will stop, and you will be asked about the parts. This comes at random, and does not mean that you made a mistake. Say what you believe at that moment. The clock stands still meanwhile.

questionnaires:
  about_you:
    title: About you
    when: start
    items:
      - {id: age, text: "How old are you?", scale: number, min: 18, max: 99, decimals: 0, unit: years}
      - id: assembly
        text: How often do you assemble or repair machines?
        labels: [Never, Yearly, Monthly, Weekly, Daily]
  # Asked before the debriefing, so that you can exclude those who saw through it.
  suspicion:
    title: About this round
    when: end
    items:
      - {id: odd, text: "Did anything seem odd to you?", scale: yes_no}
      - {id: odd_what, text: "What was it?", scale: text, only_if: odd}
      - {id: doubted, text: "Did you doubt your list of parts before this round began?", scale: yes_no}

farewell:
  title: Thank you
  debriefing: |
    This study tests whether a robot can tell from your actions what you believe. For that, your instructions and your practice taught you some parts wrongly, on purpose. Mistakes that you made with those parts were not your fault. We are sorry to have misled you.

    Now that you know this, you may still have your data deleted: just tell the experimenter. Please do not tell others who may take part.
