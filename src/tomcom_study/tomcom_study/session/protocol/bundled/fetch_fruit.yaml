# The user study of Fukuchi et al. (2022): 12 people watch nine scenes with each of three motions,
# in about ten minutes. The room, the fillers, the texts and the items' wording are tomcom's own.
format: 1
name: fetch_fruit
description: Does a motion that allows for what she cannot see show its goal sooner?
task: fetch_fruit
participants: 12
seed: 1

conditions:
  original: {motion: original}
  false_projective: {motion: false_projective}
  public_self: {motion: public_self}

consent:
  # Replace this with the text that your ethics board approved.
  text: |
    You will watch short animations, say with a key where a robot is going, and answer a few questions. It takes about ten minutes.

    We record your keys and your answers. They are stored under a code, without your name.

    Taking part is voluntary. You may stop at any time without giving a reason, and you may have your data deleted.

instructions:
  - title: Your task
    text: |
      A room holds an apple, a pear and a robot, which fetches one of the two. You see only a part of the room, so a fruit may lie outside your view.

      Say as early as you can which fruit the robot wants.

      - Rest your index fingers on F and J. The screen shows which key means which fruit.
      - Your answer stands until you change it, and you may change it at any moment.
      - Press the space bar if you are no longer sure.

practice:
  motion: original
  seconds: 120
  at_most: 1
  text: Four scenes to try it out. They do not count.

trials:
  seconds: 300
  text: Nine scenes follow, one after another.

questionnaires:
  motion:
    title: About the robot in this round
    source: Reworded after Fukuchi et al. (2022). This is not the original instrument.
    items:
      - {id: predictable, text: It was easy to predict which fruit the robot would fetch.}
      - {id: clear, text: The robot moved in a way that made its intention clear.}
      - {id: consistent, text: The robot's way of moving was consistent.}
