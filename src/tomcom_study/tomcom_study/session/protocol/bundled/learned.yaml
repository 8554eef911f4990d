# A table that goes on learning when to speak, after van Zoelen et al. (2020), against the planner.
# The measures are theirs. The task, the conditions and the items' wording are tomcom's own.
format: 1
name: learned
description: Is a robot that has learnt when to speak as good a partner as one that plans?
task: sushi
participants: 12
seed: 1

conditions:
  planned: {hints: tomcom}
  # For a table of your own, add `learned_table: learned.yaml`. The plan freezes that file.
  learned: {hints: learned, parameters: {learning_rate: 0.05}}

consent:
  # Replace this with the text that your ethics board approved.
  text: |
    You will cook in a kitchen on the screen together with a robot, and answer a few questions. It takes about 30 minutes.

    We record your button presses, where you look, and your answers. They are stored under a code, without your name.

    Taking part is voluntary. You may stop at any time without giving a reason, and you may have your data deleted.

instructions:
  - title: Your task
    text: |
      You and the robot run a sushi kitchen. Up to two orders are open at a time, each shown as the finished dish. Serve them with as few actions as you can.

      - Each action is a button, which is lit while the action is possible.
      - Take ingredients, cook, cut or shape them, stack them, assemble the dish and serve it.
      - Some ingredients are on the robot's side only, and some on yours.
      - Each action costs 1 point. A dish that was ordered gives 10, and any other costs 10.
  - title: The recipes
    text: |
      Learn them now, as the kitchen shows only the finished dishes. Each is stacked from the bottom up.

      - Salmon nigiri: shaped rice, cut salmon
      - Shrimp nigiri: shaped rice, cooked shrimp, nori
      - Tuna maki: nori, cooked rice, cut tuna
      - Crab maki: nori, cooked rice, cooked crab
      - Trout roll: nori, cooked rice, cut trout, cut cucumber
      - California roll: cooked rice, nori, cut crab, cut avocado

      Rice is cooked before it is shaped.

practice:
  task_keys: {orders: 1}
  seconds: 180
  at_most: 1
  text: Try the kitchen out. This round does not count.

trials:
  task_keys: {orders: 2}
  seconds: 240
  repeat: 3
  rest: 5
  text: Serve the orders together with the robot. The screen may show you a hint now and then.

questionnaires:
  partner:
    title: About the robot in the last three rounds
    source: After the measures of van Zoelen et al. (2020). This is not the original instrument.
    items:
      - id: team_feeling
        text: How much did you and the robot feel like a team, from 1 (not at all) to 10 (fully)?
        scale: number
        min: 1
        max: 10
        decimals: 0
      - {id: usability, text: "How easy was it to work with this robot?", scale: analogue}
      - {id: trust, text: "How much did you trust this robot?", scale: analogue}
      - {id: explanation, text: "When did the robot give a hint, as far as you could tell?", scale: text, optional: true}
