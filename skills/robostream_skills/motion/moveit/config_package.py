"""Finds the SRDF and the limits in a MoveIt configuration package."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from robostream_bt.errors import InputError, listing
from robostream_bt.files import read_text
from robostream_bt.robot.urdf.packages import Packages

_ROOMS = (".", "config", "srdf")
_DESCRIPTION = re.compile(r"depend>\s*(\w+_description)\s*<")


@dataclass(frozen=True)
class ConfigPackage:
    """``arm`` is a name such as "fr3", which chooses where the package has files for several arms."""

    folder: Path
    arm: str
    packages: Packages

    def srdf(self) -> Path | None:
        """Its own, or else this arm's in a description package that it depends on, as Franka has it."""
        own = [path for path in self._files("*.srdf", "*.srdf.xacro") if "macro" not in path.name]
        if own or not (manifest := self.folder / "package.xml").is_file():
            return self._one(own, "srdf")
        folders = filter(
            None, map(self.packages.folder, dict.fromkeys(_DESCRIPTION.findall(read_text(manifest))))
        )
        return self._one([path for it in folders for path in it.rglob(f"{self.arm}.srdf*")], "srdf")

    def joint_limits(self) -> Path | None:
        return self._one(self._files("*joint_limits.yaml"), "joint_limits")

    def cartesian_limits(self) -> list[Path]:
        return self._files("*cartesian_limits.yaml")

    def _files(self, *patterns: str) -> list[Path]:
        return sorted(path for room in _ROOMS for it in patterns for path in (self.folder / room).glob(it))

    def _one(self, paths: list[Path], key: str) -> Path | None:
        fitting = [path for path in paths if self.arm in re.split(r"[._-]", path.name)] or paths
        if len(fitting) > 1:
            names = listing(path.name for path in fitting)
            raise InputError(f"it has {names}; name the one to use with '{key}'", self.folder)
        return next(iter(fitting), None)
