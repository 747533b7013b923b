"""An RLBench task that builds its own shapes, and so needs no model file."""

from __future__ import annotations

from typing import Any

import numpy as np
from pyrep.const import PrimitiveShape
from pyrep.objects import Dummy, Shape
from rlbench.backend.task import Task

_DENSITY = 700.0  # kg/m³, as of wood
_FRICTION = 1.0


class Piece:
    """A shape, and the frame by which the executive's side knows it."""

    def __init__(self, shape: Any, built_at_origin: bool = False) -> None:
        self.shape = shape
        # CoppeliaSim chooses the frame of a mesh or a group itself.
        self._own_frame = shape.get_matrix() if built_at_origin else np.eye(4)

    def pose(self) -> Any:
        return self.shape.get_matrix() @ np.linalg.inv(self._own_frame)

    def put(self, pose: Any) -> None:
        self.shape.set_matrix(np.array(pose) @ self._own_frame)
        self.shape.reset_dynamic_object()


def scene_task(objects: list[dict[str, Any]], pieces: dict[str, Piece]) -> type:
    """The class that RLBench asks for. It enters what it builds in ``pieces``."""

    class RobostreamScene(Task):  # type: ignore[misc]
        def load(self) -> Any:
            base = Dummy.create()
            base.set_name(self.get_name())
            return base

        def init_task(self) -> None:
            for item in objects:
                piece = pieces[item["name"]] = _build(self.pyrep, item)
                piece.shape.set_parent(self.get_base())
                piece.put(item["pose"])
            self.register_graspable_objects([piece.shape for piece in pieces.values()])

        def init_episode(self, index: int) -> list[str]:
            return []

        def variation_count(self) -> int:
            return 1

        def is_static_workspace(self) -> bool:
            return True

    return RobostreamScene


def _build(pyrep: Any, item: dict[str, Any]) -> Piece:
    parts = [_part(part, item["color"]) for part in item["parts"]]
    shape = parts[0] if len(parts) == 1 else pyrep.group_objects(parts)
    shape.set_dynamic(not item["fixed"])
    shape.set_respondable(item["felt"])
    shape.set_renderable(True)
    shape.set_detectable(True)  # or the gripper's sensor could not attach it
    shape.set_bullet_friction(_FRICTION)
    return Piece(shape, built_at_origin=True)


def _part(part: dict[str, Any], color: list[float]) -> Any:
    if part["form"] == "mesh":
        shape = Shape.create_mesh(part["vertices"], part["indices"]).get_convex_decomposition(morph=True)
        shape.compute_mass_and_inertia(_DENSITY)
    else:
        shape = Shape.create(PrimitiveShape[part["form"]], part["size"], mass=_DENSITY * part["volume"])
    shape.set_matrix(np.array(part["pose"]) @ shape.get_matrix())
    shape.set_color(color)
    return shape
