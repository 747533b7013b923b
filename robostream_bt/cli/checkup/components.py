"""The extras, ROS 2's packages and ffmpeg."""

from __future__ import annotations

import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec

from robostream_bt.cli.checkup.diagnosis import Diagnosis, lacking
from robostream_bt.cli.checkup.probe import ProbeError, run_program, run_python

_IMPORT = "import importlib, sys\nfor name in sys.argv[1:]: importlib.import_module(name)"


@dataclass(frozen=True)
class Component:
    """Python modules that serve one purpose.

    Attributes:
        modules: each with the name that pip knows it by, if it comes from pip.
        libraries: the Debian packages that it needs to load.
    """

    name: str
    purpose: str
    modules: Mapping[str, str | None]
    remedy: str
    libraries: str = ""


def _extra(name: str, purpose: str, modules: Mapping[str, str], libraries: str = "") -> Component:
    return Component(
        name, purpose, modules, f"pip install '.[{name}]' in your clone of robostream_bt", libraries
    )


def _ros(name: str, purpose: str, modules: str, *packages: str) -> Component:
    apt = " ".join(f"ros-$ROS_DISTRO-{package}" for package in packages)
    remedy = f"sudo apt install {apt}, then source ROS's setup.bash"
    return Component(name, purpose, dict.fromkeys(modules.split()), remedy)


_MODELS = ("torch", "torchvision", "transformers", "llguidance", "num2words", "sentencepiece")
_MESSAGES = "sensor_msgs.msg trajectory_msgs.msg std_srvs.srv diagnostic_msgs.msg visualization_msgs.msg"
_BUILD = "build {} with colcon, then source install/setup.bash"
_MCAP = {"mcap_protobuf": "mcap-protobuf-support", "foxglove_schemas_protobuf": "foxglove-schemas-protobuf"}
COMPONENTS = (
    _extra("dask", "bench --cluster", {"distributed": "distributed"}),
    _extra("groot", "run --groot", {"zmq": "pyzmq"}),
    _extra("mcap", "export to .mcap", _MCAP),
    _extra("modbus", "Modbus signals", {"pymodbus": "pymodbus"}),
    _extra("models", "local models", {name: name for name in _MODELS} | {"google.protobuf": "protobuf"}),
    _extra(
        "open3d",
        "meshes, calibrate and export to .ply",
        {"open3d": "open3d"},
        "libusb-1.0-0 libgl1 libegl1 libgomp1",
    ),
    _extra("realsense", "a RealSense camera", {"pyrealsense2": "pyrealsense2"}, "libusb-1.0-0"),
    _ros("rclpy", "--backend ros", "rclpy.node", "rclpy"),
    _ros("ros messages", "--backend ros", _MESSAGES, "common-interfaces"),
    _ros("control_msgs", "--backend ros", "control_msgs.action", "control-msgs"),
    _ros("tf2_msgs", "the camera's pose from TF", "tf2_msgs.msg", "tf2-msgs"),
    Component(
        "franka_msgs", "a Franka arm over ROS", {"franka_msgs.action": None}, _BUILD.format("franka_ros2")
    ),
    _ros("ur messages", "a UR over ROS", "ur_dashboard_msgs.action", "ur"),
    Component(
        "interfaces", "the ROS node", {"robostream_interfaces.action": None}, _BUILD.format("interfaces/")
    ),
    _ros("py_trees_ros", "ROS's tree viewers", "py_trees_ros", "py-trees-ros"),
    _ros("moveit_py", "--motion moveit", "moveit.planning moveit_msgs.msg", "moveit", "moveit-py"),
)


def check_component(component: Component, needed: bool) -> Diagnosis:
    name, purpose, remedy = component.name, f"for {component.purpose}", component.remedy
    roots = [module.partition(".")[0] for module in component.modules]
    if absent := [root for root in roots if find_spec(root) is None]:
        which = "" if absent[0] == roots[0] else f"{', '.join(absent)} "
        return lacking(name, f"{which}not installed; {purpose}", remedy, needed)
    try:
        run_python(_IMPORT, *component.modules)
    except ProbeError as error:
        if component.libraries and ".so" in str(error):
            remedy = f"sudo apt install {component.libraries}"
        return lacking(name, f"cannot be imported: {error}; {purpose}", remedy, needed)
    versions = {}
    for package in filter(None, component.modules.values()):
        with suppress(metadata.PackageNotFoundError):  # it came under another name, such as open3d-cpu
            versions[package] = metadata.version(package)
    for package, version in versions.items():
        if _numbers(version) < _numbers(least := _least_version(package)):
            return lacking(name, f"{package} {version} is older than {least}; {purpose}", remedy, needed)
    return Diagnosis(name, "ok", ", ".join(map(" ".join, versions.items())) or "can be imported")


def _least_version(package: str) -> str:
    """As setup.py has it."""
    required = "\n".join(metadata.requires("robostream_bt") or ())
    found = re.search(rf"^{re.escape(package)} ?\(?>=([\d.]+)", required, re.MULTILINE)
    return found[1] if found else ""


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def check_ffmpeg() -> Diagnosis:
    try:
        run_program(["ffprobe", "-version"])
        return Diagnosis("ffmpeg", "ok", run_program(["ffmpeg", "-version"]).partition(" Copyright")[0][:80])
    except ProbeError as error:
        state = (
            f"does not run: {error}" if shutil.which("ffmpeg") and shutil.which("ffprobe") else "not on PATH"
        )
        return lacking(
            "ffmpeg", f"{state}; for videos in chrono and export", "sudo apt install ffmpeg", False
        )
