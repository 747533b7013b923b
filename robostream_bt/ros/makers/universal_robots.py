"""An arm under Universal Robots' driver."""

from __future__ import annotations

from std_msgs.msg import Bool, Float64

from robostream_bt.errors import ComponentError
from robostream_bt.ros.action_goal import RemoteAction
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.controller_manager import ControllerManager
from robostream_bt.ros.makers.driver import RECOVER, ArmDriver
from robostream_bt.ros.messages import LATCHED
from robostream_bt.ros.packages import require
from robostream_bt.ros.streams import Latest, sensor_qos

_FIT_MODES = ("NORMAL", "REDUCED")
_RUNNING = 7  # the RobotMode with the brakes released
_RECOVERY = 30.0  # s


class UniversalRobotsDriver(ArmDriver):
    """A stop only pauses its trajectory, which goes on when the stop ends unless its goal is cancelled."""

    def __init__(self, connection: Connection, config: RosConfig, manager: ControllerManager) -> None:
        self._connection, self._config, self._manager = connection, config, manager
        kind, topic = require("ur_dashboard_msgs.msg").SafetyMode, config.mode_topic or ""
        self._modes = {
            getattr(kind, name): name for name in dir(kind) if name.isupper() and name != "SLOT_TYPES"
        }
        self._safety = Latest(connection, kind, topic, "mode_topic", LATCHED)
        beside, kind = topic.removesuffix("safety_mode"), require("ur_dashboard_msgs.msg").RobotMode
        self._program = Latest(connection, Bool, f"{beside}robot_program_running", "mode_topic", LATCHED)
        self._power = Latest(connection, kind, f"{beside}robot_mode", "mode_topic", LATCHED)
        self._speed = Latest(connection, Float64, config.speed_topic, "speed_topic", sensor_qos(1))
        kind, name = require("ur_dashboard_msgs.action").SetMode, config.recovery_action
        self._recovery = RemoteAction(
            connection, kind, name or "ur_robot_state_helper/set_mode", "recovery_action"
        )

    def poll(self, now: float) -> None:
        for topic in (self._safety, self._program, self._power, self._speed):
            topic.poll()

    def problem(self, now: float) -> str | None:
        if silent := self._safety.problem() or self._program.problem() or self._speed.problem():
            return silent
        if stop := self._safety_stop():
            return stop
        if not self._program.message.data:
            return f"the arm's External Control program is not running; start it on the pendant, or {RECOVER}"
        if not self.speed_share:
            return "the arm's speed is 0; raise its speed slider, or go on with its program on the pendant"
        return self._manager.problem()

    @property
    def speed_share(self) -> float:
        """The topic gives per cent."""
        return 1.0 if self._speed.message is None else min(max(self._speed.message.data / 100, 0.0), 1.0)

    def why_stopped(self) -> str | None:
        return self._safety_stop()

    def prepare(self) -> None:
        self._manager.require_active()

    def recover(self) -> str:
        """The program is stopped and started anew, so that it does not go on with the motion that it had."""
        patience = self._config.connect_timeout
        self._connection.wait_for(lambda: self._safety.problem() or self._power.problem(), patience)
        if self._mode not in (*_FIT_MODES, "PROTECTIVE_STOP"):
            raise ComponentError(str(self._safety_stop()))
        if self._power.message.mode != _RUNNING:  # The same action would release its brakes.
            raise ComponentError("the arm is off, or its brakes are on; start it on the pendant")
        self._connection.wait_for(lambda: self._program.problem() or self._speed.problem(), patience)
        if self._mode in _FIT_MODES and self._program.message.data:
            if not self._manager.inactivity():
                return "the arm has no stop to undo"
            self._manager.switch(activate=[self._manager.arm])
            return f"{self._manager.arm} is active again"
        goal = self._recovery.kind.Goal(target_robot_mode=_RUNNING, stop_program=True, play_program=True)
        if not (sent := self._recovery.reach(goal, _RECOVERY)).succeeded:
            said = getattr(sent.result, "message", "") or "it refused"
            remedy = "it must be in remote control, and a protective stop must be 5 s old"
            raise ComponentError(f"the arm did not recover ({said}); {remedy}")
        self._connection.wait_for(lambda: self.problem(self._connection.now()), patience)
        self._connection.wait_for(self._manager.inactivity, patience)
        return "the arm is unlocked, and its program runs anew"

    @property
    def _mode(self) -> str:
        return self._modes.get(self._safety.message.mode, "UNKNOWN_MODE")

    def _safety_stop(self) -> str | None:
        if self._safety.message is None or self._mode in _FIT_MODES:
            return None
        if self._mode == "PROTECTIVE_STOP":
            return f"a protective stop has stopped the arm; {RECOVER}"
        return (
            f"the arm's safety system says {self._mode.lower().replace('_', ' ')}; see to it on the pendant"
        )
