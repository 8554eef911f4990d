# Offers of help, after Görür, Rosman, Hoffman and Albayrak (2017). Their paper reports no study with
# people, so the design and the items are tomcom's own.
format: 1
name: offers
description: Does a robot that estimates her need make fewer unwanted offers, and still help?
task: sushi
participants: 12
seed: 1

conditions:
  alone: {hints: none}
  eager: {hints: none, parameters: {offers: true, offer_policy: always}}
  # For a model of your own, add `offer_model: model.yaml`. The plan freezes that file.
  planned: {hints: none, parameters: {offers: true, offer_policy: states}}

consent:
  # Replace this with the text that your ethics board approved.
  text: |
    You will cook in a kitchen on the screen together with a robot, and answer a few questions. It takes about 25 minutes.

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
  - title: Help
    text: |
      In some rounds the robot may offer to help you. Accept if you would like that, and decline if not. Either is fine.

practice:
  task_keys: {orders: 1}
  seconds: 180
  at_most: 1
  text: Try the kitchen out. This round does not count.

trials:
  task_keys: {orders: 3}
  seconds: 360
  text: Serve the orders together with the robot.

questionnaires:
  round:
    title: About this round
    source: Written for tomcom.
    items:
      - {id: supported, text: I got help when I needed it.}
      - {id: left_alone, text: The robot left me alone when I needed no help.}
      - {id: in_control, text: I felt in control of the work.}
