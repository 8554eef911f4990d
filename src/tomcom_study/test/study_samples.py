"""A small study of a small task."""

MARKUP = "<img src=x onerror=document.title=1><b>bold</b>"

# Three steps lead to a door, whose code she very likely has wrong.
TASK = """
format: 1
name: corridor
aspects:
  place: {values: [p0, p1, p2, door, out], known: true}
  code: {values: [amber, violet], start: violet, prior: {amber: 0.8, violet: 0.2}}
  lamp: {values: [dark, lit], known: true}
actions:
  first: {when: {place: p0}, set: {place: p1}}
  second: {when: {place: p1}, set: {place: p2}}
  third: {when: {place: p2}, set: {place: door}}
  amber:
    cases:
      - {when: {place: door, code: amber}, set: {place: out}}
      - {when: {place: door, code: violet}, reward: -10}
  violet:
    cases:
      - {when: {place: door, code: violet}, set: {place: out}}
      - {when: {place: door, code: amber}, reward: -10}
  light: {who: robot, when: {place: p1, lamp: dark}, set: {lamp: lit}}
goal: {place: out}
hints:
  code: {about: code, text: The code is violet.}
  lamp: {about: lamp, text: Mind the lamp.}
"""

STUDY = f"""\
format: 1
name: "doors {MARKUP}"
task: corridor.yaml
participants: 2
seed: 3
conditions:
  wizard: {{hints: wizard}}
  planner: {{hints: tomcom, parameters: {{hint_cost: 0.5}}}}
consent:
  text: "We record your presses. {MARKUP}"
  video: The video may be kept.
instructions:
  - title: Your task
    text: |
      Walk to the door.

      - Open it with the right code.
trials:
  seconds: 600
questionnaires:
  round:
    title: About this round
    items:
      - {{id: easy, text: It was easy.}}
      - {{id: saw, text: "Did you see a hint?", scale: yes_no}}
      - {{id: use, text: "How useful was it?", scale: analogue, only_if: saw}}
      - {{id: more, text: "Anything else?", scale: text, optional: true}}
"""
MIXED = STUDY.replace(
    STUDY[STUDY.index("conditions:") : STUDY.index("consent:")],
    """\
parameters: {hint_cost: 2}
groups:
  person: {hints: wizard}
  machine:
    hints: tomcom
    parameters: {hint_cost: 0.5}
    instructions: [{title: The robot watches}]
conditions:
  alone: {hints: none}
  helped: {}
""",
) + ("  trust: {title: Trust, when: end, groups: [machine], items: [{id: t, text: I did.}]}\n")
PRACTICE = "practice: {seconds: 600, until: {finished: true, errors: 0}, at_most: 3}\n"


def write_study(folder, text=STUDY):
    (folder / "corridor.yaml").write_text(TASK)
    (folder / "doors.yaml").write_text(text)
    return folder / "doors.yaml"


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
