# The sushi study of Bühler (2022): 14 novices, an hour each, one trial with a wizard's hints and
# one without. The texts, the time limits and the practice criterion are not published, and are
# tomcom's own. The questionnaire asks about the same things in other words.
format: 1
name: sushi
description: Do hints help a person who cooks with a robot?
task: sushi
participants: 14
seed: 1

conditions:
  assisted: {hints: wizard}
  unassisted: {hints: none}

consent:
  # Replace this with the text that your ethics board approved.
  text: |
    You will cook virtual sushi together with a robot, and answer some questions. It takes about an hour.

    We record your button presses, where you look, and your answers. They are stored under a code, without your name.

    Taking part is voluntary. You may stop at any time without giving a reason, and you may have your data deleted.
  video: The video from the glasses, which shows what is in front of me, may be kept too.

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
  task_keys: {orders: 2}
  seconds: 300
  until: {finished: true, errors: 4}
  at_most: 3
  text: Try the kitchen out. This round does not count.

trials:
  # The task's six orders take about 60 presses of hers; the published trials averaged 304
  # actions. For trials of that length, add `task_keys: {orders: 30}`.
  seconds: 720
  text: Serve the orders together with the robot. The screen may show you a hint now and then.

questionnaires:
  general:
    title: About this round
    source: &reworded Reworded after Bühler (2022), appendix A. This is not the original instrument.
    items:
      - {id: Q1, text: I knew what I was meant to do.}
      - {id: Q2, text: I felt up to the task.}
      - {id: Q3, text: I had all the information that I needed.}
      - {id: Q4, text: I often had to wait for the robot.}
  difficulty:
    title: What was difficult?
    source: *reworded
    items:
      - {id: Q5, text: I struggled to tell which steps a dish needs.}
      - {id: Q6, text: I planned for more than one order at a time.}
      - {id: Q7, text: I struggled to remember which places were empty.}
      - {id: Q8, text: I kept an eye on the robot's moves.}
      - {id: Q9, text: I struggled to share the work with the robot.}
      - {id: Q10, text: I struggled when several things had to be done at once.}
  signals:
    title: About the hints
    source: *reworded
    conditions: [assisted]
    items:
      - {id: Q11, text: "Did you notice hints on the screen?", scale: yes_no}
      - {id: Q12, only_if: Q11, text: I could tell what the hints meant.}
      - {id: Q13, only_if: Q11, text: The hints helped me.}
      - {id: Q14, only_if: Q11, text: There were too many hints.}
      - {id: Q15, only_if: Q11, text: The hints showed me how things stood in the kitchen.}
      - {id: Q16, only_if: Q11, text: After a hint I knew better what to do next.}
      - {id: Q17, only_if: Q11, text: The hints broke my concentration.}
      - {id: Q18, only_if: Q11, text: The hints got on my nerves.}
      - {id: Q19, only_if: Q11, text: A hint came just when I had missed something.}
      - {id: Q20, only_if: Q11, text: A hint named the very thing that I had missed.}

scores:
  understanding: {Q12: 1}
  acceptance: {Q14: -0.5, Q18: -0.5}
correlations:
  - [understanding, acceptance]

farewell:
  title: Thank you
  text: That was all. Please tell the experimenter that you have finished.
