"""The node's parameters: each of the executive's settings, and each key of the robot's config."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pydantic
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult

from robostream_bt.errors import InputError, choices
from robostream_bt.files import Schema, first_problem
from robostream_bt.ros.config import RosConfig, anchored, load_config
from robostream_bt.settings import Settings, load_settings

_KEPT_CONFIG = "ros.json"
_CONFIG = [key for key in RosConfig.model_fields if key not in ("format", "namespace", "use_sim_time")]
_SETTINGS = [
    key
    for key in Settings.model_fields
    if key not in ("format", "backend", "backend_config", "realtime", "robot")
]


class Parameters:
    """Those of the robot are fixed at the start. A setting can be changed, and holds from the next task on.

    What no parameter gives comes from ROBOSTREAM_* variables and config files, as on the command line.

    Args:
        changed: is told the name and value of each setting that is changed.
    """

    def __init__(self, node: Any, changed: Callable[[str, Any], None]) -> None:
        self._node, self._changed = node, changed
        defaults = load_settings({})
        named = defaults.robot if "robot" in defaults.model_fields_set else ""
        self.robot = str(self._declare("robot", named, fixed=True))  # if empty, robot_description tells
        self.runs = Path(str(self._declare("runs", "runs", fixed=True))).expanduser().absolute()
        self.remember = bool(self._declare("remember", True, fixed=True))
        file = self._declare("backend_config", defaults.backend_config, fixed=True)
        from_file = load_config(Path(str(file)) if file else None)
        given = {key: self._declare(key, getattr(from_file, key), fixed=True) for key in _CONFIG}
        self.config = anchored(_validated(RosConfig, given), Path())
        if defaults.approve is None:
            defaults = defaults.model_copy(update={"approve": self.config.hardware})
        _validated(Settings, {key: self._declare(key, getattr(defaults, key)) for key in _SETTINGS})
        node.add_on_set_parameters_callback(self._check)

    def settings(self, directory: Path) -> dict[str, Any]:
        """As ``open_run`` takes them, for a run in ``directory``."""
        values = {key: self._node.get_parameter(key).value for key in _SETTINGS}
        return {key: value for key, value in values.items() if value != ""} | {
            "robot": self.robot or None,
            "backend": "ros",
            "backend_config": directory / _KEPT_CONFIG,
        }

    def keep_config(self, directory: Path) -> None:
        """So that ``robostream resume`` finds the same robot."""
        node = self._node
        own = {"namespace": node.get_namespace(), "use_sim_time": node.get_parameter("use_sim_time").value}
        (directory / _KEPT_CONFIG).write_text(
            self.config.model_copy(update=own).model_dump_json(indent=2), "utf-8"
        )

    def warn_of_unknown(self) -> None:
        """ROS passes over a parameter that no node declares, so a misspelt limit would go unnoticed."""
        declared = self._node.get_parameters_by_prefix("")
        for name in (
            self._node._parameter_overrides.keys() - declared.keys()
        ):  # rclpy has no public way to list them
            if not name.startswith("qos_overrides."):
                self._node.get_logger().warning(f"there is no parameter '{name}'; {choices(name, declared)}")

    def _declare(self, name: str, default: Any, fixed: bool = False) -> Any:
        """Typed dynamically, so that 20 passes for 20.0, and so that a parameter can be unset."""
        descriptor = ParameterDescriptor(dynamic_typing=True, read_only=fixed)
        value = list(default) or None if isinstance(default, tuple) else default
        return self._node.declare_parameter(name, value, descriptor).value

    def _check(self, parameters: list[Any]) -> Any:
        values = {parameter.name: parameter.value for parameter in parameters if parameter.name in _SETTINGS}
        try:
            settings = _validated(Settings, values)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        for name in values:
            self._changed(name, getattr(settings, name))
        return SetParametersResult(successful=True)


def _validated(schema: type[Schema], values: Mapping[str, Any]) -> Any:
    try:
        return schema(**{name: value for name, value in values.items() if value is not None})
    except pydantic.ValidationError as invalid:
        location, cause = first_problem(invalid)
        raise InputError(f"the parameter {cause}" if location else cause) from None
