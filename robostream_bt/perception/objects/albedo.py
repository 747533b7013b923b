"""Take the shading out of an object's colour. It is reported as it looks on a level top."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.colors import RGB
from robostream_bt.perception.chromaticity import color_of, could_be, in_full_light
from robostream_bt.perception.fitting.residuals import residuals
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.thresholds import CHROMATICITY_ANGLE, CLIPPED, MAX_SHADING, SIDE_LIGHT

_SKYWARD = 0.85  # the least z of a normal that gets a top's light
_PARALLEL = 0.93  # the least cosine between two normals that get the same light
_MIN_SAMPLES = 6


@dataclass(frozen=True, eq=False)
class _Surface:
    """Samples of one object: colours, normals in the base frame, and its albedo if its top is in view."""

    colors: Array
    normals: Array
    albedo: RGB | None


def albedos(objects: Sequence[tuple[Item, Solid]]) -> list[RGB]:
    """The albedo of each. Where only sides are in view, the other objects show how such sides are lit."""
    surfaces = [_surface(item, solid) for item, solid in objects]
    lit = [
        (surface.normals, surface.colors.sum(axis=1) / sum(surface.albedo))
        for surface, (item, _) in zip(surfaces, objects, strict=True)
        if surface.albedo and sum(surface.albedo) > 0 and item.plain and item.patch.light == 1
    ]
    normals = np.concatenate([np.empty((0, 3)), *(normals for normals, _ in lit)])
    gains = np.concatenate([np.empty(0), *(gains for _, gains in lit)])
    return [
        surface.albedo or max(_unshaded(surface, normals, gains), item.rgb, key=sum)
        for surface, (item, _) in zip(surfaces, objects, strict=True)
    ]


def _surface(item: Item, solid: Solid) -> _Surface:
    if not item.plain:
        return _Surface(np.empty((0, 3)), np.empty((0, 3)), item.rgb)
    patch = item.patch.interior(3)
    normals = residuals(solid, patch).normals @ solid.pose.rotation.T
    colors = item.view.colors(patch.readings)
    if (clipped := colors.max(axis=1) >= CLIPPED).mean() > 1 / 7:
        return _Surface(colors, normals, item.rgb)
    colors, normals = colors[~clipped], normals[~clipped]
    skyward = (normals[:, 2] > _SKYWARD) & could_be(colors.T, item.rgb, CHROMATICITY_ANGLE)
    enough = skyward.sum() >= max(_MIN_SAMPLES, len(normals) / 7)
    return _Surface(
        colors, normals, in_full_light(color_of(colors[skyward]), patch.light) if enough else None
    )


def _unshaded(surface: _Surface, normals: Array, gains: Array) -> RGB:
    parallel = surface.normals @ normals.T > _PARALLEL
    counts = parallel.sum(axis=1)
    known = counts >= _MIN_SAMPLES
    if known.sum() >= _MIN_SAMPLES:
        gain = np.clip(parallel[known] @ gains / counts[known], 1 / MAX_SHADING, 1)
        albedo = np.median(surface.colors[known] / gain[:, None], axis=0)
    else:
        albedo = np.median(
            surface.colors / np.interp(surface.normals[:, 2:], (0, 1), (SIDE_LIGHT, 1)), axis=0
        )
    red, green, blue = (round(level) for level in albedo * min(1.0, 255 / max(albedo.max(), 1)))
    return red, green, blue
