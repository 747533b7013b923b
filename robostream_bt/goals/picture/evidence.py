"""What each pixel of a picture says: how badly each explanation fits it, and whether an edge runs there."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from robostream_bt.geometry import Array, Frame, Intrinsics
from robostream_bt.geometry.colors import RGB
from robostream_bt.goals.picture.backdrop import Backdrop, heights, smoothed
from robostream_bt.memory import World
from robostream_bt.perception.chromaticity import brightness, chromatic_contrast
from robostream_bt.perception.images import Window, dilate, erode
from robostream_bt.perception.thresholds import GRAIN_ANGLE, SHADOW

#: A misfit above this is a pixel that the explanation gets wrong.
WRONG = 0.6
#: Depths and heights agree within this distance (m): three deviations of noise, and the error of a fit.
DEPTH_TOLERANCE = 0.014
#: Another light and shade turn an albedo by up to this angle (rad); at twice it, it is another albedo.
_ALBEDO_ANGLE = 0.11
#: The least, usual and greatest brightness of a face, over that of the albedo.
_TOP_LIGHT, _SIDE_LIGHT = (0.75, 1.0, 1.33), (0.42, 0.7, 1.3)
#: The same for a top in shadow, and the misfit of that, so that a lit top of a darker albedo is preferred.
_SHADOW_LIGHT, _SHADOW_MISFIT = (0.42, 0.6, 0.75), 0.3
#: Beyond those limits by this factor, it is another albedo.
_OTHER_LIGHT = 1.3
#: Within them, the misfit for each squared log of the departure from the usual. It tells white from grey.
_UNUSUAL_LIGHT = 0.4
#: The misfit of any object to a pixel that looks like the table, lit or not, so that none is seen there.
_CAMOUFLAGE = 0.3
_EDGE_BLUR = 0.8  # pixels
#: A step of this many levels a pixel is half an edge. Wood grain stays well below it.
_EDGE_STEP = 8.0
#: Compression and sharpening leave ripples of this share of an edge beside it.
_RIPPLE = 0.2
#: Pixels kept around everything that is not backdrop.
_MARGIN = 40


@dataclass(frozen=True, eq=False)
class AlbedoFit:
    """How badly each pixel fits a level top and a side of one object, from 0 to 1.

    Attributes:
        shadowed: where the colour is that of the albedo in shadow.
    """

    top: Array
    side: Array
    shadowed: Array

    @property
    def misfit(self) -> Array:
        return np.minimum(self.top, self.side)


@dataclass(frozen=True, eq=False)
class PixelEvidence:
    """The part of a picture that has objects in it. Every image here has the size of that part.

    Attributes:
        camera: the intrinsics of that part.
        color: as it would look in the present light, channels first.
        depth: metres, with 0 for no reading, and ``height``, the same readings above the table.
        backdrop: how badly each pixel fits the bare table, the robot or the room, from 0 to 1.
        shaded: where the colour is that of the table in any shade, and ``shadowed``, in a full shadow.
        patterned: whether the table has several colours.
        edges: complex, with an edge's strength up to 1 as magnitude and twice its normal's angle as phase.
    """

    world: World
    camera: Intrinsics
    color: Array
    depth: Array
    height: Array
    backdrop: Array
    on_table: Array
    shaded: Array
    shadowed: Array
    patterned: bool
    edges: Array
    albedos: Mapping[str, AlbedoFit]


def gather(picture: Frame, backdrop: Backdrop, world: World) -> PixelEvidence:
    """Weigh the pixels of a picture against the backdrop and the albedo of every object."""
    height = heights(world, picture.intrinsics.rays, picture.depth)
    raised = (picture.depth > 0) & (height > DEPTH_TOLERANCE) & backdrop.on_table
    misfit = np.maximum(backdrop.misfit, raised)
    rows, columns = window = _around(erode(misfit > WRONG))
    full = picture.intrinsics
    camera = replace(
        full,
        width=columns.stop - columns.start,
        height=rows.stop - rows.start,
        cx=full.cx - columns.start,
        cy=full.cy - rows.start,
    )
    seen, table = smoothed(picture.color[window]), backdrop.table[:, rows, columns]
    color, on_table = seen / backdrop.light[:, None, None], backdrop.on_table[window]
    light = brightness(seen) / brightness(table)
    shaded = (
        (chromatic_contrast(seen, table, GRAIN_ANGLE) < 1) & (light > SHADOW) & (light < 1) & ~raised[window]
    )
    shadowed = opened(shaded & on_table & (light < _SHADOW_LIGHT[-1]))
    least = _CAMOUFLAGE * np.maximum(1 - misfit[window], shadowed) * on_table
    edges = _edges(picture.color[window] / backdrop.light)
    albedos = {id: _albedo(color, thing.rgb, least) for id, thing in world.things.items()}
    foreign = np.all([albedo.misfit > WRONG for albedo in albedos.values()], axis=0)
    edges *= dilate(~(foreign & (shaded | (misfit[window] < WRONG))))  # A shadow's edge outlines no object.
    if backdrop.patterned:  # whose own edges would draw outlines to them
        edges *= dilate(opened((misfit[window] > WRONG) & ~shadowed), 3)
    return PixelEvidence(
        world=world,
        camera=camera,
        color=color,
        depth=picture.depth[window],
        height=height[window],
        backdrop=misfit[window],
        on_table=on_table,
        shaded=shaded,
        shadowed=shadowed,
        patterned=backdrop.patterned,
        edges=edges,
        albedos=albedos,
    )


def opened(mask: Array) -> Array:
    """The mask without its specks and its lines up to two pixels wide, which blur leaves at every edge."""
    return dilate(erode(mask))


def _around(mask: Array) -> Window:
    rows, columns = (np.flatnonzero(mask.any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return np.s_[0 : mask.shape[0], 0 : mask.shape[1]]
    return np.s_[
        max(int(rows[0]) - _MARGIN, 0) : min(int(rows[-1]) + _MARGIN, mask.shape[0]),
        max(int(columns[0]) - _MARGIN, 0) : min(int(columns[-1]) + _MARGIN, mask.shape[1]),
    ]


def _albedo(color: Array, rgb: RGB, least: Array) -> AlbedoFit:
    albedo = np.array(rgb, np.float32)
    tint = np.maximum(chromatic_contrast(color, albedo, _ALBEDO_ANGLE) - 1, least)
    light = np.log(brightness(color) / brightness(albedo))

    def misfit(limits: tuple[float, float, float]) -> Array:
        low, usual, high, other = np.log([*limits, _OTHER_LIGHT], dtype=np.float32)
        beyond = np.maximum(np.maximum(low - light, light - high), 0) / other
        return np.minimum(tint + beyond + _UNUSUAL_LIGHT * np.square(light - usual), 1)

    in_shadow = misfit(_SHADOW_LIGHT) + _SHADOW_MISFIT
    return AlbedoFit(np.minimum(misfit(_TOP_LIGHT), in_shadow), misfit(_SIDE_LIGHT), in_shadow < WRONG)


def _edges(color: Array) -> Array:
    """Each gradient is measured against the strongest near it, so that faint and stark edges count alike."""
    blurred = ndimage.gaussian_filter(color.astype(np.float32), (_EDGE_BLUR, _EDGE_BLUR, 0), truncate=3)
    down, across = np.gradient(blurred, axis=(0, 1))
    doubled = np.square(across + 1j * down).sum(axis=2)
    step = np.sqrt(np.abs(doubled))
    ridge, ripple = ndimage.maximum_filter(step, 3), _RIPPLE * ndimage.maximum_filter(step, 11)
    return (doubled / (ridge**2 + np.maximum(ripple, _EDGE_STEP) ** 2)).astype(np.complex64)
