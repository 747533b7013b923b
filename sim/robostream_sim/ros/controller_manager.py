"""What ros2_control's controller manager says and does about one arm."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from robostream_bt.ros.packages import is_installed, require

_UNCONFIGURED, _ACTIVE = 1, 3  # as lifecycle_msgs numbers them


class ControllerManager:
    """Its services are there only where their messages are installed.

    Args:
        kinds: each controller's type by its name, with the arm's first.

    Attributes:
        active: the controllers that run.
        broken: whether the hardware has an error, which keeps it from being activated.
    """

    def __init__(self, node: Any, hardware: str, kinds: Mapping[str, str]) -> None:
        self._hardware, self._kinds, self.arm = hardware, kinds, next(iter(kinds))
        self.reset()
        if is_installed("controller_manager_msgs"):
            for kind, name, serve in (
                ("SwitchController", "switch_controller", self._switch),
                ("ListControllers", "list_controllers", self._list_controllers),
                ("ListHardwareComponents", "list_hardware_components", self._list_hardware),
                ("SetHardwareComponentState", "set_hardware_component_state", self._set_hardware),
            ):
                service = getattr(require("controller_manager_msgs.srv"), kind)
                node.create_service(service, f"controller_manager/{name}", serve)

    @property
    def controlling(self) -> bool:
        return self.arm in self.active

    def reset(self) -> None:
        self.active, self.broken, self._state = frozenset(self._kinds), False, _ACTIVE

    def fail(self) -> None:
        """The hardware's ``read`` has failed, which ends every controller that uses it."""
        self.active, self.broken, self._state = frozenset(), True, _UNCONFIGURED

    def _switch(self, request: Any, response: Any) -> Any:
        """Strictly: each must be in the other state."""
        on, off = set(request.activate_controllers), set(request.deactivate_controllers)
        startable = self._kinds.keys() - self.active if self._state == _ACTIVE else set()
        response.ok = off <= self.active and on <= startable
        if response.ok:
            self.active = self.active - off | on
        return response

    def _list_controllers(self, _: Any, response: Any) -> Any:
        response.controller = [
            require("controller_manager_msgs.msg").ControllerState(
                name=name, type=kind, state="active" if name in self.active else "inactive"
            )
            for name, kind in self._kinds.items()
        ]
        return response

    def _list_hardware(self, _: Any, response: Any) -> Any:
        response.component = [
            require("controller_manager_msgs.msg").HardwareComponentState(name=self._hardware)
        ]
        response.component[0].state.id = self._state
        return response

    def _set_hardware(self, request: Any, response: Any) -> Any:
        response.ok = (request.name, request.target_state.id) == (self._hardware, _ACTIVE) and not self.broken
        self._state = _ACTIVE if response.ok else self._state
        return response
