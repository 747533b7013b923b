"""What physics says of objects that are left alone: where they come to rest, and what bears what."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import mujoco
import numpy as np

from robostream_bt.geometry import Solid
from robostream_sim.embedded.physics import TIMESTEP, Physics
from robostream_sim.scene import Scene, SceneObject
from robostream_sim.truth import AFTERMATH, STILL

_PATIENCE = 6  # spells of AFTERMATH
_GAP = 0.0005  # m between two faces that are in contact
_UPWARD = 0.5  # the least vertical part of the normal of a contact that bears weight


def at_rest(objects: tuple[SceneObject, ...]) -> dict[str, Solid] | None:
    """Where they end up when they are let go; None if they keep moving."""
    physics = Physics(Scene(objects))
    mujoco.mj_forward(physics.model, physics.data)
    for _ in range(_PATIENCE):
        before = physics.data.xpos.copy()
        mujoco.mj_step(physics.model, physics.data, round(AFTERMATH / TIMESTEP))
        if np.abs(physics.data.xpos - before).max() < STILL / 20:
            return physics.solids()
    return None


def supports(objects: Iterable[SceneObject]) -> dict[str, set[str]]:
    """For each object, those that bear some of its weight. "table" is the table."""
    physics = Physics(Scene(tuple(replace(item, mount=None) for item in objects)))
    physics.model.geom_margin[:] = physics.model.body_margin[:] = _GAP
    mujoco.mj_forward(physics.model, physics.data)
    found: dict[str, set[str]] = {name: set() for name in physics.bodies}
    contacts = physics.data.contact
    for pair, rise in zip(physics.model.geom_bodyid[contacts.geom], contacts.frame[:, 2], strict=True):
        lower, upper = (physics.names[body] for body in (pair if rise > 0 else pair[::-1]))
        if abs(rise) > _UPWARD and upper in found:
            found[upper].add(lower)
    return found
