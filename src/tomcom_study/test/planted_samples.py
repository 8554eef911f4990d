"""A mixed study that plants and probes, on a procedure of three parts."""

from tomcom_study.session.store.entries import Event
from tomcom_study.session.store.planning import plan

TASK = """
format: 1
name: lamp
family: procedure
priors: {early: 0, skip: 0}
steps:
  base: {choices: [oak, pine]}
  bulb: {choices: [warm, cold]}
  shade: {choices: [linen, paper]}
labels: {base.choice: base, bulb.choice: bulb, shade.choice: shade}
"""
TRUTH = {"base.choice": "oak", "bulb.choice": "warm", "shade.choice": "linen"}
SHEET = '"Base: {base.choice}. Bulb: {bulb.choice}. Shade: {shade.choice}."'

PLANTED = f"""\
format: 1
name: lamps
task: lamp.yaml
participants: 12
seed: 5
groups:
  helped: {{hints: wizard}}
  alone: {{hints: none}}
conditions: {{first: {{}}, second: {{}}}}
consent: {{text: We record your presses.}}
instructions:
  - {{title: The parts, text: {SHEET}}}
trials: {{seconds: 600}}
plants:
  rules: [base.choice, bulb.choice, shade.choice]
probes:
  presses: [2, 2]
  questions: 2
  about: {{base.choice: "Which base?", bulb.choice: "Which bulb?", shade.choice: ""}}
farewell: {{debriefing: We misled you.}}
"""
PRACTISED = PLANTED + "practice: {seconds: 600, at_most: 1}\n"


def write_planted(folder, text=PLANTED):
    folder.mkdir(exist_ok=True)
    (folder / "lamp.yaml").write_text(TASK)
    (folder / "lamps.yaml").write_text(text)
    return folder / "lamps.yaml"


def admitted(tmp_path, text=PLANTED, people=1):
    folder = plan(write_planted(tmp_path, text), tmp_path / "study")
    return folder, [folder.admit(1, video=False) for _ in range(people)]


def pass_until(session, name):
    while session.stage.id != name:
        session.add(Event(stamp=2, kind="done", stage=session.stage.id))
    return session.stage
