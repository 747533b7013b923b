"""Finds ROS packages, and the files that a URDF names in them. No ROS is needed."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Packages:
    """Sought in the ``named`` folders, in a sourced workspace, and last around the file ``near``."""

    named: Mapping[str, Path] = field(default_factory=dict)
    near: Path | None = None

    def folder(self, package: str) -> Path | None:
        return next((folder for folder in self._folders(package) if folder.is_dir()), None)

    def file(self, name: str) -> Path | None:
        """From a path, a file:// or a package:// name."""
        package, _, rest = name.removeprefix("package://").partition("/")
        if not name.startswith("package://"):
            places = [(self.near.parent if self.near else Path("/")) / name.removeprefix("file://")]
        else:
            # A copy of a package need have neither its name nor its package.xml.
            around = [] if package in self.named else self._above
            places = [folder / rest for folder in (*self._folders(package), *around)]
        return next((path for path in places if path.is_file()), None)

    @property
    def _above(self) -> list[Path]:
        return list(self.near.absolute().parents) if self.near else []

    def _folders(self, package: str) -> Iterator[Path]:
        if package in self.named:
            yield self.named[package]
            return
        for variable, share in (("AMENT_PREFIX_PATH", "share"), ("ROS_PACKAGE_PATH", "")):
            prefixes = filter(None, os.environ.get(variable, "").split(os.pathsep))
            yield from (Path(prefix, share, package) for prefix in prefixes)
        for above in self._above:
            yield above if _is_package(above, package) else above / package


def remedy(package: str) -> str:
    return f"source its workspace, or add 'packages: {{{package}: FOLDER}}' to the robot file"


def _is_package(folder: Path, name: str) -> bool:
    manifest, pattern = folder / "package.xml", rf"<name>\s*{re.escape(name)}\s*</name>"
    return manifest.is_file() and bool(re.search(pattern, manifest.read_text("utf-8", "replace")))
