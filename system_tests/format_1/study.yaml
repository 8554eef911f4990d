format: 1
name: Étude
task: task.yaml
participants: 4
seed: 7
parameters: {hint_cost: 2}
conditions:
  told: {hints: threshold, parameters: {threshold: 0.25}}
  alone: {hints: none}
consent: {text: We record your presses., video: The video may be kept.}
instructions:
  - {title: Your task, text: Light the lamp.}
practice: {seconds: 60, task_keys: {turn_cost: 1}, until: {finished: yes}, at_most: 1}
trials: {seconds: 300, repeat: 2, rest: 10}
questionnaires:
  hints:
    title: About the hints
    conditions: [told]
    items:
      - {id: saw, text: "Did you see a hint?", scale: yes_no}
      - {id: use, text: It helped., labels: [no, partly, yes], only_if: saw}
scores:
  worth: {use: -0.5}
words: {round: Manche, of: sur}
