"""A Franka arm under franka_ros2."""

from __future__ import annotations

from robostream_bt.errors import ComponentError
from robostream_bt.ros.action_goal import RemoteAction
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.controller_manager import ControllerManager
from robostream_bt.ros.driver_service import DriverService, finished
from robostream_bt.ros.makers.driver import RECOVER, ArmDriver
from robostream_bt.ros.packages import require
from robostream_bt.ros.streams import Stream

#: The modes in which it does not follow its controller.
_UNFIT_MODES = {
    "ROBOT_MODE_GUIDING": "it is being guided by hand; let go, and switch to execution mode",
    "ROBOT_MODE_REFLEX": f"a reflex has stopped it; {RECOVER}",
    "ROBOT_MODE_USER_STOPPED": "its stop button is pressed; release it",
    "ROBOT_MODE_AUTOMATIC_ERROR_RECOVERY": "it is recovering from an error; wait for it",
}
_MODE_PERIOD = 0.05  # s between looks at the mode, which comes in a large message
_HARDWARE = "FrankaHardwareInterface"
_BROADCASTERS = ("JointStateBroadcaster", "FrankaRobotStateBroadcaster")
_RECOVERY = 15.0  # s


class FrankaDriver(ArmDriver):
    """A reflex during a motion is never published: the hardware and all its broadcasters are shut down."""

    def __init__(self, connection: Connection, config: RosConfig, manager: ControllerManager) -> None:
        self._config, self._manager = config, manager
        kind, timeout = require("franka_msgs.msg").FrankaRobotState, config.state_timeout + _MODE_PERIOD
        self._mode = Stream(connection, kind, config.mode_topic or "", "mode_topic", timeout)
        kind = require("franka_msgs.srv").SetFullCollisionBehavior
        self._thresholds = DriverService(connection, kind, config.threshold_service, "threshold_service")
        kind, name = require("franka_msgs.action").ErrorRecovery, config.recovery_action
        self._recovery = RemoteAction(
            connection, kind, name or "action_server/error_recovery", "recovery_action"
        )

    def poll(self, now: float) -> None:
        if abs(now - self._mode.stamp) >= _MODE_PERIOD:
            self._mode.poll()

    def problem(self, now: float) -> str | None:
        for mode, meaning in _UNFIT_MODES.items():
            if (state := self._mode.latest) and state.robot_mode == getattr(state, mode):
                return f"the arm cannot move: {meaning}"
        return self._mode.problem(now) or self._manager.problem()

    def threshold_problem(self) -> str | None:
        return self._thresholds.problem()

    def why_stopped(self) -> str | None:
        if not self._manager.inactive_hardware(_HARDWARE):
            return None
        return f"a reflex or the stop button has stopped the arm, and its driver has let go of it; {RECOVER}"

    def prepare(self) -> None:
        """The arm takes its thresholds only while no controller commands it."""
        self._manager.require_active()
        config, request = self._config, self._thresholds.kind.Request()
        assert config.collision_force is not None
        wrench = [config.collision_force] * 3 + [config.collision_moment] * 3
        for bound in ("lower", "upper"):
            for phase in ("nominal", "acceleration"):
                setattr(request, f"{bound}_force_thresholds_{phase}", wrench)
                setattr(request, f"{bound}_torque_thresholds_{phase}", list(config.collision_torques))
        finished(self._manager.while_idle(self._thresholds, request, "set the arm's collision thresholds"))

    def recover(self) -> str:
        """In the order that the driver demands. Some of its releases leave the controllers active."""
        manager = self._manager
        hardware = manager.inactive_hardware(_HARDWARE)
        controllers = manager.controllers()
        ours = [it.name for it in controllers if it.name == manager.arm or it.type.endswith(_BROADCASTERS)]
        active = [it.name for it in controllers if it.state == "active" and it.name in ours]
        stopped = active if hardware else [name for name in active if name == manager.arm]
        manager.switch(deactivate=stopped)
        if not self._recovery.reach(self._recovery.kind.Goal(), _RECOVERY).succeeded:
            raise ComponentError("the arm did not recover; release its stop button, and see what Desk shows")
        for name in hardware:
            manager.activate_hardware(name)
        manager.switch(activate=[name for name in ours if name in stopped or name not in active])
        return f"the arm's errors are cleared, and {manager.arm} holds it where it stands"
