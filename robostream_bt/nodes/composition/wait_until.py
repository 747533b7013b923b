"""Waits for someone or something else to change the scene."""

from __future__ import annotations

from functools import partial

from robostream_bt.engine import (
    Fallback,
    Input,
    Node,
    Output,
    RetryUntilSuccessful,
    Sequence,
    Sleep,
    Status,
    Timeout,
)
from robostream_bt.memory import EventKind
from robostream_bt.memory.events import OUTSIDE
from robostream_bt.nodes.bases import RobotCondition
from robostream_bt.nodes.composition.library import TaskMacro, call
from robostream_bt.nodes.composition.operator import Fail

#: A hand that only passes before the camera hides things, and changes none.
_CHANGES = (EventKind.APPEARED, EventKind.MOVED_UNEXPECTEDLY, EventKind.DISAPPEARED)
_CHANGE = (Output("object", str, "the id of an object that changed"), Output("change", str, "what happened"))


def _at_least(least: int, text: str) -> int:
    if not text.strip().isdecimal() or int(text) < least:
        raise ValueError(f"expected whole milliseconds from {least} up, not {text!r}")
    return int(text)


class SceneChanged(RobotCondition):
    """A later frame than ``since`` showed that an object came, went or moved, and not by the robot."""

    ports = (Input("since", float, description="the run's time"), *_CHANGE)

    def check(self) -> bool:
        memory, since = self.context.memory, self.read("since")
        latest = round(memory.observation.frame.time, 3)
        for event in memory.log:
            if (
                (event.time > since or event.time >= latest)
                and event.source == OUTSIDE
                and event.kind in _CHANGES
            ):
                self.feedback_message = event.text
                self.write("object", event.subject)
                self.write("change", event.text)
                return True
        return False


class WaitForChange(TaskMacro):
    """Look again and again, until an object has come, gone or moved since the last Look before this node.

    Fails if none has within msec milliseconds.
    """

    ports = (
        Input("msec", int, description="how long to wait; 0 is for ever", parse=partial(_at_least, 0)),
        Input("period_msec", int, 500, "the pause before each look", partial(_at_least, 1)),
        *_CHANGE,
    )

    def on_tick(self) -> Status:
        if self.state is not Status.RUNNING:  # the look that sees the change may be a resume's, and not ours
            self.child.blackboard["_since"] = self.context.inbox.now
        return super().on_tick()

    def expand(self) -> Node:
        glance = Sequence(
            Sleep(msec="{period_msec}"),
            call("Look"),
            SceneChanged(since="{_since}", object="{object}", change="{change}"),
            name="glance",
        )
        return Fallback(
            Timeout(RetryUntilSuccessful(glance, num_attempts=-1, name="until it changes"), msec="{msec}"),
            Fail(reason="nothing in the scene changed within {msec} ms"),
            name="watch",
        )
