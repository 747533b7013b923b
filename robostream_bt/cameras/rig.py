"""A backend's cameras, by name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from robostream_bt.errors import InputError, choices
from robostream_bt.geometry import Frame
from robostream_bt.robot import Backend, Camera, NamedCameras

SOLE_CAMERA = "main"  # the name of the camera of a backend that names none


@dataclass(frozen=True)
class CameraRig:
    """The first of the ``cameras`` is the backend's ``camera``."""

    cameras: Mapping[str, Camera]

    @classmethod
    def of(cls, backend: Backend) -> CameraRig:
        named = dict(backend.cameras) if isinstance(backend, NamedCameras) else {}
        if (first := next((name for name in named if named[name] is backend.camera), None)) is None:
            first = next(iter(named), SOLE_CAMERA)
        return cls({first: backend.camera} | {name: named[name] for name in named if name != first})

    def resolve(self, name: str | None) -> str:
        """A camera's name as the backend spells it; the first one's for None. Raises InputError."""
        for known in self.cameras:
            if name is None or known.lower() == name.strip().lower():
                return known
        raise InputError(f"there is no camera '{name}'; {choices(str(name), self.cameras)}")

    def capture(self, name: str | None = None) -> Frame:
        """A new frame, which says which camera took it."""
        name = self.resolve(name)
        return replace(self.cameras[name].capture(), camera_name=name)
