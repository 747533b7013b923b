"""ros2_control's controller manager."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from robostream_bt.errors import ComponentError
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.driver_service import DriverService, finished
from robostream_bt.ros.messages import duration
from robostream_bt.ros.packages import require
from robostream_bt.runs.inbox import Waiting

_SWITCHING = 2.0  # s that it is given
_ACTIVE = 3  # as lifecycle_msgs numbers that state


class ControllerManager:
    """Its services are beside the ``switch_service``. ``arm`` is the name of the arm's controller."""

    def __init__(self, connection: Connection, config: RosConfig) -> None:
        self.arm = ("", *config.arm_action.split("/"))[-2]
        kinds, node = require("controller_manager_msgs.srv"), config.switch_service.rpartition("/")[0]
        self._switch, self._controllers, self._hardware, self._activation = (
            DriverService(connection, kind, name, "switch_service")
            for kind, name in (
                (kinds.SwitchController, config.switch_service),
                (kinds.ListControllers, f"{node}/list_controllers"),
                (kinds.ListHardwareComponents, f"{node}/list_hardware_components"),
                (kinds.SetHardwareComponentState, f"{node}/set_hardware_component_state"),
            )
        )

    def problem(self) -> str | None:
        return self._switch.problem() or self._controllers.problem() or self._hardware.problem()

    def controllers(self) -> list[Any]:
        service = self._controllers
        return list(finished(service.call(service.kind.Request(), "list the controllers")).controller)

    def inactivity(self) -> str | None:
        """What is wrong, unless the arm's controller is active."""
        states = {controller.name: controller.state for controller in self.controllers()}
        if self.arm not in states:
            return (
                f"no controller {self.arm} is loaded, only {', '.join(states)}; spawn it, or set 'arm_action'"
            )
        if states[self.arm] != "active":
            return f"the controller {self.arm} is {states[self.arm]}; activate it with 'robostream recover'"
        return None

    def require_active(self) -> None:
        if problem := self.inactivity():
            raise ComponentError(problem)

    def inactive_hardware(self, name: str) -> list[str]:
        """Of the components whose names end so."""
        answer = finished(self._hardware.call(self._hardware.kind.Request(), "list the hardware"))
        return [it.name for it in answer.component if it.name.endswith(name) and it.state.id != _ACTIVE]

    def activate_hardware(self, name: str) -> None:
        request = self._activation.kind.Request(name=name)
        request.target_state.id, request.target_state.label = _ACTIVE, "active"
        finished(self._activation.call(request, f"activate {name}"))

    def switch(self, activate: Sequence[str] = (), deactivate: Sequence[str] = ()) -> None:
        if activate or deactivate:
            finished(self._switching(activate, deactivate))

    def while_idle(self, service: DriverService, request: Any, purpose: str) -> Waiting[None]:
        """Call the service with the arm's controller deactivated, which comes back whatever the answer."""
        yield from self._switching((), [self.arm])
        try:
            yield from service.call(request, purpose)
        except Exception:
            yield from self._switching([self.arm], ())
            raise
        yield from self._switching([self.arm], ())

    def _switching(self, activate: Sequence[str], deactivate: Sequence[str]) -> Waiting[Any]:
        kind = self._switch.kind.Request
        request = kind(strictness=kind.STRICT, timeout=duration(_SWITCHING))
        request.activate_controllers, request.deactivate_controllers = list(activate), list(deactivate)
        verb = "activate" if activate else "deactivate"
        return self._switch.call(request, f"{verb} {', '.join(activate or deactivate)}")
