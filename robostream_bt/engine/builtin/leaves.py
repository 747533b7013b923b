"""Leaves that finish within their tick."""

from __future__ import annotations

from robostream_bt.engine.kinds import Condition
from robostream_bt.engine.node import Node
from robostream_bt.engine.ports import InOut, Input
from robostream_bt.engine.script import Program, parse_script
from robostream_bt.engine.status import FAILURE, SUCCESS, Status
from robostream_bt.engine.values import CONVERTERS


class AlwaysSuccess(Node):
    """Succeeds."""

    def on_tick(self) -> Status:
        return SUCCESS


class AlwaysFailure(Node):
    """Fails."""

    def on_tick(self) -> Status:
        return FAILURE


class Script(Node):
    """Runs a script and succeeds."""

    ports = (Input("code", Program, description="The script.", parse=parse_script),)

    def on_tick(self) -> Status:
        self.read("code").run(self.blackboard)
        return SUCCESS


class ScriptCondition(Condition):
    """Succeeds if a script's last statement is true."""

    ports = (Input("code", Program, description="The script.", parse=parse_script),)

    def check(self) -> bool:
        return self.read("code").holds(self.blackboard)


class SetBlackboard(Node):
    """Stores a text, or the value of another key. Text takes the type of the value that it replaces."""

    ports = (
        Input("value", object, description="A text, or the {key} to copy."),
        InOut("output_key", description="The key to write, without braces."),
    )

    def on_tick(self) -> Status:
        key, value = self.read("output_key"), self.read("value")
        convert = CONVERTERS.get(type(self.blackboard.get(key)))
        self.blackboard[key] = convert(value) if convert and isinstance(value, str) else value
        return SUCCESS


class UnsetBlackboard(Node):
    """Removes a key from this tree's own blackboard, if it is there."""

    ports = (Input("key", description="The key to remove, without braces."),)

    def on_tick(self) -> Status:
        self.blackboard.entries.pop(self.read("key"), None)
        return SUCCESS
