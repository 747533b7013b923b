"""A goal picture on disk, as a frame of the robot's camera."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Frame, Intrinsics
from robostream_bt.perception.frames import read_color, read_depth
from robostream_bt.perception.view import clean_depth

#: The share by which rounding may have changed the proportions of a rescaled copy.
_STRETCH = 0.01
#: A copy smaller than this share of the camera's width no longer shows places to a few millimetres.
_LEAST_SCALE = 0.45
#: The metres in one unit of a depth image: metres, millimetres, or tenths of a millimetre.
_DEPTH_UNITS = (1.0, 0.001, 0.0001)
#: Most of a picture is table, so its median depth is within this share of the present one.
_DEPTH_CHANGE = 0.2


class ForeignPicture(InputError):
    """A readable picture that is not one of these objects from this camera."""


def load_picture(image: str | Path, depth: str | Path | None, now: Frame) -> Frame:
    """The picture at the size of the present frame. Without a depth image, its depth is 0 everywhere."""
    camera, color = now.intrinsics, read_color(image, upright=True)
    raw = None if depth is None else read_depth(depth)
    if raw is not None and not _is_shaped_like(raw, color.shape[1], color.shape[0]):
        cause = f"the depth image is {_size(raw)} but the picture is {_size(color)}"
        raise InputError(f"{cause}; align depth to colour", depth)
    sizes = f"the picture is {_size(color)} and the camera's frames are {camera.width}×{camera.height}"
    if not _is_shaped_like(color, camera.width, camera.height):
        raise ForeignPicture(f"{sizes}; take it with the robot's camera, and do not crop it", image)
    if color.shape[1] < _LEAST_SCALE * camera.width:
        raise ForeignPicture(f"{sizes}, so it is too small to show places; give it at full size", image)
    metres = np.zeros_like(now.depth) if raw is None else _in_metres(raw, now.depth, depth)
    return Frame(
        _resized(color, camera, Image.Resampling.LANCZOS),
        _resized(metres, camera, Image.Resampling.NEAREST),
        camera,
    )


def load_color(image: str | Path, camera: Intrinsics) -> Array:
    """The colours alone, at the camera's size."""
    return _resized(read_color(image, upright=True), camera, Image.Resampling.LANCZOS)


def _in_metres(raw: Array, now: Array, path: str | Path | None) -> Array:
    depth = clean_depth(raw.astype(np.float32))
    if not depth.any():
        raise InputError("the depth image is empty: no pixel has a reading", path)
    median, expected = float(np.median(depth[depth > 0])), float(np.median(now[now > 0]))
    for unit in _DEPTH_UNITS:
        if abs(median * unit - expected) < _DEPTH_CHANGE * expected:
            return depth * np.float32(unit)
    cause = f"the median depth is {median:g}, but the camera is {expected:.2f} m from the scene"
    raise InputError(f"{cause}; give this camera's depth in millimetres or metres", path)


def _is_shaped_like(image: Array, width: int, height: int) -> bool:
    return bool(abs(image.shape[1] * height / (image.shape[0] * width) - 1) <= _STRETCH)


def _resized(image: Array, camera: Intrinsics, method: Image.Resampling) -> Array:
    return np.array(Image.fromarray(image).resize((camera.width, camera.height), method))


def _size(image: Array) -> str:
    return f"{image.shape[1]}×{image.shape[0]}"
