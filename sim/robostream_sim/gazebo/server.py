"""A Gazebo server in a transport partition of its own, on loopback."""

from __future__ import annotations

import os
import uuid
from pathlib import Path

from robostream_sim.bridge.installation import NEEDS_MESA
from robostream_sim.bridge.process import SimulatorProcess
from robostream_sim.gazebo import adapter

_FOREIGN = ("GZ_", "IGN_", "SDF_", "OGRE", "PYTHON", "QT_", "QML", "LD_LIBRARY_PATH")
_SCREEN = ("DISPLAY", "WAYLAND_DISPLAY")


class Server(SimulatorProcess):
    def __init__(self, installation: Path, patience: float) -> None:
        super().__init__("the Gazebo server", patience, NEEDS_MESA)
        self._installation, self._environment = installation, _environment(installation, self.folder)
        headless = {key: value for key, value in self._environment.items() if key not in _SCREEN}
        self.start([installation / "bin" / "python", "-I"], Path(adapter.__file__), headless)

    def show(self) -> None:
        """Open Gazebo's window on the world. Closing it does not end the run."""
        client = self._installation / "libexec/gz/sim10/gz-sim-gui-client"
        self.spawn(
            "window", [client, "--gui-config", Path(__file__).with_name("window.xml")], self._environment
        )


def _environment(installation: Path, folder: Path) -> dict[str, str]:
    """The user's, without what would lead to another Gazebo: its libraries, plugins, relays or partition."""
    return {key: value for key, value in os.environ.items() if not key.startswith(_FOREIGN)} | {
        "GZ_IP": "127.0.0.1",
        "GZ_PARTITION": f"robostream-{uuid.uuid4().hex}",
        "HOME": str(folder),  # where Gazebo keeps its logs and settings
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"),  # Mesa's shaders
        "XAUTHORITY": os.environ.get("XAUTHORITY") or str(Path.home() / ".Xauthority"),
        "OGRE2_RESOURCE_PATH": str(installation / "lib" / "OGRE-Next"),
    }
