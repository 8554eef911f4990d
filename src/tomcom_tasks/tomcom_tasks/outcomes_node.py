"""The task node's part in an outcome that the lab decides: the press that waits, and its report."""

from contextlib import suppress
from dataclasses import replace

from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import HUMAN, OUTCOME, SEED, Attempt, OutcomeReport, Press, Step
from tomcom_ros.node.run import RunNode


class Outcomes:
    """Both are journalled before anybody is told, so a restart goes on with the same wait."""

    def __init__(self, node: RunNode) -> None:
        self._node = node
        self.awaited = node.awaits_outcomes
        self.hers = node.settings.outcomes == "lab"  # whether she may report them
        self._send_attempt = node.sender(topics.ATTEMPTS)
        self._send_outcome = node.sender(topics.OUTCOMES)

    def restore(self, step: int) -> list[tuple[str, int]]:
        """Go on after this step. Gives the source and sequence of all that was accepted."""
        self._attempts = Journal(self._node.folder, topics.ATTEMPTS)
        self._reports = Journal(self._node.folder, topics.OUTCOMES)
        attempts, reports = self._attempts.read_new(), self._reports.read_new()
        self.attempt = next((each for each in attempts if each.step > step), None)
        self._last = reports[-1] if reports else None
        if attempts:
            self._send_attempt(attempts[-1])
        return [(each.source, each.sequence) for each in attempts] + [
            (each.source, each.sequence) for each in reports
        ]

    @property
    def reported(self) -> str:
        """The outcome of the press that waits, once it is known."""
        attempt, last = self.attempt, self._last
        return last.name if attempt and last and last.step == attempt.step else ""

    def sync(self) -> None:
        if self.awaited:
            self._attempts.sync()
            self._reports.sync()

    def check(self) -> None:
        """Raises `InputError` while no other press can be taken."""
        if attempt := self.attempt:
            raise InputError(f"The run waits for the outcome of '{attempt.action}'.")

    def begin(self, attempt: Attempt) -> None:
        self._attempts.append(attempt, then=self._send_attempt)
        self.attempt = attempt

    def press(self, press: Press) -> None:
        """A report by one of the outcomes' buttons."""
        if press.actor == HUMAN and not self.hers:
            raise InputError("In this run, she does not report outcomes.")
        name, stamp = press.action.removeprefix(OUTCOME), press.stamp
        self.report(
            OutcomeReport(stamp=stamp, name=name, source=press.source, sequence=press.sequence)
        )

    def report(self, report: OutcomeReport) -> None:
        """Raises `InputError` unless it is the first to name an outcome of the press that waits."""
        attempt, last = self.attempt, self._last
        if not self.awaited:
            cure = "Start it with a real person, and with outcomes=lab."
            raise InputError(f"This run draws its outcomes from the seed. {cure}")
        if last and (report.step or (attempt or last).step) == last.step:
            raise InputError(f"Step {last.step} already has its outcome: {last.name}.")
        if attempt is None:
            raise InputError("No press waits for an outcome.")
        waiting = f"'{attempt.action}' at step {attempt.step}"
        if report.step not in (0, attempt.step):
            raise InputError(f"It is for step {report.step}, but {waiting} waits.")
        if not report.step and report.stamp < attempt.stamp <= self._node.now():
            raise InputError(f"It is from before the press of {waiting}.")
        names = {name.casefold(): name for name in attempt.outcomes}
        if (name := names.get(report.name.casefold())) is None:
            listed = ", ".join(attempt.outcomes)
            raise InputError(f"'{report.name}' is no outcome of {waiting}. It has: {listed}.")
        self._keep(replace(report, step=attempt.step, name=name))

    def stepped(self, step: Step, outcome: str) -> None:
        """An outcome that was drawn is published like a reported one."""
        attempt, self.attempt = self.attempt, None
        if outcome and not attempt:
            with suppress(OSError):  # it follows from the seed
                self._keep(
                    OutcomeReport(stamp=step.stamp, step=step.step, name=outcome, source=SEED)
                )

    def _keep(self, report: OutcomeReport) -> None:
        self._reports.append(report, then=self._send_outcome)
        self._last = report
