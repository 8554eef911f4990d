"""The display node: it serves the participant's screen and the observer's page."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock

from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter

from tomcom_display.observer.feed import ObserverFeed
from tomcom_display.observer.health import NodeProblems
from tomcom_display.outcomes_node import OutcomeCards
from tomcom_display.participant.blanks import BlankReporter
from tomcom_display.participant.border import border
from tomcom_display.participant.feed import ParticipantFeed
from tomcom_display.participant.hints import HintCards, Posted
from tomcom_display.server.feed import Feed
from tomcom_display.server.inputs import (
    Claimed,
    Covered,
    Input,
    Left,
    Levelled,
    Painted,
    Pressed,
    Reported,
)
from tomcom_display.server.pages import PAGES, Server
from tomcom_display.server.primary_window import COPIES, PrimaryWindow
from tomcom_display.voice_node import SpokenHints
from tomcom_hw.frames import measured_frames
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import (
    BOTH,
    CARD,
    HUMAN,
    VOICE,
    WORLD,
    Answer,
    Change,
    Hint,
    Lights,
    OutcomeReport,
    Pause,
    ScreenGaze,
    Step,
    TaskState,
)
from tomcom_ros.node.frames import Broadcaster
from tomcom_ros.node.presses import PressSender
from tomcom_ros.node.process import LOW_PRIORITY, run_alone
from tomcom_ros.node.run import RunNode
from tomcom_tasks.format.loading import parse_task
from tomcom_tasks.model.offers import ANSWERS, AcceptedHelp
from tomcom_tasks.model.task import Task

POINTER_SECONDS = 1 / 30
HOUSEKEEPING_SECONDS = 0.25
VISIBILITY_SECONDS = 0.05


class DisplayNode(RunNode):
    """With `play`, a person at the page presses the buttons, and her pointer is her gaze.

    With `watched`, she reads the page but uses real devices. With `lab`, it draws their markers.
    With `relayed`, a study's console serves the pages, and no browser can reach this node.
    """

    def __init__(
        self,
        folder: Path | None = None,
        *,
        play: bool = False,
        port: int = 0,
        lab: Path | None = None,
        watched: bool = False,
        relayed: bool = False,
        token: str = "",
    ) -> None:
        super().__init__("display", folder)
        self._play = self.option("play", play, "A person plays by mouse or keys.")
        port = self.option("port", port, "Port of the pages on 127.0.0.1; 0 takes a free one.")
        watched = self.option("watched", watched, "A person reads the page and uses real devices.")
        marked = self.option("lab", str(lab or ""), "The lab folder whose markers the page draws.")
        token = self.option("token", token, "The observer's token; without it, a new one.")
        task, settings = parse_task(self.run.task), self.settings
        self._to_participant, self._to_observer = feeds = Feed(), Feed()
        in_lab = (watched or bool(marked)) and not self._play
        self._touch, boards = in_lab and settings.touch, in_lab and not settings.touch
        control = settings.hint_control
        how = {"play": self._play, "watched": watched, "boards": boards, "control": control}
        how["touch"] = self._touch
        self._observer = ObserverFeed(task, settings, self._to_observer, **how)
        self._participant = ParticipantFeed(task, settings, feeds[0], mirror=feeds[1], **how)
        self._problems = NodeProblems()
        if self._participant.timed:
            self.create_timer(VISIBILITY_SECONDS, self._pass_time)
        self._window = PrimaryWindow(partial(self._to_participant.post, "primary"))
        self._pointer: tuple[object, tuple[float, float] | None] = (None, None)
        if self._play or watched:  # or nobody needs a page
            self._blanks = BlankReporter(
                self, lambda: self._window.in_view(self._pointer[1] is not None)
            )
        self._help = AcceptedHelp()
        # As with `ros2 param set`, so that her choice is recorded and replayed.
        self._planner = (
            self.create_client(SetParameters, "planner/set_parameters") if control else None
        )
        # Not on the observer's copy: a marker that the camera sees twice is of no use.
        self._to_participant.post("border", border(Path(marked)) if marked else None)
        Broadcaster(self).fix(measured_frames(Path(marked)) if marked else [])
        for hint in Journal(self.folder, topics.HINTS_SHOWN).read_new():
            self._participant.log(hint)
        self._painted = Journal(self.folder, topics.PAINTED)
        self._painted.read_new()
        self._painting = Lock()  # the server and the voice each report in a thread of their own
        self._send_shown = self.sender(topics.HINTS_SHOWN)
        self._send_dropped = self.sender(topics.HINTS_DROPPED)
        self._voice: SpokenHints | None = None
        if settings.hint_channel != CARD:
            self._voice = SpokenHints(self, task, self._on_shown, self._on_dropped)
        self._hints = HintCards(
            needs_page=self._play or watched,
            post=self._post_hints,
            shown=self._on_shown,
            dropped=self._on_dropped,
        )
        self._hints.pause(self.paused)
        if self._play or self._touch:
            self._actions = {action.name for action in task.actions if action.actor == HUMAN}
            self._presses = PressSender(self)
        if self._play:
            self._send_gaze = self.sender(topics.GAZE)
            self.create_timer(POINTER_SECONDS, self._send_pointer)
        self._outcomes = OutcomeCards(self, task, *feeds)
        self._caught_up = False
        self._subscribe(task)
        self._caught_up = True
        self.create_timer(HOUSEKEEPING_SECONDS, self._housekeeping)

        pages = {} if relayed else PAGES
        self._server = Server(
            port, *feeds, self._on_input, pages, token, report=partial(self._outcomes.report, WORLD)
        )
        self.url = self._server.url
        if not relayed:  # or it holds the token
            self.details["url"] = self.url

    def address(self, route: str) -> str:
        """Of one of the observer's routes, with the token."""
        return f"{self.url}{route}?token={self._server.token}"

    @property
    def directions(self) -> str:
        return (
            f"The pages are at {self.url}\n"
            f"  Participant's screen: {self.url}/participant\n"
            f"  Observer's page:      {self.address('/observer')}\n"
            f"  Both on one page:     {self.address('/')}"
        )

    def conclude(self) -> None:
        """Tell the pages that the run is over, so that they do not take its end for a fault."""
        self._participant.share(over=True)

    def hush(self) -> None:
        """The run is ending, so nothing more is said."""
        if self._voice:
            self._voice.end()

    def close(self) -> None:
        self.hush()
        self._server.close()

    def _subscribe(self, task: Task) -> None:
        self.listen(topics.STATE, self._on_state)
        self.listen(topics.LIGHTS, self._on_lights)
        self.follow(topics.STEPS, lambda step: step.step, 1, self._on_step)
        if task.outcome_names:
            self.follow_unnumbered(topics.OUTCOMES, self._on_outcome)
        self.follow_attempts(self._outcomes.attempt)
        self.listen(topics.HINTS, self._on_hint)
        self.listen(topics.HINT_REQUESTS, self._observer.hint_sent)
        self.listen(topics.HINTS_DROPPED, self._observer.hint_dropped)  # the gate's and our own
        self.listen(topics.SPEECH, self._observer.speech)
        self.listen(topics.EVIDENCE, self._observer.evidence)
        self.follow_unnumbered(topics.CHANGES, self._on_change)
        # A lab's own beliefs are shown as the planner has checked and used them.
        beliefs = topics.BELIEF if self.settings.inference else topics.USED_BELIEF
        self.listen(beliefs, self._observer.belief)
        self.listen(topics.AWARENESS, self._observer.awareness)
        self.listen(topics.ACTION_STATES, partial(self._to_observer.post, "action_states"))
        self.listen(topics.ANSWERS, self._on_answer)
        self.listen(topics.CAUSES, self._observer.cause)
        self.listen(topics.VARIANTS, lambda variants: self._observer.variants(variants.found))
        self.listen(topics.DECISIONS, partial(self._to_observer.post, "decision"))
        self.listen(topics.GAZE, partial(self._to_observer.post, "gaze"))
        self.watch_health(self._problems.report, foreign=False)

    def _post_hints(self, hints: tuple[Posted, ...]) -> None:
        self._participant.hints(hints)
        self._to_observer.post("hints", [hint for hint in hints if not hint.paused])

    def _post_help(self) -> None:
        for feed in (self._to_participant, self._to_observer):
            feed.post_changed(helping=self._help.under_way(self.now()))

    def on_pause(self, pause: Pause) -> None:
        if self._voice:
            self._voice.pause(pause)
        self._hints.pause(pause.paused)
        self._help.end()

    def _pass_time(self) -> None:
        if not self.paused:
            self._participant.wait(VISIBILITY_SECONDS)

    def _on_state(self, state: TaskState) -> None:
        self._hints.reach(state.step, state.done)
        self._participant.state(state)
        self._observer.state(state)

    def _on_change(self, change: Change) -> None:
        if change.key == "hint_cost":
            self._participant.hint_cost(float(change.value))

    def _on_lights(self, lights: Lights) -> None:
        self._participant.share(lights=[light for light in lights.lights if light.actor == HUMAN])

    def _on_step(self, step: Step) -> None:
        if self._voice:
            self._voice.step(step)
        self._hints.step(step)
        self._participant.step(step, past=not self._caught_up)
        self._observer.step(step)
        self._outcomes.close(step.step)
        self._help.step(step)
        self._post_help()

    def _on_outcome(self, report: OutcomeReport) -> None:
        self._observer.outcome(report)
        self._outcomes.close(report.step)

    def _on_hint(self, hint: Hint) -> None:
        self._observer.hint_sent(hint)
        if self._voice and hint.channel == VOICE:
            self._voice.say(hint)
        else:
            self._hints.offer(hint)

    def _on_answer(self, answer: Answer) -> None:
        self._hints.take_down(answer.offer)
        if self._voice:
            self._voice.answer(answer)
        self._observer.answer(answer)
        self._help.answered(answer)
        self._post_help()

    def _on_shown(self, hint: Hint) -> None:
        hint = replace(hint, stamp=self.now())
        self._send_shown(hint)
        with self._painting, suppress(OSError):  # the gate journals it too, and reports a full disk
            self._painted.append(hint)
        self._help.shown(hint)
        self._observer.hint_shown(hint)
        self._participant.log(hint)
        if self._voice and hint.channel == BOTH:
            self._voice.say(hint)

    def _on_dropped(self, hint: Hint) -> None:
        self._send_dropped(replace(hint, stamp=self.now()))

    def _on_input(self, page: object, said: Input) -> None:
        """Runs in the server's thread, which outlives ROS if Ctrl-C comes during start-up."""
        if not self.context.ok():
            return
        if isinstance(said, Claimed):
            self._window.claim(page, said.opened)
        elif isinstance(said, Covered):
            self._window.cover(page, said.covered)
        elif isinstance(said, Left):
            self._window.leave(page)
            self._point(page, None)
        elif isinstance(said, Painted):
            if self._window.admits(page):
                self._hints.painted(self._participant.hint_id(said.id))
        elif isinstance(said, Levelled):
            if self._planner is not None and self._planner.service_is_ready():
                cost = Parameter("hint_cost", value=self._participant.levels.costs[said.level])
                self._planner.call_async(
                    SetParameters.Request(parameters=[cost.to_parameter_msg()])
                )
        elif not (self._play or self._touch):
            return
        elif isinstance(said, Reported):
            self._outcomes.report(HUMAN, said)
        elif isinstance(said, Pressed):
            if said.action in self._actions or said.action in ANSWERS:
                self._presses.press(HUMAN, said.action)
        elif self._play:
            self._point(page, said.at if self._window.admits(page) else None)

    def _point(self, page: object, at: tuple[float, float] | None) -> None:
        """Only the page that has the pointer can lose it."""
        if at is not None or self._pointer[0] is page:
            self._pointer = page, at

    def _send_pointer(self) -> None:
        at = self._pointer[1]
        if at is None:
            self._send_gaze(ScreenGaze(stamp=self.now(), known=False, confidence=0.0))
        else:
            self._send_gaze(ScreenGaze(stamp=self.now(), x=at[0], y=at[1]))

    def _housekeeping(self) -> None:
        self._hints.expire()
        self._to_observer.post_changed(problems=self._problems.current())
        self._post_help()
        if self.problem in ("", COPIES):
            self.complain(self._window.problem)
        if self._voice:
            self.raise_alarm(self._voice.failure)
        self.details["participant pages"] = self._to_participant.readers
        self.details["observer pages"] = self._to_observer.readers


def main() -> None:
    def make() -> DisplayNode:
        node = DisplayNode()
        print(node.directions, flush=True)
        return node

    run_alone(make, LOW_PRIORITY)


if __name__ == "__main__":
    main()
