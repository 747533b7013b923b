"""White, grey and black objects that stand in a shadow now, and may be lighter in the picture."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import shapely

from robostream_bt.memory import Thing, World
from robostream_bt.perception.chromaticity import brightness, in_full_light, is_neutral
from robostream_bt.perception.tokens import Observation

_BESIDE = 0.008  # m
_SHADED = 0.8  # of the table's usual brightness


def out_of_the_shade(world: World, seen: Observation) -> World | None:
    """With the colours that they would have in the light. None if none of them is in a shadow."""
    light = brightness(np.moveaxis(seen.frame.color, -1, 0).astype(np.float32))
    usual = np.median(light[seen.labels == 0])

    def share(thing: Thing) -> float:
        ring = thing.solid.footprint.buffer(_BESIDE).exterior.segmentize(_BESIDE)
        points = shapely.get_coordinates(shapely.force_3d(ring, world.table_height), include_z=True)
        columns, rows = seen.frame.intrinsics.project(seen.camera_pose.local(points)).round().astype(int).T
        place = rows.clip(0, light.shape[0] - 1), columns.clip(0, light.shape[1] - 1)
        bare = light[place][seen.labels[place] == 0]
        return float(np.median(bare) / usual) if len(bare) else 1.0

    shares = {thing.id: share(thing) for thing in world.placed if is_neutral(np.array(thing.rgb))}
    lit = {
        id: replace(world[id], rgb=in_full_light(world[id].rgb, part))
        for id, part in shares.items()
        if part < _SHADED
    }
    return replace(world, things={**world.things, **lit}) if lit else None
