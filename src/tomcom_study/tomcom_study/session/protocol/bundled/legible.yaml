# Legible reaches of the arm, after Fukuchi et al. (2022). It needs the arm, the eye tracker and
# markers on the boards: run it with --motion. The paper's own study is `fetch_fruit`.
format: 1
name: legible
description: Do bent reaches make the arm easier to predict?
task: sushi
participants: 12
seed: 1

conditions:
  straight: {hints: none}
  legible: {hints: none, parameters: {legible: true}}

consent:
  # Replace this with the text that your ethics board approved.
  text: |
    You will cook in a kitchen on the screen together with a robot, and answer a few questions. It takes about 20 minutes.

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
  - title: The arm
    text: |
      The robot presses its buttons with its arm. Watch it whenever you like, to see what it will do next. Keep your hands away from it.

practice:
  task_keys: {orders: 1}
  seconds: 180
  at_most: 1
  text: Try the kitchen out. This round does not count.

trials:
  task_keys: {orders: 3}
  seconds: 420
  text: Serve the orders together with the robot.

questionnaires:
  motion:
    title: About the arm in this round
    source: Reworded after Fukuchi et al. (2022). This is not the original instrument.
    items:
      - {id: predictable, text: It was easy to predict which button the arm would press.}
      - {id: clear, text: The arm moved in a way that made its intention clear.}
      - {id: consistent, text: The arm's way of moving was consistent.}
