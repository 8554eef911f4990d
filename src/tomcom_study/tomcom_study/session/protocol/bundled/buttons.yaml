# The sequential button study of Bühler (2022): 9 people, 5 practice and 20 scored episodes, about
# half an hour, without hints. The texts and time limits are not published, and are tomcom's own.
format: 1
name: buttons
description: What does a person look up, and when, while she shares a button sequence with a robot?
task: buttons
participants: 9
seed: 1

conditions:
  unassisted: {hints: none, parameters: {policy: tomcom}}  # which decides, unheard

consent:
  # Replace this with the text that your ethics board approved.
  text: |
    You will press sequences of buttons together with a robot, and answer a few questions. It takes about half an hour.

    We record your button presses, where you look, and your answers. They are stored under a code, without your name.

    Taking part is voluntary. You may stop at any time without giving a reason, and you may have your data deleted.

instructions:
  - title: Your task
    text: |
      You will see one branching path of coloured buttons after another. Some are yours, and some the robot's. Reach the end of each together, quickly and without wrong presses.

      - The robot presses whenever it can, and may take either way at a fork.
      - A wrong press changes nothing, and you are not told of it.
      - Further buttons show you the robot's move, the whole path, or where you are. Looking costs time.

practice:
  task_keys: {episodes: 5}
  seconds: 300
  at_most: 1
  text: Five paths to try it out. They do not count.

trials:
  seconds: 1200
  text: Twenty paths follow, one after another.

questionnaires:
  afterwards:
    title: Looking back
    when: end
    source: Written for tomcom. This is not an instrument of the original study.
    items:
      - {id: memory, text: I could keep the path in mind.}
      - {id: effort, text: "How demanding was the task?", scale: analogue}
      - {id: remarks, text: "How did you decide when to look?", scale: text, optional: true}
