"""Glances give a policy later moments at which to speak, but no more hints than it had without."""

from dataclasses import replace

from tomcom_ros.core.records import Decision, Evidence


class OneHintATurn:
    """At most one from a step or idle tick to the next. Give it every decision of a run."""

    def __init__(self) -> None:
        self._chosen = ""

    def allowed(self, evidence: Evidence, decision: Decision) -> Decision:
        if not (evidence.glance and self._chosen):
            self._chosen = decision.hint
        elif decision.hint:
            reason = f"'{self._chosen}' has just been chosen. Another waits for a step or a pause."
            return replace(decision, hint="", action="", reason=reason)
        return decision
