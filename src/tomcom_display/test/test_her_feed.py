"""What reaches her page is the same, whichever hidden value is the true one."""

import json
from dataclasses import replace

import pytest
from display_tasks import WARD
from pomdp_samples import TIGER

from tomcom_display.participant.feed import ParticipantFeed
from tomcom_display.participant.hints import Posted
from tomcom_display.participant.visibility.grid import GridVisibility
from tomcom_display.server.feed import Feed, encode
from tomcom_display.server.primary_window import PrimaryWindow
from tomcom_ros.core.records import HUMAN, ROBOT, Press
from tomcom_tasks import World, load_task, parse_task


class Page(Feed):
    """Hears a run of the task, and keeps each frame."""

    def __init__(self, text, seed=0, play=True):
        super().__init__()
        self.frames, self.known = [], {}
        self.task = parse_task(text)
        self.world = World(self.task, seed)
        self.her = ParticipantFeed(self.task, self.task.parameters, self, play=play)
        self.her.state(self.world.describe(0))

    def post_all(self, subjects):
        super().post_all(subjects)
        self.frames.append(encode(dict(subjects)))
        self.known |= json.loads(self.frames[-1])

    def act(self, *actions, actor=HUMAN):
        for action in actions:
            self.her.step(self.world.press(Press(actor=actor, action=action)))
            self.her.state(self.world.describe(0))

    def hint(self, name, action=""):
        step = self.world.step
        self.her.hints([Posted("wizard-1", step, name, action, "", 5.0, shown=True, until=5.0)])
        return self.known["hints"][0]

    @property
    def values(self):
        return dict(zip(self.known["state"]["aspects"], self.known["state"]["values"], strict=True))

    @property
    def truth(self):
        state = self.world.describe(0)
        return dict(zip(state.aspects, state.values, strict=True))


def swapped(text, one, other):
    assert one in text
    return other.join(part.replace(other, one) for part in text.split(one))


def bundled(name):
    return load_task(name).text


KITCHEN = """
format: 1
name: bar
family: kitchen
orders: 1
ingredients:
  rice: {picture: rice}
  nori: {picture: sheet, colour: "#24402c"}
  salmon: {colour: "#f9875a"}
  trout: {colour: "#f4977a"}
recipes: {nigiri: {stack: [rice, salmon], variants: {other: [nori, rice, trout]}}}
"""
DRAWERS = """
format: 1
name: drawers
aspects:
  top: {values: [salt, sugar], start: salt}
  hand: {values: [empty, salt, sugar]}
  bowl: {values: [empty, salt, sugar]}
  stirred: {values: [no, yes]}
actions:
  take: {set: {hand: {from: top}}}
  pour: {set: {bowl: {from: hand}}}
  stir: {set: {stirred: yes}}
goal: {stirred: yes}
"""
TWINS = {
    "copied, without regions": (DRAWERS, "start: salt", "start: sugar", ["take", "pour"]),
    "kitchen": (KITCHEN, "[rice, salmon]", "[nori, rice, trout]", ["take_rice"]),
    "fetch": (bundled("fetch"), "start: desk", "start: car", ["search_box"]),
    "blind spot": (bundled("blind_spot"), "start: taken", "start: free", ["stay"]),
    "goal": (bundled("grid_world"), "goal: g1", "goal: g2", ["left"]),
    "door": (bundled("grid_world"), "closed: true", "closed: false", ["right"]),
    "own": (WARD, "start: left", "start: right", ["go", "go"]),
}


@pytest.mark.parametrize(("text", "one", "other", "actions"), TWINS.values(), ids=TWINS)
def test_two_tasks_that_differ_in_a_hidden_value_give_the_same_frames(text, one, other, actions):
    pages = Page(text), Page(swapped(text, one, other))
    for page in pages:
        page.hint("offer", action=page.task.actions[pages.index(page)].name)
        page.act(*actions)
    assert pages[0].frames == pages[1].frames
    assert "wizard" not in "".join(pages[0].frames)


def test_a_lost_walker_is_sent_the_same_from_each_start_that_looks_the_same():
    text = bundled("grid_world")
    twin = text.replace("start: 2 0 N\n", "start: 1 2 S\n")
    assert twin != text
    assert Page(text).frames == Page(twin).frames
    sight = GridVisibility(parse_task(text), play=True).subjects()["sight"]
    assert sight == GridVisibility(parse_task(twin), play=True).subjects()["sight"]
    assert sight["around"] == [True, False, True]


def test_a_pomdp_sends_neither_its_state_nor_the_reward_that_tells_it():
    pages = [Page(TIGER, seed) for seed in range(8)]
    assert len({page.truth["state"] for page in pages}) == 2
    assert len({tuple(page.frames) for page in pages}) == 1
    pages[0].act(pages[0].task.actions[1].name)
    assert pages[0].known["state"]["reward"] is None
    assert pages[0].values.keys() == {"observation", "turn"}


