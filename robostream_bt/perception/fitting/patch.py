"""The evidence that one mask gives about a shape: depths inside it, and its outline."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from robostream_bt.geometry import Array
from robostream_bt.geometry.colors import RGB
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import (
    brightness,
    chromatic_contrast,
    could_be,
    in_full_light,
    main_color,
)
from robostream_bt.perception.images import blur, dilate, erode, thinned
from robostream_bt.perception.shade import is_out_of_the_light
from robostream_bt.perception.view import View

_MAX_DEPTHS, _MAX_OUTLINE, _MAX_POINTS = 400, 140, 300
_VESSEL = 1200  # pixels from which a mask may have a floor
_PROBES = np.array([[-1], [2], [3]])  # pixels outwards from the outline
_BLUNT = 0.0018  # m by which a fair first guess is off
_PRINTED_SPARSITY = 2  # A printed object departs from its shape by more than further samples could resolve.


@dataclass(frozen=True, eq=False)
class Patch:
    """Samples of a mask. Rays start at ``eye``, are in the base frame, and are as long as a metre of depth.

    Attributes:
        pixels: the whole mask, as flat indices.
        readings: some of its pixels, which have these ``rays`` and ``depths``.
        outline: rays between the mask's pixels and their neighbours outside.
        free: for each of those, whether the object ends there. Elsewhere it may go on behind something.
        points: points of the mask with their noise smoothed away, for first guesses.
        bottom, top: z of the lowest and highest points.
        noise: the deviation of a depth reading here, in metres.
        pixel_size: metres across a pixel here.
        rgb: its main colour, where that is best lit, or as it would be out of the shadow that it stands in.
        light: the share of the light that this shadow leaves it.
        ripple: the view's.
        plain: whether that is its colour all over.
        evenness: the share of it that has that colour.
    """

    pixels: Array
    eye: Array
    readings: Array
    rays: Array
    depths: Array
    outline: Array
    free: Array
    points: Array
    bottom: float
    top: float
    noise: float
    pixel_size: float
    rgb: RGB
    light: float
    ripple: float
    plain: bool
    evenness: float

    def sparse(self, step: int) -> Patch:
        """With one in ``step`` of its depths and of its outline, which is enough to rank guesses by."""
        return replace(
            self.interior(step), outline=self.outline[::step].copy(), free=self.free[::step].copy()
        )

    def blunt(self) -> Patch:
        """As a camera further off would measure it. In sharp depth all guesses are equally far from right."""
        return replace(self, noise=max(self.noise, _BLUNT), pixel_size=max(self.pixel_size, _BLUNT))

    def interior(self, step: int = 1) -> Patch:
        """With one in ``step`` of its depths, and no outline."""
        readings, rays, depths = (values[::step].copy() for values in (self.readings, self.rays, self.depths))
        return replace(
            self, readings=readings, rays=rays, depths=depths, outline=self.outline[:0], free=self.free[:0]
        )


def sample(view: View, labels: Array, pixels: Array) -> Patch | None:
    """The patch of these pixels, or None if too few have a depth. ``labels`` is above 0 on any object."""
    width = labels.shape[1]
    rows = pixels // width
    columns = pixels - rows * width
    top, left = max(rows.min() - 1, 0), max(columns.min() - 1, 0)
    depth = view.frame.depth[top : rows.max() + 2, left : columns.max() + 2]
    mask = np.zeros(depth.shape, bool)
    mask[rows - top, columns - left] = True
    read = mask & (depth > 0)
    count = np.count_nonzero(read)
    if count < thresholds.MIN_PIXELS // 2:
        return None

    def flat(local: Array) -> Array:
        return local + local // depth.shape[1] * (width - depth.shape[1]) + (top * width + left)

    # Smoothing is trusted only where it agrees with the reading, which it does not across a step.
    smooth = blur(depth, read)
    depths = np.sort(thinned(depth[read], 50))
    distance = float(depths[len(depths) // 2])
    noise = view.noise(distance)
    steady = read & (np.abs(smooth - depth) < 2 * noise + thresholds.SURFACE_TOLERANCE)
    core = erode(mask)
    steady = next(part for part in (steady & core, steady, read) if 2 * np.count_nonzero(part) >= count)
    chosen = thinned(np.flatnonzero(steady), _MAX_POINTS)
    points = view.camera_pose.position + view.rays(flat(chosen)) * smooth.take(chosen)[:, None]
    heights = np.sort(points[:, 2])
    bottom, highest = float(heights[len(heights) // 100]), float(heights[-1 - len(heights) // 50])

    unmixed = np.flatnonzero(core)  # The lens mixes the outermost pixels with their neighbours.
    colors = view.colors(flat(thinned(unmixed, _MAX_POINTS // 2) if len(unmixed) >= 10 else chosen))
    rgb, plain_share = main_color(colors)
    plain = plain_share > thresholds.PLAIN_SHARE
    light = view.light_at(pixels) if is_out_of_the_light(heights, colors) else 1.0
    sparsity = 1 if plain else _PRINTED_SPARSITY

    inside, outside = _border(mask, _MAX_OUTLINE // sparsity)
    if not len(inside):
        return None
    enclosed = _holes(mask).take(outside) if count > _VESSEL else np.zeros(len(outside), bool)
    inner_depth, inside, outside = smooth.take(inside), flat(inside), flat(outside)
    clear = read & ~dilate(depth == 0)  # Flying pixels keep company with holes.
    usable = np.flatnonzero(clear if 3 * np.count_nonzero(clear) > count else read)
    readings = flat(thinned(usable, _MAX_DEPTHS // sparsity))
    free = _ends_there(view, labels, inside, outside, inner_depth, min(bottom, highest - thresholds.RAISED))
    if enclosed.any():  # A hole of its own colour is its floor, which is too low to tell from the table.
        free &= ~(
            enclosed & could_be(view.colors((3 * outside - 2 * inside).clip(0, labels.size - 1)).T, rgb)
        )
    if not plain and highest > view.table.height + thresholds.AFLOAT:  # Height alone has ended it below.
        inner_height = view.elevation + inner_depth * view.climb.take(inside)
        free &= inner_height > view.least_height(inner_depth) + thresholds.RAISED
    return Patch(
        pixels=pixels,
        eye=view.camera_pose.position,
        readings=readings,
        rays=view.rays(readings),
        depths=view.frame.depth.take(readings),
        outline=(view.rays(inside) + view.rays(outside)) / 2,
        free=free,
        points=points,
        bottom=bottom,
        top=highest,
        noise=noise,
        pixel_size=distance / abs(view.frame.intrinsics.fx),
        rgb=in_full_light(rgb, light),
        light=light,
        ripple=view.ripple,
        plain=plain,
        evenness=plain_share,
    )


def _holes(mask: Array) -> Array:
    """What it encloses."""
    others = ndimage.label(~mask)[0]
    edge = np.concatenate([others[[0, -1]].ravel(), others[:, [0, -1]].ravel()])
    enclosed = np.ones(others.max() + 1, bool)
    enclosed[0] = enclosed[edge] = False
    return enclosed.take(others)


def _border(mask: Array, limit: int) -> tuple[Array, Array]:
    """Pairs of neighbours, the first in the mask and the second outside, as flat indices."""
    width, flat = mask.shape[1], mask.ravel()
    across = np.flatnonzero(flat[1:] != flat[:-1])
    across = across[across % width < width - 1]
    down = np.flatnonzero(flat[width:] != flat[:-width])
    chosen = thinned(np.arange(len(across) + len(down)), limit)
    first = np.concatenate([across, down]).take(chosen)
    second = first + np.where(chosen < len(across), 1, width)
    return np.where(flat[first], first, second), np.where(flat[first], second, first)


def _ends_there(view: View, labels: Array, inside: Array, outside: Array, own: Array, bottom: float) -> Array:
    """Whether what lies outside cannot hide the object: it is further off, or lower than all of it."""
    depth = view.frame.depth
    within, near, far = (inside + (outside - inside) * _PROBES).clip(0, depth.size - 1)
    probe = np.where(depth.take(near) > 0, near, far)
    beyond, height = depth.take(probe), view.heights(probe)
    behind = beyond > own + thresholds.DEPTH_STEP
    bare = (
        (labels.take(near) == 0)
        & (labels.take(outside) == 0)
        & (height < view.table.height + thresholds.RAISED)
    )
    lower = (height < bottom) & (beyond > own - thresholds.RAISED)
    # Without a step in depth, only a step in colour can have put the outline in the right place.
    own_color, other_color = view.colors(within).T, view.colors(near).T
    shading = np.abs(brightness(own_color) - brightness(other_color))
    distinct = (chromatic_contrast(own_color, other_color) > 1) | (shading > 2 * thresholds.COLOR_NOISE)
    # A face that is seen edge on may be too thin for the mask, and still shows in depth.
    goes_on = (labels.take(outside) == 0) & (view.heights(outside) > view.table.height + thresholds.RAISED)
    goes_on &= (depth.take(outside) < own + thresholds.BEHIND) & (depth.take(near) > 0)
    return (behind | ((bare | lower) & distinct)) & ~(goes_on | view.arm.take(outside))