def test_a_sense_or_a_hint_uncovers_a_value_with_its_label_and_no_more():
    page = Page(WARD)
    assert not any(word in "".join(page.frames) for word in ("dose", "drawer", "Links", "it_is"))
    page.act("go")
    assert page.values == {"at": "chart", "dose": "high"}
    page.act("go")
    assert page.values == {"at": "ward"}
    hint = page.hint("it_is_left")
    assert hint["told"] == {"drawer": "left"}
    assert hint["glossary"]["aspects"][0]["labels"] == {"left": "Links"}
    page.act("give")
    assert page.known["hints"][0]["lasting"] == {"drawer": "left"}


RINGING = """
format: 1
name: call
aspects:
  at: {values: [ward, chart, home]}
  dose: {values: [high, low]}
actions:
  go: {set: {at: {map: {ward: chart, chart: ward, home: home}}}}
  give: {cases: [{when: {dose: low}}, {reward: -5}]}
  finish: {set: {at: home}}
goal: {at: home}
events: {limit: 1, cases: [{when: {at: chart}, set: {dose: low}}]}
"""


@pytest.mark.parametrize(
    "sense",
    [
        "{when: {at: chart}, shows: dose}",
        "{readings: [{when: {at: chart, dose: low}, reading: a}]}",
    ],
)
def test_without_regions_a_sense_still_hides_what_an_event_changes(sense):
    assert Page(RINGING).values.keys() == {"at", "dose"}
    page = Page(f"{RINGING}senses: {{read: {sense}}}")
    page.act("go", "go")
    assert page.values == {"at": "ward"}


def test_a_hint_does_not_follow_a_hidden_value_that_changes():
    page = Page(WARD)
    assert page.hint("dose")["lasting"] == {"dose": "high"}
    page.act("give")
    assert page.truth["dose"] == "low"
    assert page.known["hints"][0]["lasting"] == {}
    assert "low" not in page.frames[-1]


def test_a_recipe_comes_with_its_own_hint_alone():
    page = Page(bundled("sushi"))
    assert '"stack":[' not in "".join(page.frames)
    stack = ["nori", "cooked rice", "cut tuna"]
    assert page.hint("recipe_tuna_maki")["recipes"] == {"tuna_maki": {"stack": stack}}


def running_buttons(*, play):
    """At a node of the robot's, with more to come."""
    pages = (Page(bundled("buttons"), seed, play) for seed in range(20))
    page = next(page for page in pages if page.truth["exit start"].startswith(ROBOT))
    assert page.values.keys() == {"episode", "phase"}
    page.act("view_graph")
    assert page.values["exit start"] == page.truth["exit start"]
    page.act("go", actor=ROBOT)
    assert page.values.keys() == {"episode", "phase"}
    assert page.known["state"]["reward"] is None
    return page


def move_robot(page):
    page.act(page.task.robot_move(page.world.state, 0, 0), actor=ROBOT)


def test_a_held_view_ends_with_the_next_press():
    page = running_buttons(play=True)
    page.act("view_node")
    page.her.wait(10)
    assert page.values.keys() == {"episode", "phase", "node", "last", "exit start"}
    move_robot(page)
    assert page.values.keys() == {"episode", "phase"}
    assert page.known["state"]["robot_presses"] == 1


def test_with_boards_each_view_shows_what_the_filter_was_told_after_its_delay():
    page = running_buttons(play=False)
    page.act("view_node")
    page.her.wait(0.9)
    move_robot(page)
    assert "node" not in page.values
    page.her.wait(0.2)
    assert page.values["node"] == "start" != page.truth["node"]
    page.her.wait(0.5)
    assert "node" not in page.values


def test_the_map_keeps_its_graph_but_not_its_mark_after_a_press():
    page = running_buttons(play=True)
    assert page.hint("map")["lasting"]["node"] == "start"
    move_robot(page)
    assert {name.split()[0] for name in page.known["hints"][0]["lasting"]} == {"exit"}


def test_a_hint_that_comes_before_its_state_tells_that_state():
    page = Page(WARD)
    early = Posted("h", 1, "dose", "", "", 5.0, shown=False, until=5.0)
    page.her.hints([early])
    page.act("give")
    page.her.hints([replace(early, shown=True)])
    assert page.known["hints"][0]["told"] == {"dose": "low"}


def test_the_oldest_window_is_her_screen_and_no_copy_moves_up():
    told = []
    window = PrimaryWindow(told.append)
    for page, opened in (("copy", 2.0), ("hers", 1.0), ("late", 3.0)):
        window.claim(page, opened)
    assert [window.admits(page) for page in ("hers", "copy")] == [True, False]
    window.leave("hers")
    assert told == [2.0, 1.0, None]
    assert "more than one window" in window.problem
